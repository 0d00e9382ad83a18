package crawler_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

// fansOf makes a range of accounts follow a celebrity.
func fansOf(celebrity, from, to int) (follows [][2]int) {
	for v := from; v < to; v++ {
		follows = append(follows, [2]int{v, celebrity})
	}
	return follows
}

func amongThemselves(accounts int) (follows [][2]int) {
	random := rand.New(rand.NewPCG(1, 2))
	for v := 2; v < accounts; v++ {
		for range 3 {
			follows = append(follows, [2]int{v, 1 + random.IntN(v-1)})
		}
	}
	return follows
}

// Account 0 is a celebrity whose followers cannot be read.
func TestAccountsBehindALongListMakeAResultPartial(t *testing.T) {
	const accounts = 20_000
	for name, follows := range map[string][][2]int{
		"half follow only one account":             slices.Concat(amongThemselves(accounts/2), fansOf(0, 1, accounts/10), fansOf(0, accounts/2, accounts)),
		"a start whose friends follow a celebrity": slices.Concat([][2]int{{1, 2}, {2, 3}}, fansOf(0, 1, accounts)),
	} {
		s := newFake(accounts, follows)
		s.traits.PageSize, s.traits.LookupSize = 100, 25
		for v := accounts / 2; v < accounts; v++ {
			s.label[v] = true
		}
		c, _ := crawl(t, s, crawler.Options{Budget: 1500, MaxList: 5000, Plan: estimators.Plan{Starts: []string{"2"}}}, crawler.Limit{})
		a := c.Analyze()
		low, high, bounded := estimators.WholeSite(s.share(c, a), 1, a.Gaps)
		if !slices.ContainsFunc(a.Gaps, func(gap estimators.Coverage) bool { return gap.Partial }) || !bounded || low > 0.5 || high < 0.5 {
			t.Errorf("%s: the gaps %+v bound a share of 0.5 by %v and %v", name, a.Gaps, low, high)
		}
	}
}
