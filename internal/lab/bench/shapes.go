package bench

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// shape is a generated network on which intervals are hard to get right.
type shape struct {
	name string
	draw func(*rand.Rand) *draft
}

// shapeNodes is the size of every shape.
const shapeNodes = 100_000

var shapes = []shape{
	{"five-languages", func(r *rand.Rand) *draft { return languages(r, 0.01, 0.60, 0.25, 0.10, 0.04, 0.01) }},
	{"two-languages", func(r *rand.Rand) *draft { return languages(r, 0.003, 0.7, 0.3) }},
	{"chains", chains},
	{"bots-of-small", func(r *rand.Rand) *draft { return bots(r, 5, 15) }},
	{"bots-of-known", func(r *rand.Rand) *draft { return bots(r, 200, 1000) }},
	{"lognormal", func(r *rand.Rand) *draft { return valued(r, func() float64 { return math.Exp(2.2 * r.NormFloat64()) }) }},
	{"pareto", func(r *rand.Rand) *draft { return valued(r, func() float64 { return math.Exp(r.ExpFloat64() / 1.2) }) }},
}

// ShapeNames lists the shapes that [Shape] draws.
func ShapeNames() []string { return each(shapes, func(s shape) string { return s.name }) }

// Shape draws one of [ShapeNames].
func Shape(name string, seed uint64, w Walls) (*Subject, error) {
	at := slices.Index(ShapeNames(), name)
	if at < 0 {
		return nil, badinput.Errorf("there is no shape %q: use all, or some of %s", name, strings.Join(ShapeNames(), ", "))
	}
	d := shapes[at].draw(estimators.Stream(seed, graphStream))
	return newSubject(name, graph.FromEdges(len(d.label), d.edges), d.label, d.values, w)
}

// draft is a network in the making. values may be nil.
type draft struct {
	edges  [][2]int32
	label  []bool
	values []float64
}

// addSocial adds a social network of its own, and returns it with its first node's number.
func (d *draft) addSocial(r *rand.Rand, share float64) (first int32, s *graph.SocialGraph) {
	first, s = int32(len(d.label)), graph.Social(graph.SocialOptions{Nodes: int(share * shapeNodes)}, r)
	for u, v := range s.AllEdges() {
		d.edges = append(d.edges, [2]int32{first + u, first + v})
	}
	d.label = append(d.label, s.Label...)
	return first, s
}

// attach adds a labelled node with one link, and returns it.
func (d *draft) attach(to int32) int32 {
	v := int32(len(d.label))
	d.edges, d.label = append(d.edges, [2]int32{to, v}), append(d.label, true)
	return v
}

// languages joins networks by a share of their links. The label is rare in the
// first, and common in the others.
func languages(r *rand.Rand, across float64, shares ...float64) *draft {
	d := new(draft)
	var language []int
	for number, share := range shares {
		first, _ := d.addSocial(r, share)
		for v := int(first); v < len(d.label); v++ {
			d.label[v], language = r.Float64() < 0.1+0.7*float64(min(1, number)), append(language, number)
		}
	}
	within := len(d.edges)
	for len(d.edges) < within+int(across*float64(within)) {
		if u, v := d.edges[r.IntN(within)][r.IntN(2)], d.edges[r.IntN(within)][r.IntN(2)]; language[u] != language[v] {
			d.edges = append(d.edges, [2]int32{u, v})
		}
	}
	return d
}

// chains hangs 30% of the nodes from the others, in chains of 100.
func chains(r *rand.Rand) *draft {
	d := new(draft)
	_, core := d.addSocial(r, 0.7)
	for len(d.label) < shapeNodes {
		end := r.Int32N(int32(core.Nodes()))
		for range 100 {
			end = d.attach(end)
		}
	}
	return d
}

// bots makes a fifth of the nodes follow one of five accounts, whose other links number within a range.
func bots(r *rand.Rand, fewest, most int) *draft {
	d := new(draft)
	_, people := d.addSocial(r, 0.8)
	clear(d.label)
	var followed []int32
	for _, v := range r.Perm(people.Nodes()) {
		if degree := people.Degree(int32(v)); degree >= fewest && degree <= most && len(followed) < 5 {
			followed = append(followed, int32(v))
		}
	}
	for len(d.label) < shapeNodes {
		d.attach(followed[r.IntN(len(followed))])
	}
	return d
}

// valued gives each node of a social network a value of its own.
func valued(r *rand.Rand, value func() float64) *draft {
	d := new(draft)
	d.addSocial(r, 1)
	for range d.label {
		d.values = append(d.values, value())
	}
	return d
}
