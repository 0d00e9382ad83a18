package demo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/poll"
)

func Example() {
	network := demo.Generate(demo.Options{Accounts: 20_000})
	bots := network.Population().Share(func(a *demo.Account) bool { return a.Bot })
	fmt.Printf("%.0f%% of the reachable accounts are bots\n", 100*bots)
	// Output: 9% of the reachable accounts are bots
}

func serve(t *testing.T, network *demo.Network) *demo.Server {
	server, err := network.Serve(0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestAFullCrawlGivesTheTruthOverHTTPAndInMemory(t *testing.T) {
	network := demo.Generate(demo.Options{Accounts: 800})
	described, err := config.ParseSite("demo.yaml", []byte(serve(t, network).SiteFile()))
	if err != nil {
		t.Fatal(err)
	}
	overHTTP, err := jsonapi.New(described, fetch.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("%.6f", network.Population().Answers(network.Len()))
	for _, site := range []adapters.Site{overHTTP, network.Site()} {
		result, err := poll.Estimate(t.Context(), site, poll.Options{Starts: described.Start, Fractions: demo.Fractions(), Budget: 5000})
		if err != nil {
			t.Fatal(err)
		}
		var values []poll.Number
		for _, row := range result.Estimates {
			values = append(values, row.Value)
		}
		if got := fmt.Sprintf("%.6f", values); got != want || result.Stopped != poll.StoppedExhausted {
			t.Errorf("%s: got %s, stopped by %s; want %s", result.Site, got, result.Stopped, want)
		}
	}
}

func TestTheSiteFileReplacesOnlyItself(t *testing.T) {
	server, path := serve(t, demo.Generate(demo.Options{Accounts: 100})), filepath.Join(t.TempDir(), "demo.yaml")
	for range 2 {
		if err := server.WriteSiteFile(path); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(path, []byte("adapter: html\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := server.WriteSiteFile(path); !adapters.IsBadInput(err) {
		t.Errorf("writing over the user's file gives %v", err)
	}
}
