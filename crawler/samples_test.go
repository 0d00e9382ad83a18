package crawler_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// fit is the p-value of a chi-square test that the nodes were drawn from the
// accounts 0 to n-1 in proportion to weight.
func fit(c *crawler.Crawl, nodes []known.Node, n int, weight func(int) float64) float64 {
	counts, total := make([]float64, n), 0.0
	for _, v := range nodes {
		counts[number(c, v)]++
	}
	for v := range n {
		total += weight(v)
	}
	chi := 0.0
	for v, count := range counts {
		expected := float64(len(nodes)) * weight(v) / total
		chi += (count - expected) * (count - expected) / expected
	}
	return distuv.ChiSquared{K: float64(n - 1)}.Survival(chi)
}

func equally(int) float64 { return 1 }

// tree is bipartite, so that a walk of fixed length would reach one side only.
func tree() *fakeSite {
	return newFake(10, [][2]int{{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 1}, {6, 1}, {7, 5}, {8, 2}, {9, 2}})
}

// ring is bipartite and regular, so that no sampler has a self-loop on it.
func ring() *fakeSite {
	return newFake(10, [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 7}, {7, 8}, {8, 9}, {9, 0}})
}

func TestSamplersAreUniform(t *testing.T) {
	samplers := []crawler.Options{
		{Method: estimators.Auto},
		{Method: estimators.Rejection},
		{Method: estimators.Rejection, Plan: estimators.Plan{MixingTime: 60}},
		{Method: estimators.MaxDegree},
		{Method: estimators.MaxDegree, Plan: estimators.Plan{MaxDegree: 2, MixingTime: 60}},
		{Method: estimators.Metropolis},
	}
	for name, site := range map[string]func() *fakeSite{"walls": smallFake, "tree": tree, "ring": ring} {
		for kind, set := range kindsOfSite {
			for _, o := range samplers {
				s := site()
				set(&s.traits)
				o.Sampling, o.Seed = true, 1
				c, stop := crawl(t, s, o, crawler.Limit{Samples: 4000})
				if p := fit(c, c.Samples(), 10, equally); p < 0.001 || stop != crawler.StopSamples || len(c.Samples()) != 4000 {
					t.Errorf("%s, %s, %s: %s with %d samples, p = %.2g", name, kind, o.Method, stop, len(c.Samples()), p)
				}
			}
		}
	}
}

func TestDistinctEndsWithThePopulation(t *testing.T) {
	for _, method := range []estimators.Method{estimators.Auto, estimators.Rejection, estimators.MaxDegree, estimators.Metropolis} {
		for wanted, want := range map[int]string{6: "samples 6", 50: "exhausted 10"} {
			c, stop := crawl(t, smallFake(), crawler.Options{Method: method, Plan: estimators.Plan{Sampling: true, Distinct: true}}, crawler.Limit{Samples: wanted})
			distinct := slices.Compact(slices.Sorted(slices.Values(c.Samples())))
			if got := fmt.Sprint(stop, " ", len(distinct)); got != want || len(distinct) != len(c.Samples()) {
				t.Errorf("%s: %s from %v, want %s", method, got, c.Samples(), want)
			}
		}
	}
}

// The 32 tests together fail by chance once in 300 seeds.
func TestPowerDrawsInProportionToTheDegree(t *testing.T) {
	for _, method := range []estimators.Method{estimators.Auto, estimators.Rejection, estimators.MaxDegree, estimators.Metropolis} {
		for _, power := range []float64{-1.5, 0.5, 1, 2} {
			for _, s := range []*fakeSite{smallFake(), tree()} {
				c, _ := crawl(t, s, crawler.Options{Method: method, Plan: estimators.Plan{Sampling: true, Power: power, Seed: 1}}, crawler.Limit{Samples: 4000})
				if p := fit(c, c.Samples(), 10, func(v int) float64 { return math.Pow(float64(s.degree(v)), power) }); p < 1e-4 {
					t.Errorf("%s to the power %v: p = %.2g", method, power, p)
				}
			}
		}
	}
}

// On a site that it has read only in part, most of auto's work is outside what it was shown.
func TestAutoIsUniformFromTheFirstSample(t *testing.T) {
	const accounts, bins = 30000, 6
	for kind, set := range kindsOfSite {
		s := randomFake(accounts)
		set(&s.traits)
		for v := 10; v < accounts; v += 9 {
			s.gone[v], s.hidden[v+1], s.inflate[v+2] = true, true, 3
		}
		// Older accounts have more followers, so a bias shows in the accounts' ages.
		want, got := make([]float64, bins), make([]float64, bins)
		population := s.population(200)
		for _, v := range population {
			want[v*bins/accounts]++
		}
		size := 0.0
		for seed := range uint64(12) {
			c, _ := crawl(t, s, crawler.Options{MaxList: 200, Plan: estimators.Plan{Sampling: true, Seed: seed}}, crawler.Limit{Samples: 200})
			for _, v := range c.Samples() {
				got[number(c, v)*bins/accounts]++
			}
			size += c.Analyze().Size.Value / 12
			// Independent draws would repeat about one account.
			if distinct := len(slices.Compact(slices.Sorted(slices.Values(c.Samples())))); distinct < 192 {
				t.Errorf("%s, seed %d: only %d of 200 samples are distinct", kind, seed, distinct)
			}
		}
		floats.Scale(floats.Sum(got)/floats.Sum(want), want)
		p := distuv.ChiSquared{K: bins - 1}.Survival(stat.ChiSquare(got, want))
		if p < 0.001 || !(math.Abs(size/float64(len(population))-1) < 0.1) {
			t.Errorf("%s: p = %.2g for %v against %.0f; size %.0f of %d", kind, p, got, want, size, len(population))
		}
	}
}

func TestSamplerThatHasReadEverythingCountsIt(t *testing.T) {
	for _, method := range []estimators.Method{estimators.Auto, estimators.Rejection} {
		c, _ := crawl(t, smallFake(), crawler.Options{Method: method, Plan: estimators.Plan{Sampling: true}}, crawler.Limit{Samples: 20})
		if a := c.Analyze(); a.Size.Low != 10 || a.Size.High != 10 || len(a.Findings) > 0 {
			t.Errorf("%s: size %v with %v, want exactly 10", method, a.Size, a.Findings)
		}
	}
}
