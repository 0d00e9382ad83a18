package weights

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// Estimate is a value with its 95% interval. What is not known is NaN.
type Estimate struct {
	Value, Low, High float64
	// EffectiveN is the number of independent uniform draws that are as precise.
	EffectiveN float64
	// Doubt says why the interval cannot be trusted, if the sample shows a reason.
	Doubt Doubt
}

// Doubt is a reason not to trust an interval.
type Doubt uint8

// The reasons for doubt.
const (
	NoDoubt Doubt = iota
	// FewAccounts marks an estimate from under [FewestAccounts], real or effective.
	FewAccounts
	// FewExceptions marks a mean of values that hardly ever differ.
	FewExceptions
	// FewBeyond marks a quantile whose interval reaches past the values seen.
	FewBeyond
	// HeavyTail marks a mean that is decided by values too rare for the sample to show.
	HeavyTail
)

// FewestAccounts is the smallest sample for which the normal approximation is trusted.
const FewestAccounts = 30

// fewCases is the effective number of hits or misses below which the replicates
// cannot be trusted to show the variance.
const fewCases = 10

// Unknown is the estimate of something that the crawl cannot tell.
func Unknown() Estimate {
	return Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN(), EffectiveN: math.NaN()}
}

// Between is an estimate with a given interval.
func Between(value, low, high float64) Estimate {
	return Estimate{Value: value, Low: low, High: high, EffectiveN: math.NaN()}
}

func exactly(value float64) Estimate { return Between(value, value, value) }

// Share estimates the share of ones among values that are 0 or 1. The interval is
// Wilson's at the effective sample size p(1−p)/variance (Korn and Graubard 1998),
// so that it is not empty when there is no hit.
func (s *Sample) Share(values []float64) Estimate {
	shares := s.Means(values)
	if s.Exact {
		return exactly(shares[0])
	}
	if math.IsNaN(shares[0]) {
		return s.counted(Unknown(), values, answered)
	}
	share := min(1, max(0, shares[0]))
	n := share * (1 - share) / s.Variance(shares)
	hits := s.kish(values, func(x float64) bool { return x > 0.5 })
	misses := s.kish(values, func(x float64) bool { return x <= 0.5 })
	limit := s.kish(values, answered)
	switch {
	case math.IsNaN(n) || math.IsInf(n, 0):
		n = limit / 2
	case n >= limit && min(hits, misses) < fewCases:
		n = limit
	case n < limit:
		// Hits that come in a few clumps give a variance that is low when the share is.
		n /= 1 + (1-n/limit)*fewCases/(fewCases+n*min(share, 1-share))
	}
	return s.counted(s.Wilson(share, min(n, s.scatteredN(values))), values, answered)
}

// scatteredN guards weights that count most nodes exactly, so that many hits may
// hide how few lie in the rest. If so, it returns the effective size that hits
// scattered at random would give, (Σw)²/Σ(w − 1)², and else infinity.
func (s *Sample) scatteredN(values []float64) float64 {
	var sum float64
	var squares, fourths [2]float64
	for i, weight := range s.Full {
		if answered(values[i]) {
			side, excess := int(math.Round(values[i])), square(weight-1)
			sum, squares[side], fourths[side] = sum+weight, squares[side]+excess, fourths[side]+square(excess)
		}
	}
	rarer := floats.MinIdx(squares[:])
	if !s.Sized || square(squares[rarer]) > fewCases*fourths[rarer] {
		return math.Inf(1)
	}
	return square(sum) / (squares[0] + squares[1])
}

// Wilson is the score interval for a share of n independent draws.
func (s *Sample) Wilson(share, n float64) Estimate {
	z := s.quantile()
	centre := (share + z*z/(2*n)) / (1 + z*z/n)
	half := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Estimate{Value: share, Low: max(0, min(share, centre-half)), High: min(1, max(share, centre+half)), EffectiveN: n}
}

