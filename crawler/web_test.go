package crawler_test

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

// web is a site of pages with links and no backlinks. What follows "?" in an
// address makes no other page.
type web map[string][]string

func (web) Traits() adapters.Traits {
	return adapters.Traits{Name: "web", Lists: []adapters.List{{Name: "links"}}, OneWay: true, ListsInProfile: true}
}

func (w web) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	id, _, _ := strings.Cut(req.ID, "?")
	links, found := w[id]
	if !found {
		return adapters.Page{Profile: adapters.Profile{Wall: adapters.Gone}}, nil
	}
	var chunk adapters.Chunk
	for _, link := range links {
		chunk.Entries = append(chunk.Entries, adapters.Profile{ID: link})
	}
	return adapters.Page{Profile: adapters.Profile{ID: id}, Chunks: []adapters.Chunk{chunk}}, nil
}

func Example() {
	site := web{"home": {"a", "b", "dead"}, "a": {"home", "b"}, "b": {"home", "c"}, "c": {}}
	c, err := crawler.New(site, crawler.Options{Budget: 100, Plan: estimators.Plan{Starts: []string{"home"}}})
	if err != nil {
		panic(err)
	}
	defer c.Close()
	stop, err := c.Run(context.Background(), crawler.Limit{})
	if err != nil {
		panic(err)
	}
	fmt.Println(stop, "after", c.Pages(), "pages; size", c.Analyze().Size.Value)
	// Output: exhausted after 5 pages; size 3
}

func TestPageUnderSeveralAddressesIsOneNode(t *testing.T) {
	site := web{"a": {"b?1", "b", "a?self", "c"}, "b": {"a?2", "a?3", "d?"}, "c": {"a?4"}, "d": {"b?5"}}
	for seed := range uint64(20) {
		c, _ := crawl(t, site, crawler.Options{Plan: estimators.Plan{Starts: []string{"a?start"}, Seed: seed}}, crawler.Limit{})
		if a := c.Analyze(); a.Size.Value != 4 || math.Abs(a.AvgDegree().Value-1.5) > 1e-9 {
			t.Errorf("seed %d: size %v and degree %v, want 4 and 1.5", seed, a.Size.Value, a.AvgDegree().Value)
		}
	}
}

func TestLinksThatAreNotReturnedBiasNothing(t *testing.T) {
	const pages, seeds = 3000, 12
	site, social := web{}, randomFake(pages)
	for v, lists := range social.lists {
		id := strconv.Itoa(v)
		for _, u := range append(lists[0], lists[1]...) {
			site[id] = append(site[id], strconv.Itoa(u))
		}
		site[id] = append(site[id], "0", strconv.Itoa(v*7%pages), "dead"+strconv.Itoa(v%500))
	}
	size := 0.0
	for seed := range uint64(seeds) {
		c, _ := crawl(t, site, crawler.Options{Budget: 1200, Plan: estimators.Plan{Starts: []string{"5"}, Seed: seed}}, crawler.Limit{})
		size += c.Analyze().Size.Value / seeds
	}
	if !(math.Abs(size/pages-1) < 0.04) {
		t.Errorf("mean size %.0f, want %d", size, pages)
	}
}
