package crawler_test

import (
	"math"
	"slices"
	"strconv"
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

// The pages read may all be full, while the last is not.
func TestASampleOfFullPagesDoesNotClaimAnExactSize(t *testing.T) {
	const accounts = 4007
	s := randomFake(accounts)
	s.traits.Index = adapters.Index{Kind: adapters.PagedIndex, PageSize: 20}
	s.edit = func(_ adapters.Request, chunk *adapters.Chunk) { chunk.Total = 0 }
	for seed := range uint64(20) {
		c, _ := crawl(t, s, crawler.Options{Method: estimators.Frame(nil), Budget: 150, Plan: estimators.Plan{Seed: seed}}, crawler.Limit{})
		if size := c.Analyze().Sample.Size(); size.Low > accounts || size.High < accounts {
			t.Errorf("seed %d: the weights sum to %v", seed, size)
		}
	}
}

// Accounts that joined together are alike, so no stretch of the index may be passed over.
func TestWindowsAreSpreadEvenly(t *testing.T) {
	for pages := 20_000; pages < 20_040; pages++ {
		s := newFake(pages, nil)
		s.traits.Index = adapters.Index{Kind: adapters.PagedIndex, PageSize: 1, Full: true}
		c, _ := crawl(t, s, crawler.Options{Method: estimators.Frame(nil), Budget: 300}, crawler.Limit{})
		var read []int
		for _, v := range c.Analyze().Sample.Nodes {
			number, _ := strconv.Atoi(c.Graph().ID(v))
			read = append(read, number)
		}
		slices.Sort(read)
		for i := 1; i < len(read); i++ {
			if gap := read[i] - read[i-1]; gap > 2*pages/len(read)+2*16 {
				t.Fatalf("%d of %d pages leave a gap of %d", len(read), pages, gap)
			}
		}
	}
}

func TestTheForecastForAnIndexNeverPassesAFullCount(t *testing.T) {
	s := newFake(1000, nil)
	s.traits.Index = adapters.Index{Kind: adapters.PagedIndex, PageSize: 1, Full: true}
	c, _ := crawl(t, s, crawler.Options{Method: estimators.Frame(nil), Budget: 500}, crawler.Limit{})
	// With half read, (1 − f)/f is 1. It is 1/4 at f = 0.8.
	if times := c.Analyze().TimesForHalf(estimators.OfProfiles); math.Abs(times-1.6) > 0.03 {
		t.Errorf("half the margin takes %v times the pages", times)
	}
}
