package estimators

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// starSampling reads the neighbors of each step x_t of a non-backtracking walk:
//
//	s(x, g) = mean over u in N(x) of g(u)/d(u)        mean(f) = Σ s(x_t, f) / Σ s(x_t, 1)
//
// Where lists show no degrees, each step spends one lookup on a uniform subset of
// its neighbors, and the mean is over those.
var starSampling = Baseline{
	Name: "star", Figures: ofMeans,
	Suits: func(t adapters.Traits) bool { return t.EntryFields && t.EntryCounts || t.LookupSize > 0 },
	For: func(Study) Method {
		return onePath("star", "star sampling of a random walk's neighbors (Kurant et al. 2012; Wang et al. 2014)",
			func(g *known.Graph) (func(*walker), func(*path) *weights.Sample) {
				s := &starWalk{graph: g}
				return repeating(s.step), s.weigh
			})
	},
}

type starWalk struct {
	graph *known.Graph
	// lookedUp holds the slots that were looked up at each step.
	lookedUp [][]int
}

func (s *starWalk) needsLookups() bool {
	return !s.graph.Traits.EntryFields || !s.graph.Traits.EntryCounts
}

// step looks up some neighbors first, which costs nothing where all their degrees are known.
func (s *starWalk) step(w *walker) bool {
	if s.needsLookups() {
		slots := s.graph.Slots(w.at)
		chosen := subset(w.coins, len(slots.To), min(len(slots.To), s.graph.Traits.LookupSize))
		need := known.Need{Kind: known.NeedLookup}
		for _, i := range chosen {
			if !known.IsWall(slots.State(i)) {
				need.Nodes = append(need.Nodes, slots.To[i])
			}
		}
		if !w.yield(need) {
			return false
		}
		s.lookedUp = append(s.lookedUp, chosen)
	}
	return w.nonBacktrackingStep()
}

func (s *starWalk) weigh(p *path) *weights.Sample {
	g, t := s.graph, newTally(s.graph)
	add := func(x known.Node, slot int, weight float64) {
		u := listedBy(g, x, slot)
		if g.Degree(u) < 1 {
			// Its lookup showed a wall.
			u = x
		}
		t.add(u, weight/float64(g.Degree(u)))
	}
	for i, chosen := range s.lookedUp {
		for _, slot := range chosen {
			add(p.nodes[i], slot, 1/float64(len(chosen)))
		}
	}
	if !s.needsLookups() {
		visited := inverseDegrees(g, p)
		for k, x := range visited.Nodes {
			for slot := range g.Degree(x) {
				add(x, slot, visited.Full[k])
			}
		}
	}
	return t.sample()
}

// listedBy returns the node in a slot of x, or x for a wall that its entry shows.
// Walls found later do not count: the walk finds those of high degree first.
func listedBy(g *known.Graph, x known.Node, slot int) known.Node {
	if u := g.Slots(x).To[slot]; u != known.NoNode && g.HasFields(u) {
		return u
	}
	return x
}
