package demo

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

var (
	standard = sync.OnceValue(func() *Network { return Generate(Options{}) })
	live     = sync.OnceValue(func() *Network { return Generate(Options{Accounts: 60_000, Seed: 2, Shape: Live()}) })
)

func favours(a *Account) bool { return a.Favours }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.4f", what, got)
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %.4f, want %.4f ± %.4f", what, got, want, tolerance)
	}
}

func everybody(n *Network) (all Census) {
	for number := range n.size {
		all = append(all, n.account(number))
	}
	return all
}

func TestTheDemosSiteCanBeWalked(t *testing.T) {
	n := standard()
	people := n.Population()
	near(t, "connected", float64(len(people))/float64(n.Len()), 0.85, 0.05)
	near(t, "common opinion", people.Share(favours), 0.3, 0.03)
	near(t, "rare opinion", people.Share(func(a *Account) bool { return a.Rare }), 0.02, 0.003)
	if reached := n.View(Own).Truth(Reached).Accounts; reached != len(people) {
		t.Errorf("long lists cut off %d accounts", len(people)-reached)
	}
	if !slices.ContainsFunc(people, func(a *Account) bool { return a.Followers > 1000 }) {
		t.Error("there is no hub")
	}
}

func TestTheShapeIsKept(t *testing.T) {
	n, shape := live(), Live()
	all := everybody(n)
	walled := func(wall adapters.Wall) float64 { return all.Share(func(a *Account) bool { return a.Wall == wall }) }
	near(t, "deleted", walled(adapters.Gone), shape.Deleted, 0.005)
	near(t, "hidden", walled(adapters.Hidden), shape.Hidden, 0.005)
	near(t, "opted out", walled(adapters.OptedOut), shape.OptedOut, 0.005)
	near(t, "dormant", all.Share(func(a *Account) bool { return a.PostCount == 0 }), shape.Dormant, 0.03)
	near(t, "no bio", all.Share(func(a *Account) bool { return a.Bio == "" }), shape.NoBio, 0.03)
	near(t, "English", all.Share(func(a *Account) bool { return a.Lang == "en" }), 0.52, 0.05)
	near(t, "opinion", all.Where(func(a *Account) bool { return a.PostCount > 0 }).Share(favours), shape.Opinion, 0.02)
	near(t, "followers of the site's own account", float64(all[0].Followers)/float64(n.size), shape.Official*(1-shape.Isolated), 0.02)

	var links, across, declared, listed float64
	for _, a := range all {
		declared += float64(a.Following)
		for _, to := range n.links().lists[following].of(a.number) {
			if listed++; n.starAt(int(to)) < 0 {
				if links++; all[to].Lang != a.Lang {
					across++
				}
			}
		}
	}
	near(t, "ordinary follows", links/float64(n.size), shape.Follows, 1.5)
	near(t, "listed follows", listed/declared, 1, 0.15)
	// Of the links that ignore language, about a third stay within one by chance.
	near(t, "links across languages", across/links, shape.Across*0.68, 0.005)

	alike := func(distance int) float64 {
		return all[distance:].Share(func(a *Account) bool { return a.Lang == all[a.number-distance].Lang })
	}
	if alike(1) < alike(n.size/3)+0.15 {
		t.Errorf("%.2f of neighbors in the index share a language, and %.2f of others", alike(1), alike(n.size/3))
	}
}

func TestEachPopulationHoldsTheNext(t *testing.T) {
	v, larger := live().View(Mastodon), Truth{Accounts: math.MaxInt}
	for p := range Reached + 1 {
		truth := v.Truth(p)
		t.Logf("%+v", truth)
		if truth.Accounts >= larger.Accounts || truth.Shares["holds"] <= larger.Shares["holds"] {
			t.Errorf("population %d is %+v, and the one before %+v", p, truth, larger)
		}
		larger = truth
	}
}

func TestEveryFollowIsListedAtBothEnds(t *testing.T) {
	l := Generate(Options{Accounts: 2000, Seed: 3, Shape: Live()}).links()
	for number := range l.walls {
		for which := range l.lists {
			list := l.lists[which].of(number)
			for i, other := range list {
				if int(other) == number || i > 0 && other <= list[i-1] || !slices.Contains(l.lists[1-which].of(int(other)), int32(number)) {
					t.Fatalf("%d lists %d, which is itself, is repeated or does not list it", number, other)
				}
			}
		}
	}
}

func TestPostsAgreeWithTheProfile(t *testing.T) {
	n := Generate(Options{Accounts: 3000, Shape: Live()})
	for _, a := range everybody(n) {
		posts := n.Posts(a)
		says := func(posts []adapters.Post, tag string) bool {
			return slices.ContainsFunc(posts, func(p adapters.Post) bool { return strings.Contains(p.Text, tag) })
		}
		newest := n.Feed(a, 0, opinionPosts)
		if len(posts) != a.PostCount || says(posts, CommonTag) != a.Favours || says(newest, CommonTag) != a.Favours || says(newest, RareTag) != a.Rare {
			t.Fatalf("account %+v posts %v", a, posts)
		}
		newer := a.LastPost
		for _, post := range posts {
			if post.Date.After(newer) || post.Date.Before(a.Created) || post.Date.After(n.Now()) {
				t.Fatalf("account %+v has a post of %v after one of %v", a, post.Date, newer)
			}
			newer = post.Date
		}
		if a.PostCount > 9 && !slices.Equal(n.Feed(a, 4, 5), posts[4:9]) {
			t.Fatalf("the posts of %s depend on the page", a.ID)
		}
	}
}

func TestBreadthFirstIsBiasedUntilItHasReadEverything(t *testing.T) {
	n := standard()
	truth := n.Population().Share(favours)
	if naive := n.BreadthFirst(1000).Share(favours); naive < truth+0.03 {
		t.Errorf("a short search finds %.3f, and the truth is %.3f", naive, truth)
	}
	if got := len(n.BreadthFirst(1)); got > rulesOf[Own].listPage+1 {
		t.Errorf("one page showed %d accounts", got)
	}
}

func TestTheSmallestNetworksAreWhole(t *testing.T) {
	for _, shape := range []*Shape{Live(), Sociable(), {}, {Dormant: 1, Deleted: 1}} {
		for size := 1; size < 30; size += 4 {
			n := Generate(Options{Accounts: size, Shape: shape})
			if all := n.View(Mastodon).Truth(All).Accounts; all > size || len(n.Population()) > all {
				t.Errorf("%d accounts of %+v: %d are open, and %d connected", size, shape, all, len(n.Population()))
			}
		}
	}
}

func BenchmarkLinkTwoMillion(b *testing.B) {
	for b.Loop() {
		Generate(Options{Accounts: 2_000_000, Shape: Live()}).links()
	}
}
