package fetch_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

var faults = map[string]http.HandlerFunc{
	"502":        answer(http.StatusBadGateway),
	"429":        answer(http.StatusTooManyRequests),
	"bare 403":   answer(http.StatusForbidden),
	"reset":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	"stall":      func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	"error page": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Try later") },
	"cut body": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "ok but cut")
	},
}

func TestOneReplyInTenBroken(t *testing.T) {
	var mu sync.Mutex
	rng, kinds := rand.New(rand.NewPCG(1, 2)), []string{"502", "429", "bare 403", "reset", "stall", "error page", "cut body"}
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		draw := rng.IntN(10 * len(kinds))
		mu.Unlock()
		if draw < len(kinds) {
			faults[kinds[draw]](w, r)
		} else {
			ok(w, r)
		}
	}, func(w *world) {
		c := w.plain()
		w.crawl(c, 2000, 16, numbered)
		for i := range 200 {
			_ = c.Do(w.Context(), numbered(i), func(r *fetch.Response) error {
				if acceptOK(r) == nil && string(r.Body) != fmt.Sprint("ok /", i) {
					w.Errorf("the parser saw %q", r.Body)
				}
				return acceptOK(r)
			})
		}
		w.checkCount()
	})
}

// outage fails the paths with a prefix from the first such request on.
func outage(prefix string, length time.Duration, fault http.HandlerFunc) (handler http.HandlerFunc, begin func()) {
	var until atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Host+r.URL.Path, prefix) && time.Now().UnixNano() < until.Load() {
			fault(w, r)
		} else {
			ok(w, r)
		}
	}, func() { until.Store(time.Now().Add(length).UnixNano()) }
}

func TestFirstRetryComesWithinASecond(t *testing.T) {
	for name, fault := range faults {
		handler, begin := outage("", time.Millisecond, fault)
		inWorld(t, handler, func(w *world) {
			c, start := w.client(config.Site{Timeout: 500 * time.Millisecond}, fetch.Policy{}, fetch.Options{}), time.Now()
			begin()
			if w.mustGet(c, home); time.Since(start) > time.Second {
				w.Errorf("%s: %v", name, time.Since(start))
			}
		})
	}
}

func TestLimitPauseDoubles(t *testing.T) {
	var asked []time.Time
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		if asked = append(asked, time.Now()); len(asked) <= 3 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		ok(w, r)
	}, func(w *world) {
		w.mustGet(w.client(config.Site{}, fetch.Policy{LimitPause: time.Minute}, fetch.Options{}), home+"/1")
		for k, want := range []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute} {
			if got := asked[k+1].Sub(asked[k]).Truncate(time.Second); got != want {
				t.Errorf("pause %d lasted %v, want %v", k+1, got, want)
			}
		}
	})
}

func TestTenMinuteOutageIsWaitedOut(t *testing.T) {
	for name, fault := range faults {
		handler, begin := outage("", 10*time.Minute, fault)
		inWorld(t, handler, func(w *world) {
			c, start := w.plain(), time.Now()
			w.mustGet(c, home)
			begin()
			w.crawl(c, 8, 8, numbered)
			if took := time.Since(start); took > 12*time.Minute || len(w.notices) == 0 || len(w.notices) > 25 || len(w.requests) > 400 {
				w.Errorf("%s: %v, %d requests, notices %q", name, took, len(w.requests), w.notices)
			}
			w.checkCount()
		})
	}
}

func TestOutageOfOneEndpointMakesNoWalls(t *testing.T) {
	handler, begin := outage("home.test/lists", 10*time.Minute, faults["502"])
	inWorld(t, handler, func(w *world) {
		c := w.plain()
		list := func(i int) fetch.Request {
			return fetch.Request{URL: fmt.Sprint(home, "/lists/", i), Endpoint: "lists"}
		}
		w.crawl(c, 1, 1, list)
		w.mustGet(c, home)
		begin()
		w.crawl(c, 3, 3, list)
	})
}

