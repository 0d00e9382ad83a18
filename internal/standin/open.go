package standin

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

// Serve runs a server on loopback until the test ends, and returns its URL.
func Serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// Options are those of a test: quick retries, and the given token, or none, in
// every variable.
func Options(token string) fetch.Options {
	return fetch.Options{FirstRetry: time.Millisecond, Getenv: func(string) string { return token }}
}

// Open opens an adapter with [Options], and without a rate limit unless the site has one.
func Open[Site adapters.Site](t testing.TB, open func(config.Site, fetch.Options) (Site, error), site config.Site, token string) Site {
	t.Helper()
	if site.Rate.IsZero() {
		site.Rate = config.Unlimited
	}
	opened, err := open(site, Options(token))
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

// Read reads a page that must be readable.
func Read(t testing.TB, site adapters.Site, req adapters.Request) adapters.Page {
	t.Helper()
	page, err := site.Read(t.Context(), req)
	if err != nil {
		t.Fatalf("Read(%+v): %v", req, err)
	}
	return page
}

// Fixed answers every request but the one for robots.txt with one reply.
func Fixed(status int, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			http.NotFound(w, r)
			return
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	})
}

// Refuses checks that a read fails as the user's to mend, with some words in its message.
func Refuses(t testing.TB, site adapters.Site, req adapters.Request, words ...string) {
	t.Helper()
	_, err := site.Read(t.Context(), req)
	for _, word := range words {
		if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), word) {
			t.Errorf("Read(%+v) gave %v, want bad input with %q", req, err, word)
		}
	}
}

// After serves the first requests, robots.txt aside, with one handler each, and the rest with the last.
func After(handlers ...http.Handler) http.Handler {
	var served atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn := len(handlers)
		if r.URL.Path != "/robots.txt" {
			turn = min(turn, int(served.Add(1)))
		}
		handlers[turn-1].ServeHTTP(w, r)
	})
}
