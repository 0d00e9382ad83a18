package fetch_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

// limitedServer allows so many requests per period, by a clock of its own.
type limitedServer struct {
	limit   int
	period  time.Duration
	windows string // aligned, first-request or sliding
	dialect dialect
	skew    time.Duration
	latency func() time.Duration

	mu       sync.Mutex
	reset    time.Time
	counted  []time.Time
	served   []time.Time
	refusals int
}

type dialect func(h http.Header, s *limitedServer, remaining int, now, reset time.Time)

func separate(prefix string, format func(now, reset time.Time) string) dialect {
	return func(h http.Header, s *limitedServer, remaining int, now, reset time.Time) {
		h.Set(prefix+"Limit", strconv.Itoa(s.limit))
		h.Set(prefix+"Remaining", strconv.Itoa(remaining))
		h.Set(prefix+"Reset", format(now, reset))
	}
}

func secondsTo(now, reset time.Time) string { return fmt.Sprint(math.Ceil(reset.Sub(now).Seconds())) }
func unixDown(_, reset time.Time) string    { return fmt.Sprint(reset.Unix()) }

var dialects = map[string]dialect{
	"iso": separate("X-RateLimit-", func(_, reset time.Time) string { return reset.UTC().Format(time.RFC3339Nano) }),
	"mastodon": separate("X-RateLimit-", func(now, reset time.Time) string {
		return reset.Add(time.Duration(now.Nanosecond())).UTC().Format("2006-01-02T15:04:05.000000Z")
	}),
	"unix down": separate("X-RateLimit-", unixDown),
	"unix up":   separate("X-RateLimit-", func(_, reset time.Time) string { return fmt.Sprint(reset.Add(time.Second - 1).Unix()) }),
	"bluesky": func(h http.Header, s *limitedServer, remaining int, now, reset time.Time) {
		separate("RateLimit-", unixDown)(h, s, remaining, now, reset)
		h.Set("RateLimit-Policy", fmt.Sprintf("%d;w=%v", s.limit, s.period.Seconds()))
	},
	"draft 06": separate("RateLimit-", secondsTo),
	"draft 07": func(h http.Header, s *limitedServer, remaining int, now, reset time.Time) {
		h.Set("RateLimit", fmt.Sprintf("limit=%d, remaining=%d, reset=%s", s.limit, remaining, secondsTo(now, reset)))
	},
	"draft 08": func(h http.Header, s *limitedServer, remaining int, now, reset time.Time) {
		h.Set("RateLimit", fmt.Sprintf(`"day";r=99999;t=80000, "api";r=%d;t=%s`, remaining, secondsTo(now, reset)))
		h.Set("RateLimit-Policy", fmt.Sprintf(`"day";q=100000;w=86400, "api";q=%d;w=%v`, s.limit, s.period.Seconds()))
	},
}

// admit counts a request, and writes the headers.
func (s *limitedServer) admit(h http.Header) (remaining int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now().Add(s.skew)
	switch {
	case s.windows == "sliding":
		s.counted = slices.DeleteFunc(s.counted, func(t time.Time) bool { return now.Sub(t) >= s.period })
		s.reset = append(s.counted, now)[0].Add(s.period)
	case now.Before(s.reset):
	case s.windows == "aligned":
		s.reset, s.counted = now.Truncate(s.period).Add(s.period), nil
	default:
		s.reset, s.counted = now.Add(s.period), nil
	}
	if remaining = s.limit - len(s.counted) - 1; remaining < 0 {
		s.refusals++
	} else {
		s.counted, s.served = append(s.counted, now), append(s.served, now)
	}
	h.Set("Date", now.UTC().Format(http.TimeFormat))
	if s.dialect != nil {
		s.dialect(h, s, max(0, remaining), now, s.reset)
	}
	return remaining
}

func (s *limitedServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	remaining := s.admit(w.Header())
	if s.latency != nil {
		time.Sleep(s.latency())
	}
	if remaining < 0 {
		w.WriteHeader(http.StatusTooManyRequests)
	}
	ok(w, r)
}

// use is the share of the allowance that was used after the first skip requests.
// Both ends are taken at the same place in a window.
func (s *limitedServer) use(skip int) float64 {
	n := (len(s.served) - 1 - skip) / s.limit * s.limit
	return float64(n) / float64(s.limit) * s.period.Seconds() / s.served[skip+n].Sub(s.served[skip]).Seconds()
}

func after(d time.Duration) func() time.Duration { return func() time.Duration { return d } }

