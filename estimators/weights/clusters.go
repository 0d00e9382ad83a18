package weights

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// Expand returns a sample of the things that nodes own, such as their posts. Row j
// belongs to the node at owners[j], and has its weights times factors[j]. So an
// owner is left out of a replicate with all its rows, as a cluster must be.
func (s *Sample) Expand(owners []int, factors []float64) *Sample {
	rows := s.Take(owners)
	rows.Nodes = Rows(len(owners))
	for _, weights := range rows.all() {
		floats.Mul(weights, factors)
	}
	return rows
}

// Sum returns a sample of owners, each with the sum of its rows' weights. Row j
// belongs to nodes[owners[j]], or to none if that position is negative.
func (s *Sample) Sum(owners []int, nodes []known.Node) *Sample {
	summed := s.like(nodes, nil)
	for r, weights := range s.all() {
		sums := make([]float64, len(nodes))
		for j, owner := range owners {
			if owner >= 0 {
				sums[owner] += weights[j]
			}
		}
		if r == 0 {
			summed.Full = sums
		} else {
			summed.replicates = append(summed.replicates, sums)
		}
	}
	return summed
}

// Merge joins the rows that have the same owner and value, and drops those without
// a value. No estimate or variance changes, but the guards against thin samples then
// see that a thousand posts of one account are one case.
func (s *Sample) Merge(owners []int, values []float64) (*Sample, []float64) {
	type key struct {
		owner int
		value float64
	}
	var merged []float64
	// first holds the place of each owner's first value, plus 1. Most have no other, which spares the map.
	var first packed.Array[int]
	others, into := map[key]int{}, slices.Repeat([]int{-1}, len(values))
	for i, x := range values {
		if !answered(x) {
			continue
		}
		place := *first.Reach(owners[i])
		switch {
		case place == 0:
			merged = append(merged, x)
			place, *first.At(owners[i]) = len(merged), len(merged)
		case merged[place-1] != x:
			if place = others[key{owners[i], x}]; place == 0 {
				merged = append(merged, x)
				place, others[key{owners[i], x}] = len(merged), len(merged)
			}
		}
		into[i] = place - 1
	}
	return s.Sum(into, Rows(len(merged))), merged
}

// Owners is how many equal owners the rows that pass are worth: Kish's size of the
// weights summed by owner.
func (s *Sample) Owners(owners []int, passes func(row int) bool) float64 {
	var sums []float64
	for i, owner := range owners {
		if passes(i) {
			sums = known.GrowTo(sums, known.Node(owner))
			sums[owner] += s.Full[i]
		}
	}
	return (&Sample{Full: sums}).Kish()
}

// Align gives samples one number of replicates and one Scale, so that one file can
// hold them all. It returns copies, and a census gets replicates that do not vary.
func Align(samples ...*Sample) (aligned []*Sample) {
	replicates, scale := Groups, (Groups-1.0)/Groups
	if at := slices.IndexFunc(samples, func(s *Sample) bool { return s.ReplicateCount() > 0 }); at >= 0 {
		replicates, scale = 0, samples[at].Scale
	}
	for _, s := range samples {
		replicates = max(replicates, s.ReplicateCount())
	}
	for _, s := range samples {
		a := s.Take(Positions(len(s.Nodes)))
		if a.Scale != scale {
			a.Shrink(math.Sqrt(a.Scale / scale))
		}
		for a.ReplicateCount() < replicates {
			a.replicates = append(a.replicates, a.Full)
		}
		a.Scale, aligned = scale, append(aligned, a)
	}
	return aligned
}
