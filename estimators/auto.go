package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// Auto is the default method. docs/methods.md derives it.
var Auto = Method{
	Name: "auto",
	Summary: "non-backtracking random walks that regenerate on the accounts already seen, which are counted exactly, " +
		"with the others weighted by the inverse of their chance of being listed (Kurant et al. 2012; Avrachenkov, Ribeiro and Sreedharan 2016)",
	estimate: walking(regenerating),
	sample: func(g *known.Graph, plan Plan) (Run, error) {
		if plan.Power != 0 {
			return MaxDegree.sample(g, plan)
		}
		return walking(byRounds)(g, plan)
	},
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
