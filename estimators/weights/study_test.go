package weights_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/crawlsample/crawlsample/estimators/weights"
)

func draws(plain ...float64) *weights.Sample {
	return weights.OfDraws(weights.Rows(len(plain)), plain, weights.Groups)
}

func TestAQuantileIsTheLeastValueThatReachesItsLevel(t *testing.T) {
	var got []float64
	for _, e := range draws(1, 5, 1, 3, 50).Quantiles([]float64{10, 30, 20, 40, math.NaN()}, []float64{0.1, 0.11, 0.7, 0.71}) {
		got = append(got, e.Value)
	}
	if want := []float64{10, 20, 30, 40}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAQuantileBeyondTheSampleIsDoubted(t *testing.T) {
	values := make([]float64, 200)
	for i := range values {
		values[i] = float64(i * 37 % 199)
	}
	e := draws(slices.Repeat([]float64{1}, len(values))...).Quantiles(values, []float64{0.5, 0.99})
	if median := e[0]; median.Doubt != weights.NoDoubt || !(median.Low < 99 && 99 < median.High) || e[1].Doubt != weights.FewBeyond {
		t.Errorf("got %+v", e)
	}
}

func TestAQuantileThatOneHeavyAccountDecidesIsDoubted(t *testing.T) {
	plain, values := slices.Repeat([]float64{1}, 5000), make([]float64, 5000)
	for i := range values {
		values[i] = float64(i)
	}
	plain[4990] = 100
	if e := draws(plain...).Quantiles(values, []float64{0.99})[0]; e.Value != 4990 || e.Low > 4949 {
		t.Errorf("got %+v, want an interval that reaches the others' quantile", e)
	}
}

func TestRakingMeetsEveryMarginAndKeepsTheOddsRatio(t *testing.T) {
	s := draws(10, 20, 30, 40, 7)
	margins := []weights.Margin{
		{Shares: []float64{0.5, 0.5}, Of: []int{0, 0, 1, 1, weights.NoCategory}},
		{Shares: []float64{0.25, 0.75}, Of: []int{0, 1, 0, 1, weights.NoCategory}},
	}
	raked, fitted := s.Rake(margins)
	w := raked.Full
	got := []float64{w[0] + w[1], w[0] + w[2], w[0] * w[3] / w[1] / w[2], w[4], floats.Sum(w)}
	if want := []float64{50, 25, 10.0 * 40 / 20 / 30, 7, 107}; !fitted || !floats.EqualApprox(got, want, 1e-8) || s.Full[0] != 10 {
		t.Errorf("got %v, want %v", got, want)
	}
	margins[1].Of = margins[0].Of
	if _, fitted := s.Rake(margins); fitted {
		t.Error("two sets of shares for one field were both met")
	}
}

func TestMergingPostsChangesNoEstimate(t *testing.T) {
	owners, values := []int{0, 0, 0, 1, 2, 2, 3}, []float64{1, 1, 0, 1, 0, math.NaN(), 0}
	posts := draws(1, 2, 3, 4).Expand(owners, []float64{1, 1, 1, 2, 1, 1, 1})
	merged, mergedValues := posts.Merge(owners, values)
	if share := weights.Average(merged.Full, mergedValues); len(mergedValues) != 5 || share != 6.0/14 ||
		!scalar.EqualWithinAbs(merged.StandardError(mergedValues), posts.StandardError(values), 1e-12) {
		t.Errorf("got %v with the weights %v", mergedValues, merged.Full)
	}
}

func TestAChangeOfNobodyKeepsAWidth(t *testing.T) {
	ones := slices.Repeat([]float64{1}, 100)
	if e := draws(ones...).Change(ones, ones, true); e.Value != 0 || e.High < 0.029 || e.High > 0.031 {
		t.Errorf("got %+v, want about the rule of three", e)
	}
	if e := draws(ones...).Change(ones, ones, false); e.Doubt == weights.NoDoubt {
		t.Errorf("a mean that never changed is trusted: %+v", e)
	}
}

func TestADifferenceJoinsTheHalvesThatFaceOneWay(t *testing.T) {
	if e := weights.Between(10, 7, 15).Minus(weights.Between(20, 8, 24)); e.Value != -10 || e.Low != -15 || e.High != 3 {
		t.Errorf("got %+v", e)
	}
}

func TestAlignedSamplesKeepTheVarianceOfATotal(t *testing.T) {
	samples := []*weights.Sample{weights.Census(weights.Rows(3)), draws(1, 2, 3, 4, 5), draws(2, 9, 4)}
	for i, a := range weights.Align(samples...) {
		if want := samples[i].Variance(samples[i].Sizes()); a.ReplicateCount() != 5 || a.Scale != 0.8 || !scalar.EqualWithinAbs(a.Variance(a.Sizes()), want, 1e-9) {
			t.Errorf("got %+v, want the variance %v", a, want)
		}
	}
}
