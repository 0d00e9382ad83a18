package presettest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/bluesky"
	"github.com/crawlsample/crawlsample/adapters/gitea"
	"github.com/crawlsample/crawlsample/adapters/github"
	"github.com/crawlsample/crawlsample/adapters/mediawiki"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// halfIsolated has linked accounts of which 20% hold the opinion, and as many
// later ones without links, of which 60% do. One account in 20 is closed.
func halfIsolated(size int, closed ...adaptertest.State) (*adaptertest.Network, truth) {
	n := adaptertest.Generate(adaptertest.Shape{Hosts: []int{size / 2}, Holders: []float64{0.2}, Follows: 2, Seed: 1})
	rng := rand.New(rand.NewPCG(3, 0))
	for i := len(n.Accounts); i < size; i++ {
		n.Accounts = append(n.Accounts, adaptertest.NewAccount(i, rng.Float64() < 0.6))
	}
	for i := 1; i < size; i++ {
		if rng.IntN(20) == 0 {
			n.Accounts[i].State = closed[i%len(closed)]
		}
	}
	return n, truthOf(n, n.Without(n.All(), closed...))
}

// counting serves a handler on loopback, and counts its requests.
func counting(t *testing.T, handler http.Handler) (baseURL string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	return standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	})), requests
}

// recoversByIndex polls with no start and no frame named. It checks the intervals.
func recoversByIndex(t *testing.T, site adapters.Site, o poll.Options, seeds int, want truth) summary {
	t.Helper()
	s := overSeeds(t, site, o, seeds, want)
	if least := seeds * 85 / 100; s.fractionHeld < least || s.sizeHeld < least || s.ok < seeds*9/10 || math.Abs(s.mean.fraction-want.fraction) > 0.01 {
		t.Errorf("got %+v, want %+v", s, want)
	}
	return s
}

// effectiveSize is p(1 − p) over the mean squared error.
func (s summary) effectiveSize(want truth) float64 {
	return want.fraction * (1 - want.fraction) / s.squaredError
}

// wantWorth checks that a request is worth 25 accounts drawn without replacement.
func wantWorth(t *testing.T, site adapters.Site, requests *atomic.Int64, budget int, want truth) {
	t.Helper()
	estimate(t, site, poll.Options{Budget: budget})
	sent := float64(requests.Load())
	effective := recoversByIndex(t, site, poll.Options{Budget: budget}, 200, want).effectiveSize(want)
	worth := effective / (1 + effective/want.size) / sent
	if t.Logf("%.0f requests, each worth %.0f accounts", sent, worth); worth < 25 {
		t.Fail()
	}
}

func TestTheIndexOfTheRealGitea(t *testing.T) {
	realserver.InCI(t)
	n, want := halfIsolated(20_000, adaptertest.Deleted, adaptertest.Hidden, adaptertest.OptedOut)
	server, token := realserver.Gitea(t, n, "read:user")
	baseURL, requests := counting(t, realserver.Proxy(server))
	wantWorth(t, standin.Open(t, gitea.New, config.Site{BaseURL: baseURL}, token), requests, 60, want)
}

func TestTheIndexOfGitHubsStandIn(t *testing.T) {
	realserver.InCI(t)
	n, want := halfIsolated(60_000, adaptertest.Deleted, adaptertest.Hidden)
	baseURL, requests := counting(t, standin.GitHub(n))
	wantWorth(t, standin.Open(t, github.New, config.Site{BaseURL: baseURL}, standin.Token), requests, 150, want)
}

func TestTheIndexOfTheRealPLCDirectoryAndAppView(t *testing.T) {
	realserver.InCI(t)
	n, want := halfIsolated(8000, everyState...)
	site := &remembered{Site: standin.Open(t, bluesky.New, config.Site{BaseURL: realserver.Bluesky(t, n)}, "")}
	if out := estimate(t, site, poll.Options{}); !out.isExactly(want) {
		t.Errorf("the default budget: %s with %v and %v, want exactly %v", out.Stopped, out.fraction, out.size, want)
	}
	recoversByIndex(t, site, poll.Options{Budget: 150}, 200, want)
}

func TestTenRequestsToTheRealMediaWikiGiveTwoPoints(t *testing.T) {
	realserver.InCI(t)
	const articles, threshold, requests = 100_000, 3000, 10
	rng, lengths, want := rand.New(rand.NewPCG(4, 0)), make([]int, articles), truth{size: articles}
	for i := range lengths {
		if lengths[i] = int(math.Exp(8 + rng.NormFloat64())); lengths[i] > threshold {
			want.fraction += 1.0 / articles
		}
	}
	baseURL, sent := counting(t, realserver.Proxy(realserver.UnlinkedWiki(t, lengths)))
	site := standin.Open(t, mediawiki.New, config.Site{BaseURL: baseURL}, "")
	// The request for the wiki's own count is outside the budget.
	o := poll.Options{Fractions: []string{fmt.Sprint("length > ", threshold)}, Budget: requests - 1}
	estimate(t, site, o)
	if sent := sent.Load(); sent > requests+1 {
		t.Errorf("sent %d requests, with the one for robots.txt", sent)
	}
	s := recoversByIndex(t, site, o, 60, want)
	measured := 1.96 * math.Sqrt(s.squaredError)
	if t.Logf("the intervals give ±%.2f points, and the errors ±%.2f", 100*s.margin, 100*measured); max(s.margin, measured) > 0.02 {
		t.Fail()
	}
}

func TestBlueskyAtFortyMillionAccounts(t *testing.T) {
	testenv.Long(t)
	n := demo.Generate(demo.Options{Accounts: 40_000_000, Seed: 1, Shape: demo.Live()})
	baseURL, requests := counting(t, standin.GeneratedBluesky(n))
	o, want := poll.Options{}, n.View(demo.Bluesky).Truth(demo.All)
	for _, q := range demo.Questions {
		o.Fractions = append(o.Fractions, q.Expr)
	}
	out := estimate(t, standin.Open(t, bluesky.New, config.Site{BaseURL: baseURL}, ""), o)
	near := func(name string, got poll.Interval, want float64) {
		// Twice the margin, so that a test of one seed outlives a change of method.
		if t.Logf("%s: %.5g (%.5g to %.5g), truly %.5g", name, got.Value, got.Low, got.High, want); !(math.Abs(float64(got.Value)-want) <= float64(got.High-got.Low)) {
			t.Fail()
		}
	}
	for i, q := range demo.Questions {
		near(q.Name, out.Estimates[i].Interval, want.Shares[q.Name])
	}
	near("size", out.size, float64(want.Accounts))
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if t.Logf("%s from %d requests, with a heap of %d MB for both ends", out.Verdict, requests.Load(), memory.HeapSys>>20); out.Verdict != poll.OK {
		t.Fail()
	}
}
