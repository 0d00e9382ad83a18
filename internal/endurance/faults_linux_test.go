package endurance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/internal/testenv"
)

type fault = func(w http.ResponseWriter, r *http.Request, site http.Handler)

func answer(status int, kind, body string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", kind)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

const errorPage = "<!doctype html><title>Sorry</title><h1>Something went wrong</h1>"

func reset(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		tcp, _ := conn.(*net.TCPConn)
		_ = tcp.SetLinger(0)
		_ = tcp.Close()
	}
}

// sendHalf sends the true reply's headers and the first half of its body.
func sendHalf(w http.ResponseWriter, r *http.Request, site http.Handler, length bool) {
	reply := record(site, r)
	maps.Copy(w.Header(), reply.Header())
	if w.Header().Del("Content-Length"); length {
		w.Header().Set("Content-Length", strconv.Itoa(reply.Body.Len()))
	}
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Next(reply.Body.Len() / 2))
	_ = http.NewResponseController(w).Flush()
}

// stall reads the request, as the server notices only then that its client has left.
func stall(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

var faults = []fault{
	answer(http.StatusInternalServerError, "application/json", `{"error": "oops"}`),
	answer(http.StatusBadGateway, "text/html", errorPage),
	answer(http.StatusServiceUnavailable, "text/plain", ""),
	answer(http.StatusForbidden, "text/html", ""),
	reset,
	stall,
	func(w http.ResponseWriter, r *http.Request, site http.Handler) { sendHalf(w, r, site, true) },
	func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		sendHalf(w, r, site, false)
		panic(http.ErrAbortHandler)
	},
	func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		sendHalf(w, r, site, false)
		stall(w, r, site)
	},
	func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		reply, packed := record(site, r), new(bytes.Buffer)
		zip := gzip.NewWriter(packed)
		_, _ = reply.Body.WriteTo(zip)
		_ = zip.Close()
		w.Header().Set("Content-Encoding", "gzip")
		answer(reply.Code, reply.Header().Get("Content-Type"), string(packed.Next(packed.Len()/2)))(w, r, site)
	},
	// The last one is a fault only where the site is no web site.
	answer(http.StatusOK, "text/html", errorPage),
}

func TestOneBrokenReplyInTenChangesNothing(t *testing.T) {
	onSites(t, func(t *testing.T, site string) {
		v, budget, kinds := newVisit(t, site, "timeout: 900ms\n"), scaled(200, 3000), faults
		if site == "html" {
			kinds = kinds[:len(kinds)-1]
		}
		want := v.estimate("calm", budget).figures()
		var mu sync.Mutex
		rng, broken := rand.New(rand.NewPCG(1, 3)), 0
		v.set(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
			mu.Lock()
			breaks := rng.IntN(10) == 0
			if breaks {
				broken++
			}
			fault := kinds[broken%len(kinds)]
			mu.Unlock()
			if breaks {
				fault(w, r, site)
			} else {
				site.ServeHTTP(w, r)
			}
		})
		v.estimate("crawl", budget).equals(want)
		mu.Lock()
		defer mu.Unlock()
		if broken < len(kinds) {
			t.Errorf("only %d replies were broken, of %d kinds", broken, len(kinds))
		}
	})
}

// failAfter makes every reply after the first few a fault, for a time.
func (w *weather) failAfter(requests int64, length time.Duration, fail fault) {
	var served atomic.Int64
	began := sync.OnceValue(time.Now)
	w.set(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if served.Add(1) > requests && time.Since(began()) < length {
			fail(w, r, site)
		} else {
			site.ServeHTTP(w, r)
		}
	})
}

func TestAnOutageIsWaitedOut(t *testing.T) {
	outages := map[string]fault{
		"reset": reset,
		"503":   answer(http.StatusServiceUnavailable, "text/html", errorPage),
		"403":   answer(http.StatusForbidden, "text/html", errorPage),
		// A proxy says this while the service behind it restarts.
		"404": answer(http.StatusNotFound, "text/plain", "404 page not found\n"),
	}
	onSites(t, func(t *testing.T, site string) {
		for name, outage := range outages {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				v := newVisit(t, site, "")
				want := v.estimate("calm", 200).figures()
				v.failAfter(80, scaled(3*time.Second, 10*time.Minute), outage)
				v.estimate("crawl", 200).equals(want)
			})
		}
	}, "json", "html", "fediverse")
}

