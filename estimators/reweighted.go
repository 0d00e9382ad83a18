package estimators

import (
	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Reweighted keeps every step x_t, at the inverse of its stationary weight W,
// which is its degree:
//
//	mean(f) = Σ f(x_t)/W(x_t) / Σ 1/W(x_t)
//
// The estimate is consistent, not unbiased.
var Reweighted = Method{
	Name: "reweighted",
	Summary: "non-backtracking random walks (Lee, Xu and Eun 2012), " +
		"with each visit weighted by one over the node's degree (Volz and Heckathorn 2008)",
	estimate: independent(func(Plan) design {
		return design{walk: repeating((*walker).nonBacktrackingStep), weigh: (*walks).reweight}
	}),
}

var (
	simpleReweighted = ofPath("reweighted", "a simple random walk, with each visit weighted by one over the node's degree (Volz and Heckathorn 2008)",
		ofMeans, (*walker).simpleStep, inverseDegrees)
	nonBacktrackingReweighted = ofPath("non-backtracking", Reweighted.Summary, ofMeans, (*walker).nonBacktrackingStep, inverseDegrees)
)

func inverseDegrees(g *known.Graph, p *path) *weights.Sample {
	t := newTally(g)
	for _, v := range p.nodes {
		t.add(v, 1/float64(g.Degree(v)))
	}
	return t.sample()
}

// reweight applies the formula to several walks, with a size and intervals.
func (r *walks) reweight(a *Analysis) {
	blocks := r.blocks(r.paths, a.MixingTime)
	vs := r.countVisits(blocks)
	a.use(vs.jackknife())
	seen := float64(len(vs.nodes))
	a.setSize(r.countPairs(blocks, vs), seen)
	if r.shareWalls(a, blocks); r.plan.Links {
		a.links = r.linksTaken(blocks)
	}
	r.finish(a, seen)
}

// ByWalker returns plain 1/W weights from each of the first walks alone, on opened
// nodes, for setting the walkers side by side.
func (a *Analysis) ByWalker() (all []*weights.Sample) {
	if r := a.walks; r != nil && a.byWalker != nil {
		return a.byWalker()
	} else if r != nil {
		for _, p := range r.firstPaths() {
			if len(p.nodes) > fewestSteps {
				all = append(all, r.countVisits(r.blocks([]*path{p}, a.MixingTime)).jackknife())
			}
		}
	}
	return all
}

// blockCount is the number of blocks that a walk's steps are cut into.
const blockCount = weights.Groups

// samplerSteps is how many steps of a sampler go into the estimates beside its
// samples. It takes T·d_avg steps a sample, far more than those need.
const samplerSteps = 1 << 17

// step is one step of a walk: where it stood, and the slot that it drew. On a
// tidy site, where all slots are alike, that is given as the first.
type step struct {
	node known.Node
	slot int32
}

// noSlot is the slot of a walk's last step, which has drawn none.
const noSlot = -1

func (r *walks) drawn(s step) known.Wall { return r.graph.Slots(s.node).State(int(s.slot)) }

func (r *walks) recordsSlots() bool { return !r.graph.Traits.Tidy || r.plan.Links }

// blocks lays the paths end to end and cuts them into equal runs of steps. It
// leaves out the beginning of each, which is close to another's, as burn-in.
func (r *walks) blocks(paths []*path, mixingTime int) [][]step {
	var steps []step
	for _, p := range paths {
		taken := len(p.settled())
		if r.plan.Sampling {
			taken = min(taken, samplerSteps/len(r.paths))
		}
		for t := min(mixingTime, max(taken/8, 12), taken/2); t < taken; t++ {
			s := step{node: p.nodes[t]}
			if r.recordsSlots() {
				if s.slot = noSlot; t+1 < taken {
					s.slot = p.drawn[t]
				}
			}
			steps = append(steps, s)
		}
	}
	blocks := make([][]step, blockCount)
	for b := range blocks {
		blocks[b] = steps[b*len(steps)/blockCount : (b+1)*len(steps)/blockCount]
	}
	return blocks
}

// visits holds, for each node that a walk stood on, Σ 1/W over its steps in each block.
type visits struct {
	nodes []known.Node
	// row is each known node's position in nodes, plus 1.
	row     []int32
	byBlock [][]float64
}

func (r *walks) countVisits(blocks [][]step) *visits {
	var stoodOn []known.Node
	for _, block := range blocks {
		for _, s := range block {
			stoodOn = append(stoodOn, s.node)
		}
	}
	vs := &visits{}
	vs.nodes, vs.row = distinctNodes(r.graph, stoodOn)
	for _, block := range blocks {
		sums := make([]float64, len(vs.nodes))
		for _, s := range block {
			sums[vs.row[s.node]-1] += 1 / r.weightOf(s.node)
		}
		vs.byBlock = append(vs.byBlock, sums)
	}
	return vs
}

func (vs *visits) jackknife() *weights.Sample {
	return weights.Jackknife(vs.nodes, len(vs.byBlock), func(leftOut int) []float64 {
		sums := make([]float64, len(vs.nodes))
		for b, block := range vs.byBlock {
			if b != leftOut {
				floats.Add(sums, block)
			}
		}
		return sums
	})
}

// shareWalls weighs each slot drawn by d/W, which makes it a uniform slot.
func (r *walks) shareWalls(a *Analysis, blocks [][]step) {
	slots := 0.0
	for _, block := range blocks {
		for _, s := range block {
			if s.slot == noSlot || r.graph.Slots(s.node) == nil {
				continue
			}
			weight := float64(r.graph.Degree(s.node)) / r.weightOf(s.node)
			slots += weight
			if state := r.drawn(s); known.IsWall(state) {
				a.Walls[state] += weight
			}
		}
	}
	a.divideWalls(slots)
}
