package poll

import (
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
)

// chance is in proportion to a node's probability in one draw.
func (s *survey) chance(v estimators.Node) float64 {
	return math.Pow(float64(max(1, s.crawl.Degree(v))), s.options.Power)
}

// weighDistinct corrects the weights of unequal draws without replacement, where
// a likely account can be in the sample once at most. One with the chance x is
// there with probability π = 1 − exp(−τx) (Rosén 1972), and τ follows from Σ 1/π
// over the sample being the population's size.
func (s *survey) weighDistinct(r *Result, draws []draw) {
	size := r.Estimates[slices.IndexFunc(r.Estimates, func(row Row) bool { return row.Kind == KindSize })].Value
	if !size.Known() { // Nothing has come up twice.
		return
	}
	chances := make([]float64, s.lookedAt)
	for i, v := range s.crawl.Samples()[:s.lookedAt] {
		chances[i] = s.chance(v)
	}
	const logRange, halvings = 100.0, 50
	low, high := -logRange, logRange
	for range halvings {
		middle, total := (low+high)/2, 0.0
		for _, x := range chances {
			total -= 1 / math.Expm1(-math.Exp(middle)*x)
		}
		if total > float64(size) {
			low = middle
		} else {
			high = middle
		}
	}
	for i, d := range draws {
		x := s.chance(d.node)
		draws[i].weight *= -x / math.Expm1(-math.Exp(high)*x)
	}
}
