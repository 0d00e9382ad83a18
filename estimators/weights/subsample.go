package weights

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// Subsample picks the nodes on which to spend a second budget, such as pages of
// posts, by priority sampling (Duffield, Lund and Thorup 2007). Node i has the
// priority w_i·x_i/u_i, with x_i its importance and u_i uniform. Any first k nodes
// are a valid sample: if τ is the next priority, each had the inclusion probability
//
//	π_i = min(1, w_i·x_i/τ)
type Subsample struct {
	// Free lists the positions in the first stage's Nodes of those that cost
	// nothing, and so are all kept. Order lists the others, highest priority first.
	Free, Order []int

	first                *Sample
	importance, priority []float64
}

// NewSubsample ranks the nodes that have a weight. importance takes few distinct
// values, and is 0 for a node that costs nothing. uniform gives each node a number
// in (0, 1]; if it always gives a node the same one, the subsamples of a longer
// crawl or another question overlap with this one as far as they can.
func NewSubsample(first *Sample, importance []float64, uniform func(known.Node) float64) *Subsample {
	s := &Subsample{first: first, importance: importance, priority: make([]float64, len(first.Nodes))}
	for i, weight := range first.Full {
		switch {
		case weight == 0:
		case importance[i] == 0:
			s.Free = append(s.Free, i)
		default:
			s.priority[i] = math.Abs(weight) * importance[i] / uniform(first.Nodes[i])
			s.Order = append(s.Order, i)
		}
	}
	slices.SortFunc(s.Order, func(i, j int) int { return cmp.Or(cmp.Compare(s.priority[j], s.priority[i]), i-j) })
	return s
}

// Weights returns the sample of the free nodes, followed by the first k of Order.
// These weigh w_i/π_i, scaled so that each class of importance keeps the total that
// it has in the first stage (post-stratification).
//
// Subsampling adds the variance Σ (1/π_i − 1)·w_i²·z_i², where z is a node's
// deviation from the estimate. The first stage's replicates, divided by π, show
// the share Scale·Σ_r (w_ri/w_i − 1)² of that: all of it for a cluster's member,
// and none for a node that was counted exactly. Moving each replicate weight up
// or down at random supplies the rest.
func (s *Subsample) Weights(k int, random *rand.Rand) *Sample {
	kept := slices.Concat(s.Free, s.Order[:k])
	if k == len(s.Order) {
		return s.first.Take(kept)
	}
	first := s.first.WithReplicates()
	w := first.Take(kept)
	for j, i := range s.Order[:k] {
		at, chance := len(s.Free)+j, min(1, math.Abs(first.Full[i])*s.importance[i]/s.priority[s.Order[k]])
		shown := 0.0
		for _, weights := range w.replicates {
			shown += w.Scale * square(weights[at]/w.Full[at]-1)
		}
		move := w.Full[at] * math.Sqrt((1-chance)*max(0, 1-shown)/w.Scale/float64(w.ReplicateCount()))
		for _, weights := range w.replicates {
			weights[at] = max(0, weights[at]+move*float64(2*random.IntN(2)-1)) / chance
		}
		w.Full[at] /= chance
	}
	s.postStratify(w, first, k)
	return w
}

// fewestInClass is the number of sampled nodes below which a class joins the next.
const fewestInClass = 20

func (s *Subsample) postStratify(w, first *Sample, k int) {
	sampled := make([]float64, k)
	for j, i := range s.Order[:k] {
		sampled[j] = s.importance[i]
	}
	slices.Sort(sampled)
	// A stratum holds the importances from one bound up to the next.
	var bounds []float64
	for from, at := 0, fewestInClass; at <= k-fewestInClass; at++ {
		if at-from >= fewestInClass && sampled[at] > sampled[at-1] {
			bounds, from = append(bounds, sampled[at]), at
		}
	}
	strata := make([]int, len(s.Order))
	for j, i := range s.Order {
		strata[j] = sort.Search(len(bounds), func(b int) bool { return bounds[b] > s.importance[i] })
	}
	for r, weights := range w.all() {
		weights, wider := weights[len(s.Free):], first.all()[r]
		have, want := make([]float64, 1+len(bounds)), make([]float64, 1+len(bounds))
		for j, i := range s.Order {
			if want[strata[j]] += wider[i]; j < k {
				have[strata[j]] += weights[j]
			}
		}
		for j := range weights {
			if have[strata[j]] != 0 {
				weights[j] *= want[strata[j]] / have[strata[j]]
			}
		}
	}
}
