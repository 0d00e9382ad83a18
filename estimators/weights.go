package estimators

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a value with its 95% interval. What is not known is NaN.
type Estimate struct {
	Value, Low, High float64
	// EffectiveN is the number of independent uniform draws that are as precise.
	EffectiveN float64
}

// Unknown is the estimate of something that the crawl cannot tell.
func Unknown() Estimate {
	return Estimate{math.NaN(), math.NaN(), math.NaN(), math.NaN()}
}

func exactly(value float64) Estimate { return Estimate{value, value, value, math.NaN()} }

// Weights say how many members of the population each node stands for. Every
// estimate is a weighted sum or a ratio of two, and its variance is
//
//	Scale · Σ_r (θ_r − θ)²
//
// where θ_r is the same estimate under the r-th replicate weights.
//
// The methods take values that are parallel to Nodes. NaN marks a node that has
// no answer or is outside the sub-population.
type Weights struct {
	Nodes []Node
	Full  []float64
	// Replicates is nil where they are kept in a shorter form. [Weights.EachReplicate] reads both.
	Replicates [][]float64
	Scale      float64
	// Unseen is added to the logarithm of a total's upper end, for the parts of
	// the network that a walk may have missed.
	Unseen float64
	// Sized is set when the weights sum to the population's size. Otherwise only
	// their ratios have a meaning.
	Sized bool
	// Exact is set when Nodes is the whole population.
	Exact bool

	folded *folded
}

// ReplicateCount is the number of replicates.
func (w *Weights) ReplicateCount() int {
	if w.folded != nil {
		return blockCount
	}
	return len(w.Replicates)
}

// EachReplicate yields the replicate weights. Each is read-only, and valid until the next.
func (w *Weights) EachReplicate() iter.Seq2[int, []float64] {
	if w.folded == nil {
		return slices.All(w.Replicates)
	}
	return func(yield func(int, []float64) bool) {
		row := make([]float64, len(w.Full))
		for r := range blockCount {
			if !yield(r, w.folded.unfold(row, 1+r)) {
				return
			}
		}
	}
}

// fewCases is the effective number of hits or misses below which the replicates
// cannot be trusted to show the variance.
const fewCases = 10

// Share estimates the share of ones among values that are 0 or 1. The interval is
// Wilson's at the effective sample size p(1−p)/variance (Korn and Graubard 1998),
// so that it is not empty when there is no hit.
func (w *Weights) Share(values []float64) Estimate {
	share, variance := w.replicate(w.means(values))
	if w.Exact {
		return exactly(share)
	}
	if math.IsNaN(share) {
		return Unknown()
	}
	share = min(1, max(0, share))
	n := share * (1 - share) / variance
	hits := w.kish(values, func(x float64) bool { return x > 0.5 })
	misses := w.kish(values, func(x float64) bool { return x <= 0.5 })
	if limit := w.kish(values, func(x float64) bool { return !math.IsNaN(x) }); math.IsNaN(n) || math.IsInf(n, 0) {
		n = limit / 2
	} else if min(hits, misses) < fewCases {
		n = min(n, limit)
	}
	return wilson(share, min(n, w.scatteredN(values)), w.quantile())
}

// scatteredN guards weights that count most nodes exactly, so that many hits may
// hide how few lie in the rest. If so, it returns the effective size that hits
// scattered at random would give, (Σw)²/Σ(w − 1)², and else infinity.
func (w *Weights) scatteredN(values []float64) float64 {
	var sum float64
	var squares, fourths [2]float64
	for i, weight := range w.Full {
		if !math.IsNaN(values[i]) {
			side, square := int(indicator(values[i] > 0.5)), (weight-1)*(weight-1)
			sum, squares[side], fourths[side] = sum+weight, squares[side]+square, fourths[side]+square*square
		}
	}
	rarer := int(indicator(squares[1] < squares[0]))
	if !w.Sized || squares[rarer]*squares[rarer] > fewCases*fourths[rarer] {
		return math.Inf(1)
	}
	return sum * sum / (squares[0] + squares[1])
}

func wilson(share, n, z float64) Estimate {
	centre := (share + z*z/(2*n)) / (1 + z*z/n)
	half := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Estimate{share, max(0, min(share, centre-half)), min(1, max(share, centre+half)), n}
}

