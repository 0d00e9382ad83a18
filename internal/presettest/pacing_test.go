package presettest

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/mastodon"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// pipe is a listener in memory, so that a test can run on a fake clock.
type pipe struct {
	connections chan net.Conn
	closed      chan struct{}
	once        sync.Once
	port        int
}

func (p *pipe) Accept() (net.Conn, error) {
	select {
	case conn := <-p.connections:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipe) Close() error   { p.once.Do(func() { close(p.closed) }); return nil }
func (p *pipe) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: p.port} }

// wires connect a client to servers: over loopback if pipes is nil.
type wires struct{ pipes map[string]*pipe }

// onBothClocks runs a test in memory on a fake clock and, as a long test, over loopback.
func onBothClocks(t *testing.T, test func(*testing.T, wires)) {
	t.Run("fake clock", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, wires{map[string]*pipe{}}) })
	})
	t.Run("loopback", func(t *testing.T) {
		testenv.Long(t)
		test(t, wires{})
	})
}

func (w wires) listen(t *testing.T) net.Listener {
	if w.pipes == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		return listener
	}
	p := &pipe{connections: make(chan net.Conn), closed: make(chan struct{}), port: 1000 + len(w.pipes)}
	w.pipes[p.Addr().String()] = p
	return p
}

func (w wires) dial(_ context.Context, _, address string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case w.pipes[address].connections <- server:
		return client, nil
	case <-w.pipes[address].closed:
		return nil, syscall.ECONNREFUSED
	}
}

var (
	quick        = config.Rate{Count: 40, Per: 2 * time.Second}
	mastodonsOwn = config.Rate{Count: 300, Per: 5 * time.Minute}
)

// allowed is the number of requests that a rate allows in some time.
func allowed(rate config.Rate, elapsed time.Duration) float64 {
	return float64(rate.Count) * elapsed.Seconds() / rate.Per.Seconds()
}

// limited serves each of a network's hosts but the dead ones, with an allowance
// and 200 ms of latency, and opens the first through a cache.
func (w wires) limited(t *testing.T, n *adaptertest.Network, allowance config.Rate, dead []int, site config.Site) (adapters.Site, []*standin.Limiter) {
	hosts := n.Accounts[len(n.Accounts)-1].Host + 1
	listeners, addresses, limiters := make([]net.Listener, hosts), make([]string, hosts), make([]*standin.Limiter, hosts)
	for host := range hosts {
		listeners[host] = w.listen(t)
		addresses[host] = listeners[host].Addr().String()
	}
	for host, listener := range listeners {
		api := standin.Mastodon{Network: n, Host: host, Addresses: addresses}.Handler()
		limiters[host] = &standin.Limiter{Handler: api, Requests: allowance.Count, Window: allowance.Per, Latency: 200 * time.Millisecond}
		server := &http.Server{Handler: limiters[host]}
		if slices.Contains(dead, host) {
			server.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		}
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(func() { _ = server.Close() })
	}
	t.Cleanup(func() { time.Sleep(300 * time.Millisecond) }) // for the replies under way

	options := standin.Options("")
	options.AllowPrivate, options.FirstRetry, site.BaseURL = true, 0, "http://"+addresses[0]
	if w.pipes != nil {
		options.Dial = w.dial
	}
	live, err := mastodon.New(site, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(live.Close)
	return cached(t, live), limiters
}

func cached(t testing.TB, live adapters.Site) adapters.Site {
	store, err := cache.Open(t.TempDir(), config.Identity{Name: "test"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	site, err := store.Wrap(live, cache.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func TestTheAllowanceIsUsedAndNeverPassed(t *testing.T) {
	n := adaptertest.Generate(adaptertest.Shape{Hosts: []int{5000}, Holders: []float64{0.3}, Follows: 6, Seed: 1})
	for _, factor := range []int{1, 10} {
		t.Run("rate times "+strconv.Itoa(factor), func(t *testing.T) {
			onBothClocks(t, func(t *testing.T, w wires) {
				site, limiters := w.limited(t, n, quick, nil, config.Site{Rate: config.Rate{Count: factor * quick.Count, Per: quick.Per}})
				estimate(t, site, poll.Options{Starts: []string{"user0"}, Budget: 700})
				served, refused := limiters[0].Log()
				// Whole windows only, since one may be spent at its start.
				from, to := served[200].Truncate(quick.Per).Add(quick.Per), served[len(served)-1].Truncate(quick.Per)
				within := slices.DeleteFunc(served, func(at time.Time) bool { return at.Before(from) || !at.Before(to) })
				used := float64(len(within)) / allowed(quick, to.Sub(from))
				if t.Logf("%.1f%% of the allowance used, %d requests refused", 100*used, refused); used < 0.95 || refused > 0 {
					t.Fail()
				}
			})
		})
	}
}

// speedUp crawls 20 equal hosts, two of them dead, and returns how many times
// faster that was than one host allows.
func speedUp(t *testing.T, w wires, allowance, configured config.Rate, budget int) float64 {
	const hosts = 20
	n := adaptertest.Generate(adaptertest.Shape{
		Hosts: slices.Repeat([]int{1000}, hosts), Holders: slices.Repeat([]float64{0.3}, hosts), Follows: 6, Local: 0.5, Seed: 1,
	})
	site, limiters := w.limited(t, n, allowance, []int{7, 13}, config.Site{Scope: "fediverse", Rate: configured})
	began := time.Now()
	out := estimate(t, site, poll.Options{Starts: []string{"user0"}, Budget: budget})
	speed := float64(budget) / allowed(allowance, time.Since(began))
	t.Logf("%.1f times one host's limit of %v, over %d pages", speed, allowance, budget)
	for host, limiter := range limiters {
		if _, refused := limiter.Log(); refused > 0 {
			t.Errorf("host %d refused %d requests", host, refused)
		}
	}
	if len(out.DeadHosts) != 2 || out.Walls["unreachable"] == 0 {
		t.Errorf("the dead hosts are %v, and the walls %v", out.DeadHosts, out.Walls)
	}
	return speed
}

func TestTwentyHostsAreCrawledTenTimesAsFast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if speedUp(t, wires{map[string]*pipe{}}, mastodonsOwn, config.Rate{}, 5000) < 10 {
			t.Fail()
		}
	})
}

// With so high a limit, the first seconds and the latency bound a short crawl.
func TestTwentyQuickHosts(t *testing.T) {
	onBothClocks(t, func(t *testing.T, w wires) {
		if speedUp(t, w, quick, quick, 5000) < 5 || speedUp(t, w, quick, quick, 12_000) < 8 {
			t.Fail()
		}
	})
}
