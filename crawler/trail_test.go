package crawler_test

import (
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

// pagesOnly hides that a site is [adapters.InMemory].
type pagesOnly struct {
	adapters.Site
	adapters.Instant
	adapters.Numbered
	adapters.Starter
}

func TestDrawingStepsAheadChangesNoSampleAndNoCost(t *testing.T) {
	social := socialSite(5000)
	for _, access := range []edgelist.Access{edgelist.Plain, edgelist.Rich} {
		for _, method := range []estimators.Method{estimators.Rejection, estimators.MaxDegree} {
			site, limit := social.As(access), crawler.Limit{Samples: 60}
			o := crawler.Options{Method: method, Plan: estimators.Plan{Sampling: true, Seed: 1}}
			ahead, _ := crawl(t, site, o, limit)
			plain, _ := crawl(t, pagesOnly{site, site, site, site}, o, limit)
			if len(ahead.Samples()) < limit.Samples || !slices.Equal(ahead.Samples(), plain.Samples()) || ahead.Pages() != plain.Pages() {
				t.Errorf("%s, %s: %v in %d pages, want %v in %d", method, access, ahead.Samples(), ahead.Pages(), plain.Samples(), plain.Pages())
			}
		}
	}
}
