package graph

import "slices"

// Components numbers the connected components in the order of their lowest
// nodes. It returns each node's component and each component's size.
func (g *Graph) Components() (component []int32, sizes []int) {
	// Union-find with the lowest node as root reads the lists in order, which
	// is several times faster than a search on a large graph.
	parent := make([]int32, g.Nodes())
	for u := range parent {
		parent[u] = int32(u)
	}
	root := func(u int32) int32 {
		for parent[u] != u {
			parent[u] = parent[parent[u]]
			u = parent[u]
		}
		return u
	}
	for u, v := range g.AllEdges() {
		if parent[u] != parent[v] {
			a, b := root(u), root(v)
			parent[max(a, b)] = min(a, b)
		}
	}
	// A parent is lower than its child, so it has its number by then.
	for u, above := range parent {
		if int(above) == u {
			parent[u] = int32(len(sizes))
			sizes = append(sizes, 0)
		} else {
			parent[u] = parent[above]
		}
		sizes[parent[u]]++
	}
	return parent, sizes
}

// LargestComponent returns the nodes of the largest component in ascending order.
func (g *Graph) LargestComponent() []int32 {
	component, sizes := g.Components()
	if len(sizes) == 0 {
		return nil
	}
	largest := slices.Index(sizes, slices.Max(sizes))
	nodes := make([]int32, 0, sizes[largest])
	for u, c := range component {
		if int(c) == largest {
			nodes = append(nodes, int32(u))
		}
	}
	return nodes
}

// Induced returns the graph on the given nodes, which must be in ascending
// order. Its node i is nodes[i], with the same id.
func (g *Graph) Induced(nodes []int32) *Graph {
	if len(nodes) == g.Nodes() {
		return g
	}
	sub := &Graph{offsets: make([]uint32, 1, len(nodes)+1), ids: new(idList)}
	renamed := slices.Repeat([]int32{-1}, g.Nodes())
	for i, u := range nodes {
		renamed[u] = int32(i)
		sub.ids.Append([]byte(g.ID(u)))
		if int(u) < g.ids.numbers {
			sub.ids.numbers++
		}
	}
	for _, u := range nodes {
		for _, v := range g.Neighbors(u) {
			if renamed[v] >= 0 {
				sub.neighbors = append(sub.neighbors, renamed[v])
			}
		}
		sub.offsets = append(sub.offsets, uint32(len(sub.neighbors)))
	}
	return sub
}

// Connected returns the largest component as a graph of its own.
func (g *Graph) Connected() *Graph { return g.Induced(g.LargestComponent()) }
