package estimators

import (
	"fmt"
	"math"
)

// publishedMargins are the shares of the walk by which two steps must be apart
// to count as a pair.
var publishedMargins = [...]float64{0.025, 0.125}

// publishedSizes estimates the size from the ordered pairs P of steps that are
// more than a margin apart. Each method divides Σ_P d_i/d_j by its own overlap:
//
//	katzir           Σ_P [x_i = x_j]
//	induced-edges    Σ_P [x_j ∈ N(x_i)] / d_j
//	hardiman-katzir  Σ_P |N(x_i) ∩ N(x_j)| / (d_i·d_j)
//
// See Katzir, Liberty and Somekh (2011), WWW; Kurant, Butts and Markopoulou
// (2012), "Graph size estimation"; and Hardiman and Katzir (2013), WWW. No overlap
// at all counts as one pair of typical degree, so that every run has an error.
func (r *Run) publishedSizes(walk *Walk) []Published {
	var all []Published
	open := r.openShare(walk)
	for _, margin := range publishedMargins {
		o := r.overlapsOf(walk.Nodes, int(margin*float64(len(walk.Nodes))))
		add := func(name string, size float64) {
			if o.ratios == 0 {
				size = math.NaN()
			}
			all = append(all, Published{fmt.Sprintf("%s/%g", name, margin), math.NaN(), size, math.NaN()})
		}
		orOne := func(sum, one float64) float64 {
			if sum == 0 {
				return 2 * one
			}
			return sum
		}
		add("katzir", o.ratios/orOne(o.collisions, 1))
		add("induced-edges", open*o.ratios/orOne(o.edges, o.meanInverse))
		add("hardiman-katzir", open*o.ratios/orOne(o.common, o.meanInverse*o.meanInverse))
	}
	return all
}

// overlaps are the sums over P, and the mean of 1/d over the steps.
type overlaps struct{ ratios, collisions, edges, common, meanInverse float64 }

// overlapsOf sums over the pairs more than margin steps apart in one pass: each
// step meets the running sums of all steps that lie far enough behind it.
func (r *Run) overlapsOf(path []Node, margin int) overlaps {
	var o overlaps
	var degrees, inverses float64
	// By node: the earlier steps on it, those that list it, and Σ 1/d over the latter.
	visits, listings := make([]int32, r.Known.Len()), make([]int32, r.Known.Len())
	listedInverse := make([]float64, r.Known.Len())
	for j, x := range path {
		list := r.Known.Slots(x).To
		degree := float64(len(list))
		o.meanInverse += 1 / degree / float64(len(path))
		if j <= margin {
			continue
		}
		earlier := path[j-margin-1]
		earlierList := r.Known.Slots(earlier).To
		inverse := 1 / float64(len(earlierList))
		degrees, inverses = degrees+float64(len(earlierList)), inverses+inverse
		visits[earlier]++
		for _, u := range earlierList {
			if u != NoNode {
				listings[u]++
				listedInverse[u] += inverse
			}
		}

		o.ratios += degrees/degree + degree*inverses
		o.collisions += 2 * float64(visits[x])
		o.edges += float64(listings[x])/degree + listedInverse[x]
		shared := 0.0
		for _, u := range list {
			if u != NoNode {
				shared += listedInverse[u]
			}
		}
		o.common += 2 * shared / degree
	}
	return o
}

// openShare is the share of the slots drawn that were no walls, weighted by the
// degree as Σ d_i/d_j is. It corrects the overlaps of lists in the way that
// Nakajima and Shudo (2020), KDD, correct for private nodes.
func (r *Run) openShare(walk *Walk) float64 {
	var open, all float64
	for t, slot := range walk.Drawn {
		slots := r.Known.Slots(walk.Nodes[t])
		all += float64(len(slots.To))
		if !IsWall(slots.State(int(slot))) {
			open += float64(len(slots.To))
		}
	}
	if all == 0 {
		return 1
	}
	return open / all
}
