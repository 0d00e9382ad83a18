package poll

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/weights"
)

// series is a value for each row and the rows' weights: all that an estimate needs.
type series struct {
	sample *weights.Sample
	values []float64
	// from is the table that the values come from, and may be nil.
	from *table
	// For posts and links, accounts counts the distinct accounts that they belong to, and
	// imputed is the share of the weight on imputed posts.
	accounts int
	imputed  float64
	// few is set if those accounts are too few, or a few of them hold most of the weight.
	few bool
}

// answered drops the rows without a value, if they are at least half. That changes no
// estimate, and makes the estimates of many small groups cost about one pass over the
// sample.
func (s series) answered() series {
	count := floats.Count(isAnswer, s.values)
	if count == 0 || 2*count > len(s.values) {
		return s
	}
	positions, values := make([]int, 0, count), make([]float64, 0, count)
	for i, x := range s.values {
		if isAnswer(x) {
			positions, values = append(positions, i), append(values, x)
		}
	}
	s.sample, s.values = s.sample.Take(positions), values
	return s
}

func (s series) estimate(kind Kind) weights.Estimate {
	switch {
	case len(s.values) == 0:
		return weights.Unknown()
	case kind == KindFraction:
		return s.sample.Share(s.values)
	case kind == KindSize:
		return s.sample.Total(s.values)
	}
	return s.sample.Mean(s.values)
}

func (s series) minus(other series) weights.Estimate {
	if s.sample == other.sample {
		return s.sample.Difference(s.values, other.values)
	}
	blank := func(like series) []float64 { return slices.Repeat([]float64{math.NaN()}, len(like.values)) }
	return s.sample.Join(other.sample).Difference(slices.Concat(s.values, blank(other)), slices.Concat(blank(s), other.values))
}

// only keeps the values that pass, and makes the others NaN.
func only(values []float64, passes func(i int) bool) []float64 {
	kept := slices.Clone(values)
	for i := range kept {
		if !passes(i) {
			kept[i] = math.NaN()
		}
	}
	return kept
}

func isAnswer(x float64) bool { return !math.IsNaN(x) }

func indicator(size int, is func(i int) bool) []float64 {
	values := make([]float64, size)
	for i := range values {
		if is(i) {
			values[i] = 1
		}
	}
	return values
}
