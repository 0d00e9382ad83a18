package weights

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestConfusionFollowsTheWeights(t *testing.T) {
	// Class 1 is predicted for a tenth of the population, but for half of the sheet.
	c := NewConfusion([]float64{1, 1, 1, 1, 9, 9, 9, 9}, []int{1, 1, 1, 0, 1, 0, 0, 0}, []int{1, 1, 1, 1, 0, 0, 0, 0}, 2)
	got := []float64{c.Shares[0][0], c.Shares[0][1], c.Shares[1][0], c.Shares[1][1], c.Precision[1].Value, c.Recall[1].Value, c.Agreement.Value}
	want := []float64{27. / 40, 1. / 40, 9. / 40, 3. / 40, 3. / 4, 3. / 12, 30. / 40}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheForecastOfLabelsHalvesTheMargin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(count int) (truth, predicted []float64) {
		for range count {
			is := float64(random.IntN(10) / 7)
			truth, predicted = append(truth, is), append(predicted, math.Abs(is-float64(random.IntN(20)/19)))
		}
		return truth, predicted
	}
	study := func(rows int) (margin, times float64) {
		truth, predicted := draw(rows)
		_, crowd := draw(1000)
		first := OfDraws(Rows(len(crowd)), slices.Repeat([]float64{1}, len(crowd)), Groups)
		l := Labels{Weights: slices.Repeat([]float64{1}, rows), Predicted: predicted, Crowd: crowd}
		e := l.Weigh(first).Share(truth)
		return e.High - e.Low, l.TimesForHalf(first, truth)
	}
	const runs, rows = 20, 200
	var before, after, times float64
	for range runs {
		margin, k := study(rows)
		larger, _ := study(int(k * rows))
		before, after, times = before+margin, after+larger, times+k/runs
	}
	if ratio := after / before; math.Abs(ratio-0.5) > 0.05 || times < 6 {
		t.Errorf("%.1f times the labels give %.2f of the margin", times, ratio)
	}
}
