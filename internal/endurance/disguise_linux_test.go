package endurance

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// only lets a fault hit the requests whose path has some text.
func only(text string, fail fault) fault {
	return func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if strings.Contains(r.URL.Path, text) {
			fail(w, r, site)
		} else {
			site.ServeHTTP(w, r)
		}
	}
}

// disguises are failures that come as well-formed replies.
var disguises = map[string]struct {
	site string
	fail fault
}{
	"empty lists":       {"json", only("/friends", answer(http.StatusOK, "application/json", "[]"))},
	"empty follows":     {"fediverse", only("/follow", answer(http.StatusOK, "application/json", "[]"))},
	"empty directory":   {"mastodon", answer(http.StatusOK, "application/json", "[]")},
	"empty lookups":     {"bluesky", only("getProfiles", answer(http.StatusOK, "application/json", `{"profiles":[]}`))},
	"missing articles":  {"mediawiki", answer(http.StatusOK, "application/json", `{"batchcomplete":true,"query":{}}`)},
	"known challenge":   {"html", answer(http.StatusOK, "text/html", "<title>Checking your browser</title>")},
	"unknown challenge": {"html", answer(http.StatusOK, "text/html", `<title>Un instant</title><ul class="friends"><a href="/aide">?</a></ul>`)},
}

func TestAnOutageInDisguiseEndsInTheCalmResult(t *testing.T) {
	t.Parallel()
	for name, d := range disguises {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := newVisit(t, d.site, "")
			want := v.estimate("calm", 300).figures()
			v.failAfter(120, 2*time.Second, d.fail)
			v.estimate("waited", 300).equals(want)

			v.failAfter(120, time.Hour, d.fail)
			v.estimate("cut short", 300, "--max-time", "3s")
			v.calm()
			v.estimate("cut short", 300).equals(want)
			if sent := v.estimate("cut short", 300).result().Cost.Requests; sent > 0 {
				t.Errorf("a replay sent %d requests", sent)
			}
		})
	}
}

func TestTheSitesUsual404ForOneReplyInFiveChangesNothing(t *testing.T) {
	onSites(t, func(t *testing.T, site string) {
		v := newVisit(t, site, "")
		want := v.estimate("calm", 300).figures()
		var mu sync.Mutex
		rng := rand.New(rand.NewPCG(1, 5))
		v.failAfter(4, time.Hour, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
			mu.Lock()
			breaks := rng.IntN(5) == 0
			if mu.Unlock(); breaks {
				answer(http.StatusNotFound, "application/json", `{"error": "Record not found", "message": "Not Found"}`)(w, r, healthy)
			} else {
				healthy.ServeHTTP(w, r)
			}
		})
		v.estimate("crawl", 300).equals(want)
	}, "json", "html", "mastodon", "github", "gitea")
}

// As nginx with proxy_cache_use_stale, but without the header that would show it.
func TestACacheThatServesStalePagesHidesNoOutage(t *testing.T) {
	onSites(t, func(t *testing.T, site string) {
		v := newVisit(t, site, "")
		want := v.estimate("calm", 200).figures()
		var kept sync.Map
		var served atomic.Int64
		began := sync.OnceValue(time.Now)
		v.set(func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
			// A page that keeps failing among sound ones is given up after 13 s.
			if served.Add(1) <= 80 || time.Since(began()) > 18*time.Second {
				kept.Store(r.RequestURI, record(healthy, r))
				healthy.ServeHTTP(w, r)
			} else if found, ok := kept.Load(r.RequestURI); ok {
				stale, _ := found.(*httptest.ResponseRecorder)
				answer(stale.Code, stale.Header().Get("Content-Type"), stale.Body.String())(w, r, healthy)
			} else {
				answer(http.StatusBadGateway, "text/html", errorPage)(w, r, healthy)
			}
		})
		v.estimate("crawl", 200).equals(want)
	}, "json", "mastodon")
}