// Mean estimates the mean of the values.
func (w *Weights) Mean(values []float64) Estimate {
	mean, variance := w.replicate(w.means(values))
	estimate := w.symmetric(mean, variance)
	if variance > 0 {
		squares := make([]float64, len(values))
		for i, x := range values {
			squares[i] = (x - mean) * (x - mean)
		}
		estimate.EffectiveN = weightedMean(w.Full, squares) / variance
	}
	return estimate
}

// Total estimates the sum of values that are not negative, such as the size of a
// sub-population. The interval is one for the logarithm, and longer upwards.
func (w *Weights) Total(values []float64) Estimate {
	if !w.Sized {
		return Unknown()
	}
	totals, _ := w.sums(values)
	total, variance := w.replicate(totals)
	if total > 0 || w.Exact {
		return w.total(total, variance)
	}
	_, size := weightedSum(w.Full, make([]float64, len(values)))
	return Estimate{0, 0, size * w.Share(make([]float64, len(values))).High, math.NaN()}
}

// Difference estimates the mean of a less the mean of b.
func (w *Weights) Difference(a, b []float64) Estimate {
	means := w.means(a)
	return w.symmetric(w.replicate(floats.SubTo(means, means, w.means(b))))
}

// sums gives [weightedSum] under the full weights, and then under each replicate.
func (w *Weights) sums(values []float64) (sums, weights []float64) {
	if w.folded != nil {
		sums, weights := w.folded.sums(values)
		return sums[:], weights[:]
	}
	for _, row := range append([][]float64{w.Full}, w.Replicates...) {
		sum, weight := weightedSum(row, values)
		sums, weights = append(sums, sum), append(weights, weight)
	}
	return sums, weights
}

func (w *Weights) means(values []float64) []float64 {
	sums, weights := w.sums(values)
	return floats.DivTo(sums, sums, weights)
}

func (w *Weights) sizes() []float64 {
	_, sizes := w.sums(w.Full) // any values but NaN would do
	return sizes
}

// replicate returns a statistic and its variance, from its values in the order of sums.
func (w *Weights) replicate(statistics []float64) (value, variance float64) {
	value = statistics[0]
	if len(statistics) == 1 && !w.Exact {
		return value, math.NaN()
	}
	for _, statistic := range statistics[1:] {
		deviation := statistic - value
		variance += w.Scale * deviation * deviation
	}
	return value, variance
}

func (w *Weights) symmetric(value, variance float64) Estimate {
	half := w.quantile() * math.Sqrt(variance)
	return Estimate{value, value - half, value + half, math.NaN()}
}

func (w *Weights) positive(value, variance float64) Estimate {
	if w.Exact {
		return exactly(value)
	}
	factor := math.Exp(w.quantile() * math.Sqrt(variance) / value)
	return Estimate{value, value / factor, value * factor, math.NaN()}
}

// skew lengthens the upper half of a total's interval. A sample that lacks the rare
// large weights has both a low total and a low variance.
const skew = 0.25

func (w *Weights) total(value, variance float64) Estimate {
	if w.Exact {
		return exactly(value)
	}
	e := w.positive(value, variance)
	e.High *= math.Pow(e.High/value, skew) * math.Exp(w.Unseen)
	return e
}

// quantile is the 97.5% point of Student's t for the number of replicates.
func (w *Weights) quantile() float64 {
	if w.ReplicateCount() < 2 {
		return distuv.UnitNormal.Quantile(0.975)
	}
	return distuv.StudentsT{Sigma: 1, Nu: float64(w.ReplicateCount() - 1)}.Quantile(0.975)
}

// kish is (Σw)²/Σw² over the nodes whose value passes: how many equal weights
// they are worth.
func (w *Weights) kish(values []float64, passes func(float64) bool) float64 {
	var sum, squares float64
	for i, weight := range w.Full {
		if passes(values[i]) {
			sum, squares = sum+weight, squares+weight*weight
		}
	}
	if squares == 0 {
		return 0
	}
	return sum * sum / squares
}

func weightedSum(weights, values []float64) (sum, weight float64) {
	for i, x := range values {
		if !math.IsNaN(x) {
			sum, weight = sum+weights[i]*x, weight+weights[i]
		}
	}
	return sum, weight
}

func weightedMean(weights, values []float64) float64 {
	sum, weight := weightedSum(weights, values)
	return sum / weight
}
