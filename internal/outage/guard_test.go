package outage_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/outage"
)

// site has accounts 0, 1, …, of which a fixed share is closed. Each reply takes about
// 10 ms, and no two come at once, so that a run on the fake clock is always the same.
type site struct {
	traits adapters.Traits
	closed float64
	// fails says whether the nth request gets the failure in place of its page.
	fails   func(n int, req adapters.Request) bool
	failure adapters.Page

	mu       sync.Mutex
	requests int
}

func listOf(entries int) adapters.Page {
	return adapters.Page{Chunks: []adapters.Chunk{{Entries: make([]adapters.Profile, entries)}}}
}

var gone = adapters.Page{Profile: adapters.Profile{Wall: adapters.Gone}}

func (s *site) Traits() adapters.Traits { return s.traits }

func (s *site) truth(req adapters.Request) adapters.Page {
	name, _, _ := strings.Cut(req.ID, "@")
	account, _ := strconv.ParseUint(name, 10, 64)
	switch {
	case req.Kind == adapters.KindTotals:
		return adapters.Page{Totals: adapters.Totals{Accounts: 5000}}
	case rand.New(rand.NewPCG(account, 7)).Float64() < s.closed:
		return gone
	case req.Kind == adapters.KindPosts:
		return adapters.Page{Feed: adapters.Feed{Posts: make([]adapters.Post, 3)}}
	}
	page := listOf(10)
	page.Profile.Fields = new(adapters.FieldWriter).Number("post_count", 50).Fields()
	return page
}

func (s *site) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	s.mu.Lock()
	s.requests++
	fails := s.fails != nil && s.fails(s.requests, req)
	latency := 10*time.Millisecond + time.Duration(rand.New(rand.NewPCG(uint64(s.requests), 3)).IntN(1e6))
	s.mu.Unlock()
	if time.Sleep(latency); fails {
		return s.failure, nil
	}
	return s.truth(req), nil
}

// folder stands for the cache, and outlasts a run.
type folder struct {
	mu     sync.Mutex
	pages  map[string]adapters.Page
	doubts []outage.Doubt
}

func newFolder() *folder { return &folder{pages: map[string]adapters.Page{}} }

// run reads the pages, eight at a time and again if need be, and counts the wrong ones that it ends with.
func (f *folder) run(ctx context.Context, s *site, requests []adapters.Request) (wrong int, err error) {
	time.Sleep(time.Second)
	guard, err := outage.New(s, outage.Options{Doubts: f.doubts, Keep: func(d []outage.Doubt) error { f.doubts = d; return nil }})
	for again := err == nil; again; again = errors.Is(guard.Settle(ctx), outage.ErrRevised) && ctx.Err() == nil {
		wrong, err = 0, nil
		var readers sync.WaitGroup
		for reader := range 8 {
			readers.Go(func() {
				time.Sleep(time.Duration(reader) * time.Microsecond)
				for i := reader; i < len(requests) && !guard.Revised(); i += 8 {
					page, failure := f.read(ctx, guard, requests[i])
					want := s.truth(requests[i])
					f.mu.Lock()
					if page.Fetched = (time.Time{}); failure == nil && fmt.Sprint(page) != fmt.Sprint(want) {
						wrong++
					}
					err = errors.Join(err, failure)
					if f.mu.Unlock(); failure != nil {
						return
					}
				}
			})
		}
		readers.Wait()
	}
	return wrong, err
}

func (f *folder) read(ctx context.Context, guard *outage.Guard, req adapters.Request) (page adapters.Page, err error) {
	key := fmt.Sprint(req)
	f.mu.Lock()
	page, found := f.pages[key]
	f.mu.Unlock()
	if found && guard.Trusts(&req, &page) {
		return page, nil
	}
	if page, err = guard.Read(ctx, req); err == nil {
		f.mu.Lock()
		f.pages[key] = page
		f.mu.Unlock()
	}
	return page, err
}

func pages(kind adapters.Kind, n int) (requests []adapters.Request) {
	for i := range n {
		req := adapters.Request{Kind: kind, ID: strconv.Itoa(i)}
		if kind == adapters.KindLookup {
			req.IDs = strings.Fields(req.ID + " b c d e f g h i j")
		}
		requests = append(requests, req)
	}
	return requests
}

func (f *folder) mustBeRight(t *testing.T, s *site, requests []adapters.Request) {
	t.Helper()
	if wrong, err := f.run(t.Context(), s, requests); wrong > 0 || err != nil {
		t.Errorf("%d pages are wrong; %v", wrong, err)
	}
}

func (f *folder) mustReplay(t *testing.T, s *site, requests []adapters.Request) {
	t.Helper()
	s.fails, s.requests = nil, 0
	if f.mustBeRight(t, s, requests); s.requests > 0 {
		t.Errorf("a replay sent %d requests", s.requests)
	}
}

func TestWhatChecksCostOnACalmSite(t *testing.T) {
	for closed, most := range map[float64]float64{0: 0, 0.01: 0.01, 0.05: 0.02, 0.15: 0.025, 0.3: 0.035, 0.9: 0.07} {
		synctest.Test(t, func(t *testing.T) {
			s, f, requests := &site{closed: closed}, newFolder(), pages(adapters.KindList, 3000)
			f.mustBeRight(t, s, requests)
			extra := float64(s.requests)/3000 - 1
			if t.Logf("%.0f%% closed: %.1f%% more requests", 100*closed, 100*extra); extra > most {
				t.Errorf("want at most %.1f%%", 100*most)
			}
			f.mustReplay(t, s, requests)
		})
	}
}

