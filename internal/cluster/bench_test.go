package cluster

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

// slowFediverse is 20 hosts, each with a hook before every reply.
func slowFediverse(r *rig, hook func()) (site config.Site, start func(int) string) {
	const hosts, each = 20, 500
	shape := adaptertest.Shape{Follows: 5, Seed: 1}
	for range hosts {
		shape.Hosts, shape.Holders = append(shape.Hosts, each), append(shape.Holders, 0.3)
	}
	f := standin.NewFediverse(r, adaptertest.Generate(shape), hosts, func(_ int, api http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if req.URL.Path != "/robots.txt" {
				hook()
			}
			api.ServeHTTP(w, req)
		})
	})
	site = config.Site{Adapter: "mastodon", Scope: "fediverse", BaseURL: f.URL(0), Rate: config.Unlimited}
	return site, func(i int) string {
		return fmt.Sprintf("%s@%s", adaptertest.Handle(i%hosts*each+i/hosts%each), f.Addresses[i%hosts])
	}
}

// Throughput against slow hosts is the number of requests open at once, which
// can be checked without a clock.
func TestEveryWorkersConnectionsAreUsedAndNoMore(t *testing.T) {
	r := newRig(t, server.Options{})
	r.pulse = defaultPulse
	var mu sync.Mutex
	open, most, full := 0, 0, make(chan struct{})
	fill := sync.OnceFunc(func() { time.AfterFunc(200*time.Millisecond, func() { close(full) }) })
	site, id := slowFediverse(r, func() {
		mu.Lock()
		open++
		if most = max(most, open); open == 16 {
			fill()
		}
		mu.Unlock()
		select {
		case <-full:
		case <-time.After(20 * time.Second):
		}
		mu.Lock()
		open--
		mu.Unlock()
	})
	r.workers(4, Worker{AllowPrivate: true, Connections: 4})
	if r.readAll(r.coordinator(site, fetch.Options{AllowPrivate: true}), 100, 100, id); most != 16 {
		t.Errorf("%d requests were open at once, want 16", most)
	}
}

func TestFourWorkersAreFourTimesAsFast(t *testing.T) {
	testenv.Long(t)
	perSecond := map[int]float64{}
	for _, workers := range []int{1, 4} {
		r := newRig(t, server.Options{})
		r.pulse = defaultPulse
		site, id := slowFediverse(r, func() { time.Sleep(200 * time.Millisecond) })
		r.workers(workers, Worker{AllowPrivate: true, Connections: 8})
		c, pages, start := r.coordinator(site, fetch.Options{AllowPrivate: true}), 320*workers, time.Now()
		r.readAll(c, pages, 64, id)
		perSecond[workers] = float64(pages) / time.Since(start).Seconds()
	}
	if t.Logf("pages a second: %.1f with one worker, %.1f with four", perSecond[1], perSecond[4]); perSecond[4] < 3.5*perSecond[1] {
		t.Error("less than 3.5 times as fast")
	}
}

// BenchmarkCeiling has everything in one process: the coordinator, NATS, four
// workers and a site that answers at once with 20 links.
func BenchmarkCeiling(b *testing.B) {
	r := newRig(b, server.Options{})
	r.pulse = defaultPulse
	site := webSite(r.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for i := range 20 {
			fmt.Fprintf(w, "<a href=/%d></a>", i)
		}
	})))
	r.workers(4, local)
	var c adapters.Site = r.coordinator(site, fetch.Options{})
	b.ResetTimer()
	r.readAll(c, b.N, 256, path)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
}