// failFor finds an account's name in the nth request that matches, and from then
// on breaks every request with that name.
func (w *weather) failFor(n int, name *regexp.Regexp) {
	var mu sync.Mutex
	var victim *regexp.Regexp
	w.set(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		uri, _ := url.QueryUnescape(r.RequestURI)
		mu.Lock()
		if found := name.FindStringSubmatch(uri); found != nil {
			if n--; n == 0 {
				victim = regexp.MustCompile(`\b` + found[1] + `\b`)
			}
		}
		fails := victim != nil && victim.MatchString(uri)
		mu.Unlock()
		if fails {
			faults[0](w, r, site)
		} else {
			site.ServeHTTP(w, r)
		}
	})
}

// On Bluesky it is a lookup of many accounts that fails.
func TestAPageThatFailsForGoodIsReportedAndPassed(t *testing.T) {
	victims := map[string]string{
		"json": `/api/(\d+)`, "html": `/u/(\d+)`, "bluesky": `getProfiles.*:(\w+)&`, "mediawiki": `pageids=(\d{3,})`,
	}
	onSites(t, func(t *testing.T, site string) {
		v := newVisit(t, site, "")
		v.failFor(3, regexp.MustCompile(victims[site]))
		first := v.estimate("crawl", 200).ends(0, "keeps failing")
		again := v.estimate("crawl", 200, "--offline")
		again.equals(first.figures())
		if r := again.result(); r.Cost.Pages != 200 || !strings.Contains(fmt.Sprint(r.Warnings), "kept failing") {
			t.Errorf("%d pages, the walls %v and the warnings %v", r.Cost.Pages, r.Walls, r.Warnings)
		}
		v.calm()
		v.estimate("crawl", 200, "--retry-walls").equals(v.estimate("calm", 200).figures())
	}, slices.Collect(maps.Keys(victims))...)
}

func TestALoginThatExpiresCachesNothingWrong(t *testing.T) {
	t.Parallel()
	const cookie = "cookie_env: TOKEN\nlogged_in: a.logout\n"
	loginPage := answer(http.StatusOK, "text/html", `<title>Log in</title><ul class="friends"></ul>`)
	badToken := answer(http.StatusUnauthorized, "application/json", `{"message": "Bad credentials", "error": "The access token expired"}`)
	for name, c := range map[string]struct {
		site, keys string
		expired    fault
		status     int
		words      string
	}{
		"login form": {"html", cookie, loginPage, 1, "not logged in"},
		"redirect": {"html", cookie, func(w http.ResponseWriter, r *http.Request, site http.Handler) {
			if r.URL.Path == "/login" {
				loginPage(w, r, site)
			} else {
				http.Redirect(w, r, "/login", http.StatusFound)
			}
		}, 1, "not logged in"},
		"forbidden": {"html", cookie, answer(http.StatusForbidden, "text/html", errorPage), 1, "not logged in"},
		"not found": {"html", cookie, answer(http.StatusNotFound, "text/html", errorPage), 1, "not logged in"},
		"json":      {"json", withToken, badToken, 2, "TOKEN"},
		"mastodon":  {"mastodon", withToken, badToken, 2, "TOKEN"},
		"github":    {"github-graphql", "", badToken, 2, "TOKEN"},
		"gitea":     {"gitea", "", badToken, 2, "TOKEN"},
	} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); name == "forbidden" {
				testenv.Long(t) // a 403 is first taken for "slow down", for half a minute
			}
			v := newVisit(t, c.site, c.keys)
			want := v.estimate("calm", 200).figures()
			v.failAfter(80, time.Hour, c.expired)
			for range scaled(1, 2) {
				v.estimate("crawl", 200).ends(c.status, c.words)
			}
			v.calm()
			v.estimate("crawl", 200).equals(want)
		})
	}
}

func TestACrawlResumedWhileEveryPageIsMissingKeepsNoneOfThat(t *testing.T) {
	onSites(t, func(t *testing.T, site string) {
		v := newVisit(t, site, "")
		want := v.estimate("calm", 200).figures()
		v.estimate("crawl", 100).ends(0)
		v.failAfter(0, time.Hour, answer(http.StatusNotFound, "text/plain", "404 page not found\n"))
		v.estimate("crawl", 200).ends(1, "404")
		v.calm()
		v.estimate("crawl", 200).equals(want)
	}, "json", "html")
}
