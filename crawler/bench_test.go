package crawler_test

import (
	"math/rand/v2"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/graph"
)

func socialSite(nodes int) *edgelist.Site {
	social := graph.Social(graph.SocialOptions{Nodes: nodes}, rand.New(rand.NewPCG(1, 1)))
	return edgelist.New(social.Graph, edgelist.Plain, edgelist.Indicator("label", social.Label))
}

func runOnce(b *testing.B, site *edgelist.Site, o crawler.Options, limit crawler.Limit) *crawler.Crawl {
	c, err := crawler.New(site, o)
	if err != nil {
		b.Fatal(err)
	}
	defer c.Close()
	if _, err := c.Run(b.Context(), limit); err != nil {
		b.Fatal(err)
	}
	return c
}

func BenchmarkAutoWithIntervals(b *testing.B) {
	site := socialSite(100_000)
	for name, access := range map[string]edgelist.Access{"plain": edgelist.Plain, "batched": edgelist.Batched, "rich": edgelist.Rich} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				runOnce(b, site.As(access), crawler.Options{Budget: 3000}, crawler.Limit{}).Analyze()
			}
		})
	}
}

func BenchmarkLongWalk(b *testing.B) {
	site := socialSite(1_000_000)
	for b.Loop() {
		o := crawler.Options{Method: estimators.Rejection, Plan: estimators.Plan{Sampling: true, MixingTime: 100}}
		c := runOnce(b, site, o, crawler.Limit{Samples: 7500})
		b.ReportMetric(float64(c.Analyze().Steps), "steps")
	}
}
