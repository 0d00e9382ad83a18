package cluster

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/natsconn"
	"github.com/crawlsample/crawlsample/internal/natstest"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/poll"
)

const testPulse = 200 * time.Millisecond

// rig is an embedded NATS server, with whatever a test connects to it.
type rig struct {
	testing.TB
	options  server.Options
	server   *server.Server
	pulse    time.Duration
	requests atomic.Int64
	notices  chan string
}

func newRig(t testing.TB, options server.Options) *rig {
	options.JetStream, options.StoreDir = true, t.TempDir()
	r := &rig{TB: t, options: options, server: natstest.Start(t, options), pulse: testPulse, notices: make(chan string, 1000)}
	r.options.Port = r.server.Addr().(*net.TCPAddr).Port
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) connect() *nats.Conn {
	conn, err := natsconn.Options{URL: fmt.Sprint("nats://127.0.0.1:", r.options.Port)}.Connect("test", nil)
	r.must(err)
	r.Cleanup(conn.Close)
	return conn
}

// worker runs w until leave is called, or until kill cuts its connection.
func (r *rig) worker(w Worker) (leave, kill func()) {
	w.pulse, w.firstRetry = r.pulse, time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	conn := r.connect()
	var running sync.WaitGroup
	running.Go(func() { _ = w.Run(ctx, conn) })
	r.Cleanup(func() { cancel(); running.Wait() })
	return cancel, func() { conn.Close(); cancel() }
}

func (r *rig) workers(n int, w Worker) {
	for range n {
		r.worker(w)
	}
}

var local = Worker{AllowPrivate: true}

func (r *rig) coordinator(site config.Site, o fetch.Options) *Coordinator {
	o.Requests, o.Notice = &r.requests, func(text string) { r.notices <- text }
	c, err := newCoordinator(r.Context(), r.connect(), site, o, r.pulse)
	r.must(err)
	r.Cleanup(c.Close)
	return c
}

func (r *rig) serve(handler http.Handler) string {
	site := httptest.NewServer(handler)
	r.Cleanup(site.Close)
	return site.URL
}

func blankPage(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }

func webSite(base string) config.Site { return config.Site{Adapter: "html", BaseURL: base} }

// readAll reads n profiles, so many at once.
func (r *rig) readAll(site adapters.Site, n, atOnce int, id func(int) string) {
	var next atomic.Int64
	var readers sync.WaitGroup
	for range atOnce {
		readers.Go(func() {
			for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
				if page, err := site.Read(r.Context(), adapters.Request{ID: id(i)}); err != nil || page.Profile.Wall != adapters.NoWall {
					r.Errorf("%s: %v, %v", id(i), page.Profile.Wall, err)
					return
				}
			}
		})
	}
	readers.Wait()
}

func path(i int) string { return fmt.Sprint("/", i) }

func (r *rig) estimate(site adapters.Site) []poll.Row {
	folder, err := cache.Open(r.TempDir(), config.Identity{})
	r.must(err)
	defer folder.Close()
	cached, err := folder.Wrap(site, cache.Options{})
	r.must(err)
	result, err := poll.Estimate(r.Context(), cached, poll.Options{Starts: []string{"user0"}, Budget: 400, Seed: 1, Fractions: []string{`bio contains "PhD"`}})
	r.must(err)
	return result.Estimates
}

