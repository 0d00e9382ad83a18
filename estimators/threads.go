package estimators

import (
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// dropThreads leaves only accounts in the analysis of a walk through threads.
//
// The walk's graph has two kinds of node, and its weights stand for both. The
// accounts are one domain of that population, so each figure is the same weighted
// sum over them alone, and the size is the sum of their weights.
func (a *Analysis) dropThreads() {
	g := a.graph
	if !g.Traits.Threads || len(a.Sample.Nodes) == 0 {
		return
	}
	ofAccounts := func(s *weights.Sample) *weights.Sample {
		return s.Filter(func(v known.Node) bool { return !g.IsThread(v) })
	}
	all := a.Sample
	if a.Sample = ofAccounts(all); a.Visited == all {
		a.Visited = a.Sample
	} else {
		a.Visited = ofAccounts(a.Visited)
	}
	if byWalker := a.byWalker; byWalker != nil {
		a.byWalker = func() (samples []*weights.Sample) {
			for _, s := range byWalker() {
				samples = append(samples, ofAccounts(s))
			}
			return samples
		}
	}
	share, seen := a.Sample.Sizes()[0]/all.Sizes()[0], float64(len(a.Visited.Nodes))
	switch a.counted *= share; {
	case all.Exact:
		a.Size = a.Sample.Size()
	case all.Sized:
		a.giveSize(seen)
	default:
		a.Size.Low = max(seen, share*a.Size.Low)
	}
}

// accountsAmong counts the nodes that are no threads.
func accountsAmong(g *known.Graph, nodes []known.Node) int {
	if !g.Traits.Threads {
		return len(nodes)
	}
	return len(slices.DeleteFunc(slices.Clone(nodes), g.IsThread))
}
