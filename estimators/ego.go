package estimators

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// egoNetworks balances the links between the holders of a trait, A, and the rest, B:
//
//	p = s_BA·D_B / (s_AB·D_A + s_BA·D_B)
//
// s_AB is the mean share of neighbors in B over a non-backtracking walk's visits
// to A, and D_A the harmonic mean degree of those visits. The weights are those of
// [Reweighted], scaled within each group so that A has the share p.
var egoNetworks = Baseline{
	Name: "ego", Figures: Figures{Share: true},
	Suits: func(t adapters.Traits) bool { return t.EntryFields },
	For: func(study Study) Method {
		return onePath("ego", "linked ego networks (Lu 2013)", func(g *known.Graph) (func(*walker), func(*path) *weights.Sample) {
			return repeating((*walker).nonBacktrackingStep), func(p *path) *weights.Sample { return balanceLinks(g, p, study.Holds) }
		})
	},
}

func balanceLinks(g *known.Graph, p *path, holds func(known.Node) bool) *weights.Sample {
	s := inverseDegrees(g, p)
	// across sums each group's shares of neighbors in the other. Over the group's
	// Σ 1/d that is s·D, as the number of visits cancels.
	across := map[bool]float64{}
	for k, x := range s.Nodes {
		for slot := range g.Degree(x) {
			if holds(listedBy(g, x, slot)) != holds(x) {
				across[holds(x)] += s.Full[k]
			}
		}
	}
	if len(across) < 2 {
		// The walk has met one group only.
		return s
	}
	for k, x := range s.Nodes {
		s.Full[k] /= across[holds(x)]
	}
	return s
}
