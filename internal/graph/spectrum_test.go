package graph_test

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/crawlsample/crawlsample/internal/graph"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func joined(n int, are func(u, v int) bool) *graph.Graph {
	b := graph.NewBuilder(n)
	for u := range n {
		for v := range u {
			if are(u, v) {
				b.Add(int32(u), int32(v))
			}
		}
	}
	return b.Graph()
}

func path(n int, closed bool) *graph.Graph {
	b := graph.NewBuilder(n)
	for u := range int32(n - 1) {
		b.Add(u, u+1)
	}
	if closed {
		b.Add(0, int32(n-1))
	}
	return b.Graph()
}

func constant(g *graph.Graph, p float64) *graph.Chain {
	return graph.UniformChain(g, func(int32, int) float64 { return p })
}

func spectrum(t testing.TB, c *graph.Chain) graph.Spectrum {
	t.Helper()
	s, err := c.Spectrum(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSLEMAgainstClosedForms(t *testing.T) {
	cube := joined(256, func(u, v int) bool { return bits.OnesCount(uint(u^v)) == 1 })
	for name, test := range map[string]struct {
		chain *graph.Chain
		want  float64
	}{
		"one edge":        {graph.SimpleChain(path(2, false)), 1},
		"lazy edge":       {constant(path(2, false), 0.5), 0},
		"triangle":        {graph.SimpleChain(path(3, true)), 0.5},
		"complete":        {graph.SimpleChain(joined(40, func(int, int) bool { return true })), 1.0 / 39},
		"even cycle":      {graph.SimpleChain(path(1000, true)), 1},
		"odd cycle":       {graph.SimpleChain(path(1001, true)), math.Cos(math.Pi / 1001)},
		"path":            {constant(path(2000, false), 0.5), math.Cos(math.Pi / 2000)},
		"star":            {constant(joined(301, func(_, v int) bool { return v == 0 }), 1.0/300), 1 - 1.0/300},
		"lazy hypercube":  {constant(cube, 1.0/16), 1 - 1.0/8},
		"brisk hypercube": {constant(cube, 0.12), 16*0.12 - 1},
		"two components":  {constant(graph.FromEdges(4, [][2]int32{{0, 1}, {2, 3}}), 0.5), 1},
	} {
		got := spectrum(t, test.chain)
		if math.Abs(got.SLEM-test.want) > 1e-9 || (got.SLEM == 1) != (test.want == 1) || got.Rough {
			t.Errorf("%s: %+v, want %.10f", name, got, test.want)
		}
	}
}

func denseSLEM(t *testing.T, c *graph.Chain) float64 {
	t.Helper()
	n, pi := c.Graph.Nodes(), c.Stationary()
	matrix := mat.NewSymDense(n, nil)
	for u := range n {
		matrix.SetSym(u, u, c.Stay(int32(u)))
		for k, v := range c.Graph.Neighbors(int32(u)) {
			matrix.SetSym(u, int(v), c.Moves(int32(u))[k]*math.Sqrt(pi[u]/pi[v]))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(matrix, false) {
		t.Fatal("no dense factorization")
	}
	values := eigen.Values(nil)
	return max(values[n-2], -values[0])
}

func TestSLEMAgainstADenseSolver(t *testing.T) {
	for seed := range uint64(8) {
		rng := seeded(seed)
		for name, g := range map[string]*graph.Graph{
			"sparse":           graph.GNP(200, 0.012, rng).Connected(),
			"dense":            graph.GNP(120, 0.4, rng),
			"social":           graph.Social(graph.SocialOptions{Nodes: 200, AvgDegree: 5}, rng).Graph,
			"two communities":  graph.TwoCommunities(80, 0.2, 1, rng),
			"nearly bipartite": joined(100, func(u, v int) bool { return (u+v)%2 == 1 && rng.IntN(4) == 0 || u == 2 && v == 0 }).Connected(),
		} {
			metropolis := graph.UniformChain(g, func(u int32, k int) float64 { return 1 / float64(max(g.Degree(u), g.Degree(g.Neighbors(u)[k]))) })
			for i, c := range []*graph.Chain{graph.SimpleChain(g), constant(g, 1/float64(g.MaxDegree())), metropolis} {
				if got, want := spectrum(t, c).SLEM, denseSLEM(t, c); math.Abs(got-want) > 1e-9 {
					t.Errorf("%s, seed %d, chain %d: %.10f, want %.10f", name, seed, i, got, want)
				}
			}
		}
	}
}

func TestMixingTimeBracketsTheWorstStart(t *testing.T) {
	g := graph.TwoCommunities(30, 0.3, 3, seeded(1))
	c, worst := graph.SimpleChain(g), 0.0
	for start := range g.Nodes() {
		now, next := make([]float64, g.Nodes()), make([]float64, g.Nodes())
		now[start] = 1
		for steps, distance := 1.0, 1.0; distance > 0.25; steps++ {
			c.Step(now, next)
			now, next, distance, worst = next, now, 0, max(worst, steps)
			for u, p := range c.Stationary() {
				distance += math.Abs(now[u]-p) / 2
			}
		}
	}
	if atLeast, atMost := spectrum(t, c).MixingTime(0.25); worst < atLeast || worst > atMost {
		t.Errorf("the worst start takes %g steps, outside %g to %g", worst, atLeast, atMost)
	}
}

func TestSpectrumStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := constant(path(100, false), 0.5).Spectrum(ctx); err == nil {
		t.Error("no error")
	}
}

func BenchmarkSpectrum(b *testing.B) {
	g := graph.Social(graph.SocialOptions{Nodes: 50_000}, seeded(1))
	c := constant(g.Graph, 1/float64(g.MaxDegree()))
	for b.Loop() {
		spectrum(b, c)
	}
}
