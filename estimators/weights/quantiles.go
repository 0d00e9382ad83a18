package weights

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Quantiles estimates, for each level q, the least value x with F(x) ≥ q, where F is
// the weighted distribution function. The interval holds the values at which F lies
// within its own margin of q (Woodruff 1952):
//
//	F⁻¹(q ± t·√(q(1 − q)/n))
//
// Here n is the effective sample size of the share below the estimate, or of that up to
// it, whichever is less: one heavy account at the estimate shows in only one of them. The
// replicates' own quantiles would not do, as the jackknife fails for a step function.
func (s *Sample) Quantiles(values, levels []float64) []Estimate {
	var order []int
	for i, x := range values {
		if answered(x) {
			order = append(order, i)
		}
	}
	if len(order) == 0 {
		return slices.Repeat([]Estimate{s.counted(Unknown(), values, answered)}, len(levels))
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	sorted, values := s.Take(order), take(values, order)
	inverse := inverseOf(sorted.Full, values)
	estimates := make([]Estimate, len(levels))
	for at, q := range levels {
		value := inverse(q)
		if estimates[at] = exactly(value); s.Exact {
			continue
		}
		share := sorted.shareOfFirst(sort.Search(len(values), func(i int) bool { return values[i] > value }))
		if below := sort.SearchFloat64s(values, value); below > 0 {
			if strict := sorted.shareOfFirst(below); strict.EffectiveN < share.EffectiveN {
				share = strict
			}
		}
		margin := s.quantile() * math.Sqrt(q*(1-q)/share.EffectiveN)
		e := Estimate{Value: value, Low: inverse(q - margin), High: inverse(q + margin), EffectiveN: share.EffectiveN, Doubt: share.Doubt}
		if e.Doubt == NoDoubt && !(margin < min(q, 1-q)) {
			e.Doubt = FewBeyond
		}
		estimates[at] = e
	}
	return estimates
}

func (s *Sample) shareOfFirst(count int) Estimate {
	values := make([]float64, len(s.Nodes))
	for i := range count {
		values[i] = 1
	}
	return s.Share(values)
}

// inverseOf returns F⁻¹ for values in ascending order.
func inverseOf(weights, values []float64) func(q float64) float64 {
	// Corrected weights can be negative, and F must not fall.
	reached, total := make([]float64, len(values)), 0.0
	for i, weight := range weights {
		total += weight
		reached[i] = max(total, reached[max(0, i-1)])
	}
	return func(q float64) float64 {
		const rounding = 1e-12
		return values[min(len(values)-1, sort.SearchFloat64s(reached, (q-rounding)*total))]
	}
}

// StandardError is that of the mean of the values.
func (s *Sample) StandardError(values []float64) float64 {
	return math.Sqrt(s.Variance(s.Means(values)))
}
