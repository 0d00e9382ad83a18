package demo

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

var standard = sync.OnceValue(func() *Network { return Generate(Options{}) })

func favours(a *Account) bool { return a.Favours }

func TestTheSiteHasWhatItPromises(t *testing.T) {
	n := standard()
	people := n.Population()
	longest, hidden := 0, 0
	for i := range n.accounts {
		a := &n.accounts[i]
		longest = max(longest, len(a.lists[followers]), len(a.lists[following]))
		if a.Hidden {
			hidden++
		}
	}
	common, rare := people.Share(favours), people.Share(func(a *Account) bool { return a.Rare })
	t.Logf("%d of %d reachable, %d hidden, longest list %d, average degree %.1f, opinions %.3f and %.4f",
		len(people), n.Len(), hidden, longest, people.AvgDegree(), common, rare)
	if len(people) < 50_000 || hidden < n.Len()/50 || len(people) > n.Len()-hidden {
		t.Error("too few accounts are reachable, or hidden ones are among them")
	}
	// A longer list would be a wall under the default --max-list, and the truth wrong.
	if longest < 1000 || longest > 5000 {
		t.Error("the largest hub is out of range")
	}
	if math.Abs(common-0.30) > 0.02 || math.Abs(rare-0.02) > 0.003 {
		t.Error("the opinions are not near 30% and 2%")
	}
}

func TestEveryFollowIsListedAtBothEnds(t *testing.T) {
	n := Generate(Options{Accounts: 2000, Seed: 3})
	balance := 0
	for i := range n.accounts {
		lists := n.accounts[i].lists
		balance += len(lists[followers]) - len(lists[following])
		for _, to := range lists[following] {
			if int(to) == i || !slices.Contains(n.accounts[to].lists[followers], int32(i)) {
				t.Fatalf("%d follows %d, which does not list it or is itself", i, to)
			}
		}
	}
	if balance != 0 {
		t.Errorf("%d followers follow nobody", balance)
	}
}

func TestTheFirstPageOfPostsShowsExactlyTheOpinionsHeld(t *testing.T) {
	n := Generate(Options{Accounts: 3000})
	site := n.Site()
	for _, a := range n.Population() {
		page, err := site.Read(t.Context(), adapters.Request{Kind: adapters.KindPosts, ID: a.ID})
		if err != nil {
			t.Fatal(err)
		}
		says := func(tag string) bool {
			return slices.ContainsFunc(page.Feed.Posts, func(p adapters.Post) bool { return strings.Contains(p.Text, tag) })
		}
		if says(CommonTag) != a.Favours || says(RareTag) != a.Rare {
			t.Fatalf("account %+v posts %v", a, page.Feed.Posts)
		}
	}
}

func TestBreadthFirstIsBiasedUntilItHasReadEverything(t *testing.T) {
	n := standard()
	truth := n.Population().Share(favours)
	if naive := n.BreadthFirst(1000).Share(favours); naive < truth+0.03 {
		t.Errorf("a short search finds %.3f, and the truth is %.3f", naive, truth)
	}
	if got := len(n.BreadthFirst(1)); got > pageSize+1 {
		t.Errorf("one page showed %d accounts", got)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for b.Loop() {
		Generate(Options{})
	}
}
