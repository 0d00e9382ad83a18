package weights

import (
	"encoding/binary"
	"math"
)

// Margin is the known distribution of one field.
type Margin struct {
	// Shares are by category.
	Shares []float64
	// Of gives each node's category, or NoCategory.
	Of []int
}

// NoCategory marks a node that a margin says nothing about. Such nodes keep their
// share of the weight, and the margin's shares are of the others.
const NoCategory = -1

// Rake returns the sample with its weights calibrated to known shares, by iterative
// proportional fitting (Deming and Stephan 1940): for each margin in turn, the weights
// of a category are multiplied by its known share over its estimated one. Each
// replicate is raked too, so the variance shows what was gained. Sizes stay as they are.
//
// The share of a category without a node goes to the others. fitted is false if no
// weights meet all the margins.
func (s *Sample) Rake(margins []Margin) (raked *Sample, fitted bool) {
	// The nodes of one cell of the cross-table share a factor.
	cellOf, cells, numbers := make([]int, len(s.Nodes)), [][]int{}, map[string]int{}
	categories := make([]int, len(margins))
	var key []byte
	for i := range cellOf {
		key = key[:0]
		for m, margin := range margins {
			categories[m] = margin.Of[i]
			key = binary.AppendVarint(key, int64(margin.Of[i]))
		}
		if _, seen := numbers[string(key)]; !seen {
			numbers[string(key)], cells = len(cells), append(cells, append([]int(nil), categories...))
		}
		cellOf[i] = numbers[string(key)]
	}
	raked = s.Take(Positions(len(s.Nodes)))
	for r, weights := range raked.all() {
		before := make([]float64, len(cells))
		for i, weight := range weights {
			before[cellOf[i]] += weight
		}
		after, converged := fit(before, cells, margins)
		fitted = fitted || r == 0 && converged
		for i := range weights {
			if cell := cellOf[i]; before[cell] != 0 {
				weights[i] *= after[cell] / before[cell]
			}
		}
	}
	return raked, fitted
}

func fit(start []float64, cells [][]int, margins []Margin) (totals []float64, converged bool) {
	const mostRounds, tolerance = 200, 1e-10
	totals = append(totals, start...)
	for range mostRounds {
		furthest := 0.0
		for m, margin := range margins {
			have := make([]float64, len(margin.Shares))
			for cell, categories := range cells {
				if categories[m] != NoCategory {
					have[categories[m]] += totals[cell]
				}
			}
			var weight, shares float64
			for category, sum := range have {
				if sum > 0 {
					weight, shares = weight+sum, shares+margin.Shares[category]
				}
			}
			for cell, categories := range cells {
				if category := categories[m]; category != NoCategory && have[category] > 0 && shares > 0 {
					factor := margin.Shares[category] / shares * weight / have[category]
					totals[cell] *= factor
					furthest = max(furthest, math.Abs(factor-1))
				}
			}
		}
		if furthest < tolerance {
			return totals, true
		}
	}
	return totals, false
}

// Positions numbers all the nodes of a sample, for [Sample.Take].
func Positions(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}
