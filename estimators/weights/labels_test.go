package weights_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

func TestLabelsAgreeWithThePredictionPoweredFormula(t *testing.T) {
	// Among 40 rows, h is 1 for 20; f is 1 for 15 of those and 5 of the others.
	// So λ = Cov(f, h)/Var(h) = 1/2, and with mean(h) known to be 1/4,
	// θ = 1/2 + 1/2·(1/4 − 1/2).
	ones, zeros := func(n int) []float64 { return slices.Repeat([]float64{1}, n) }, func(n int) []float64 { return make([]float64, n) }
	census := &weights.Sample{Nodes: []known.Node{0, 1, 2, 3}, Full: ones(4), Sized: true, Exact: true}
	labels := weights.Labels{Weights: ones(40), Predicted: slices.Concat(ones(20), zeros(20)), Crowd: []float64{1, 0, 0, 0}}
	truth := slices.Concat(ones(15), zeros(5), ones(5), zeros(15))
	w := labels.Weigh(census)
	if share, total := w.Share(truth).Value, w.Total(truth).Value; math.Abs(share-0.375) > 1e-12 || math.Abs(total-1.5) > 1e-12 {
		t.Errorf("got the share %v and the total %v", share, total)
	}
}

func TestAClassifierSharpensLabelsAndAUselessOneDoesNoHarm(t *testing.T) {
	p := newTownsfolk(0.3)
	errorWith := func(guess []float64) float64 {
		return wantHonest(t, p.share, func(random *rand.Rand) weights.Estimate {
			first, rows := p.some(random), make([]known.Node, 100)
			for i := range rows {
				rows[i] = known.Node(random.IntN(len(p.holds)))
			}
			labels := weights.Labels{Weights: slices.Repeat([]float64{1}, len(rows))}
			if guess != nil {
				labels.Predicted, labels.Crowd = valuesAt(rows, guess), valuesAt(first.Nodes, guess)
			}
			return labels.Weigh(first).Share(valuesAt(rows, p.holds))
		})
	}
	coin := make([]float64, len(p.holds))
	for i := range coin {
		coin[i] = float64(i % 2)
	}
	alone, helped, useless, constant := errorWith(nil), errorWith(p.guess), errorWith(coin), errorWith(make([]float64, len(coin)))
	if helped > 0.9*alone || useless > 1.03*alone || math.Abs(constant-alone) > 1e-12 {
		t.Errorf("errors: %.4f alone, %.4f helped, %.4f with a coin, %.4f with a constant", alone, helped, useless, constant)
	}
}
