package estimators

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// visits holds, for each node that a walk stood on, Σ 1/W over its steps in each block.
type visits struct {
	nodes []Node
	// row is each known node's position in nodes, plus 1.
	row     []int32
	byBlock [][]float64
}

func (vs *visits) include(v Node) {
	if vs.row[v] == 0 {
		vs.nodes = append(vs.nodes, v)
		vs.row[v] = int32(len(vs.nodes))
	}
}

func (r *Run) countVisits(blocks [][]step) *visits {
	vs := &visits{row: make([]int32, r.Known.Len())}
	for _, block := range blocks {
		for _, s := range block {
			vs.include(s.node)
		}
	}
	for _, block := range blocks {
		weights := make([]float64, len(vs.nodes))
		for _, s := range block {
			weights[vs.row[s.node]-1] += 1 / r.stationary(s.node)
		}
		vs.byBlock = append(vs.byBlock, weights)
	}
	return vs
}

// jackknife sums the blocks, and leaves out one in each replicate. It reuses
// their memory, so the visits are spent.
func (vs *visits) jackknife() *Weights {
	blocks := float64(len(vs.byBlock))
	w := &Weights{Nodes: vs.nodes, Full: make([]float64, len(vs.nodes)), Replicates: vs.byBlock, Scale: (blocks - 1) / blocks}
	for _, weights := range vs.byBlock {
		floats.Add(w.Full, weights)
	}
	for _, weights := range w.Replicates {
		floats.SubTo(weights, w.Full, weights)
	}
	return w
}

// reweight weighs every step by the inverse of its stationary weight W:
//
//	mean(f) = Σ f(x_t)/W(x_t) / Σ 1/W(x_t)
//
// It is consistent, not unbiased (Volz and Heckathorn 2008, J. Official
// Statistics 24(1)).
func (a *Analysis) reweight(sizeMethod SizeMethod) {
	r := a.run
	blocks := r.blocks(a.MixingTime)
	vs := r.countVisits(blocks)
	pairs := r.countPairs(blocks, vs, sizeMethod)

	w := vs.jackknife()
	a.Weights = w
	a.EffectiveN = w.kish(w.Full, func(float64) bool { return true })
	seen := float64(len(w.Nodes))
	a.setSize(pairs, seen)
	a.shareWalls(blocks)
	a.finish(seen, 1)
}

// finish draws the intervals and diagnostics from a walk's weights. seen is the
// number of certain members, and unknown as in [Analysis.widen].
func (a *Analysis) finish(seen, unknown float64) {
	if a.widen(unknown); a.Weights.Sized {
		a.giveSize(seen)
	}
	a.describeDegrees(a.Weights)
	if a.Steps < fewestTrusted {
		a.Findings = append(a.Findings, tooFewSteps(a.Steps, "for the intervals to be trusted"))
	}
	a.Findings = append(a.Findings, a.run.checkChains("their degrees", func(v Node) float64 {
		return math.Log(float64(a.run.Known.Degree(v)))
	})...)
}

// shareWalls weighs each slot drawn by d/W, which makes it a uniform slot.
func (a *Analysis) shareWalls(blocks [][]step) {
	slots := 0.0
	for _, block := range blocks {
		for _, s := range block {
			if s.slot == noSlot || a.run.Known.Slots(s.node) == nil {
				continue
			}
			weight := float64(a.run.Known.Degree(s.node)) / a.run.stationary(s.node)
			slots += weight
			if state := a.run.drawn(s); IsWall(state) {
				a.Walls[state] += weight
			}
		}
	}
	for wall := range a.Walls {
		a.Walls[wall] /= slots
	}
}
