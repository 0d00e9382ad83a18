package poll_test

import (
	"context"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/poll"
)

// alteredSite is the demo site with other traits and retouched pages.
type alteredSite struct {
	*cachedSite
	traits  adapters.Traits
	retouch func(adapters.Request, *adapters.Page)
}

func alter(traits func(*adapters.Traits), retouch func(adapters.Request, *adapters.Page)) alteredSite {
	s := alteredSite{cached(demoSite()), demoSite().Traits(), retouch}
	traits(&s.traits)
	return s
}

func (s alteredSite) Traits() adapters.Traits { return s.traits }

func (s alteredSite) ReadNow(req adapters.Request) (page adapters.Page, ok bool, err error) {
	if req.Kind != adapters.KindTotals {
		page, err = demoSite().Read(context.Background(), req)
	}
	s.retouch(req, &page)
	return page, true, err
}

func (s alteredSite) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	page, _, err := s.ReadNow(req)
	return page, err
}

func eachEntry(page *adapters.Page, change func(*adapters.Profile)) {
	for _, chunk := range page.Chunks {
		for i := range chunk.Entries {
			change(&chunk.Entries[i])
		}
	}
}

func TestAFieldThatListsLackIsAskedOfVisitedAccounts(t *testing.T) {
	site := alter(func(traits *adapters.Traits) {
		traits.EntryCounts = false
		traits.Fields[slices.IndexFunc(traits.Fields, func(f adapters.FieldSpec) bool { return f.Name == "bot" })].ProfileOnly = true
	}, func(_ adapters.Request, page *adapters.Page) {
		eachEntry(page, func(p *adapters.Profile) {
			p.Counts, p.Fields = nil, new(adapters.FieldWriter).Set("lang", p.Fields.Get("lang")).Fields()
		})
	})
	r := estimate(t, site, poll.Options{Fractions: []string{"bot", "bot || " + inFavour}, Detail: true})
	wantNear(t, "bots", r.Estimates[0].Interval, population().Share(isBot))
	wantNear(t, "bots or in favour", r.Estimates[1].Interval, population().Share(func(a *demo.Account) bool { return a.Bot || a.Favours }))
	if r.Estimates[0].Missing+r.Estimates[1].Missing > 0 {
		t.Errorf("got %s", asJSON(t, r.Estimates))
	}
}

func TestAClosedFeedIsMissingAndNotEmpty(t *testing.T) {
	site := alter(func(*adapters.Traits) {}, func(req adapters.Request, page *adapters.Page) {
		if req.Kind == adapters.KindPosts && network().Account(req.ID).Lang != "en" {
			*page = adapters.Page{Profile: adapters.Profile{Wall: adapters.Hidden}}
		}
	})
	r := estimate(t, site, poll.Options{Fractions: []string{inFavour}})
	wantNear(t, "share", r.Estimates[0].Interval, population().Where(speaks("en")).Share(favours))
	if r.Posts.Closed == 0 || r.Posts.Closed != r.Estimates[0].Missing {
		t.Errorf("got %+v and %+v", r.Posts, r.Estimates[0].Answers)
	}
}

func TestCoverageAgainstTheSitesTotal(t *testing.T) {
	home := network().Account(network().Start()).Lang
	for manyHosts, counted := range map[bool]demo.Census{false: population(), true: population().Where(speaks(home))} {
		site := alter(func(traits *adapters.Traits) { traits.Totals, traits.ManyHosts = true, manyHosts }, func(_ adapters.Request, page *adapters.Page) {
			setHost := func(p *adapters.Profile) { p.Host = p.Fields.Get("lang").Text }
			eachEntry(page, setHost)
			setHost(&page.Profile)
			page.Totals.Accounts = 2 * len(counted)
		})
		wantNear(t, "coverage", estimate(t, site, poll.Options{Budget: 1500}).Coverage[0].Share, 0.5)
	}
}
