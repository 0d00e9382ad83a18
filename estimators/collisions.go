package estimators

import (
	"cmp"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// collisions sums over the ordered pairs P of steps that are more than a margin apart:
//
//	n = Σ_P d_i/d_j / Σ_P [x_i = x_j]
//
// No collision at all counts as one, so that every run has an error.
func collisions(margin float64) Baseline {
	return ofSize("katzir", "the collisions of a random walk (Katzir, Liberty and Somekh 2011)", margin, sizeByCollisions)
}

func sizeByCollisions(g *known.Graph, p *path, margin int) float64 {
	visits, same := make([]int32, g.Len()), 0.0
	ratios, _ := sumOverPairs(g, p.nodes, margin, func(earlier, later known.Node) {
		visits[earlier]++
		same += 2 * float64(visits[later])
	})
	return ratios / cmp.Or(same, 2)
}

// sumOverPairs returns Σ_P d_i/d_j and the steps' mean 1/d. One pass will do, in
// which each later step meets the running sums of all that lie far enough behind
// it. meet is given that step, and the one that has just fallen behind.
func sumOverPairs(g *known.Graph, nodes []known.Node, margin int, meet func(earlier, later known.Node)) (ratios, meanInverse float64) {
	var degrees, inverses float64
	for j := margin + 1; j < len(nodes); j++ {
		earlier, later := nodes[j-margin-1], nodes[j]
		degrees, inverses = degrees+float64(g.Degree(earlier)), inverses+1/float64(g.Degree(earlier))
		ratios += degrees/float64(g.Degree(later)) + float64(g.Degree(later))*inverses
		meet(earlier, later)
	}
	return ratios, inverses / float64(max(1, len(nodes)-margin-1))
}
