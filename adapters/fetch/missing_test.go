package fetch_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

func TestWhatCheckingTen404sInARowCosts(t *testing.T) {
	for doubt, want := range map[fetch.Doubt]int64{fetch.DoubtNone: 1, fetch.DoubtNew: 4, fetch.DoubtAll: 11} {
		var found atomic.Int64
		inWorld(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/0" {
				http.NotFound(w, r)
				return
			}
			found.Add(1)
		}, func(w *world) {
			c := w.client(config.Site{Rate: config.Unlimited}, fetch.Policy{Doubt: doubt}, fetch.Options{})
			for i := range 11 {
				if err := c.Do(w.Context(), numbered(i), func(*fetch.Response) error { return nil }); err != nil {
					w.Fatal(err)
				}
			}
		})
		if found.Load() != want {
			t.Errorf("with doubt %d, the page that exists was asked for %d times, not %d", doubt, found.Load(), want)
		}
	}
}

func TestALone404IsBelievedWithoutAskingForAPageTwice(t *testing.T) {
	var served atomic.Int64
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		if time.Sleep(time.Millisecond); r.URL.Path == "/20" {
			http.NotFound(w, r)
		}
	}, func(w *world) {
		c := w.client(config.Site{Rate: config.Unlimited}, fetch.Policy{SkipRobots: true}, fetch.Options{})
		var pages sync.WaitGroup
		for i := range 40 {
			time.Sleep(2 * time.Millisecond)
			pages.Go(func() {
				if err := c.Do(w.Context(), numbered(i), func(*fetch.Response) error { return nil }); err != nil {
					w.Error(err)
				}
			})
		}
		pages.Wait()
	})
	if served.Load() != 40 {
		t.Errorf("%d requests for 40 pages", served.Load())
	}
}

func TestA404FromTheLastMomentOfAnOutageIsNotBelieved(t *testing.T) {
	// The outage takes the page, its probe and the page's second try, but not that one's probe.
	var served atomic.Int64
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		if n := served.Add(1); n >= 2 && n <= 4 {
			http.NotFound(w, r)
		}
	}, func(w *world) {
		c := w.client(config.Site{Rate: config.Unlimited}, fetch.Policy{SkipRobots: true}, fetch.Options{})
		for i := range 2 {
			status := 0
			if err := c.Do(w.Context(), numbered(i), func(r *fetch.Response) error { status = r.Status; return nil }); err != nil || status != http.StatusOK {
				w.Errorf("page %d: status %d, %v", i, status, err)
			}
		}
	})
}
