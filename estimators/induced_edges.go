package estimators

import (
	"cmp"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// inducedEdges asks how often a step lands in the set A_j of nodes that the steps
// more than a margin away from it list:
//
//	n = Σ_j |A_j|/d_j / Σ_j [x_j ∈ A_j]/d_j
//
// A node that is listed many times counts once, which halves the error on
// clustered graphs. No hit at all counts as one, so that every run has an error.
func inducedEdges(margin float64) Baseline {
	return ofSize("induced-edges", "the edges between a random walk's steps (Kurant, Butts and Markopoulou 2012)", margin, sizeByInducedEdges)
}

func sizeByInducedEdges(g *known.Graph, p *path, margin int) float64 {
	set := listedSet{graph: g, visits: make([]int32, g.Len()), listings: make([]int32, g.Len())}
	for _, x := range p.nodes[min(margin, len(p.nodes)):] {
		set.count(x, 1)
	}
	var sizes, hits, inverses float64
	for j, x := range p.nodes {
		if j > margin {
			set.count(p.nodes[j-margin-1], 1)
		}
		if j+margin < len(p.nodes) {
			set.count(p.nodes[j+margin], -1)
		}
		inverse := 1 / float64(g.Degree(x))
		sizes, inverses = sizes+float64(set.size)*inverse, inverses+inverse
		if set.listings[x] > 0 {
			hits += inverse
		}
	}
	return openShare(g, p) * sizes / cmp.Or(hits, inverses/float64(len(p.nodes)))
}

// listedSet is the set of nodes that a changing collection of steps lists.
type listedSet struct {
	graph *known.Graph
	// By node: the steps on it, and the distinct nodes with a step that list it.
	visits, listings []int32
	size             int32
}

// count adds a step on x for a change of 1, and takes one away for −1.
func (s *listedSet) count(x known.Node, change int32) {
	// A count passes between 0 and 1 when it ends on this.
	turning := max(0, change)
	if s.visits[x] += change; s.visits[x] != turning {
		return
	}
	for _, u := range s.graph.Slots(x).To {
		if u == known.NoNode {
			continue
		}
		if s.listings[u] += change; s.listings[u] == turning {
			s.size += change
		}
	}
}
