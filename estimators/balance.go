package estimators

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// balance checks and corrects how the steps are spread over the network.
//
// For any mark that accounts show, such as a word or a script, it is known how many
// open slots the accounts of K with that mark have. The steps should find such slots
// in just that proportion. If they find too many, they have stayed too long among
// such accounts. So runs of steps are reweighted, by exp(λ·x), until the differences
// x between slots found and expected sum to zero (Deville and Särndal 1992). Marks
// that go together are one sign, so only the first principal components of x are used.
type balance struct {
	// runOf is by term.
	runOf []int
	runs  []stepRun
	// components holds the loadings of each component, by mark.
	components [][]float64
}

// stepRun is some steps in a row of one walker.
type stepRun struct {
	block  int
	weight float64
	// found and expected count slots into K by mark. The last entry counts them all.
	found, expected byMark
}

type byMark [known.Marks + 1]float64

func (b *byMark) add(marks uint64, slots float64) {
	for b[known.Marks] += slots; marks != 0; marks &= marks - 1 {
		b[bits.TrailingZeros64(marks)] += slots
	}
}

// newBalance has no components where the steps have found too little of K.
func (t *estimator) newBalance(scales []float64) *balance {
	b := &balance{runOf: make([]int, len(t.terms))}
	length := max(stepsPerRun, len(t.terms)/mostRuns)
	for i, s := range t.terms {
		if i%length == 0 || s.block != t.terms[i-1].block {
			b.runs = append(b.runs, stepRun{block: s.block})
		}
		b.runOf[i] = len(b.runs) - 1
		b.runs[len(b.runs)-1].weight += s.weight
	}
	facets := t.contrast.rareFacets()
	marks := func(v known.Node) uint64 { return t.graph.Look(v).Marks(facets) }
	t.overOpenSlots(marks, func(i int, open *byMark) {
		run, s := &b.runs[b.runOf[i]], &t.terms[i]
		floats.AddScaled(run.expected[:], scales[i], open[:])
		t.overHits(s.visit, func(v known.Node, slots float64) { run.found.add(marks(v), s.weight*s.inverse*slots) })
	})

	var expected byMark
	for _, run := range b.runs {
		floats.Add(expected[:], run.expected[:])
	}
	// Each mark is scaled by the spread that chance alone would give it.
	spread := make([]float64, known.Marks)
	for mark := range spread {
		if share := expected[mark] / expected[known.Marks]; share > rarestMark && share < 1-rarestMark {
			spread[mark] = 1 / math.Sqrt(share*(1-share))
		}
	}
	x := b.differences(weights.NoGroup)
	for _, row := range x {
		floats.Mul(row, spread)
	}
	b.components = weights.Components(x, min(mostComponents, len(b.runs)/runsPerComponent))
	for _, loadings := range b.components {
		floats.Mul(loadings, spread)
	}
	return b
}

// differences has a row of x for each run, and zeros for those of a block left out.
func (b *balance) differences(leftOut int) [][]float64 {
	var found, expected float64
	for _, run := range b.runs {
		if run.block != leftOut {
			found, expected = found+run.found[known.Marks], expected+run.expected[known.Marks]
		}
	}
	x := make([][]float64, len(b.runs))
	for i := range b.runs {
		x[i] = make([]float64, known.Marks)
		if run := &b.runs[i]; run.block != leftOut && expected > 0 {
			floats.AddScaledTo(x[i], run.found[:known.Marks], -found/expected, run.expected[:known.Marks])
		}
	}
	return x
}

// factors returns what each run's weight is multiplied by.
func (b *balance) factors(leftOut int) []float64 {
	x, scores := b.differences(leftOut), make([][]float64, len(b.components))
	for c, loadings := range b.components {
		for _, row := range x {
			scores[c] = append(scores[c], floats.Dot(row, loadings))
		}
	}
	return weights.Tilt(len(x), scores, balanceRidge)
}

// overOpenSlots calls each for every term, with K's open slots at its mark.
func (t *estimator) overOpenSlots(marks func(known.Node) uint64, each func(term int, open *byMark)) {
	var open byMark
	if t.members != nil {
		for i, v := range t.members.Nodes {
			open.add(marks(v), t.members.Full[i]*float64(t.graph.Degree(v)))
		}
	}
	changes, next := &t.frontier.changes, 0
	for _, i := range t.termsByMark() {
		for ; next < changes.Len() && changes.At(next).when <= t.terms[i].mark; next++ {
			open.add(marks(changes.At(next).node), float64(changes.At(next).slots))
		}
		each(i, &open)
	}
}
