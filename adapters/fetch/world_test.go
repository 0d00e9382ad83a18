package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

const home = "http://home.test"

// world is a network in memory, on a fake clock. One handler serves every host
// but those whose name begins with "dead". Nothing leaves the process.
type world struct {
	*testing.T
	conns   chan net.Conn
	closed  chan struct{}
	counted atomic.Int64

	mu       sync.Mutex
	requests []string
	dialed   []string
	notices  []string
	// robots answers /robots.txt; the default is 404.
	robots http.HandlerFunc
}

func inWorld(t *testing.T, handler http.HandlerFunc, test func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, conns: make(chan net.Conn), closed: make(chan struct{}), robots: http.NotFound}
		server := &http.Server{Handler: http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			w.note(&w.requests, r.Host+r.URL.RequestURI())
			if r.URL.Path == "/robots.txt" {
				w.robots(out, r)
			} else {
				handler(out, r)
			}
		})}
		go func() { _ = server.Serve(w) }()
		t.Cleanup(func() {
			_ = server.Close()
			time.Sleep(time.Minute) // for handlers that are still asleep
		})
		test(w)
	})
}

func (w *world) Accept() (net.Conn, error) {
	select {
	case conn := <-w.conns:
		return conn, nil
	case <-w.closed:
		return nil, net.ErrClosed
	}
}

func (w *world) Close() error   { close(w.closed); return nil }
func (w *world) Addr() net.Addr { return &net.TCPAddr{} }

func (w *world) dial(_ context.Context, _, address string) (net.Conn, error) {
	w.note(&w.dialed, address)
	if strings.HasPrefix(address, "dead") {
		return nil, errors.New("connection refused")
	}
	ours, theirs := net.Pipe()
	select {
	case w.conns <- theirs:
		return ours, nil
	case <-w.closed:
		return nil, net.ErrClosed
	}
}

func (w *world) note(log *[]string, line string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*log = append(*log, line)
}

// count says how many lines of a log hold some text.
func (w *world) count(log *[]string, text string) (n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, line := range *log {
		if strings.Contains(line, text) {
			n++
		}
	}
	return n
}

// client has no rate limit unless site or policy give one.
func (w *world) client(site config.Site, policy fetch.Policy, o fetch.Options) *fetch.Client {
	w.Helper()
	if site.BaseURL == "" {
		site.BaseURL = home
	}
	if site.Rate.IsZero() && policy.Limits == nil {
		site.Rate = config.Unlimited
	}
	o.Dial, o.Requests, o.Notice = w.dial, &w.counted, func(line string) { w.note(&w.notices, line) }
	c, err := fetch.New(site, policy, o)
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(c.Close)
	return c
}

func (w *world) plain() *fetch.Client {
	return w.client(config.Site{}, fetch.Policy{}, fetch.Options{})
}

// acceptOK is a parser for a site whose every page begins with "ok".
func acceptOK(r *fetch.Response) error {
	if r.Status != http.StatusOK {
		return r.Unexpected()
	}
	if !strings.HasPrefix(string(r.Body), "ok") {
		return fetch.Transient(errors.New("not a page"))
	}
	return nil
}

func ok(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "ok ", r.URL.Path) }

func (w *world) get(c *fetch.Client, address string) error {
	return c.Do(w.Context(), fetch.Request{URL: address}, acceptOK)
}

func (w *world) mustGet(c *fetch.Client, address string) {
	w.Helper()
	if err := w.get(c, address); err != nil {
		w.Fatal(err)
	}
}

// crawl makes n requests, from so many goroutines.
func (w *world) crawl(c *fetch.Client, n, atOnce int, request func(i int) fetch.Request) {
	var next atomic.Int64
	var callers sync.WaitGroup
	for range atOnce {
		callers.Go(func() {
			for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
				if err := c.Do(w.Context(), request(i), acceptOK); err != nil {
					w.Errorf("request %d: %v", i, err)
				}
			}
		})
	}
	callers.Wait()
}

func numbered(i int) fetch.Request { return fetch.Request{URL: fmt.Sprint(home, "/", i)} }

func (w *world) checkCount() {
	w.Helper()
	synctest.Wait()
	if counted, seen := int(w.counted.Load()), w.count(&w.requests, ""); counted != seen {
		w.Errorf("counted %d requests, but the servers saw %d", counted, seen)
	}
}

// memoryLedger stands for a crawl folder.
type memoryLedger struct {
	values sync.Map
	writes atomic.Int64
}

func (l *memoryLedger) Get(key string) ([]byte, error) {
	value, _ := l.values.Load(key)
	data, _ := value.([]byte)
	return data, nil
}

func (l *memoryLedger) Put(key string, value []byte) error {
	l.values.Store(key, value)
	l.writes.Add(1)
	return nil
}
