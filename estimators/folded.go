package estimators

import (
	"cmp"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// folded holds a survey's replicate weights in about 8 bytes a node, where rows
// would take 160. Without block b, node i weighs
//
//	scale_b · Σ (its credits in the other blocks) + (the share of their steps whose mark held i)
type folded struct {
	credits [blockCount][]credit
	scales  replicated
	shares  knownShares
}

type credit struct {
	at     int32
	weight float32
}

// newFolded makes room for about so many credits. Blocks have equal weight, but
// not quite equal numbers of them.
func newFolded(credits int) *folded {
	f := new(folded)
	for block := range f.credits {
		f.credits[block] = make([]credit, 0, credits/blockCount*9/8)
	}
	return f
}

func (f *folded) credit(at int32, block uint8, weight float64) {
	f.credits[block] = append(f.credits[block], credit{at, float32(weight)})
}

// weights gives the weights of the nodes that the credits' positions refer to.
func (f *folded) weights(nodes []known.Node, scales *replicated, shares knownShares) *weights.Sample {
	f.scales, f.shares = *scales, shares
	return weights.Jackknife(nodes, blockCount, func(leftOut int) []float64 { return f.unfold(make([]float64, len(nodes)), 1+leftOut) })
}

// unfold writes the r-th weights, in the order of [replicated], into row.
func (f *folded) unfold(row []float64, r int) []float64 {
	clear(row)
	for block, credits := range f.credits {
		for _, c := range credits {
			if block != r-1 {
				row[c.at] += float64(c.weight) * f.scales[r]
			}
		}
	}
	f.shares.addTo(row, r)
	return row
}

// knownShares gives each node of a growing set the share of the steps whose mark
// held it.
type knownShares struct {
	// marks are sorted by length.
	marks []weightedMark
	steps replicated
}

type weightedMark struct {
	length, block int32
	weight        float64
}

func (l *timeline) knownShares(length func(epoch) int32) knownShares {
	marks := make([]weightedMark, 0, len(l.moments))
	for t, m := range l.all {
		marks = append(marks, weightedMark{length(t.mark), int32(m.block), m.weight * float64(t.steps)})
	}
	slices.SortFunc(marks, func(a, b weightedMark) int { return cmp.Compare(a.length, b.length) })
	return knownShares{marks, l.steps.replicate()}
}

// addTo adds the r-th shares to a row in which the set's nodes come first.
func (k *knownShares) addTo(row []float64, r int) {
	share := 0.0
	for i, m := range slices.Backward(k.marks) {
		if int(m.block) != r-1 {
			share += m.weight / k.steps[r]
		}
		from := int32(0)
		if i > 0 {
			from = k.marks[i-1].length
		}
		for at := from; at < m.length; at++ {
			row[at] += share
		}
	}
}
