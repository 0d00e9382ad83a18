package graph

import "math"

// Chain is a reversible Markov chain that moves along a graph's edges.
type Chain struct {
	Graph *Graph
	// move is the probability of each edge end, by [Graph.FirstSlot].
	move       []float64
	stay       []float64
	stationary []float64
}

// SimpleChain is the walk that always moves to a uniformly chosen neighbor. It
// visits a node in proportion to its degree. The graph must have no lone node.
func SimpleChain(g *Graph) *Chain {
	return newChain(g,
		func(u int32, _ int) float64 { return 1 / float64(g.Degree(u)) },
		func(u int32) float64 { return float64(g.Degree(u)) / float64(2*g.Edges()) })
}

// UniformChain moves from u to its k-th neighbor with probability move(u, k),
// and otherwise stays. Both ends of an edge must agree on that probability,
// which makes the stationary distribution uniform.
func UniformChain(g *Graph, move func(u int32, k int) float64) *Chain {
	return newChain(g, move, func(int32) float64 { return 1 / float64(g.Nodes()) })
}

func newChain(g *Graph, move func(u int32, k int) float64, stationary func(u int32) float64) *Chain {
	c := &Chain{g, make([]float64, 2*g.Edges()), make([]float64, g.Nodes()), make([]float64, g.Nodes())}
	for u := range int32(g.Nodes()) {
		stay := 1.0
		for k := range g.Degree(u) {
			p := move(u, k)
			c.move[g.FirstSlot(u)+k] = p
			stay -= p
		}
		// What rounding leaves of an empty self-loop would hide a period.
		if math.Abs(stay) > 1e-15*float64(g.Degree(u)) {
			c.stay[u] = stay
		}
		c.stationary[u] = stationary(u)
	}
	return c
}

// Moves returns the probability of a step to each of a node's neighbors. It is read-only.
func (c *Chain) Moves(node int32) []float64 {
	return c.move[c.Graph.offsets[node]:c.Graph.offsets[node+1]]
}

// Stay is the probability of a node's self-loop.
func (c *Chain) Stay(node int32) float64 { return c.stay[node] }

// Step sets next to the distribution one step after now. It returns the
// probability that this step moves, and so costs a message.
func (c *Chain) Step(now, next []float64) (moved float64) {
	for u, p := range now {
		next[u] = p * c.stay[u]
		moved += p - next[u]
	}
	for u, p := range now {
		if p == 0 {
			continue
		}
		moves := c.Moves(int32(u))
		for k, v := range c.Graph.Neighbors(int32(u)) {
			next[v] += p * moves[k]
		}
	}
	return moved
}

// periodic reports whether a connected chain alternates between two sides.
func (c *Chain) periodic() bool {
	side := make([]int8, c.Graph.Nodes())
	side[0] = 1
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		if c.stay[u] > 0 {
			return false
		}
		for _, v := range c.Graph.Neighbors(u) {
			switch side[v] {
			case 0:
				side[v], queue = -side[u], append(queue, v)
			case side[u]:
				return false
			}
		}
	}
	return true
}
