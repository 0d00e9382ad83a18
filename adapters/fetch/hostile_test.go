package fetch_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// bounce redirects to its parameter "to", and is otherwise ok.
func bounce(w http.ResponseWriter, r *http.Request) {
	if to := r.FormValue("to"); to != "" {
		answer(http.StatusFound, "Location", to)(w, r)
	} else {
		ok(w, r)
	}
}

func via(from, to string) string { return from + "/?to=" + url.QueryEscape(to) }

// The world's dialer is a fake, so none of these addresses can be contacted.
func TestPrivateAddressesAreNeverDialed(t *testing.T) {
	inWorld(t, bounce, func(w *world) {
		c := w.plain()
		for _, host := range []string{"127.0.0.1", "10.0.0.1:8080", "192.168.0.1", "169.254.0.9", "100.64.0.1", "0.0.0.0", "[::1]", "[fe80::1]", "[fd00::1]", "[::ffff:10.0.0.1]", "0x7f.1", "2130706433"} {
			for _, address := range []string{"http://" + host, via(home, "http://"+host)} {
				if err := w.get(c, address); fetch.WallOf(err) != adapters.OutOfScope {
					w.Errorf("%s: %v", address, err)
				}
			}
		}
		if w.count(&w.dialed, "home.test") != len(w.dialed) || w.count(&w.notices, "--allow-private") != 1 {
			w.Errorf("dialed %q, said %q", w.dialed, w.notices)
		}
	})
}

// With the real dialer, the guard also sees through a name.
func TestGuardAtDialTime(t *testing.T) {
	var reached atomic.Int64
	inner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { reached.Add(1); ok(w, r) }))
	defer inner.Close()
	base := httptest.NewServer(http.HandlerFunc(bounce))
	defer base.Close()
	get := func(o fetch.Options, address string) error {
		c, _ := fetch.New(config.Site{BaseURL: base.URL}, fetch.Policy{}, o)
		defer c.Close()
		return c.Do(t.Context(), fetch.Request{URL: address}, acceptOK)
	}
	for _, address := range []string{inner.URL, via(base.URL, inner.URL), strings.Replace(inner.URL, "127.0.0.1", "localhost", 1)} {
		if err := get(fetch.Options{}, address); fetch.WallOf(err) != adapters.OutOfScope || reached.Load() > 0 {
			t.Fatalf("%s: %v", address, err)
		}
	}
	if err := get(fetch.Options{AllowPrivate: true}, via(base.URL, inner.URL)); err != nil {
		t.Error(err)
	}
	if err := get(fetch.Options{GuardBase: true}, base.URL); !adapters.IsBadInput(err) {
		t.Errorf("a base URL that was sent by another: %v", err)
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	const token = "tok_0123456789"
	policy := fetch.Policy{Credentials: http.Header{"Authorization": {"Bearer " + token}, "x-api-key": {token}}}
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		if sent := strings.Count(fmt.Sprint(r.Header), token); sent != map[bool]int{true: 2}[r.Host == "home.test"] || r.Header.Get("Cookie") != "" {
			t.Errorf("%s got %v", r.Host, r.Header)
		}
		http.SetCookie(w, &http.Cookie{Name: "tracker", Value: "1"})
		bounce(w, r)
	}, func(w *world) {
		c := w.client(config.Site{}, policy, fetch.Options{})
		for _, other := range []string{"http://sub.home.test", "http://home.test:8080", "http://home.test.evil.test", "http://home.test@evil.test"} {
			w.mustGet(c, via(home, via(other, via(other, home))))
		}
		err := c.Do(w.Context(), numbered(1), func(*fetch.Response) error { return badinput.Errorf("bad token %s", token) })
		if !adapters.IsBadInput(err) || strings.Contains(err.Error(), token) {
			w.Errorf("the error is %v", err)
		}
		w.checkCount()
	})
	secure, _ := url.Parse("https://home.test")
	for other, want := range map[string]bool{"http://home.test": false, "http://home.test:443": false, "https://HOME.test:443/x": true} {
		if u, _ := url.Parse(other); fetch.SameOrigin(secure, u) != want {
			t.Errorf("SameOrigin(%s) is not %t", other, want)
		}
	}
}

