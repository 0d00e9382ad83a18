package crawler_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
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
		if !isPartial(a) || !bounded || low > 0.5 || high < 0.5 {
			t.Errorf("%s: the gaps %+v bound a share of 0.5 by %v and %v", name, a.Gaps, low, high)
		}
	}
}

func TestAListInOrderIsReadOnceItIsWorthItsCost(t *testing.T) {
	const accounts, seeds = 30_000, 6
	s := newFake(accounts, slices.Concat(amongThemselves(20_000), fansOf(0, 1, 1000), fansOf(0, 20_000, accounts)))
	s.traits.PageSize, s.traits.LookupSize = 100, 25
	for v := 20_000; v < accounts; v++ {
		s.label[v] = true
	}
	// The list and its profiles take 550 requests.
	for budget, whole := range map[int]bool{550: false, 3000: true} {
		held := 0
		for seed := range uint64(seeds) {
			c, _ := crawl(t, s, crawler.Options{Budget: budget, Plan: estimators.Plan{Seed: seed, Starts: []string{"2"}}}, crawler.Limit{})
			a := c.Analyze()
			if isPartial(a) == whole {
				t.Errorf("%d requests, seed %d: the gaps are %+v beside a size of %v", budget, seed, a.Gaps, a.Size)
			}
			if share := s.share(c, a); share.Low < 1.0/3 && share.High > 1.0/3 && share.High-share.Low < 0.1 && a.Size.Low < accounts && a.Size.High > accounts {
				held++
			}
		}
		if whole && held < seeds-1 {
			t.Errorf("only %d of %d runs hold the site's share and size", held, seeds)
		}
	}
}

// Of a forum's links, 88% are not returned, so a walk reaches only a part of it.
func TestLinksThatAreNotReturnedMakeAResultPartial(t *testing.T) {
	const pages = 6000
	site, random := web{}, rand.New(rand.NewPCG(3, 4))
	for v := range 5 * pages {
		from, to := strconv.Itoa(v%pages), strconv.Itoa(random.IntN(pages))
		if site[from] = append(site[from], to); v%pages == 0 || random.Float64() < 0.11 {
			site[to] = append(site[to], from)
		}
	}
	for _, budget := range []int{400, 1500, 3000} {
		c, _ := crawl(t, site, crawler.Options{Budget: budget, Plan: estimators.Plan{Starts: []string{"0"}}}, crawler.Limit{})
		if a := c.Analyze(); !isPartial(a) {
			t.Errorf("%d requests: a size of %v has the gaps %+v", budget, a.Size, a.Gaps)
		}
	}
}

func isPartial(a *estimators.Analysis) bool {
	return slices.ContainsFunc(a.Gaps, func(gap estimators.Coverage) bool { return gap.Partial })
}

// A third of the accounts each follow one of five others, which have few other links.
func TestFindingSomeOfTheHiddenCrowdsIsNotSound(t *testing.T) {
	const people, crowd = 20_000, 2000
	follows := amongThemselves(people)
	for hub := range 5 {
		follows = append(follows, fansOf(people-1-hub, people+hub*crowd, people+(hub+1)*crowd)...)
	}
	s := newFake(people+5*crowd, follows)
	s.traits.PageSize, s.traits.EntryCounts = 100, true
	for v := people; v < len(s.label); v++ {
		s.label[v] = true
	}
	found := 0
	for seed := range uint64(10) {
		c, _ := crawl(t, s, crawler.Options{Budget: 1500, Plan: estimators.Plan{Seed: seed, Starts: []string{"2"}}}, crawler.Limit{})
		a := c.Analyze()
		if share := s.share(c, a); share.Value > 0 && share.High < 1.0/3 {
			if found++; !slices.ContainsFunc(a.Findings, func(f estimators.Finding) bool { return f.Unreliable }) {
				t.Errorf("seed %d: %v is marked sound", seed, share)
			}
		}
	}
	if found < 3 {
		t.Errorf("only %d runs found some of the crowds", found)
	}
}

// Some accounts follow only two others: one whose list is dear, and one whose list is a wall.
func TestNoAccountOutweighsTheRest(t *testing.T) {
	const people, hubs, fans = 40_000, 40, 300
	follows := slices.Concat(amongThemselves(people), fansOf(0, people, people+hubs*fans))
	for hub := range hubs {
		follows = append(follows, fansOf(100+hub, people+hub*fans, people+(hub+1)*fans)...)
	}
	s := newFake(people+hubs*fans, follows)
	s.traits.PageSize, s.traits.LookupSize = 100, 5
	truncated := 0
	for seed := range uint64(40) {
		c, _ := crawl(t, s, crawler.Options{Budget: 1200, MaxList: 5000, Plan: estimators.Plan{Seed: seed, Starts: []string{"2"}}}, crawler.Limit{})
		a := c.Analyze()
		// The limit is set from a rough size, and an account can have more than one credit.
		if heaviest := slices.Max(a.Sample.Full) / a.Sample.Sizes()[0]; heaviest > 2/math.Sqrt(float64(a.Steps)) {
			t.Errorf("seed %d: one account has %.2f of the weight of %d steps", seed, heaviest, a.Steps)
		}
		if slices.ContainsFunc(a.Findings, func(f estimators.Finding) bool { return f.Unreliable && strings.Contains(f.Found, "taken off") }) {
			truncated++
		}
	}
	if truncated == 0 {
		t.Error("no run says that weight was taken off")
	}
}
