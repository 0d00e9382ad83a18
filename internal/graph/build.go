package graph

import (
	"bytes"
	"slices"
)

// MaxEdges is the most edges, repeats included, that a graph can be built from.
const MaxEdges = 1_000_000_000

// edgeBlocks holds pairs of ends in blocks, so that growing never copies them.
type edgeBlocks struct{ blocks [][]int32 }

// add returns where it has put the two ends.
func (e *edgeBlocks) add(u, v int32) []int32 {
	last := len(e.blocks) - 1
	if last < 0 || len(e.blocks[last]) == cap(e.blocks[last]) {
		e.blocks = append(e.blocks, make([]int32, 0, 64<<min(len(e.blocks), 14)))
		last++
	}
	e.blocks[last] = append(e.blocks[last], u, v)
	return e.blocks[last][len(e.blocks[last])-2:]
}

// Builder makes a graph from edges between numbered nodes, whose ids are their
// numbers. Self-loops and repeated edges are dropped.
type Builder struct {
	nodes int
	edges edgeBlocks
}

// NewBuilder starts a graph with the nodes 0 to nodes−1.
func NewBuilder(nodes int) *Builder { return &Builder{nodes: nodes} }

// Add joins two nodes.
func (b *Builder) Add(u, v int32) {
	if u != v {
		b.edges.add(u, v)
	}
}

// Graph returns the graph. The builder cannot be used again.
func (b *Builder) Graph() *Graph { return assemble(countingIDs(b.nodes), &b.edges) }

// FromEdges makes a graph of the nodes 0 to nodes−1.
func FromEdges(nodes int, edges [][2]int32) *Graph {
	b := NewBuilder(nodes)
	for _, edge := range edges {
		b.Add(edge[0], edge[1])
	}
	return b.Graph()
}

// NamedBuilder makes a graph from edges between ids. Self-loops and repeated
// edges are dropped. Its zero value is ready.
type NamedBuilder struct {
	coder idCoder
	edges edgeBlocks
}

// Add joins two ids. It does not keep the slices.
func (b *NamedBuilder) Add(u, v []byte) {
	if !bytes.Equal(u, v) {
		ends := b.edges.add(0, 0)
		b.coder.code(u, &ends[0])
		b.coder.code(v, &ends[1])
	}
}

// AddNode adds a node, which may stay without edges.
func (b *NamedBuilder) AddNode(id []byte) { b.coder.code(id, new(int32)) }

// Graph returns the graph. The builder cannot be used again.
func (b *NamedBuilder) Graph() *Graph {
	ids := b.coder.number(b.edges.blocks)
	b.coder = idCoder{}
	return assemble(ids, &b.edges)
}

// assemble sorts the edges into lists by counting, and empties edges.
func assemble(ids *idList, edges *edgeBlocks) *Graph {
	n := ids.Len()
	// offsets[u] runs down from the end of u's list to its start.
	offsets := make([]uint32, n+1)
	for _, block := range edges.blocks {
		for _, u := range block {
			offsets[u]++
		}
	}
	for u := range n {
		offsets[u+1] += offsets[u]
	}
	neighbors := make([]int32, offsets[n])
	// Going backwards keeps a sorted file's lists sorted.
	for _, block := range slices.Backward(edges.blocks) {
		for i := len(block) - 2; i >= 0; i -= 2 {
			u, v := block[i], block[i+1]
			offsets[u]--
			neighbors[offsets[u]] = v
			offsets[v]--
			neighbors[offsets[v]] = u
		}
	}
	edges.blocks = nil
	g := &Graph{offsets: offsets, neighbors: neighbors, ids: ids}
	g.tidyLists()
	return g
}

// tidyLists sorts each list and closes the gaps that repeated edges leave.
func (g *Graph) tidyLists() {
	kept := 0
	for u := range int32(g.Nodes()) {
		list := g.Neighbors(u)
		slices.Sort(list)
		g.offsets[u] = uint32(kept)
		kept += copy(g.neighbors[kept:], slices.Compact(list))
	}
	g.offsets[g.Nodes()] = uint32(kept)
	g.neighbors = g.neighbors[:kept]
}
