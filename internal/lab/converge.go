package lab

import (
	"context"
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

// A walk has converged when its end is within convergedDistance of uniform in
// total variation. That is averaged over convergeStarts random starts, and given
// up after convergeLimit steps.
const (
	convergedDistance = 0.01
	convergeStarts    = 8
	convergeLimit     = 2048
)

// convergence is what one uniform sample costs; NaN past the limit.
type convergence struct{ steps, messages float64 }

var neverConverged = convergence{math.NaN(), math.NaN()}

// exactWalk follows the distribution of a walk's position, without sampling error.
type exactWalk struct {
	chain     *graph.Chain
	now, next []float64
	convergence
}

func newExactWalk(c *graph.Chain, start int32) *exactWalk {
	w := &exactWalk{chain: c, now: make([]float64, c.Graph.Nodes()), next: make([]float64, c.Graph.Nodes())}
	w.now[start] = 1
	return w
}

func (w *exactWalk) step() {
	w.steps++
	w.messages += w.chain.Step(w.now, w.next)
	w.now, w.next = w.next, w.now
}

func distanceFromUniform(distribution []float64) float64 {
	sum, uniform := 0.0, 1/float64(len(distribution))
	for _, p := range distribution {
		sum += math.Abs(p - uniform)
	}
	return sum / 2
}

// overStarts averages a cost over the same random starts for every chain.
func overStarts(g *graph.Graph, seed uint64, from func(start int32) convergence) convergence {
	rng := rand.New(rand.NewPCG(seed, 2))
	var mean convergence
	for range convergeStarts {
		one := from(rng.Int32N(int32(g.Nodes())))
		if math.IsNaN(one.steps) {
			return neverConverged
		}
		mean.steps += one.steps / convergeStarts
		mean.messages += one.messages / convergeStarts
	}
	return mean
}

func chainConvergence(ctx context.Context, c *graph.Chain, seed uint64) convergence {
	return overStarts(c.Graph, seed, func(start int32) convergence {
		for w := newExactWalk(c, start); w.steps < convergeLimit && ctx.Err() == nil; {
			if w.step(); distanceFromUniform(w.now) <= convergedDistance {
				return w.convergence
			}
		}
		return neverConverged
	})
}

// levelledConvergence searches for the TTL, since a levelled walk of t steps is
// not the beginning of a longer one.
func levelledConvergence(ctx context.Context, g *graph.Graph, l *overlay.LevelledModel, seed uint64) convergence {
	return overStarts(g, seed, func(start int32) convergence {
		best := neverConverged
		enough := func(ttl int) bool {
			end, messages := l.After(start, ttl)
			if distanceFromUniform(end) > convergedDistance {
				return false
			}
			best = convergence{float64(ttl), messages}
			return true
		}
		for ttl := 1; ttl <= convergeLimit && ctx.Err() == nil; ttl *= 2 {
			if enough(ttl) {
				sort.Search(ttl-ttl/2-1, func(i int) bool { return enough(ttl/2 + 1 + i) })
				break
			}
		}
		return best
	})
}

// drawEnds draws where each of many independent walks ends, given the exact
// distribution of one, and returns the share of them at each node.
func drawEnds(distribution []float64, walks int, rng *rand.Rand) []float64 {
	// The partial sums of exponentials are sorted uniform draws, up to scale.
	draws := make([]float64, walks+1)
	for i := range draws {
		draws[i] = rng.ExpFloat64()
	}
	floats.CumSum(draws, draws)
	shares := make([]float64, len(distribution))
	node, below := 0, distribution[0]
	for _, draw := range draws[:walks] {
		for draw > below*draws[walks] && node < len(shares)-1 {
			node++
			below += distribution[node]
		}
		shares[node] += 1 / float64(walks)
	}
	return shares
}
