package estimators

import (
	"math/rand/v2"
	"sort"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// growingSet is a set of nodes that keeps its order, so that any earlier state
// of it is a prefix.
type growingSet struct {
	nodes []known.Node
	// rank is each node's position in nodes plus 1, and 0 for the others.
	rank []int32
	// volume and mass are running sums of the degree and the stationary weight.
	volume, mass []float64
}

func (g *growingSet) rankOf(v known.Node) int32 {
	if int(v) >= len(g.rank) {
		return 0
	}
	return g.rank[v]
}

// had reports whether v is among the first nodes.
func (g *growingSet) had(v known.Node, first int32) bool {
	rank := g.rankOf(v)
	return rank > 0 && rank <= first
}

func (g *growingSet) add(v known.Node, degree int, weight float64) {
	n := int32(len(g.nodes))
	g.volume, g.mass = append(g.volume, sumOfFirst(g.volume, n)+float64(degree)), append(g.mass, sumOfFirst(g.mass, n)+weight)
	g.nodes, g.rank = append(g.nodes, v), known.GrowTo(g.rank, v)
	g.rank[v] = n + 1
}

// draw picks a node in proportion to its stationary weight.
func (g *growingSet) draw(random *rand.Rand) known.Node {
	at := sort.SearchFloat64s(g.mass, random.Float64()*g.mass[len(g.mass)-1])
	return g.nodes[at]
}

func sumOfFirst(runningSums []float64, n int32) float64 {
	if n == 0 {
		return 0
	}
	return runningSums[n-1]
}
