package estimators

import (
	"cmp"
	"fmt"
	"math"
)

// publishedMargins are the shares of the walk by which two steps must be apart
// to count as a pair.
var publishedMargins = [...]float64{0.025, 0.125}

// publishedSizes estimates the size from how much steps overlap that are more
// than a margin apart. No overlap at all counts as one, so that every run has an error.
func (r *Run) publishedSizes(walk *Walk) []Published {
	var all []Published
	open := r.openShare(walk)
	for _, share := range publishedMargins {
		add := func(name string, size float64) {
			if size == 0 {
				size = math.NaN()
			}
			all = append(all, Published{fmt.Sprintf("%s/%g", name, share), math.NaN(), size, math.NaN()})
		}
		margin := int(share * float64(len(walk.Nodes)))
		collisions, commonNeighbors := r.sizesByPairs(walk.Nodes, margin)
		add("katzir", collisions)
		add("hardiman-katzir", open*commonNeighbors)
		add("induced-edges", open*r.sizeByInducedEdges(walk.Nodes, margin))
	}
	return all
}

// sizesByPairs sums over the ordered pairs P of steps more than margin apart:
//
//	n = Σ_P d_i/d_j / Σ_P [x_i = x_j]
//	n = Σ_P d_i/d_j / Σ_P |N(x_i) ∩ N(x_j)| / (d_i·d_j)
//
// The first is from Katzir, Liberty and Somekh (2011), WWW, and the second from
// Hardiman and Katzir (2013), WWW. One pass will do, in which each step meets the
// running sums of all that lie far enough behind it.
func (r *Run) sizesByPairs(path []Node, margin int) (byCollisions, byCommonNeighbors float64) {
	var ratios, collisions, common, degrees, inverses float64
	// By node: the earlier steps on it, and Σ 1/d over those that list it.
	visits, listed := make([]int32, r.Known.Len()), make([]float64, r.Known.Len())
	for j := margin + 1; j < len(path); j++ {
		earlier := path[j-margin-1]
		degree := float64(r.Known.Degree(earlier))
		degrees, inverses = degrees+degree, inverses+1/degree
		visits[earlier]++
		for _, u := range r.Known.Slots(earlier).To {
			if u != NoNode {
				listed[u] += 1 / degree
			}
		}

		degree = float64(r.Known.Degree(path[j]))
		ratios += degrees/degree + degree*inverses
		collisions += 2 * float64(visits[path[j]])
		shared := 0.0
		for _, u := range r.Known.Slots(path[j]).To {
			if u != NoNode {
				shared += listed[u]
			}
		}
		common += 2 * shared / degree
	}
	typical := inverses / float64(max(1, len(path)-margin-1))
	return ratios / cmp.Or(collisions, 2), ratios / cmp.Or(common, 2*typical*typical)
}

// sizeByInducedEdges asks how often a step lands in the set A_j of nodes that the
// steps more than margin away from it list:
//
//	n = Σ_j |A_j|/d_j / Σ_j [x_j ∈ A_j]/d_j
//
// See Kurant, Butts and Markopoulou (2012), "Graph size estimation". A node that
// is listed many times counts once, which halves the error on clustered graphs.
func (r *Run) sizeByInducedEdges(path []Node, margin int) float64 {
	set := listedSet{known: r.Known, visits: make([]int32, r.Known.Len()), listings: make([]int32, r.Known.Len())}
	for _, x := range path[min(margin, len(path)):] {
		set.count(x, 1)
	}
	var sizes, hits, inverses float64
	for j, x := range path {
		if j > margin {
			set.count(path[j-margin-1], 1)
		}
		if j+margin < len(path) {
			set.count(path[j+margin], -1)
		}
		inverse := 1 / float64(r.Known.Degree(x))
		sizes, inverses = sizes+float64(set.size)*inverse, inverses+inverse
		if set.listings[x] > 0 {
			hits += inverse
		}
	}
	return sizes / cmp.Or(hits, inverses/float64(len(path)))
}

// listedSet is the set of nodes that a changing collection of steps lists.
type listedSet struct {
	known *Known
	// By node: the steps on it, and the distinct nodes with a step that list it.
	visits, listings []int32
	size             int32
}

// count adds a step on x for a change of 1, and takes one away for −1.
func (s *listedSet) count(x Node, change int32) {
	// A count passes between 0 and 1 when it ends on this.
	turning := max(0, change)
	if s.visits[x] += change; s.visits[x] != turning {
		return
	}
	for _, u := range s.known.Slots(x).To {
		if u == NoNode {
			continue
		}
		if s.listings[u] += change; s.listings[u] == turning {
			s.size += change
		}
	}
}

// openShare is the share of the slots drawn that were no walls. Lists name closed
// nodes too, on which no step can land; this corrects for them as Nakajima and
// Shudo (2020), KDD, do for private nodes.
func (r *Run) openShare(walk *Walk) float64 {
	walls := 0
	for t, slot := range walk.Drawn {
		if IsWall(r.Known.Slots(walk.Nodes[t]).State(int(slot))) {
			walls++
		}
	}
	return 1 - float64(walls)/float64(max(1, len(walk.Drawn)))
}
