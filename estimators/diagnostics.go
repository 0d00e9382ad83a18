package estimators

import (
	"fmt"
	"math"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

const (
	highestRHat     = 1.1
	fewestEffective = 50
	// fewestTrusted is the number of steps below which most are close to a start.
	fewestTrusted = 120
)

// Check reports whether the walkers agree on one question's values, which are
// parallel to the nodes of a sample.
func (a *Analysis) Check(s *weights.Sample, values []float64) []Finding {
	if a.Sample.Exact || a.walks == nil || len(values) == 0 {
		return nil
	}
	if a.byTime != nil {
		// The walkers of Auto share what they know, so they are no separate chains.
		return append(a.checkDrift(s, values), a.checkEntered(s, values)...)
	}
	byNode, mean := make([]float64, a.walks.graph.Len()), weights.Average(s.Full, values)
	for i, v := range s.Nodes {
		if !math.IsNaN(values[i]) {
			byNode[v] = values[i] - mean
		}
	}
	return a.walks.checkChains("the answer", func(v known.Node) float64 { return byNode[v] })
}

// checkDrift looks for an answer that differs from walker to walker, which shows in
// the order of the replicates, or that moves as the crawl goes on.
func (a *Analysis) checkDrift(s *weights.Sample, values []float64) []Finding {
	byNode := slices.Repeat([]float64{math.NaN()}, a.graph.Len())
	for i, v := range s.Nodes {
		byNode[v] = values[i]
	}
	periods := a.byTime()
	own := make([]float64, len(periods.Nodes))
	for i, v := range periods.Nodes {
		own[i] = byNode[v]
	}
	if !meanDrifts(s, values) && !meanDrifts(periods, own) {
		return nil
	}
	return []Finding{{
		Found:      "The answer differs between the walkers, or keeps moving as the crawl goes on.",
		Means:      "They have seen different parts of the network, so the interval may miss.",
		Pages:      a.walks.goOn(3),
		Unreliable: true,
	}}
}

func meanDrifts(s *weights.Sample, values []float64) bool {
	return weights.Drifts(s.Means(values)[1:])
}

// checkEntered looks for a group that lists have shown, but that the walkers have
// hardly entered. If its members keep to themselves, it may be of any size.
func (a *Analysis) checkEntered(s *weights.Sample, values []float64) []Finding {
	// Values that were read for a subsample say nothing of where the walkers went.
	if s != a.Sample || 2*a.Seen > a.Size.Value {
		return nil
	}
	var shown, entered [2]int
	for i, x := range values {
		if x != 0 && x != 1 && !math.IsNaN(x) {
			return nil
		} else if x >= 0 {
			if shown[int(x)]++; a.entered(s.Nodes[i]) {
				entered[int(x)]++
			}
		}
	}
	rarer := 0
	if shown[1] < shown[0] {
		rarer = 1
	}
	if shown[rarer] == entered[rarer] || entered[rarer] >= fewestEntered {
		return nil
	}
	return []Finding{{
		Found:      fmt.Sprintf("Lists have shown %d with the rarer answer, but the walkers have visited only %d of them.", shown[rarer], entered[rarer]),
		Means:      "If they mostly link to each other, there may be far more than the interval allows.",
		Pages:      a.walks.goOn(3),
		Unreliable: true,
	}}
}

// checkChains compares the halves of the first walks on one quantity.
func (r *walks) checkChains(what string, value func(known.Node) float64) []Finding {
	var chains [][]float64
	for _, walk := range r.firstPaths() {
		series := make([]float64, len(walk.nodes))
		for t, v := range walk.nodes {
			series[t] = value(v)
		}
		if half := len(series) / 2; half >= 2 {
			chains = append(chains, series[:half], series[half:])
		}
	}
	rHat, effective := RHat(chains)
	if !(rHat > highestRHat || effective < fewestEffective) {
		return nil
	}
	factor := max(2*(rHat*rHat-1)/(highestRHat*highestRHat-1), 2*fewestEffective/effective)
	return []Finding{{
		Found:      fmt.Sprintf("The walkers disagree on %s (R-hat %.2f, %.0f effective steps).", what, rHat, effective),
		Means:      "They have seen different parts of the network, so the intervals may miss.",
		Pages:      r.goOn(factor),
		Unreliable: true,
	}}
}

// RHat returns the potential scale reduction √(((L−1)/L·W + V)/W), with W the
// mean variance within chains of mean length L and V the variance of their means
// (Gelman and Rubin 1992), and the effective sample size from the same V. Both
// are NaN for chains that never vary.
func RHat(chains [][]float64) (rHat, effective float64) {
	if len(chains) < 2 {
		return math.NaN(), math.NaN()
	}
	means := make([]float64, len(chains))
	var within, length float64
	count := float64(len(chains))
	for i, chain := range chains {
		mean, _ := stats.Mean(chain)
		variance, _ := stats.SampleVariance(chain)
		means[i], within, length = mean, within+variance/count, length+float64(len(chain))/count
	}
	between, _ := stats.SampleVariance(means)
	pooled := (length-1)/length*within + between
	if pooled < 1e-20 {
		return math.NaN(), math.NaN()
	}
	return math.Sqrt(pooled / within), count * min(length, pooled/between)
}

func (r *walks) tooFewSteps(forWhat string) Finding {
	return Finding{
		Found:      fmt.Sprintf("The walkers took only %d steps.", r.steps()),
		Means:      "That is too few " + forWhat + ".",
		Pages:      r.goOn(4),
		Unreliable: true,
	}
}

func (r *walks) noOverlap(met int) Finding {
	return Finding{
		Found: fmt.Sprintf("Separate parts of the walk share only %d nodes.", met),
		Means: "The network is much larger than the crawl, and its size has only a lower bound.",
		// The overlap grows with the square of the pages.
		Pages: r.goOn(4),
	}
}