func TestAllowanceIsUsedAndNeverPassed(t *testing.T) {
	rates := map[string]config.Rate{"right": {Count: 40, Per: 2 * time.Second}, "ten times too high": {Count: 400, Per: 2 * time.Second}}
	check := func(name, windows string, dialect dialect, rate config.Rate, least float64) {
		t.Run(name+"/"+windows, func(t *testing.T) {
			s := &limitedServer{limit: 40, period: 2 * time.Second, windows: windows, dialect: dialect, skew: -3*time.Hour + 337*time.Millisecond, latency: after(200 * time.Millisecond)}
			inWorld(t, s.ServeHTTP, func(w *world) {
				w.crawl(w.client(config.Site{Rate: rate}, fetch.Policy{}, fetch.Options{}), 1001, 32, numbered)
				if w.Logf("used %.1f%%", 100*s.use(200)); s.refusals > 0 || s.use(200) < least {
					w.Errorf("%d refusals", s.refusals)
				}
			})
		})
	}
	for _, windows := range []string{"aligned", "first-request", "sliding"} {
		check("no headers", windows, nil, rates["right"], 0.95)
		for name, dialect := range dialects {
			for rateName, rate := range rates {
				check(name+"/"+rateName, windows, dialect, rate, 0.95)
			}
		}
	}
}

func TestSlidingWindowsOfOtherLengths(t *testing.T) {
	for name, dialect := range dialects {
		for _, rate := range []config.Rate{{Count: 20, Per: time.Second}, {Count: 100, Per: 5 * time.Second}, {Count: 60, Per: time.Minute}} {
			s := &limitedServer{limit: rate.Count, period: rate.Per, windows: "sliding", dialect: dialect, skew: 610 * time.Millisecond, latency: after(70 * time.Millisecond)}
			inWorld(t, s.ServeHTTP, func(w *world) {
				if w.crawl(w.plain(), 14*rate.Count+1, 16, numbered); s.refusals > 0 || s.use(6*rate.Count) < 0.95 {
					w.Errorf("%s at %v: %d refusals, %.3f used", name, rate, s.refusals, s.use(6*rate.Count))
				}
			})
		}
	}
}

// Another client's requests make a fixed window look as if it had not been reset.
func TestAnotherClientIsNotTakenForASlidingWindow(t *testing.T) {
	for name, dialect := range dialects {
		s := &limitedServer{limit: 60, period: time.Minute, windows: "aligned", dialect: dialect, latency: after(70 * time.Millisecond)}
		inWorld(t, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			othersTurn := !time.Now().Before(s.reset)
			s.mu.Unlock()
			for othersTurn {
				othersTurn = s.admit(http.Header{}) > 20
			}
			s.ServeHTTP(w, r)
		}, func(w *world) {
			if w.crawl(w.plain(), 200, 8, numbered); s.refusals > 0 {
				w.Errorf("%s: %d refusals", name, s.refusals)
			}
		})
	}
}

// The same on real sockets and the real clock.
func TestAllowanceInRealTime(t *testing.T) {
	testenv.Long(t)
	for _, name := range []string{"mastodon", "bluesky", "unix up"} {
		for _, count := range []int{40, 400} {
			t.Run(fmt.Sprint(name, "/", count), func(t *testing.T) {
				t.Parallel()
				s := &limitedServer{limit: 40, period: 2 * time.Second, windows: "first-request", dialect: dialects[name], latency: after(200 * time.Millisecond)}
				if name == "mastodon" {
					s.windows = "aligned"
				}
				server := httptest.NewServer(s)
				defer server.Close()
				c, _ := fetch.New(config.Site{BaseURL: server.URL, Rate: config.Rate{Count: count, Per: s.period}}, fetch.Policy{}, fetch.Options{})
				(&world{T: t}).crawl(c, 801, 32, func(int) fetch.Request { return fetch.Request{URL: server.URL} })
				if t.Logf("used %.1f%%", 100*s.use(200)); s.refusals > 0 || s.use(200) < 0.95 {
					t.Errorf("%d refusals", s.refusals)
				}
			})
		}
	}
}

