package estimators

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestFoldedSumsAreThoseOfTheUnfoldedWeights(t *testing.T) {
	const nodes = 300
	random, f, values := Stream(1, 1), new(folded), make([]float64, nodes)
	var scales replicated
	var known knownShares
	for r := range scales {
		scales[r], known.steps[r] = 1+random.Float64(), 50+random.Float64()
	}
	for i := range values {
		if values[i] = random.NormFloat64(); i%7 == 0 {
			values[i] = math.NaN()
		}
		f.credit(random.Int32N(nodes), uint8(random.IntN(blockCount)), random.Float64())
		known.marks = append(known.marks, weightedMark{int32(i / 5 * 4), random.Int32N(blockCount), random.Float64()})
	}
	w := f.weights(make([]Node, nodes), &scales, known)
	f.multiply(3, 1.5)
	rows := &Weights{Full: w.Full}
	for _, weights := range w.EachReplicate() {
		rows.Replicates = append(rows.Replicates, slices.Clone(weights))
	}
	sums, weights := w.sums(values)
	wantSums, wantWeights := rows.sums(values)
	if !floats.EqualApprox(sums, wantSums, 1e-12) || !floats.EqualApprox(weights, wantWeights, 1e-12) {
		t.Errorf("got %v and %v, want %v and %v", sums, weights, wantSums, wantWeights)
	}
}
