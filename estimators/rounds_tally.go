package estimators

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// roundTally keeps the masses that rounds have laid. Rounds are dealt in turn into
// groups, which are independent.
type roundTally struct {
	rounds, finished int
	// rates is Σ 1/|K| in each group: the mass that every node expects from it.
	rates  [blockCount]float64
	masses []laidMass
}

type laidMass struct {
	node  known.Node
	group int32
	mass  float64
}

func (t *roundTally) begin(shown int) (group int) {
	group = t.rounds % blockCount
	t.rounds++
	t.rates[group] += 1 / float64(shown)
	return group
}

func (t *roundTally) add(group int, v known.Node, mass float64) {
	t.masses = append(t.masses, laidMass{v, int32(group), mass})
}

// weigh replaces the short plain walks' estimates by the rounds', in which a
// node's weight is its mass over Σ 1/|K|. A round that is under way has not laid all
// its mass, so that needs nearly all rounds to be finished.
func (shared *rounds) weigh(r *walks, a *Analysis) {
	// A walker that has hardly moved has stayed beside the one that it branched from.
	moved := *r
	moved.paths = slices.DeleteFunc(slices.Clone(r.paths), func(p *path) bool { return len(p.nodes) < pilotSteps/2 })
	if len(moved.paths) < r.first {
		a.Findings = append(a.Findings, r.tooFewSteps("to estimate anything"))
		return
	}
	moved.reweight(a)
	tally := &shared.tally
	if tally.finished < 5*blockCount || tally.finished < tally.rounds*19/20 || r.plan.Collisions {
		return
	}
	all := newTally(r.graph)
	for _, laid := range tally.masses {
		all.add(laid.node, 0)
	}
	a.use(weights.Jackknife(all.nodes, blockCount, func(leftOut int) []float64 {
		masses, rate := make([]float64, len(all.nodes)), floats.Sum(tally.rates[:])
		if leftOut != weights.NoGroup {
			rate -= tally.rates[leftOut]
		}
		for _, laid := range tally.masses {
			if int(laid.group) != leftOut {
				masses[all.row[laid.node]-1] += laid.mass / rate
			}
		}
		return masses
	}))
	// These figures, like the samples, do not rest on the plain walks' agreement.
	a.Sample.Sized, a.Size, a.Findings = true, a.Sample.Size(), nil
}