func TestEndpointThatIsDownFromTheStartIsWaitedFor(t *testing.T) {
	handler, begin := outage("home.test/posts", 10*time.Minute, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	inWorld(t, handler, func(w *world) {
		c := w.plain()
		w.mustGet(c, home+"/profile")
		begin()
		var read []bool
		for i := range 5 {
			read = append(read, c.Do(w.Context(), fetch.Request{URL: fmt.Sprint(home, "/posts/", i), Endpoint: "posts"}, acceptOK) == nil)
		}
		if got := fmt.Sprint(read); got != "[false false true true true]" {
			t.Errorf("which pages were read: %s", got)
		}
	})
}

func TestLongOutageOfTheBaseHostIsNoWall(t *testing.T) {
	handler, begin := outage("", 24*time.Hour, faults["502"])
	inWorld(t, handler, func(w *world) {
		c, start := w.plain(), time.Now()
		w.mustGet(c, home)
		begin()
		err := w.get(c, home+"/1")
		if err == nil || fetch.WallOf(err) != adapters.NoWall || !strings.Contains(err.Error(), "same command again") || time.Since(start) > 32*time.Minute {
			w.Errorf("%v after %v", err, time.Since(start))
		}
	})
}

func TestSiteThatNeverAnswersFailsQuickly(t *testing.T) {
	for name, c := range map[string]struct {
		base    string
		handler http.HandlerFunc
		within  time.Duration
	}{
		"refused": {"http://dead.test", ok, 4 * time.Second}, "502": {home, faults["502"], 4 * time.Second},
		"not the API": {home, faults["error page"], 4 * time.Second}, "stall": {home, faults["stall"], 2 * time.Minute},
		"403": {home, faults["bare 403"], 10 * time.Second},
	} {
		inWorld(t, c.handler, func(w *world) {
			start := time.Now()
			err := w.get(w.client(config.Site{BaseURL: c.base}, fetch.Policy{}, fetch.Options{}), c.base)
			if err == nil || fetch.WallOf(err) != adapters.NoWall || !strings.Contains(err.Error(), "does not answer") || time.Since(start) > c.within {
				w.Errorf("%s: %v after %v", name, err, time.Since(start))
			}
			if name == "stall" && w.count(&w.notices, "has not answered yet") == 0 {
				w.Error("a long wait went unexplained")
			}
		})
	}
}

func TestMovedSiteIsPointedOut(t *testing.T) {
	inWorld(t, bounce, func(w *world) {
		if w.mustGet(w.plain(), via(home, "http://www.home.test/")); w.count(&w.notices, "redirects to http://www.home.test;") != 1 {
			w.Errorf("notices: %q", w.notices)
		}
	})
}

func TestPageThatKeepsFailingBecomesAWall(t *testing.T) {
	for name, fault := range faults {
		if name == "429" {
			continue // says nothing against the page
		}
		handler, begin := outage("home.test/bad", 24*time.Hour, fault)
		inWorld(t, handler, func(w *world) {
			begin()
			warm := w.plain()
			w.mustGet(warm, home+"/good")
			// After a restart, the bad page may be the first one asked for.
			for _, c := range []*fetch.Client{warm, w.client(config.Site{}, fetch.Policy{Probe: "/good"}, fetch.Options{})} {
				start, want := time.Now(), map[bool]adapters.Wall{false: adapters.Unreachable, true: adapters.Hidden}[name == "bare 403"]
				if err := w.get(c, home+"/bad"); fetch.WallOf(err) != want || time.Since(start) > 20*time.Second && name != "stall" {
					w.Errorf("%s: %v after %v", name, err, time.Since(start))
				}
			}
			if name != "bare 403" && w.count(&w.notices, "/bad keeps failing") != 2 {
				w.Errorf("%s: notices %q", name, w.notices)
			}
		})
	}
}

func TestDiscoveredHosts(t *testing.T) {
	handler, begin := outage("other.test", 24*time.Hour, faults["reset"])
	inWorld(t, handler, func(w *world) {
		c := w.plain()
		w.mustGet(c, home)
		w.mustGet(c, "http://other.test")
		begin()
		for _, step := range []struct {
			address     string
			least, most time.Duration
		}{
			{"http://dead.test/1", 0, 4 * time.Second}, {"http://dead.test/2", 0, 0},
			{"http://other.test/1", time.Minute, 2 * time.Minute}, {"http://other.test/2", 0, 0},
		} {
			start := time.Now()
			if err := w.get(c, step.address); fetch.WallOf(err) != adapters.Unreachable || time.Since(start) < step.least || time.Since(start) > step.most {
				w.Errorf("%s: %v after %v", step.address, err, time.Since(start))
			}
		}
	})
}

func TestOurOwnOutageKillsNoHost(t *testing.T) {
	handler, begin := outage("", 10*time.Minute, faults["reset"])
	inWorld(t, handler, func(w *world) {
		c := w.plain()
		w.mustGet(c, home)
		begin()
		w.crawl(c, 6, 6, func(i int) fetch.Request { return fetch.Request{URL: fmt.Sprintf("http://new%d.test", i)} })
	})
}

func TestParserDecides(t *testing.T) {
	inWorld(t, ok, func(w *world) {
		c, start, fatal := w.plain(), time.Now(), errors.New("fatal")
		verdicts := []error{fetch.Transient(fatal), fetch.SlowDown(time.Minute, fatal), fatal, nil}
		err := c.Do(w.Context(), numbered(1), func(*fetch.Response) (err error) {
			err, verdicts = verdicts[0], verdicts[1:]
			return err
		})
		if !errors.Is(err, fatal) || len(verdicts) != 1 || time.Since(start).Truncate(time.Second) != time.Minute {
			w.Errorf("%v after %v", err, time.Since(start))
		}
	})
}
