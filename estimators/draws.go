package estimators

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Draws collects samples in the order in which they were begun. The order of
// completion would favour the nodes that are cheap to reach.
type Draws struct {
	wanted   int
	distinct bool
	// skips, if set, tells the nodes that are drawn and are no samples.
	skips func(known.Node) bool
	// begun holds the draws not yet moved to nodes; NoNode while under way.
	begun   []known.Node
	settled int
	nodes   []known.Node
	seen    map[known.Node]bool
}

// Want lets the run draw until there are so many samples.
func (d *Draws) Want(samples int) { d.wanted = samples }

// Nodes returns the samples drawn so far. The slice is read-only.
func (d *Draws) Nodes() []known.Node { return d.nodes }

// begin reserves the next place among the samples, if another is wanted.
func (d *Draws) begin() (ticket int, ok bool) {
	if len(d.nodes)+len(d.begun) >= d.wanted {
		return 0, false
	}
	return d.reserve(), true
}

func (d *Draws) reserve() (ticket int) {
	d.begun = append(d.begun, known.NoNode)
	return d.settled + len(d.begun) - 1
}

// withdrawn finishes a draw that has turned out to be no member.
const withdrawn = known.NoNode - 1

func (d *Draws) finish(ticket int, v known.Node) {
	d.begun[ticket-d.settled] = v
	for ; len(d.begun) > 0 && d.begun[0] != known.NoNode; d.begun, d.settled = d.begun[1:], d.settled+1 {
		next := d.begun[0]
		if next == withdrawn || d.seen[next] || d.skips != nil && d.skips(next) {
			continue
		}
		if d.distinct {
			if d.seen == nil {
				d.seen = map[known.Node]bool{}
			}
			d.seen[next] = true
		}
		d.nodes = append(d.nodes, next)
	}
}

// sampling is the design of a published sampler. draw walks to the next sample,
// and step is the chain that it walks.
func sampling(step, draw func(*walker) bool) design {
	walk := func(w *walker) {
		for alive := w.pilot(step); alive; {
			ticket, wanted := w.run.nextTicket()
			if !wanted {
				alive = w.yield(known.Need{Kind: known.Rest})
			} else if alive = draw(w); alive {
				w.run.draws.finish(ticket, w.at)
			}
		}
	}
	return design{walk: walk, weigh: (*walks).weighDraws}
}

// simpleSampling is [sampling] for a walker that moves by simple steps alone.
func simpleSampling(draw func(*walker) bool) design {
	d := sampling((*walker).simpleStep, draw)
	walk := d.walk
	d.walk = func(w *walker) {
		w.trail = w.graph.NewTrail(w.at, w.steps)
		walk(w)
	}
	return d
}

// nextTicket draws without end for an estimate.
func (r *walks) nextTicket() (ticket int, wanted bool) {
	if !r.plan.Sampling {
		return r.draws.reserve(), true
	}
	return r.draws.begin()
}

// weighDraws gives an estimate the sampler's own draws, at equal weights. They
// say little of the size, which comes from all the steps, as do the figures that
// go with a sample.
func (r *walks) weighDraws(a *Analysis) {
	if r.reweight(a); r.plan.Sampling {
		return
	}
	steps, drawn := a.Sample, r.draws.nodes
	if len(drawn) < 2 {
		a.use(&weights.Sample{})
		a.Findings = append(a.Findings, r.tooFewSteps("for two samples"))
		return
	}
	nodes, rows := distinctNodes(r.graph, drawn)
	a.use(weights.Jackknife(nodes, blockCount, func(leftOut int) []float64 {
		counts := make([]float64, len(nodes))
		for i, v := range drawn {
			if i%blockCount != leftOut {
				counts[rows[v]-1]++
			}
		}
		return counts
	}))
	a.Sample.ScaleTo(steps.Sizes())
	a.Sample.Scale, a.Sample.Unseen, a.Sample.Sized = steps.Scale, steps.Unseen, steps.Sized
}

// distinctNodes lists each node once, and gives by node its position there plus 1.
func distinctNodes(g *known.Graph, all []known.Node) (nodes []known.Node, rows []int32) {
	rows = make([]int32, g.Len())
	for _, v := range all {
		if rows[v] == 0 {
			nodes = append(nodes, v)
			rows[v] = int32(len(nodes))
		}
	}
	return nodes, rows
}

// DrawWeight undoes the chance d^A with which a node of a degree is drawn.
func DrawWeight(degree int, power float64) float64 {
	return math.Pow(float64(max(1, degree)), -power)
}

// DistinctWeight returns the weight of a node in a sample without replacement,
// where a likely one can be drawn only once. With the chance x = d^A it is there
// with probability π = 1 − exp(−τx) (Rosén 1972). τ follows from Σ 1/π over the
// degrees drawn being the population's size.
func DistinctWeight(drawn []int, power, size float64) func(degree int) float64 {
	weigh := func(logTau float64, degree int) float64 {
		return -1 / math.Expm1(-math.Exp(logTau)/DrawWeight(degree, power))
	}
	const logRange, halvings = 100.0, 50
	low, high := -logRange, logRange
	for range halvings {
		middle, total := (low+high)/2, 0.0
		for _, degree := range drawn {
			total += weigh(middle, degree)
		}
		if total > size {
			low = middle
		} else {
			high = middle
		}
	}
	return func(degree int) float64 { return weigh(high, degree) }
}

// AllocateEqually takes n draws in equal numbers from strata of ascending sizes,
// and more from the larger ones where a smaller one runs out.
func AllocateEqually(n int, sizes []int) (taken []int) {
	for i, size := range sizes {
		taken = append(taken, min(size, n/(len(sizes)-i)))
		n -= taken[i]
	}
	return taken
}

// subset draws k of the numbers below n, by Floyd's algorithm.
func subset(random *rand.Rand, n, k int) []int {
	chosen := make([]int, 0, k)
	for top := n - k; top < n; top++ {
		i := random.IntN(top + 1)
		if slices.Contains(chosen, i) {
			i = top
		}
		chosen = append(chosen, i)
	}
	return chosen
}
