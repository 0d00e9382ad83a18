package graph_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

func Example() {
	var b graph.NamedBuilder
	for _, edge := range [][2]string{{"ann", "bob"}, {"bob", "ann"}, {"bob", "cyd"}, {"x", "y"}} {
		b.Add([]byte(edge[0]), []byte(edge[1]))
	}
	g := b.Graph().Connected()
	bob, _ := g.Node("bob")
	fmt.Println(g.Nodes(), g.Edges(), g.Degree(bob))
	// Output: 3 2 2
}

func asCSV(t interface{ Fatal(...any) }, g *graph.Graph) string {
	var out strings.Builder
	if err := g.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func named(edges [][]string) *graph.Graph {
	var b graph.NamedBuilder
	for _, edge := range edges {
		b.Add([]byte(edge[0]), []byte(edge[1]))
	}
	return b.Graph()
}

func TestBuilderAgainstMaps(t *testing.T) {
	testenv.SeedRapid(t)
	ids := rapid.OneOf(rapid.StringMatching(`[0-9]{1,2}`), rapid.StringMatching(`[19][0-9]{2,9}`), rapid.StringMatching(`[a-c.é]{1,2}`))
	rapid.Check(t, func(t *rapid.T) {
		edges := rapid.SliceOf(rapid.SliceOfN(ids, 2, 2)).Draw(t, "edges")
		want := map[string]map[string]bool{}
		for _, edge := range edges {
			for end, id := range edge {
				if other := edge[1-end]; other != id {
					if want[id] == nil {
						want[id] = map[string]bool{}
					}
					want[id][other] = true
				}
			}
		}
		g := named(edges)
		if g.Nodes() != len(want) {
			t.Fatalf("%d nodes, want %d", g.Nodes(), len(want))
		}
		for _, id := range append(slices.Collect(maps.Keys(want)), ids.Draw(t, "any id")) {
			node, found := g.Node(id)
			if found != (want[id] != nil) {
				t.Fatalf("%q found: %t", id, found)
			} else if !found {
				continue
			}
			strange := func(v int32) bool { return !want[id][g.ID(v)] }
			if list := g.Neighbors(node); g.ID(node) != id || len(list) != len(want[id]) || !slices.IsSorted(list) || slices.ContainsFunc(list, strange) {
				t.Fatalf("%q has %v, want %v", id, list, want[id])
			}
		}
		if shuffled := named(rapid.Permutation(edges).Draw(t, "order")); asCSV(t, shuffled) != asCSV(t, g) {
			t.Fatal("the order of the edges changes the graph")
		}
		largest := g.Connected()
		for node := range int32(largest.Nodes()) {
			if found, _ := largest.Node(largest.ID(node)); found != node || largest.Degree(node) != len(want[largest.ID(node)]) {
				t.Fatalf("the largest component has lost something of %q", largest.ID(node))
			}
		}
	})
}

func TestComponents(t *testing.T) {
	g := graph.FromEdges(8, [][2]int32{{7, 1}, {0, 4}, {3, 6}, {6, 5}, {5, 7}})
	component, sizes := g.Components()
	if !slices.Equal(component, []int32{0, 1, 2, 1, 0, 1, 1, 1}) || !slices.Equal(sizes, []int{2, 5, 1}) || !slices.Equal(g.LargestComponent(), []int32{1, 3, 5, 6, 7}) {
		t.Errorf("components %v of sizes %v", component, sizes)
	}
}

func save(t testing.TB, content string) string {
	t.Helper()
	return testenv.File(t, "edges.csv", content)
}

func TestRead(t *testing.T) {
	g, err := graph.Read(save(t, "9,9\n3,2\n2,1\n1,2\n2,3\n\"a,b\",1\n"))
	if want := "source,target\n1,2\n1,\"a,b\"\n2,3\n"; err != nil || asCSV(t, g) != want {
		t.Fatalf("got %v, %v", g, err)
	}
	for _, content := range []string{"", "# nothing\n", "1,1\n"} {
		if _, err := graph.Read(save(t, content)); !adapters.IsBadInput(err) {
			t.Errorf("%q gives %v", content, err)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"100000", "1e+05"}: true, {"7", "7.0"}: true, {"7", "７"}: true, {"Zoë", "Zoe\u0308"}: true, {"a b", "a\u00a0b"}: true,
		{"7", "007"}: false, {"ANN", "Ann"}: true, {"7", "7.5"}: false,
	} {
		if _, _, found := named([][]string{pair[:]}).LookAlikes(); found != want {
			t.Errorf("%q: %t", pair, found)
		}
	}
}

func TestGNPJoinsEachPairEquallyOften(t *testing.T) {
	const draws, p = 20_000, 0.3
	rng, counts := seeded(1), map[[2]int32]float64{}
	for range draws {
		for u, v := range graph.GNP(5, p, rng).AllEdges() {
			counts[[2]int32{u, v}]++
		}
	}
	for pair, count := range counts {
		if math.Abs(count-draws*p) > 4*math.Sqrt(draws*p*(1-p)) || len(counts) != 10 {
			t.Errorf("%v, one of %d pairs, is joined %g times", pair, len(counts), count)
		}
	}
	if none, all := graph.GNP(9, 0, rng).Edges(), graph.GNP(9, 1, rng).Edges(); none != 0 || all != 36 {
		t.Errorf("p = 0 gives %d edges, and p = 1 gives %d", none, all)
	}
}

func TestTwoCommunitiesAreJoinedByAMatching(t *testing.T) {
	ends := map[int32]bool{}
	for u, v := range graph.TwoCommunities(50, 0.2, 30, seeded(1)).AllEdges() {
		if u < 50 && v >= 50 {
			ends[u], ends[v] = true, true
		}
	}
	if len(ends) != 60 {
		t.Errorf("the bridges have %d distinct ends", len(ends))
	}
}

func TestConfigurationKeepsDegrees(t *testing.T) {
	degrees := slices.Repeat([]int{1, 3, 8}, 2000)
	g, short := graph.Configuration(degrees, seeded(1)), 0
	for node, degree := range degrees {
		if g.Degree(int32(node)) > degree {
			t.Fatalf("node %d has degree %d, over %d", node, g.Degree(int32(node)), degree)
		}
		short += degree - g.Degree(int32(node))
	}
	if short > 60 {
		t.Errorf("%d edge ends were erased", short)
	}
}

func TestSocialGraphLooksSocial(t *testing.T) {
	s := graph.Social(graph.SocialOptions{Nodes: 20_000}, seeded(1))
	var inside, closed, labelled, labelledEnds float64
	for u, v := range s.AllEdges() {
		if s.Community[u] == s.Community[v] {
			inside++
		}
		if slices.ContainsFunc(s.Neighbors(v), func(w int32) bool { _, found := slices.BinarySearch(s.Neighbors(u), w); return found }) {
			closed++
		}
	}
	for node, label := range s.Label {
		if label {
			labelled, labelledEnds = labelled+1, labelledEnds+float64(s.Degree(int32(node)))
		}
	}
	edges := float64(s.Edges())
	for what, holds := range map[string]bool{
		"connected":                 len(s.LargestComponent()) == 20_000,
		"near its average degree":   s.AvgDegree() > 11 && s.AvgDegree() < 15,
		"heavy-tailed":              s.MaxDegree() > 500,
		"made of communities":       inside/edges > 0.6,
		"rich in triangles":         closed/edges > 0.4,
		"labelled more at the hubs": labelledEnds/labelled > 1.2*(2*edges-labelledEnds)/(20_000-labelled),
	} {
		if !holds {
			t.Errorf("the graph is not %s", what)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	g := graph.Social(graph.SocialOptions{Nodes: 150_000}, seeded(1))
	for name, format := range map[string]string{"numbers": "%d,%d\n", "names": "user%d,user%d\n", "quoted": "\"user%d\",\"user%d\"\n"} {
		var file strings.Builder
		for u, v := range g.AllEdges() {
			fmt.Fprintf(&file, format, u, v)
		}
		path := save(b, file.String())
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := graph.Read(path); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*g.Edges()), "ns/edge")
		})
	}
}

func BenchmarkSocial(b *testing.B) {
	for b.Loop() {
		graph.Social(graph.SocialOptions{Nodes: 1_000_000}, seeded(1))
	}
}