func TestRedirectsAndAddresses(t *testing.T) {
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop?"+r.URL.RawQuery+"x", http.StatusFound)
		case "/303", "/307":
			http.Redirect(w, r, "echo", map[string]int{"/303": 303, "/307": 307}[r.URL.Path])
		case "/echo":
			fmt.Fprint(w, r.Method, string(body), r.Header.Get("Content-Type"))
		default:
			bounce(w, r)
		}
	}, func(w *world) {
		c := w.plain()
		if err := w.get(c, home+"/loop"); fetch.WallOf(err) != adapters.Unreachable || w.count(&w.requests, "loop") != fetch.MaxRedirects+1 {
			w.Errorf("a loop: %v", err)
		}
		for _, address := range []string{via(home, "file:///etc/hosts"), home + "/a/../admin", home + "/a/%2e%2E/admin", home + "/" + strings.Repeat("a", fetch.MaxURL), "http://", "http://bad host/"} {
			if err := w.get(c, address); fetch.WallOf(err) != adapters.OutOfScope || w.count(&w.requests, "admin") > 0 {
				w.Errorf("%.50s: %v", address, err)
			}
		}
		for path, want := range map[string]string{"/303": "GET", "/307": "POST{}application/json"} {
			_ = c.Do(w.Context(), fetch.Request{URL: home + path, Body: []byte("{}")}, func(r *fetch.Response) error {
				if string(r.Body) != want || r.URL.Path != "/echo" {
					w.Errorf("%s gave %q at %s", path, r.Body, r.URL)
				}
				return nil
			})
		}
		w.checkCount()
	})
}

func gzipped(size int) []byte {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = writer.Write(make([]byte, size))
	_ = writer.Close()
	return packed.Bytes()
}

func TestBodiesAreWholeOrRefused(t *testing.T) {
	bomb, block := gzipped(fetch.MaxBody+1), make([]byte, 1<<20)
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/bomb":
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bomb)
		case "/file.xml.gz":
			w.Header().Set("Content-Type", "application/gzip")
			_, _ = w.Write(bomb)
		case "/declared":
			w.Header().Set("Content-Length", "1000000000")
		default:
			for i := 0; r.URL.Path == "/endless" || i < 11; i++ {
				if _, err := w.Write(block); err != nil {
					return
				}
			}
		}
	}, func(w *world) {
		c := w.plain()
		for path, want := range map[string]int{"/bomb": 0, "/declared": 0, "/endless": 0, "/file.xml.gz": len(bomb), "/large": 11 << 20} {
			size := 0
			err := c.Do(w.Context(), fetch.Request{URL: home + path}, func(r *fetch.Response) error { size = len(r.Body); return nil })
			if size != want || want == 0 && (fetch.WallOf(err) != adapters.Unreachable || !strings.Contains(err.Error(), "32 MiB")) {
				w.Errorf("%s: %d bytes, %v", path, size, err)
			}
		}
		var callers sync.WaitGroup
		for range 16 {
			callers.Go(func() { _ = w.get(c, home+"/endless") })
		}
		callers.Wait()
		var memory runtime.MemStats
		// Sixteen bodies read at once to their limit would take a gigabyte.
		if runtime.ReadMemStats(&memory); memory.HeapSys > 640<<20 {
			w.Errorf("endless bodies took %d MiB", memory.HeapSys>>20)
		}
	})
}

func TestCollyEnvironmentHasNoSay(t *testing.T) {
	dir := t.TempDir()
	for name, value := range map[string]string{"USER_AGENT": "Mozilla", "CACHE_DIR": dir, "MAX_BODY_SIZE": "1", "ALLOWED_DOMAINS": "none"} {
		t.Setenv("COLLY_"+name, value)
	}
	inWorld(t, func(w http.ResponseWriter, r *http.Request) {
		if r.UserAgent() != "crawlsample/1.2.0 (ann@example.org)" {
			t.Errorf("the User-Agent is %q", r.UserAgent())
		}
		time.Sleep(20 * time.Second) // past colly's own time-out
		ok(w, r)
	}, func(w *world) {
		c := w.client(config.Site{Contact: "ann@example.org"}, fetch.Policy{}, fetch.Options{Version: "v1.2.0"})
		w.mustGet(c, home)
		w.mustGet(c, home)
		if files, _ := os.ReadDir(dir); len(files) > 0 || len(w.requests) != 3 {
			w.Errorf("%d files, requests %q", len(files), w.requests)
		}
	})
}

func TestSecretWithALineBreak(t *testing.T) {
	o := fetch.Options{Getenv: func(name string) string { return name }}
	if secret, _ := o.Secret(" abc\r\n"); secret != "abc" {
		t.Errorf("got %q", secret)
	}
	if _, err := o.Secret("a\nb"); !adapters.IsBadInput(err) {
		t.Error(err)
	}
}

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			fmt.Fprint(w, "User-agent: *\nDisallow: /private")
		}
	}))
	defer server.Close()
	client, err := fetch.New(config.Site{BaseURL: server.URL, Contact: "you@example.org"}, fetch.Policy{}, fetch.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	for _, path := range []string{"/public", "/private"} {
		err := client.Do(context.Background(), fetch.Request{URL: server.URL + path}, func(r *fetch.Response) error {
			if r.Status != http.StatusOK {
				return r.Unexpected()
			}
			return nil
		})
		fmt.Println(path, "wall:", fetch.WallOf(err))
	}
	// Output:
	// /public wall: none
	// /private wall: opted_out
}