func TestFailuresInDisguiseChangeNoPage(t *testing.T) {
	web := adapters.Traits{OneWay: true, ListsInProfile: true}
	for name, c := range map[string]struct {
		kind    adapters.Kind
		traits  adapters.Traits
		failure adapters.Page
	}{
		"404":                      {kind: adapters.KindProfile, failure: gone},
		"empty list":               {kind: adapters.KindList, failure: listOf(0)},
		"empty lookup":             {kind: adapters.KindLookup, failure: listOf(0)},
		"lookup that finds one":    {kind: adapters.KindLookup, failure: listOf(1)},
		"empty feed":               {kind: adapters.KindPosts},
		"web page without links":   {adapters.KindProfile, web, listOf(0)},
		"web page with a few only": {adapters.KindProfile, web, listOf(1)},
	} {
		for _, closed := range []float64{0, 0.05, 0.3} {
			rng, lastPages := rand.New(rand.NewPCG(1, 2)), time.Time{}
			for weather, fails := range map[string]func(int, adapters.Request) bool{
				"for 30 requests": func(n int, _ adapters.Request) bool { return n > 400 && n <= 430 },
				"for the last few pages": func(_ int, req adapters.Request) bool {
					if req.ID == "997" {
						lastPages = cmp.Or(lastPages, time.Now())
					}
					return !lastPages.IsZero() && time.Since(lastPages) < time.Second
				},
				"one in five, later":   func(n int, _ adapters.Request) bool { return n > 400 && rng.IntN(5) == 0 },
				"one in five, at once": func(n int, _ adapters.Request) bool { return n > 8 && rng.IntN(5) == 0 },
			} {
				t.Run(fmt.Sprint(name, "/", closed, "/", weather), func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) {
						s, f, requests := &site{traits: c.traits, closed: closed, fails: fails, failure: c.failure}, newFolder(), pages(c.kind, 1000)
						f.mustBeRight(t, s, requests)
						f.mustReplay(t, s, requests)
					})
				})
			}
		}
	}
}

func TestAnOutageThatOutlastsTheRunLeavesNothingBehind(t *testing.T) {
	for _, from := range []int{100, 500, 1010} {
		synctest.Test(t, func(t *testing.T) {
			s := &site{closed: 0.3, failure: listOf(0), fails: func(n int, _ adapters.Request) bool { return n > from }}
			f, requests := newFolder(), pages(adapters.KindList, 1000)
			if _, err := f.run(t.Context(), s, requests); err == nil || !strings.Contains(err.Error(), "for pages that exist") {
				t.Errorf("the outage gives %v", err)
			}
			s.fails = nil
			f.mustBeRight(t, s, requests)
		})
	}
}

func TestTrueWallsOfOneEndpointDoNotRepeatTheRunWhileAnotherIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{closed: 0.3, failure: listOf(0), fails: func(n int, req adapters.Request) bool { return n > 500 && req.Kind == adapters.KindList }}
		requests := pages(adapters.KindProfile, 1000)
		for i := 0; i < len(requests); i += 4 {
			requests[i].Kind = adapters.KindList
		}
		f := newFolder()
		if _, err := f.run(t.Context(), s, requests); err == nil || len(f.doubts) > 2 || s.requests > 2000 {
			t.Errorf("%d requests and %d doubts end in %v", s.requests, len(f.doubts), err)
		}
	})
}

func TestAnOutageOlderThanTheCrawl(t *testing.T) {
	for _, kind := range []adapters.Kind{adapters.KindList, adapters.KindLookup, adapters.KindPosts} {
		for _, length := range []time.Duration{15 * time.Millisecond, time.Minute, 24 * time.Hour} {
			synctest.Test(t, func(t *testing.T) {
				s, f, requests := &site{traits: adapters.Traits{Posts: true}, failure: listOf(0)}, newFolder(), append(pages(adapters.KindProfile, 16), pages(kind, 100)...)
				end := time.Now().Add(1020*time.Millisecond + length)
				s.fails = func(_ int, req adapters.Request) bool { return req.Kind == kind && time.Now().Before(end) }
				// Nothing but another list can contradict an empty list.
				if wrong, err := f.run(t.Context(), s, requests); wrong > 0 && err == nil && (kind != adapters.KindList || length < time.Second) {
					t.Errorf("kind %d for %v: %d wrong pages and no error", kind, length, wrong)
				}
				s.fails = nil
				f.mustBeRight(t, s, requests)
				f.mustReplay(t, s, requests)
			})
		}
	}
}

func TestOneHostAmongManyIsGivenUpForThisRunOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{traits: adapters.Traits{ManyHosts: true}, failure: gone, fails: func(n int, req adapters.Request) bool { return n > 100 && strings.HasSuffix(req.ID, "@b") }}
		f, requests := newFolder(), pages(adapters.KindList, 300)
		for i := range requests {
			requests[i].ID += "@" + "abc"[i%3:][:1]
		}
		if _, err := f.run(t.Context(), s, requests); err != nil {
			t.Fatal(err)
		}
		walls := map[string]int{}
		for page := range maps.Values(f.pages) {
			walls[page.Profile.Wall.String()+page.Profile.Host]++
		}
		if walls["unreachableb"] < 60 || len(walls) != 2 {
			t.Errorf("the walls are %v", walls)
		}
		s.fails = nil
		f.mustBeRight(t, s, requests)
	})
}

// Without the site's total, a result that lacks most of the site would pass as whole.
func TestAFalseBlankHidesNoTotal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{fails: func(n int, _ adapters.Request) bool { return n == 1 }}
		guard, err := outage.New(s, outage.Options{Keep: func([]outage.Doubt) error { return nil }})
		if err != nil {
			t.Fatal(err)
		}
		if page, err := guard.Read(t.Context(), adapters.Request{Kind: adapters.KindTotals}); err != nil || page.Totals.Accounts != 5000 {
			t.Errorf("got %+v and %v", page, err)
		}
	})
}
