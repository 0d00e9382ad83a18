package weights

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Change estimates the mean of second less the mean of first, where both are the
// same nodes' values at two dates. Only the nodes that changed add to its variance.
//
// A sample in which few changed understates that. So a share's variance gains that
// of one more change each way, 2/n² (after Agresti and Min 2005), and a mean is doubted.
func (s *Sample) Change(first, second []float64, ofShare bool) Estimate {
	changes := s.Means(second)
	floats.Sub(changes, s.Means(first))
	if s.Exact {
		return exactly(changes[0])
	}
	variance, changed := s.Variance(changes), 0
	for i, x := range first {
		if x != second[i] && (answered(x) || answered(second[i])) {
			changed++
		}
	}
	if ofShare {
		variance += 2 / square(s.kish(second, answered))
	}
	margin := s.quantile() * math.Sqrt(variance)
	e := Between(changes[0], changes[0]-margin, changes[0]+margin)
	if !ofShare && changed < fewCases {
		e.Doubt = FewExceptions
	}
	return s.counted(s.counted(e, first, answered), second, answered)
}

// Minus is the difference of two independent estimates. Each end of its interval
// joins the halves that face that way, so that a skewed interval stays skewed
// (Newcombe 1998; Zou and Donner 2008).
func (e Estimate) Minus(other Estimate) Estimate {
	value := e.Value - other.Value
	return Between(value, value-math.Hypot(e.Value-e.Low, other.High-other.Value), value+math.Hypot(e.High-e.Value, other.Value-other.Low))
}
