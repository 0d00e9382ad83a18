// Package graph holds whole graphs in memory: a compact form, a reader,
// generators, and the spectra of walks on them.
//
// Invariants:
//   - A graph is simple and undirected, and never changes once built.
//   - Nodes are numbered in the order of their ids and lists are sorted, so a
//     graph does not depend on the order in which its edges were given.
package graph

import "iter"

// Graph is a simple undirected graph in compressed sparse row form: 8 bytes an
// edge. It is safe for concurrent use.
type Graph struct {
	offsets   []uint32
	neighbors []int32
	ids       *idList
}

// Nodes is the number of nodes, which are numbered from 0.
func (g *Graph) Nodes() int { return len(g.offsets) - 1 }

// Edges is the number of edges.
func (g *Graph) Edges() int { return len(g.neighbors) / 2 }

// Degree is the number of a node's neighbors.
func (g *Graph) Degree(node int32) int { return int(g.offsets[node+1] - g.offsets[node]) }

// Neighbors returns a node's neighbors in ascending order. They are read-only.
func (g *Graph) Neighbors(node int32) []int32 {
	end := g.offsets[node+1]
	return g.neighbors[g.offsets[node]:end:end]
}

// FirstSlot is where a node's list begins when all lists are laid end to end.
// It indexes arrays that hold a value for each of the 2·Edges edge ends.
func (g *Graph) FirstSlot(node int32) int { return int(g.offsets[node]) }

// ID returns a node's id without allocating.
func (g *Graph) ID(node int32) string { return g.ids.At(int(node)) }

// Node finds the node that has an id.
func (g *Graph) Node(id string) (node int32, ok bool) { return g.ids.find(id) }

// AvgDegree is 2·Edges/Nodes.
func (g *Graph) AvgDegree() float64 { return float64(len(g.neighbors)) / float64(g.Nodes()) }

// MaxDegree is the largest degree.
func (g *Graph) MaxDegree() int {
	largest := 0
	for node := range int32(g.Nodes()) {
		largest = max(largest, g.Degree(node))
	}
	return largest
}

// AllEdges yields each edge once, lower node first.
func (g *Graph) AllEdges() iter.Seq2[int32, int32] {
	return func(yield func(int32, int32) bool) {
		for u := range int32(g.Nodes()) {
			for _, v := range g.Neighbors(u) {
				if u < v && !yield(u, v) {
					return
				}
			}
		}
	}
}
