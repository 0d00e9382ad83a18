package check_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/check"
	"github.com/crawlsample/crawlsample/poll"
)

func Example() {
	site := demo.Generate(demo.Options{Accounts: 1000}).Site()
	found, err := check.Site(context.Background(), site, nil)
	if err != nil {
		log.Fatal(err)
	}
	listed := found.Index != nil
	fmt.Println(found.Lists[0].Name, found.Lists[0].First == found.Lists[0].Declared, listed)
	// Output: followers true false
}

// firstPageOnly is a server that ignores paging.
type firstPageOnly struct{ adapters.Site }

func (s firstPageOnly) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	req.Page, req.Cursor = 0, ""
	return s.Site.Read(ctx, req)
}

func TestPagingThatRepeatsIsNoticed(t *testing.T) {
	network := demo.Generate(demo.Options{Accounts: 5000})
	hub := network.Population().Where(func(a *demo.Account) bool { return a.Followers > 160 })[0]
	for want, site := range map[int]adapters.Site{80: network.Site(), 0: firstPageOnly{network.Site()}} {
		found, err := check.Site(t.Context(), site, []string{hub.Handle()})
		if err != nil {
			t.Fatal(err)
		}
		if list := found.Lists[0]; list.First != 80 || !list.More || list.New != want {
			t.Errorf("got %+v, want %d new entries", list, want)
		}
	}
	if _, err := check.Site(t.Context(), network.Site(), []string{"nobody"}); !adapters.IsBadInput(err) {
		t.Errorf("an unknown start gives %v", err)
	}
}

// withoutStart hides a site's default start.
type withoutStart struct{ adapters.Site }

func routesOf(t *testing.T, site adapters.Site, o poll.Options) []check.Route {
	t.Helper()
	demand, err := poll.Examine(site.Traits(), o)
	if err != nil {
		t.Fatal(err)
	}
	found, err := check.Site(t.Context(), site, o.Starts)
	if err != nil {
		t.Fatal(err)
	}
	return found.Routes(o, demand)
}

func TestASiteWithAnIndexNeedsNoStart(t *testing.T) {
	site := withoutStart{demo.Generate(demo.Options{Accounts: 5000}).View(demo.Bluesky)}
	routes := routesOf(t, site, poll.Options{RequestsPerHour: 1500})
	if index, walk := routes[0], routes[1]; !index.Chosen || index.Requests != poll.DefaultBudget || index.Hours != 2 || walk.Closed == "" {
		t.Errorf("got %+v", routes)
	}
}

func TestTheForecastIsNearWhatAMarginTakes(t *testing.T) {
	network := demo.Generate(demo.Options{Accounts: 150_000, Seed: 3, Shape: demo.Live()})
	const halfOfAll, halfByPosts = `bio == ""`, `any(posts, !.reply)`
	for _, api := range []demo.API{demo.Own, demo.Bluesky, demo.Mastodon} {
		for _, o := range []poll.Options{
			{Fractions: []string{halfOfAll}, Margin: poll.Margin{Width: 0.015}},
			{Fractions: []string{halfOfAll}, Margin: poll.Margin{Width: 0.025}, Frame: poll.FrameNone},
			{Fractions: []string{halfByPosts}, Margin: poll.Margin{Width: 0.03}},
		} {
			site := network.View(api)
			for _, route := range routesOf(t, site, o) {
				if !route.Chosen {
					continue
				}
				r, err := poll.Estimate(t.Context(), site, o)
				if err != nil {
					t.Fatal(err)
				}
				ratio := float64(r.Cost.Requests) / float64(route.Requests)
				t.Logf("%s, %s by %s: forecast %v, took %d by %s", site.Traits().Name, o.Fractions, route.Name, route.Requests, r.Cost.Requests, r.Route)
				if ratio > 3 || ratio < 1.0/3 || !strings.Contains(string(r.Route), route.Name) {
					t.Errorf("it took %.1f times the forecast", ratio)
				}
			}
		}
	}
}