// Mean estimates the mean of the values. Where none is negative, the interval is
// one for the logarithm, and longer upwards.
func (s *Sample) Mean(values []float64) Estimate {
	means := s.Means(values)
	if s.Exact {
		return exactly(means[0])
	}
	e, variance := s.symmetric(means), s.Variance(means)
	if means[0] > 0 && !slices.ContainsFunc(values, func(x float64) bool { return x < 0 }) {
		e = s.logarithmic(means)
		// What a walk has missed is poorly linked, and so has low counts.
		e.Low *= math.Exp(-s.Unseen / 2)
	}
	if variance > 0 {
		squares := make([]float64, len(values))
		for i, x := range values {
			squares[i] = square(x - means[0])
		}
		e.EffectiveN = Average(s.Full, squares) / variance
	}
	if s.tailIndex(values, means[0]) > heaviestTail {
		e.Doubt = HeavyTail
	}
	e = s.counted(e, values, answered)
	differing := exceptions(values)
	if differing == 0 {
		e.Low, e.High, e.EffectiveN = math.NaN(), math.NaN(), math.NaN()
	}
	if differing < fewCases && count(values, answered) >= FewestAccounts {
		e.Doubt = FewExceptions
	}
	return e
}

// exceptions counts the values that differ from one that most accounts have. If
// there is no such value, it is at least half of them.
func exceptions(values []float64) int {
	var usual float64
	lead := 0
	for _, x := range values { // Boyer and Moore's majority vote
		switch {
		case !answered(x):
		case lead == 0 || x == usual:
			usual, lead = x, lead+1
		default:
			lead--
		}
	}
	return count(values, func(x float64) bool { return answered(x) && x != usual })
}

// Total estimates the sum of values that are not negative, such as the size of a
// sub-population. The interval is one for the logarithm, and longer upwards.
func (s *Sample) Total(values []float64) Estimate {
	e, totals := Unknown(), s.totals(values)
	switch {
	case !s.Sized:
	case totals[0] > 0 || s.Exact:
		e = s.total(totals)
	default:
		e = Between(0, 0, floats.Sum(s.Full)*s.Share(make([]float64, len(values))).High)
	}
	return s.counted(e, values, func(x float64) bool { return x > 0 })
}

// Size estimates the size of the population.
func (s *Sample) Size() Estimate { return s.total(s.Sizes()) }

// Difference estimates the mean of a less the mean of b.
func (s *Sample) Difference(a, b []float64) Estimate {
	means := s.Means(a)
	return s.symmetric(floats.SubTo(means, means, s.Means(b)))
}

func (s *Sample) margin(statistic Statistic) float64 {
	return s.quantile() * math.Sqrt(s.Variance(statistic))
}

func (s *Sample) symmetric(statistic Statistic) Estimate {
	value, margin := statistic[0], s.margin(statistic)
	return Between(value, value-margin, value+margin)
}

func (s *Sample) logarithmic(statistic Statistic) Estimate {
	value := statistic[0]
	factor := math.Exp(s.margin(statistic) / value)
	return Between(value, value/factor, value*math.Pow(factor, 1+skew))
}

// skew lengthens the upper half of an interval. A sample that lacks the rare large
// terms has both a low sum and a low variance.
const skew = 0.25

func (s *Sample) total(totals Statistic) Estimate {
	if s.Exact {
		return exactly(totals[0])
	}
	e := s.logarithmic(totals)
	e.High *= math.Exp(s.Unseen)
	return e
}

// counted casts doubt on an estimate that too few of the values count for.
func (s *Sample) counted(e Estimate, values []float64, counts func(float64) bool) Estimate {
	if !s.Exact && len(values) > 0 && (count(values, counts) < FewestAccounts || e.EffectiveN < FewestAccounts) {
		e.Doubt = FewAccounts
	}
	return e
}

func answered(x float64) bool { return !math.IsNaN(x) }

func count(values []float64, passes func(float64) bool) int { return floats.Count(passes, values) }

// quantile is the 97.5% point of Student's t for the number of replicates.
func (s *Sample) quantile() float64 {
	if s.ReplicateCount() < 2 {
		return mathext.NormalQuantile(0.975)
	}
	// With n degrees of freedom, n/(n+t²) follows Beta(n/2, 1/2).
	n := float64(s.ReplicateCount() - 1)
	x := mathext.InvRegIncBeta(n/2, 0.5, 0.05)
	return math.Sqrt(n * (1 - x) / x)
}

// Kish is (Σw)²/Σw²: how many equal weights the sample is worth.
func (s *Sample) Kish() float64 { return s.kish(s.Full, answered) }

// kish is [Sample.Kish] over the nodes whose value passes.
func (s *Sample) kish(values []float64, passes func(float64) bool) float64 {
	var sum, squares float64
	for i, weight := range s.Full {
		if passes(values[i]) {
			sum, squares = sum+weight, squares+square(weight)
		}
	}
	if squares == 0 {
		return 0
	}
	return square(sum) / squares
}