func TestUnevenLatencyAndLongWindows(t *testing.T) {
	for name, dialect := range dialects {
		for _, period := range []time.Duration{time.Second, 5 * time.Minute} {
			var mu sync.Mutex
			rng := rand.New(rand.NewPCG(1, 1))
			s := &limitedServer{limit: 60, period: period, windows: "first-request", dialect: dialect, skew: time.Hour, latency: func() time.Duration {
				mu.Lock()
				defer mu.Unlock()
				return time.Duration(rng.ExpFloat64() * float64(100*time.Millisecond))
			}}
			inWorld(t, s.ServeHTTP, func(w *world) {
				w.crawl(w.plain(), 600, 50, numbered)
				if s.refusals > 0 || period > time.Minute && (s.use(60) < 0.95 || w.count(&w.notices, "allowance is used up") < 9 || len(w.notices) > 10) {
					w.Errorf("%s per %v: %d refusals, %.2f used, notices %q", name, period, s.refusals, s.use(60), w.notices)
				}
			})
		}
	}
}

func TestLimitThatIsNeverStated(t *testing.T) {
	s := &limitedServer{limit: 40, period: 2 * time.Second, windows: "aligned", latency: after(200 * time.Millisecond)}
	inWorld(t, s.ServeHTTP, func(w *world) {
		w.crawl(w.plain(), 1000, 8, numbered)
		if w.Logf("%d refusals, %.2f used", s.refusals, s.use(0)); s.refusals > 300 || s.use(0) < 0.5 {
			w.Error("bare 429s should slow the crawl to about the limit")
		}
	})
}

// Mastodon's headers describe whichever of its two limits is nearer to its end.
func TestPagingLimitHoldsUpNoOtherRequest(t *testing.T) {
	general := &limitedServer{limit: 30, period: 5 * time.Minute, windows: "aligned", dialect: dialects["mastodon"]}
	paging := &limitedServer{limit: 30, period: 15 * time.Minute, windows: "aligned", dialect: dialects["mastodon"]}
	handler := func(w http.ResponseWriter, r *http.Request) {
		if remaining, other := general.admit(w.Header()), (http.Header{}); r.FormValue("max_id") != "" && paging.admit(other) <= remaining {
			maps.Copy(w.Header(), other)
		}
		time.Sleep(200 * time.Millisecond)
		ok(w, r)
	}
	builtIn := []fetch.Limit{{Rate: config.Rate{Count: 30, Per: general.period}}, {Bucket: "paging", Rate: config.Rate{Count: 30, Per: paging.period}}}
	// By the headers alone the general limit can hide the other, which costs a 429 or two in a rare run.
	for rate, tolerated := range map[config.Rate]int{{}: 0, config.Unlimited: 4} {
		general.served, paging.served, general.reset, paging.reset = nil, nil, time.Time{}, time.Time{}
		general.refusals, paging.refusals = 0, 0
		inWorld(t, handler, func(w *world) {
			c := w.client(config.Site{Rate: rate}, fetch.Policy{Limits: builtIn}, fetch.Options{})
			var both sync.WaitGroup
			both.Go(func() {
				w.crawl(c, 150, 16, func(int) fetch.Request { return fetch.Request{URL: home + "/?max_id=1", Bucket: "paging"} })
			})
			w.crawl(c, 300, 16, numbered)
			// From here on, only the paging limit binds.
			general.mu.Lock()
			used := general.use(0)
			general.mu.Unlock()
			both.Wait()
			if w.Logf("rate %v: %d refusals, %.3f used", rate, paging.refusals, used); general.refusals > 0 || paging.refusals > tolerated || used < 0.95 {
				w.Errorf("rate %v: %d and %d refusals, %.2f used", rate, general.refusals, paging.refusals, used)
			}
		})
	}
}

func TestRestartDoesNotSpendAWindowTwice(t *testing.T) {
	for name, dialect := range map[string]dialect{"configured": nil, "from headers": dialects["unix down"]} {
		s := &limitedServer{limit: 300, period: 5 * time.Minute, windows: "first-request", dialect: dialect, latency: after(50 * time.Millisecond)}
		inWorld(t, s.ServeHTTP, func(w *world) {
			ledger, policy := &memoryLedger{}, fetch.Policy{SkipRobots: true}
			if dialect == nil {
				policy.Limits = []fetch.Limit{{Rate: config.Rate{Count: 300, Per: s.period}, AtOnce: true}}
			}
			for range 12 {
				w.crawl(w.client(config.Site{}, policy, fetch.Options{Ledger: ledger}), 100, 8, numbered)
			}
			if s.refusals > 0 || s.use(0) < 0.7 || ledger.writes.Load() > 300 {
				w.Errorf("%s: %d refusals, %.2f used, %d writes", name, s.refusals, s.use(0), ledger.writes.Load())
			}
		})
	}
}

