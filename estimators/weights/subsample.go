package weights

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// noiseReplicates is the number of replicates that a subsample adds.
const noiseReplicates = 48

// Subsample picks the nodes on which to spend a second budget, such as pages of
// posts, by priority sampling (Duffield, Lund and Thorup 2007). Node i has the
// priority |w_i|/u_i, with u_i uniform. Any first k nodes are a valid sample: if
// τ is the next priority, each had the chance π_i = min(1, |w_i|/τ).
type Subsample struct {
	// Order lists positions in the first stage's Nodes, highest priority first.
	Order []int

	first    *Sample
	priority []float64
}

// NewSubsample ranks the nodes that have a weight. uniform gives each a number
// in (0, 1]; if it always gives a node the same one, the subsamples of a longer
// crawl overlap with this one as far as they can.
func NewSubsample(first *Sample, uniform func(known.Node) float64) *Subsample {
	s := &Subsample{first: first, priority: make([]float64, len(first.Nodes))}
	for i, weight := range first.Full {
		if weight != 0 {
			s.priority[i] = math.Abs(weight) / uniform(first.Nodes[i])
			s.Order = append(s.Order, i)
		}
	}
	slices.SortFunc(s.Order, func(i, j int) int { return cmp.Or(cmp.Compare(s.priority[j], s.priority[i]), i-j) })
	return s
}

// Weights returns weights w_i/π_i for the first k nodes of Order, scaled to the
// first stage's total, with replicates that hold the variance of both stages.
//
// Subsampling adds the variance Σ (1/π_i − 1)·w_i²·z_i², where z is a node's
// deviation from the estimate. The first stage's replicates, divided by π,
// already show that with Scale·Σ_r (w_ri − w_i)² in place of w_i². Further
// replicates supply the rest, by moving each weight up or down at random.
func (s *Subsample) Weights(k int, random *rand.Rand) *Sample {
	kept, threshold := s.Order[:k], 0.0
	if k < len(s.Order) {
		threshold = s.priority[s.Order[k]]
	}
	chance := func(i int) float64 { return min(1, math.Abs(s.first.Full[i])/threshold) }
	expand := func(weights []float64) []float64 {
		expanded := make([]float64, k)
		for j, i := range kept {
			expanded[j] = weights[i] / chance(i)
		}
		return rescale(expanded, floats.Sum(weights))
	}
	w := &Sample{Full: expand(s.first.Full), Scale: s.first.Scale, Unseen: s.first.Unseen, Sized: s.first.Sized}
	for _, i := range kept {
		w.Nodes = append(w.Nodes, s.first.Nodes[i])
	}
	// shown is the share of w_i² that the first stage's replicates vary.
	shown := make([]float64, k)
	for _, weights := range s.first.Replicates {
		w.Replicates = append(w.Replicates, expand(weights))
		for j, i := range kept {
			change := weights[i]/s.first.Full[i] - 1
			shown[j] += s.first.Scale * change * change
		}
	}
	if k == len(s.Order) {
		w.Exact = s.first.Exact
		return w
	}
	spread := make([]float64, k)
	for j, i := range kept {
		spread[j] = w.Full[j] * math.Sqrt((1-chance(i))*max(0, 1-shown[j]))
	}
	w.addStage(jitter(w.Full, spread, random), 1)
	return w
}

// jitter makes replicates whose squared changes to weight j sum to spread[j]².
func jitter(full, spread []float64, random *rand.Rand) [][]float64 {
	replicates, total := make([][]float64, noiseReplicates), floats.Sum(full)
	for r := range replicates {
		weights := make([]float64, len(full))
		for j := range weights {
			sign := float64(2*random.IntN(2) - 1)
			weights[j] = full[j] + sign*spread[j]/math.Sqrt(noiseReplicates)
		}
		replicates[r] = rescale(weights, total)
	}
	return replicates
}

// addStage appends the replicates of an independent stage, whose variance is
// scale·Σ_r (θ_r − θ)². More replicates shorten Student's t, so the earlier
// stage's variance is raised until it keeps the margin that it had alone
// (Banerjee 1961).
func (s *Sample) addStage(replicates [][]float64, scale float64) {
	earlier, before := len(s.Replicates), s.quantile()
	s.Replicates = append(s.Replicates, replicates...)
	if earlier == 0 {
		s.Scale = scale
		return
	}
	ratio := before / s.quantile()
	s.Scale *= ratio * ratio
	stretch := math.Sqrt(scale / s.Scale)
	for _, weights := range replicates {
		for j, full := range s.Full {
			weights[j] = full + stretch*(weights[j]-full)
		}
	}
}
