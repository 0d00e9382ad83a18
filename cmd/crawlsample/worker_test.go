package main

import (
	"bytes"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

// spawn starts a process, and returns the function that kills it.
func spawn(t *testing.T, name string, args ...string) (kill func()) {
	process := exec.CommandContext(t.Context(), name, args...)
	if err := process.Start(); err != nil {
		t.Error(err)
		return func() {}
	}
	kill = func() { _ = process.Process.Kill(); _ = process.Wait() }
	t.Cleanup(kill)
	return kill
}

// realBroker returns the address of Debian's nats-server, and a function that
// starts it there.
func realBroker(t *testing.T) (url string, start func() (kill func())) {
	program, err := exec.LookPath("nats-server")
	if err != nil {
		program = testenv.Program(t, "/usr/sbin/nats-server")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address, store := free.Addr().String(), t.TempDir()
	_, port, _ := net.SplitHostPort(address)
	_ = free.Close()
	return "nats://crawler:password@" + address, func() func() {
		kill := spawn(t, program, "-a", "127.0.0.1", "-p", port, "-js", "-sd", store, "--user", "crawler", "--pass", "password")
		for range 300 {
			if conn, err := net.Dial("tcp", address); err == nil {
				_ = conn.Close()
				break
			}
			time.Sleep(50 * time.Millisecond)
		}
		return kill
	}
}

func TestCrawlSurvivesAKilledWorkerAndServer(t *testing.T) {
	t.Parallel()
	broker, startBroker := realBroker(t)
	api := standin.Mastodon{Network: adaptertest.Generate(adaptertest.Shape{Hosts: []int{3000}, Holders: []float64{0.3}, Follows: 5, Seed: 1})}.Handler()
	var served atomic.Int64
	var upsets atomic.Pointer[map[int64]func()]
	upsets.Store(&map[int64]func(){})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if upset := (*upsets.Load())[served.Add(1)]; upset != nil {
			upset()
		}
		api.ServeHTTP(w, r)
	}))
	defer site.Close()
	type result struct {
		Estimates []map[string]any
		Cost      struct{ Pages, Requests int64 }
	}
	estimate := func(more ...string) (r result) {
		var complaints bytes.Buffer
		command := exec.CommandContext(t.Context(), "crawlsample", append([]string{
			"estimate", "mastodon", "--base-url", site.URL, "--start", "user0", "--rate", "unlimited",
			"--fraction", `bio contains "PhD"`, "--budget", "600", "--json", "--dir", t.TempDir(),
		}, more...)...)
		command.Stderr = &complaints
		out, err := command.Output()
		if err != nil || json.Unmarshal(out, &r) != nil || len(r.Estimates) == 0 {
			t.Fatal(err, complaints.String())
		}
		return r
	}
	alone := estimate()

	killBroker := startBroker()
	killWorker := spawn(t, "crawlsample", "worker", "--nats", broker, "--allow-private")
	served.Store(0)
	upsets.Store(&map[int64]func(){
		100: func() {
			killWorker()
			for range 2 {
				spawn(t, "crawlsample", "worker", "--nats", broker, "--allow-private")
			}
		},
		300: func() { killBroker(); startBroker() },
	})
	together := estimate("--nats", broker)
	if !reflect.DeepEqual(together.Estimates, alone.Estimates) || together.Cost.Pages != alone.Cost.Pages {
		t.Errorf("with workers: %v\nalone: %v", together, alone)
	}
	// Only what the killed worker had in flight is repeated, or goes unreported.
	sent := served.Load()
	t.Logf("requests alone: %d; with workers: %d sent, %d counted", alone.Cost.Requests, sent, together.Cost.Requests)
	if together.Cost.Requests > sent+32 || together.Cost.Requests < sent-32 || sent > alone.Cost.Requests+64 {
		t.Error("requests were lost or repeated")
	}
}
