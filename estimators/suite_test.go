package estimators

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Every method in [Methods] and [Baselines] passes these tests.

// follows has followers and following, with two mutuals, a leaf and four walls. It
// has 5 nodes and 20 slots.
var follows = [][][]int{
	{{1, 2, 3}, {1, gone}},
	{{0, 2}, {0}},
	{{3, gone, gone}, {0, 1, 3}},
	{{2, 4}, {0, 2, gone}},
	{{}, {3}},
}

func isLeaf(number int) bool { return number == 4 }

func wantRatios(t *testing.T, method string, ratios map[string]float64) {
	t.Helper()
	for name, ratio := range ratios {
		if !(math.Abs(ratio-1) < 0.04) {
			t.Errorf("%s: the %s is %.3f of the truth", method, name, ratio)
		}
	}
}

func wantSound(t *testing.T, m Method, g *known.Graph, s *weights.Sample) {
	t.Helper()
	if m.Name == "" || m.Summary == "" {
		t.Errorf("%q does not describe itself", m.Name)
	}
	if slices.Min(s.Full) < 0 || slices.ContainsFunc(s.Nodes, func(v known.Node) bool { return g.WallOf(v) != known.NoWall }) {
		t.Errorf("%s gives a negative weight, or one to a closed account: %v", m.Name, s.Full)
	}
}

func TestEveryMethodConvergesToTheExactAnswer(t *testing.T) {
	for _, method := range Methods {
		for _, collisions := range []bool{false, true} {
			g, run := rich(follows).runFor(t, from(method, Plan{Collisions: collisions}), 5000)
			a := run.Analyze()
			wantSound(t, method, g, a.Sample)
			wantRatios(t, method.Name, map[string]float64{
				"size": a.Size.Value / 5, "degree": a.AvgDegree().Value / 4, "walls": a.Walls[adapters.Gone] / 0.2,
				"share": a.Sample.Share(valuesOf(g, a.Sample, isLeaf)).Value / 0.2,
			})
		}
	}
}

func TestEveryBaselineConvergesToTheExactAnswer(t *testing.T) {
	// The size baselines count a wall's entry as a neighbor, and correct for that
	// as if walls were spread evenly. So they are exact only without walls.
	wallFree := [][][]int{{{1, 2}}, {{0, 2}}, {{0, 1, 3}}, {{2, 4}}, {{3}}}
	for _, baseline := range Baselines {
		lists, degree := follows, 4.0
		if !baseline.Share {
			lists, degree = wallFree, 2
		}
		var method Method
		g, run := rich(lists).runFor(t, func(g *known.Graph) (Run, error) {
			method = baseline.For(Study{Budget: 15, Holds: func(v known.Node) bool { return g.ID(v) == "4" }})
			return from(method, Plan{})(g)
		}, 2000)
		a := run.Analyze()
		wantSound(t, method, g, a.Sample)
		ratios := map[string]float64{}
		if baseline.Share {
			ratios["share"] = weights.Average(a.Sample.Full, valuesOf(g, a.Sample, isLeaf)) / 0.2
		}
		if baseline.AvgDegree {
			ratios["degree"] = weights.Average(a.Sample.Full, a.Slots(a.Sample)) / degree
		}
		if baseline.Size {
			ratios["size"] = a.Size.Value / 5
		}
		wantRatios(t, baseline.Name, ratios)
	}
}

func TestEverySamplerDrawsEachNodeEquallyOften(t *testing.T) {
	for _, method := range Methods {
		if !method.Draws() {
			continue
		}
		g, run := rich(follows).runFor(t, from(method, Plan{Sampling: true}), 5000)
		ratios, drawn := map[string]float64{}, run.Draws().Nodes()
		for v := range follows {
			ratios["share of node "+strconv.Itoa(v)] = 0
		}
		for _, v := range drawn {
			ratios["share of node "+g.ID(v)] += 5 / float64(len(drawn))
		}
		wantRatios(t, method.Name, ratios)
	}
}

func TestAnalyzingChangesNothing(t *testing.T) {
	for _, method := range Methods {
		_, run := rich(ring(300)).runFor(t, from(method, Plan{}), 1500)
		if first, second := run.Analyze(), run.Analyze(); !slices.Equal(first.Sample.Full, second.Sample.Full) {
			t.Errorf("%s weighs the same pages in two ways", method.Name)
		}
	}
}
