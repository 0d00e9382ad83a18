package graph

import (
	"cmp"
	"math"
	"math/rand/v2"
)

// SocialOptions shape a [Social] graph. A zero field takes its default.
type SocialOptions struct {
	Nodes int
	// AvgDegree is aimed at, and missed by the few edges drawn twice. The
	// default is 14, and the least is 2.
	AvgDegree float64
	// Mixing is the share of fresh links that leave the community; default 0.2.
	Mixing float64
	// Closure is the share of a node's later links that close a triangle;
	// default 0.35.
	Closure float64
}

// SocialGraph is a generated network with what is true of each node.
type SocialGraph struct {
	*Graph
	Community []int32
	// Label is more common in some communities, and among nodes of high degree,
	// so that a biased crawl gets its share wrong.
	Label []bool
}

// Social draws a connected graph with heavy-tailed degrees, communities of
// uneven size and triangles, in time linear in its edges. Nodes arrive one
// community after another and link to earlier ones, by copying a link (Kumar et
// al. 2000) or by closing a triangle (Holme and Kim 2002).
func Social(o SocialOptions, rng *rand.Rand) *SocialGraph {
	o.AvgDegree, o.Mixing, o.Closure = max(2, cmp.Or(o.AvgDegree, 14)), cmp.Or(o.Mixing, 0.2), cmp.Or(o.Closure, 0.35)
	grown := growth{SocialOptions: o, rng: rng, builder: NewBuilder(o.Nodes), starts: make([]uint32, 1, o.Nodes+1)}
	grown.links = make([]int32, 0, int(0.55*o.AvgDegree*float64(o.Nodes)))
	s := &SocialGraph{Community: make([]int32, o.Nodes)}
	var leanings []float64
	for first := 0; first < o.Nodes; {
		end := min(o.Nodes, first+communitySize(o.Nodes, rng))
		for node := first; node < end; node++ {
			s.Community[node] = int32(len(leanings))
			grown.arrive(int32(node), int32(first))
		}
		leanings = append(leanings, rng.NormFloat64())
		first = end
	}
	grown.links, grown.starts = nil, nil
	s.Graph = grown.builder.Graph()
	s.Label = make([]bool, o.Nodes)
	for node := range int32(o.Nodes) {
		logOdds := -0.7 + leanings[s.Community[node]] + 0.6*math.Log(float64(s.Degree(node))/o.AvgDegree)
		s.Label[node] = rng.Float64() < 1/(1+math.Exp(-logOdds))
	}
	return s
}

// communitySize is Pareto with shape 1, from about √n up to a tenth of n.
func communitySize(nodes int, rng *rand.Rand) int {
	least := math.Sqrt(float64(nodes))
	return int(max(least, min(least/(1-rng.Float64()), float64(nodes)/10)))
}

// growth remembers the links that each node made on arrival.
type growth struct {
	SocialOptions
	rng     *rand.Rand
	builder *Builder
	links   []int32
	starts  []uint32
}

// arrive links a node whose community begins at first.
func (g *growth) arrive(node, first int32) {
	if node > 0 {
		// A log-normal factor of mean 1 gives the links made a long tail too.
		extra := (g.AvgDegree/2 - 1) * math.Exp(1.1*g.rng.NormFloat64()-1.1*1.1/2)
		var anchor int32
		for i := range min(int(node), 1+int(extra+g.rng.Float64())) {
			var target int32
			if i > 0 && g.rng.Float64() < g.Closure {
				target = g.linkOf(anchor)
			} else {
				anchor = g.fresh(node, first)
				target = anchor
			}
			g.links = append(g.links, target)
			g.builder.Add(node, target)
		}
	}
	g.starts = append(g.starts, uint32(len(g.links)))
}

// fresh picks an earlier node, or as often one that it linked to, which favors
// nodes in proportion to the links that they have drawn.
func (g *growth) fresh(node, first int32) int32 {
	if node == first || g.rng.Float64() < g.Mixing {
		first = 0
	}
	target := first + g.rng.Int32N(node-first)
	if g.rng.IntN(2) == 0 {
		if copied := g.linkOf(target); copied >= first {
			return copied
		}
	}
	return target
}

// linkOf picks one of the links that a node made; the first node has only itself.
func (g *growth) linkOf(node int32) int32 {
	links := g.links[g.starts[node]:g.starts[node+1]]
	if len(links) == 0 {
		return node
	}
	return links[g.rng.IntN(len(links))]
}
