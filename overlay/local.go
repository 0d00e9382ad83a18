package overlay

import (
	"context"
	"math/rand/v2"

	"github.com/crawlsample/crawlsample/internal/graph"
)

// Local is an overlay in one process, with a node for each node of a graph.
type Local struct {
	graph *graph.Graph
	nodes []*Node
	// deliver passes on messages until none is left.
	deliver func()
}

// NewLocal runs the set-up to its end. The greetings go first; the other
// messages are then delivered one at a time, in random order.
func NewLocal(ctx context.Context, g *graph.Graph, config Config, rng *rand.Rand) (*Local, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	var inFlight, held []Message
	greeting := true
	env := &Env{Config: config, Rand: rng, Send: func(m Message) {
		if greeting && m.Kind == Increase {
			held = append(held, m)
		} else {
			inFlight = append(inFlight, m)
		}
	}}
	l := &Local{graph: g, nodes: make([]*Node, g.Nodes())}
	for u := range int32(g.Nodes()) {
		var err error
		if l.nodes[u], err = NewNode(g.ID(u), NeighborIDs(g, u), env); err != nil {
			return nil, err
		}
	}
	deliver := func() {
		for len(inFlight) > 0 && ctx.Err() == nil {
			i, last := rng.IntN(len(inFlight)), len(inFlight)-1
			m := inFlight[i]
			inFlight[i], inFlight = inFlight[last], inFlight[:last]
			l.node(m.To).Receive(m)
		}
	}
	for _, n := range l.nodes {
		n.Start()
		deliver()
	}
	greeting, inFlight = false, held
	deliver()
	l.deliver = deliver
	return l, ctx.Err()
}

// Level prepares the nodes for [Levelled] walks.
func (l *Local) Level() {
	for range len(Levels{}) {
		for _, n := range l.nodes {
			n.Level()
			l.deliver()
		}
	}
}

// NeighborIDs returns the ids of a node's neighbors in a graph.
func NeighborIDs(g *graph.Graph, node int32) []string {
	ids := make([]string, g.Degree(node))
	for k, v := range g.Neighbors(node) {
		ids[k] = g.ID(v)
	}
	return ids
}

func (l *Local) node(id string) *Node {
	u, _ := l.graph.Node(id)
	return l.nodes[u]
}

// Traffic counts the messages of the set-up.
func (l *Local) Traffic() Traffic {
	var total Traffic
	for _, n := range l.nodes {
		total.Add(n.traffic)
	}
	return total
}

// Sample passes a walk from node to node, and returns where it ends.
func (l *Local) Sample(start int32, w *Walk) (id string) {
	for n := l.nodes[start]; ; {
		next, sampled := n.Forward(w)
		if sampled {
			return n.id
		}
		n = l.node(next)
	}
}

// Chain returns the transition matrix that the nodes hold.
func (l *Local) Chain(chain Chain) *graph.Chain {
	g := l.graph
	return graph.UniformChain(g, func(u int32, k int) float64 {
		n := l.nodes[u]
		i, _ := n.find(g.ID(g.Neighbors(u)[k]))
		return n.weight(chain, n.links[i])
	})
}

// DegreeChain returns the [Metropolis] or [MaxDegree] chain of a graph, which
// follow from its degrees and need no set-up.
func DegreeChain(g *graph.Graph, chain Chain) *graph.Chain {
	config := Config{MaxDegree: g.MaxDegree()}
	return graph.UniformChain(g, func(u int32, k int) float64 {
		return config.weight(chain, g.Degree(u), g.Degree(g.Neighbors(u)[k]), 0)
	})
}
