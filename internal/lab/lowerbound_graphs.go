package lab

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// twins are G and its decoration H.
type twins struct {
	mixingTime, degree int
	stars              float64
	g, h               *measuredGraph
}

// measuredGraph is a connected graph as a site, with its simple walk's spectrum.
type measuredGraph struct {
	NamedGraph
	graph.Spectrum
	site *edgelist.Site
	// original counts the nodes that are not in a star. They come first.
	original int
}

func measureGraph(ctx context.Context, g NamedGraph, original int) (*measuredGraph, error) {
	spectrum, err := graph.SimpleChain(g.Graph).Spectrum(ctx)
	return &measuredGraph{g, spectrum, edgelist.New(g.Graph, edgelist.Plain), original}, err
}

// The streams of a seed that the experiments draw from, far from the walkers' own.
const (
	twinStream = 1<<40 + iota
	twinStartStream
)

// crawl begins a run at a uniform node outside the stars.
func (m *measuredGraph) crawl(o crawler.Options) (*crawler.Crawl, error) {
	o.Starts = []string{m.ID(estimators.Stream(o.Seed, twinStartStream).Int32N(int32(m.original)))}
	return crawler.New(m.site, o)
}

func (m *measuredGraph) inStar(c *crawler.Crawl, v known.Node) bool {
	node, _ := m.Node(c.Graph().ID(v))
	return int(node) >= m.original
}

// starFactors multiply c, to show how much it matters.
var starFactors = []float64{1, 0.25, 4}

// buildTwins draws G and decorates it at the c of the options, and if varied at
// its other multiples too.
func buildTwins(ctx context.Context, o LowerBoundOptions, mixingTime, degree int, varied bool) ([]twins, error) {
	rng := estimators.Stream(o.Seed, twinStream)
	name := fmt.Sprintf("(T=%d, d=%d)", mixingTime, degree)
	g := twoHalves(o.Nodes, mixingTime, degree, rng)
	graphs, factors := []NamedGraph{{"G" + name, g}}, starFactors
	if !varied {
		factors = factors[:1]
	}
	for _, factor := range factors {
		graphs = append(graphs, NamedGraph{"H" + name, decorate(g, mixingTime, factor*o.Stars, rng)})
	}
	measured, err := InParallel(ctx, len(graphs), func(ctx context.Context, i int) (*measuredGraph, error) {
		return measureGraph(ctx, graphs[i], g.Nodes())
	})
	if err != nil {
		return nil, err
	}
	var pairs []twins
	for i, factor := range factors {
		pairs = append(pairs, twins{mixingTime, degree, factor * o.Stars, measured[0], measured[1+i]})
	}
	return pairs, nil
}

// twoHalves draws G. A step crosses a matching of m edges with probability
// 2m/(n·d), so the halves even out at the rate 4m/(n·d), which is to be 1/T.
func twoHalves(nodes, mixingTime, degree int, rng *rand.Rand) *graph.Graph {
	half := nodes / 2
	return graph.TwoCommunities(half, float64(degree)/float64(half), half*degree/(2*mixingTime), rng).Connected()
}

// decorate marks each node with probability 1/T, and joins each marked node to
// the centre of a new star of c·T leaves.
func decorate(g *graph.Graph, mixingTime int, c float64, rng *rand.Rand) *graph.Graph {
	var marked []int32
	for node := range int32(g.Nodes()) {
		if rng.IntN(mixingTime) == 0 {
			marked = append(marked, node)
		}
	}
	leaves := max(1, int(math.Round(c*float64(mixingTime))))
	b := graph.NewBuilder(g.Nodes() + len(marked)*(1+leaves))
	for u, v := range g.AllEdges() {
		b.Add(u, v)
	}
	for i, node := range marked {
		centre := int32(g.Nodes() + i*(1+leaves))
		b.Add(node, centre)
		for leaf := range int32(leaves) {
			b.Add(centre, centre+1+leaf)
		}
	}
	return b.Graph()
}

// The columns that name a pair of graphs.
var twinColumns = []Column{{Key: "t", Title: "T"}, {Key: "d", Title: "d"}}

func newFactTable() *Table {
	ratio := func(key, title string) Column { return Column{Key: key, Title: title, Format: "%.2f"} }
	return &Table{Key: "facts", Title: "H beside G", Columns: append(twinColumns[:2:2],
		Column{Key: "c", Title: "c", Format: "%g"}, ratio("claimed_ratio", "1 + c"), ratio("node_ratio", "nodes H/G"),
		ratio("degree_ratio", "degree G/H"), Column{Key: "mixing_g", Title: "mixing G", Format: "%.1f"},
		Column{Key: "mixing_h", Title: "mixing H", Format: "%.1f"}, ratio("mixing_ratio", "mixing H/G"),
	), Notes: []string{
		"The claim: H has about 1 + c times the nodes, an average degree smaller by a like factor, and about the same mixing time.",
		"Mixing is the simple walk's relaxation time 1/(1 − SLEM). A star holds a walk for about 2·c·T steps, and longer on a node of low degree.",
	}}
}

func (p twins) addFacts(t *Table) {
	t.Add(Number(p.mixingTime), Number(p.degree), Number(p.stars), Number(1+p.stars),
		Number(float64(p.h.Nodes())/float64(p.g.Nodes())), Number(p.g.AvgDegree()/p.h.AvgDegree()),
		Number(p.g.Relaxation()), Number(p.h.Relaxation()), Number(p.h.Relaxation()/p.g.Relaxation()))
}
