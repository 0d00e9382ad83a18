package crawler_test

import (
	"math"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

func TestSiteIndexGivesIntervalsThatHold(t *testing.T) {
	for _, kind := range []adapters.IndexKind{adapters.CursorIndex, adapters.PagedIndex, adapters.KeyedIndex, adapters.ShuffledIndex} {
		s := randomFake(1500)
		s.traits.LookupSize = 2
		s.traits.Index = adapters.Index{Kind: kind, PageSize: 100}
		var open []int
		for v := range 1500 {
			if s.gone[v] = v%5 == 0; !s.gone[v] {
				open = append(open, v)
			}
		}
		const seeds = 100
		held := 0
		for seed := range uint64(seeds) {
			c, _ := crawl(t, s, crawler.Options{Method: estimators.Frame(nil), Budget: 300, Plan: estimators.Plan{Seed: seed}}, crawler.Limit{})
			a := c.Analyze()
			if share := s.share(c, a); share.Low < s.trueShare(open) && s.trueShare(open) < share.High && share.High-share.Low < 0.14 {
				held++
			}
			if a.Size.Low < 1200 && 1200 < a.Size.High {
				held++
			}
		}
		if held < 2*seeds*91/100 {
			t.Errorf("index %d: %d of %d intervals hold", kind, held, 2*seeds)
		}
		c, stop := crawl(t, s, crawler.Options{Method: estimators.Frame(nil)}, crawler.Limit{})
		a := c.Analyze()
		if stop != crawler.StopExhausted || a.Size.Low != 1200 || math.Abs(s.share(c, a).High-s.trueShare(open)) > 1e-12 {
			t.Errorf("index %d: %s with size %v", kind, stop, a.Size)
		}
	}
}

func TestOwnIDsAreSampledUniformly(t *testing.T) {
	frame := estimators.Frame([]string{"0", "1", "2", "@2", "3", "3", "4", "10", "nobody"})
	c, stop := crawl(t, smallFake(), crawler.Options{Method: frame, Plan: estimators.Plan{Sampling: true}}, crawler.Limit{Samples: 3000})
	if p := fit(c, c.Samples(), 5, equally); p < 0.001 || stop != crawler.StopSamples {
		t.Errorf("%s with p = %.2g", stop, p)
	}
	c, stop = crawl(t, smallFake(), crawler.Options{Method: frame, Plan: estimators.Plan{Sampling: true, Distinct: true}}, crawler.Limit{Samples: 3000})
	if len(c.Samples()) != 5 || stop != crawler.StopExhausted {
		t.Errorf("%s with %d distinct samples, want 5", stop, len(c.Samples()))
	}
}

func TestListedAccountsAreLookedUpTogether(t *testing.T) {
	s := randomFake(1500)
	s.traits.LookupSize, s.traits.Index = 25, adapters.Index{Kind: adapters.CursorIndex, PageSize: 1000}
	c, stop := crawl(t, s, crawler.Options{Method: estimators.Frame(nil)}, crawler.Limit{})
	if size := c.Analyze().Size; stop != crawler.StopExhausted || size.Low != 1500 || c.Pages() != 2+1500/25 {
		t.Errorf("%s with size %v after %d pages", stop, size, c.Pages())
	}
}