func TestResultEqualsOneMachines(t *testing.T) {
	t.Parallel()
	network := adaptertest.Generate(adaptertest.Shape{Hosts: []int{3000}, Holders: []float64{0.3}, Follows: 5, Seed: 1})
	for _, upset := range []string{"calm", "workers come and go", "server restarts", "server loses its store"} {
		t.Run(upset, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, server.Options{})
			var served atomic.Int64
			var onRequest atomic.Pointer[func(int64)]
			api := standin.Mastodon{Network: network}.Handler()
			site := config.Site{Adapter: "mastodon", Rate: config.Unlimited, BaseURL: r.serve(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				if hook := onRequest.Load(); hook != nil {
					(*hook)(served.Add(1))
				}
				api.ServeHTTP(w, req)
			}))}
			alone, err := catalog.Connect(site, fetch.Options{})
			r.must(err)
			want := r.estimate(alone)

			_, kill := r.worker(local)
			leave, _ := r.worker(local)
			hook := func(n int64) {
				switch {
				case upset == "workers come and go" && n == 100:
					kill()
				case upset == "workers come and go" && n == 200:
					leave()
					r.worker(local)
				case strings.HasPrefix(upset, "server") && n == 150:
					r.restart(upset == "server loses its store")
				}
			}
			onRequest.Store(&hook)
			got := r.estimate(r.coordinator(site, fetch.Options{}))
			if fmt.Sprint(printed(got)) != fmt.Sprint(printed(want)) {
				t.Errorf("got %v\nwant %v", printed(got), printed(want))
			}
			// A few reads run ahead of the budget, and a killed worker's last ones go unreported.
			if sent, counted := served.Load(), r.requests.Load(); counted > sent+32 || counted < sent-32 || sent > 480 {
				t.Errorf("counted %d requests of %d", counted, sent)
			}
		})
	}
}

func TestAWindowComesAsOnOneMachine(t *testing.T) {
	t.Parallel()
	r := newRig(t, server.Options{})
	site := config.Site{Adapter: "mediawiki", Rate: config.Unlimited, BaseURL: r.serve(standin.MediaWiki(adaptertest.Small()))}
	alone, err := catalog.Connect(site, standin.Options(""))
	r.must(err)
	r.worker(local)
	req := adapters.Request{Kind: adapters.KindIndex, Keys: adapters.Span{From: 7, To: math.MaxInt64 - 1}}
	got, want := standin.Read(t, r.coordinator(site, standin.Options("")), req).Chunks, standin.Read(t, alone, req).Chunks
	if !reflect.DeepEqual(got, want) || got[0].Rest.To != req.Keys.To {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func printed(estimates []poll.Row) (rows []string) {
	for _, e := range estimates {
		rows = append(rows, fmt.Sprint(e.Kind, e.Value, e.Low, e.High))
	}
	return rows
}

func (r *rig) restart(loseStore bool) {
	r.server.Shutdown()
	r.server.WaitForShutdown()
	time.Sleep(leasePulses * r.pulse * 3 / 2)
	if loseStore {
		r.options.StoreDir += "/empty"
	}
	r.server = natstest.Start(r.TB, r.options)
}

func TestLimitHoldsForAllWorkersTogether(t *testing.T) {
	t.Parallel()
	for name, rate := range map[string]config.Rate{"configured": {Count: 20, Per: time.Second}, "from the headers": config.Unlimited} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, server.Options{})
			limiter := &standin.Limiter{Handler: http.HandlerFunc(blankPage), Requests: 20, Window: time.Second, Latency: 20 * time.Millisecond}
			var sent atomic.Int64
			site := webSite(r.serve(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { sent.Add(1); limiter.ServeHTTP(w, req) })))
			site.Rate = rate
			r.workers(6, local)
			r.readAll(r.coordinator(site, fetch.Options{}), 70, 70, path)
			if _, refused := limiter.Log(); refused > 0 || r.requests.Load() != sent.Load() {
				t.Errorf("%d refused; counted %d of %d", refused, r.requests.Load(), sent.Load())
			}
		})
	}
}

func TestNoWorkerIsSaidAndWaitedFor(t *testing.T) {
	r := newRig(t, server.Options{})
	c := r.coordinator(webSite(r.serve(http.HandlerFunc(blankPage))), fetch.Options{})
	var reader sync.WaitGroup
	reader.Go(func() { r.readAll(c, 1, 1, path) })
	if notice := <-r.notices; !strings.Contains(notice, "no worker") {
		t.Error(notice)
	}
	r.worker(local)
	reader.Wait()
}

func TestPageLargerThanAMessage(t *testing.T) {
	r := newRig(t, server.Options{MaxPayload: 16 << 10})
	site := webSite(r.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for i := range 20_000 {
			fmt.Fprintf(w, "<a href=/page/%d></a>", i)
		}
	})))
	r.worker(local)
	alone, _ := catalog.Connect(site, fetch.Options{})
	want, _ := alone.Read(t.Context(), adapters.Request{ID: "/"})
	got, err := r.coordinator(site, fetch.Options{}).Read(t.Context(), adapters.Request{ID: "/"})
	if err != nil || len(got.Chunks[0].Entries) != 20_000 || !reflect.DeepEqual(got, want) {
		t.Errorf("the page differs: %v", err)
	}
}