func TestRequestsInFlight(t *testing.T) {
	for want, c := range map[int64]struct {
		site   config.Site
		policy fetch.Policy
	}{32: {}, 4: {site: config.Site{MaxInFlight: 4}}, 1: {policy: fetch.Policy{Serial: true}}} {
		var now, most atomic.Int64
		inWorld(t, func(w http.ResponseWriter, r *http.Request) {
			for n := now.Add(1); n > most.Load(); {
				most.CompareAndSwap(most.Load(), n)
			}
			time.Sleep(time.Second)
			now.Add(-1)
			ok(w, r)
		}, func(w *world) {
			if w.crawl(w.client(c.site, c.policy, fetch.Options{}), 200, 100, numbered); most.Load() != want {
				w.Errorf("%d at once, want %d", most.Load(), want)
			}
		})
	}
}

func TestPauses(t *testing.T) {
	for name, c := range map[string]struct {
		first  http.HandlerFunc
		policy fetch.Policy
		want   time.Duration
	}{
		"Retry-After": {first: answer(429, "Retry-After", "90"), want: 90 * time.Second},
		"with a 503":  {first: answer(503, "Retry-After", "30"), want: 30 * time.Second},
		"as a date":   {first: answer(429, "Date", "Mon, 01 Jan 1990 00:00:00 GMT", "Retry-After", "Mon, 01 Jan 1990 00:02:00 GMT"), want: 2 * time.Minute},
		"spent 403":   {first: answer(403, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "600"), want: 10 * time.Minute},
		"absurd":      {first: answer(429, "Retry-After", "1e300"), want: 24 * time.Hour},
		"slow reply": {
			first:  func(w http.ResponseWriter, r *http.Request) { time.Sleep(1500 * time.Millisecond); ok(w, r) },
			policy: fetch.Policy{SlowPause: 5 * time.Second}, want: 6500 * time.Millisecond,
		},
	} {
		var once sync.Once
		inWorld(t, func(w http.ResponseWriter, r *http.Request) {
			handler := ok
			once.Do(func() { handler = c.first })
			handler(w, r)
		}, func(w *world) {
			start := time.Now()
			w.crawl(w.client(config.Site{}, c.policy, fetch.Options{}), 5, 5, numbered)
			if took := time.Since(start); took < c.want || took > c.want+2*time.Second || w.count(&w.notices, "waiting for home.test until") != 1 {
				w.Errorf("%s: took %v, want %v; notices %q", name, took, c.want, w.notices)
			}
		})
	}
}

func answer(status int, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
	}
}

func TestEachHostHasItsOwnLimit(t *testing.T) {
	inWorld(t, ok, func(w *world) {
		c, start := w.client(config.Site{Rate: config.Rate{Count: 1, Per: time.Second}}, fetch.Policy{}, fetch.Options{}), time.Now()
		w.crawl(c, 200, 200, func(i int) fetch.Request { return fetch.Request{URL: fmt.Sprintf("http://host%d.test/", i%20)} })
		if took := time.Since(start); took < 10*time.Second || took > 11*time.Second {
			w.Errorf("took %v", took)
		}
	})
}

func TestWaitingEndsWithItsContext(t *testing.T) {
	inWorld(t, ok, func(w *world) {
		c, start := w.client(config.Site{Rate: config.Rate{Count: 1, Per: time.Hour}}, fetch.Policy{SkipRobots: true}, fetch.Options{}), time.Now()
		w.mustGet(c, home)
		ctx, cancel := context.WithTimeout(w.Context(), time.Second)
		defer cancel()
		if err := c.Do(ctx, numbered(1), acceptOK); err == nil || time.Since(start) != time.Second {
			w.Errorf("%v after %v", err, time.Since(start))
		}
		if w.mustGet(c, home); time.Since(start) > 61*time.Minute {
			w.Error("the abandoned request used up a place")
		}
	})
}

func TestDefaultLimits(t *testing.T) {
	own := fetch.Policy{Limits: []fetch.Limit{{Rate: config.Rate{Count: 9, Per: time.Second}}, {Bucket: "b", Rate: fetch.DefaultRate}}}
	got := fmt.Sprint(fetch.EffectiveLimits(config.Site{}, fetch.Policy{}, "site.example"), fetch.EffectiveLimits(config.Site{}, fetch.Policy{}, "::1"),
		len(fetch.EffectiveLimits(config.Site{}, own, "localhost")), fetch.EffectiveLimits(config.Site{Rate: config.Rate{Count: 5, Per: time.Minute}}, own, "site.example"))
	if want := "[{ 2/s false}] [] 2 [{ 5/m false}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
