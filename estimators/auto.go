package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Auto is the default method. docs/methods.md derives it.
var Auto = Method{
	Name: "auto",
	Summary: "non-backtracking random walks that regenerate on the accounts already seen, which are counted exactly, " +
		"with the others weighted by the inverse of their chance of being listed (Kurant et al. 2012; Avrachenkov, Ribeiro and Sreedharan 2016)",
	estimate: beginAuto, sample: beginAuto,
}

// mostPagesInOrder is how far an index is followed that can only be read in order.
const mostPagesInOrder = 30

// autoRun is the run that the site turns out to allow.
type autoRun struct {
	// Run is the frame's until the index has been tried.
	Run
}

func beginAuto(g *known.Graph, plan Plan) (Run, error) {
	walk := walking(regenerating)
	if plan.Power != 0 {
		walk = MaxDegree.sample
	} else if plan.Sampling {
		walk = walking(byRounds)
	}
	index := g.Traits.Index
	if index.Kind == adapters.NoIndex || index.Members != "" || plan.WalkOnly || plan.Collisions || plan.Power != 0 {
		return walk(g, plan)
	}
	frame := newWindowRun(g, plan)
	r := &autoRun{frame}
	frame.due = []Task{func(yield Yield) (err error) {
		reader := &pageReader{graph: g, yield: yield}
		usable := frame.measure(reader, mostPagesInOrder)
		switch {
		case reader.over:
		case usable && (!frame.cutShort || len(plan.Starts) == 0):
			frame.setOff()
		case len(plan.Starts) == 0:
			return badinput.Errorf("the index of %s is closed or cannot be sampled, so a walk is needed: give an account with --start", g.Traits.Name)
		default:
			plan.Note("The site's index is closed or cannot be sampled, so this is a walk.")
			var walks Run
			if walks, err = walk(g, plan); err == nil {
				walks.Draws().Want(frame.draws.wanted)
				r.Run = walks
			}
		}
		return err
	}}
	return r, nil
}

func (r *autoRun) Analyze() *Analysis {
	a := r.Run.Analyze()
	if a.Route == ByFrame {
		a.Summary = windowsSummary
	}
	return a
}

func regenerating(g *known.Graph, plan Plan) design {
	s := newSurvey(g)
	d := design{
		walk:       func(w *walker) { s.enlist(w).roam() },
		weigh:      s.weigh,
		stationary: func(degree int) float64 { return float64(degree) * s.damping(degree) },
		walkersDue: func(pages int) int {
			return min(mostWalkers, max(fewestWalkers+int(math.Cbrt(float64(pages)*8/150)), pages/400))
		},
		whole: readsWhole(g, plan),
	}
	if s.view == viewCandidates {
		d.weigh = (*walks).reweight
	}
	if s.base == nil {
		d.again = func(g *known.Graph) design { return regenerating(g, plan) }
	}
	return d
}

func byRounds(g *known.Graph, plan Plan) design {
	shared := new(rounds)
	return design{walk: shared.sample, weigh: shared.weigh, whole: readsWhole(g, plan)}
}