func TestSecretsStayWhereTheyAre(t *testing.T) {
	t.Setenv("PRIVATE", "workers-other-secret")
	r := newRig(t, server.Options{})
	traffic, err := r.connect().SubscribeSync(">")
	r.must(err)
	var mu sync.Mutex
	seen := map[string][]string{}
	record := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		seen["http://"+req.Host] = append(seen["http://"+req.Host], req.Header.Values("Authorization")...)
		blankPage(w, req)
	})
	bound, other := r.serve(record), r.serve(record)
	origin, _ := url.Parse(bound)
	r.worker(Worker{AllowPrivate: true, Secrets: []Secret{{origin, "workers-own-secret"}}})
	read := func(base, token string) error {
		site := webSite(base)
		site.TokenEnv = "PRIVATE"
		_, err := r.coordinator(site, fetch.Options{Getenv: func(string) string { return token }}).Read(t.Context(), adapters.Request{ID: "/"})
		return err
	}
	r.must(read(bound, "coordinators-secret"))
	r.must(read(other, ""))
	r.must(read(other, " \n"))
	if err := read(other, "coordinators-secret"); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), "--token-for "+other) {
		t.Errorf("a worker without the token: %v", err)
	}
	if !slices.Equal(seen[bound], []string{"Bearer workers-own-secret"}) || len(seen[other]) > 0 {
		t.Errorf("the sites saw %q", seen)
	}
	messages := 0
	for message, err := traffic.NextMsg(testPulse / 2); err == nil && messages < 200; message, err = traffic.NextMsg(testPulse / 2) {
		if messages++; bytes.Contains(message.Data, []byte("-secret")) {
			t.Errorf("on NATS: %s", message.Data)
		}
	}
	if messages < 20 {
		t.Errorf("only %d messages were overheard", messages)
	}
}

func TestWorkerGuardsByItsOwnFlags(t *testing.T) {
	r := newRig(t, server.Options{})
	base := r.serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a private address was fetched") }))
	r.worker(Worker{})
	_, err := r.coordinator(webSite(base), fetch.Options{AllowPrivate: true}).Read(t.Context(), adapters.Request{ID: "/"})
	if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), "--allow-private") {
		t.Error(err)
	}
}

func TestWorkerDropsJunkAndOrphans(t *testing.T) {
	r := newRig(t, server.Options{})
	c := r.coordinator(webSite(r.serve(http.HandlerFunc(blankPage))), fetch.Options{})
	for _, junk := range []string{"", "{", `{"Crawl": "gone"}`, `{"Op": "acquire"}`, `{"Op": "join"}`, `{"Op": "result", "Job": 1}`} {
		r.must(c.conn.Publish(jobSubject+"gone", []byte(junk)))
		r.must(c.conn.Publish(crawlSubject+c.id, []byte(junk)))
	}
	r.worker(Worker{AllowPrivate: true, Connections: 1})
	r.readAll(c, 5, 5, path)
}

func TestServerWithoutJetStream(t *testing.T) {
	conn, err := nats.Connect(natstest.Start(t, server.Options{}).ClientURL())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := (Worker{}).Run(t.Context(), conn); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), "-js") {
		t.Error(err)
	}
}

func TestParseSecret(t *testing.T) {
	t.Setenv("SET", "value")
	if secret, err := ParseSecret("https://A.example=SET"); err != nil || secret.Origin.Host != "a.example" || secret.Value != "value" {
		t.Errorf("%+v, %v", secret, err)
	}
	for _, binding := range []string{"ghp_abc", "a.example=SET", "https://a.example=ghp_abc", "https://a.example"} {
		if _, err := ParseSecret(binding); !adapters.IsBadInput(err) || strings.Contains(err.Error(), "ghp_") {
			t.Errorf("%s: %v", binding, err)
		}
	}
}
