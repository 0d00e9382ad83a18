package estimators

import (
	"cmp"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// commonNeighbors sums over the ordered pairs P of steps that are more than a margin apart:
//
//	n = Σ_P d_i/d_j / Σ_P |N(x_i) ∩ N(x_j)| / (d_i·d_j)
//
// No common neighbor at all counts as one, so that every run has an error.
func commonNeighbors(margin float64) Baseline {
	return ofSize("hardiman-katzir", "the common neighbors of a random walk's steps (Hardiman and Katzir 2013)", margin, sizeByCommonNeighbors)
}

func sizeByCommonNeighbors(g *known.Graph, p *path, margin int) float64 {
	// listed holds by node Σ 1/d over the earlier steps that list it.
	listed, common := make([]float64, g.Len()), 0.0
	ratios, meanInverse := sumOverPairs(g, p.nodes, margin, func(earlier, later known.Node) {
		for _, u := range g.Slots(earlier).To {
			if u != known.NoNode {
				listed[u] += 1 / float64(g.Degree(earlier))
			}
		}
		for _, u := range g.Slots(later).To {
			if u != known.NoNode {
				common += 2 * listed[u] / float64(g.Degree(later))
			}
		}
	})
	return openShare(g, p) * ratios / cmp.Or(common, 2*square(meanInverse))
}
