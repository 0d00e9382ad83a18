package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Metropolis proposes a uniformly drawn slot from v to u, and takes it with probability
//
//	min(1, d(v)/d(u))
//
// It then stands on every node equally often. An estimate is the plain mean over
// all steps, stays included, and a sample is taken every T steps. For a power A
// the ratio is raised to 1 − A, and the stationary weight is d^A.
var Metropolis = Method{
	Name:     "metropolis",
	Summary:  "Metropolis-Hastings random walks, which visit every node equally often (Gjoka, Kurant, Butts and Markopoulou 2011)",
	estimate: independent(metropolis), sample: independent(metropolis),
}

func metropolis(plan Plan) design {
	d := design{walk: repeating((*walker).metropolisStep), weigh: (*walks).reweight}
	if plan.Sampling {
		d = sampling((*walker).metropolisStep, func(w *walker) bool { return w.mix(w.metropolisStep) })
	}
	d.stationary = func(degree int) float64 { return math.Pow(float64(degree), plan.Power) }
	return d
}

var metropolisAverage = ofPath("metropolis", Metropolis.Summary, ofMeans, (*walker).metropolisStep,
	func(g *known.Graph, p *path) *weights.Sample {
		t := newTally(g)
		for _, v := range p.nodes {
			t.add(v, 1)
		}
		return t.sample()
	})

func (w *walker) metropolisStep() bool {
	slots, traits, plan := w.graph.Slots(w.at), &w.graph.Traits, &w.run.plan
	i := w.steps.IntN(len(slots.To))
	lowest := plan.perSlot(len(slots.To)) * w.steps.Float64()
	refuses := func(to known.Node) bool { return plan.perSlot(w.graph.Degree(to)) < lowest }

	// Where the list shows degrees and walls, a refusal needs no other page.
	if traits.EntryCounts && traits.EntryWalls && plan.Power <= 1 {
		if slots.State(i) == known.Unread && !w.yield(known.Need{Kind: known.NeedEntry, Node: w.at, Slot: i}) {
			return false
		}
		if !known.IsWall(slots.State(i)) && refuses(slots.To[i]) {
			w.record(i)
			return true
		}
	}
	to, state, alive := w.cross(i)
	if alive && state == known.NoWall && refuses(to) {
		w.record(i)
		return true
	}
	return alive && w.take(i, to, state)
}
