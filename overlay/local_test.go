package overlay_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

var defaults = overlay.Config{Rho: overlay.DefaultRho, Quantum: overlay.DefaultQuantum}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// A plain walk would spend half of its time at the center of this star.
func Example() {
	star := graph.FromEdges(5, [][2]int32{{0, 1}, {0, 2}, {0, 3}, {0, 4}})
	rng := rand.New(rand.NewPCG(1, 1))
	local, err := overlay.NewLocal(context.Background(), star, overlay.Config{Rho: 10, Quantum: 0.1}, rng)
	if err != nil {
		panic(err)
	}
	center := 0
	for range 10_000 {
		if local.Sample(0, &overlay.Walk{Chain: overlay.RWD, TTL: 100, Seed: rng.Uint64()}) == "0" {
			center++
		}
	}
	fmt.Printf("%.1f\n", float64(center)/10_000)
	// Output: 0.2
}

func social(t testing.TB, nodes int) (*graph.Graph, *overlay.Local) {
	t.Helper()
	g := graph.Social(graph.SocialOptions{Nodes: nodes, AvgDegree: 6}, seeded(1)).Graph
	config, _, err := overlay.Config{Quantum: overlay.DefaultQuantum}.For(g)
	if err != nil {
		t.Fatal(err)
	}
	local, err := overlay.NewLocal(t.Context(), g, config, seeded(2))
	if err != nil {
		t.Fatal(err)
	}
	return g, local
}

// fits reports whether counts could be draws from a distribution.
func fits(counts, distribution []float64, draws float64) bool {
	statistic, cells := 0.0, 0.0
	for i, p := range distribution {
		if p > 0 {
			statistic, cells = statistic+(counts[i]-draws*p)*(counts[i]-draws*p)/(draws*p), cells+1
		} else if counts[i] > 0 {
			return false
		}
	}
	return distuv.ChiSquared{K: cells - 1}.Survival(statistic) > 0.001
}

// Short walks, still far from uniform, must end where the matrix says, which is
// what lets the lab compute with the matrix.
func TestWalksFollowTheMatrix(t *testing.T) {
	const walks, ttl = 40_000, 8
	g, local := social(t, 40)
	for _, chain := range []overlay.Chain{overlay.RWD, overlay.Metropolis, overlay.MaxDegree} {
		matrix := local.Chain(chain)
		now, next, messages := make([]float64, 40), make([]float64, 40), 0.0
		now[0] = 1
		for range ttl {
			messages += matrix.Step(now, next)
			now, next = next, now
		}
		counts, hops, rng := make([]float64, 40), 0, seeded(3)
		for range walks {
			w := overlay.Walk{Chain: chain, TTL: ttl, Seed: rng.Uint64()}
			end, _ := g.Node(local.Sample(0, &w))
			counts[end]++
			hops += w.Hops
		}
		if !fits(counts, now, walks) || math.Abs(float64(hops)/walks/messages-1) > 0.01 {
			t.Errorf("%s: ends %v in %d hops; want %.4f and %.0f", chain, counts, hops, now, messages*walks)
		}
	}
}

func TestLevelledWalksEndWhereTheModelSays(t *testing.T) {
	const walks = 40_000
	g, local := social(t, 40)
	local.Level()
	for _, ttl := range []int{1, 3, 8, 13} {
		want, messages := overlay.NewLevelled(g, overlay.Rounds).After(0, ttl)
		counts, hops, rng := make([]float64, 40), 0, seeded(3)
		for range walks {
			w := overlay.Walk{Chain: overlay.Levelled, TTL: ttl, Seed: rng.Uint64()}
			end, _ := g.Node(local.Sample(0, &w))
			counts[end]++
			hops += w.Hops
		}
		if !fits(counts, want, walks) || math.Abs(float64(hops)/walks/messages-1) > 0.01 {
			t.Errorf("%d steps end at %v in %d hops; want %.4f and %.0f", ttl, counts, hops, want, messages*walks)
		}
	}
}

func TestNodesHoldTheChainsOfTheirDefinitions(t *testing.T) {
	g, local := social(t, 80)
	rwd := local.Chain(overlay.RWD)
	for u := range int32(g.Nodes()) {
		for k, v := range g.Neighbors(u) {
			metropolis, maxDegree := 1/float64(max(g.Degree(u), g.Degree(v))), 1/float64(g.MaxDegree())
			got := []float64{
				local.Chain(overlay.Metropolis).Moves(u)[k], overlay.DegreeChain(g, overlay.Metropolis).Moves(u)[k],
				local.Chain(overlay.MaxDegree).Moves(u)[k], overlay.DegreeChain(g, overlay.MaxDegree).Moves(u)[k],
			}
			if !slices.Equal(got, []float64{metropolis, metropolis, maxDegree, maxDegree}) {
				t.Fatalf("%d to %d: %v", u, v, got)
			}
			// A NACK may be for a quantum that was only set aside, so one can be left.
			if min(rwd.Stay(u), rwd.Stay(v)) > 2*overlay.DefaultQuantum {
				t.Fatalf("%d and %d both keep weight: %g and %g", u, v, rwd.Stay(u), rwd.Stay(v))
			}
		}
	}
}

func TestSettingsFitTheGraph(t *testing.T) {
	b := graph.NewBuilder(251)
	for leaf := range int32(250) {
		b.Add(250, leaf)
	}
	star := b.Graph()
	if config, note, err := (overlay.Config{Quantum: 0.1}).For(star); config.Rho != 250 || note == "" || err != nil {
		t.Errorf("got %+v, %q, %v", config, note, err)
	}
	for _, config := range []overlay.Config{defaults, {Quantum: 0}, {Quantum: math.NaN()}, {Quantum: 2}, {Rho: -1, Quantum: 0.1}} {
		if _, _, err := config.For(star); err == nil {
			t.Errorf("%+v passes", config)
		}
	}
}

func TestLevelledWalkTendsToUniform(t *testing.T) {
	tree := graph.FromEdges(8, [][2]int32{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {4, 5}, {5, 6}, {5, 7}})
	g, _ := social(t, 100)
	for _, g := range []*graph.Graph{tree, g} {
		end, messages := overlay.NewLevelled(g, 1).After(1, 2000)
		for node, p := range end {
			if math.Abs(p*float64(g.Nodes())-1) > 1e-6 || messages > 2000 {
				t.Fatalf("node %d of %d has probability %g after %g messages", node, g.Nodes(), p, messages)
			}
		}
	}
}

func TestLevelledWalkNeverTurnsBack(t *testing.T) {
	ring := graph.FromEdges(9, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 7}, {7, 8}, {8, 0}})
	// Three steps reach 3 or 6, and the levelling step spreads each over three nodes.
	end, messages := overlay.NewLevelled(ring, 4).After(0, 4)
	for node, p := range end {
		want := 0.0
		if node >= 2 && node <= 7 {
			want = 1.0 / 6
		}
		if math.Abs(p-want) > 1e-12 || math.Abs(messages-(3+2.0/3)) > 1e-12 {
			t.Fatalf("ends %v after %g messages", end, messages)
		}
	}
}

func BenchmarkSetup(b *testing.B) {
	for b.Loop() {
		social(b, 50_000)
	}
}
