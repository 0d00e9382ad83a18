package estimators

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// pairs estimates the size from how often one step lands in a set A that another
// step, at least a block away, has shown:
//
//	n = Σ |A(x_i)|/W(x_j) / Σ [x_j ∈ A(x_i)]/W(x_j)
//
// For collisions, A(x) is x itself, counted W(x) times (Katzir, Liberty and
// Somekh 2011, WWW). For induced edges it is x's open slots (Kurant, Butts and
// Markopoulou 2012, "Graph size estimation").
type pairs struct {
	// shown is Σ|A| in each block, and inverse Σ 1/W.
	shown, inverse [blockCount]float64
	// tried and open are Σ degree over the steps that drew a slot of A, and an
	// open one. Their ratio is the open share of A: some walls show only when fetched.
	tried, open [blockCount]float64
	// hits[b][c] is the denominator's sum over x_i in block b and x_j in block c.
	hits [blockCount][blockCount]float64
	// met counts the distinct nodes behind the hits.
	met int
	// hitWeight is what one hit adds to the denominator, on average.
	hitWeight float64
}

func (r *walks) countPairs(blocks [][]step, vs *visits) *pairs {
	p := &pairs{}
	met := make([]bool, len(vs.nodes))
	shown := make([]float64, len(vs.nodes))
	times := make([]float64, len(vs.nodes))
	steps := 0
	for b, block := range blocks {
		steps += len(block)
		p.inverse[b] = floats.Sum(vs.byBlock[b])
		clear(shown)
		if r.plan.Collisions {
			for _, s := range block {
				shown[vs.row[s.node]-1] += r.weightOf(s.node)
			}
			p.shown[b], p.tried[b], p.open[b] = floats.Sum(shown), 1, 1
		} else {
			clear(times)
			r.showNeighbors(p, b, block, vs, shown, times)
		}
		for c := range blocks {
			if abs(b-c) > 1 {
				p.hits[b][c] = floats.Dot(shown, vs.byBlock[c])
				for i, weight := range vs.byBlock[c] {
					met[i] = met[i] || weight*shown[i] > 0
				}
			}
		}
	}
	for _, hit := range met {
		if hit {
			p.met++
		}
	}
	p.hitWeight = 2
	if !r.plan.Collisions {
		p.hitWeight = 2 * floats.Sum(p.inverse[:]) / float64(steps)
	}
	return p
}

// showNeighbors counts how often block b's lists show each visited node.
func (r *walks) showNeighbors(p *pairs, b int, block []step, vs *visits, shown, times []float64) {
	for _, s := range block {
		row := vs.row[s.node] - 1
		times[row]++
		slots := r.graph.Slots(s.node)
		size := 0.0
		for list := range r.graph.Traits.Lists {
			from, to := r.alwaysRead(slots, list)
			size += float64(to - from)
		}
		p.shown[b] += size
		if _, to := r.alwaysRead(slots, slots.ListOf(int(s.slot))); s.slot != noSlot && int(s.slot) < to {
			p.tried[b] += float64(len(slots.To))
			if !known.IsWall(r.drawn(s)) {
				p.open[b] += float64(len(slots.To))
			}
		}
	}
	for row, visits := range times {
		if visits == 0 {
			continue
		}
		slots := r.graph.Slots(vs.nodes[row])
		for list := range r.graph.Traits.Lists {
			from, to := r.alwaysRead(slots, list)
			for i := from; i < to; i++ {
				if slots.State(i) == known.NoWall && vs.row[slots.To[i]] > 0 {
					shown[vs.row[slots.To[i]]-1] += visits
				}
			}
		}
	}
}

// alwaysRead returns the slots of a list that are read whichever way the walk goes on.
func (r *walks) alwaysRead(slots *known.Slots, list int) (from, to int) {
	from, to = slots.Span(list)
	if !r.whole {
		to = min(to, from+r.graph.Traits.PageSize)
	}
	return from, to
}

// ratio returns the formula's two sums without one block, or with all for -1.
func (p *pairs) ratio(without int) (above, below float64) {
	var tried, open float64
	for b := range blockCount {
		if b == without {
			continue
		}
		tried, open = tried+p.tried[b], open+p.open[b]
		for c := range blockCount {
			if c != without && abs(b-c) > 1 {
				above, below = above+p.shown[b]*p.inverse[c], below+p.hits[b][c]
			}
		}
	}
	return above * open / tried, below
}

// setSize scales the weights to the size. With too little overlap it gives a
// lower bound only: the size at which more hits would have been all but sure.
func (a *Analysis) setSize(p *pairs, seen float64) {
	w := a.Sample
	sizes := make([]float64, blockCount+1)
	for b := range sizes {
		above, below := p.ratio(b - 1)
		sizes[b] = above / below
	}
	// The replicates are raised with the estimate, so that they keep their spread.
	floats.Scale(max(1, seen/sizes[0]), sizes)
	if sum := floats.Sum(sizes); p.met < min(fewOverlaps, len(w.Nodes)) || math.IsInf(sum, 0) || math.IsNaN(sum) {
		above, below := p.ratio(-1)
		a.Size.Low = max(seen, above/(2*below+4*p.hitWeight))
		a.Findings = append(a.Findings, a.walks.noOverlap(p.met))
		return
	}
	w.ScaleTo(sizes)
	w.Sized = true
}

// fewOverlaps is the number of nodes met twice below which no size is given.
const fewOverlaps = 5

func abs(x int) int { return max(x, -x) }
