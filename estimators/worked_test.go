package estimators

import (
	"math"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Each published method is worked by hand here, on a triangle with a tail. Its
// degrees are 2, 2, 3, 2 and 1, and nodes 2 and 4 have the trait. So the size is
// 5, the share 2/5 and the average degree 2.
var kite = [][][]int{{{1, 2}}, {{0, 2}}, {{0, 1, 3}}, {{2, 4}}, {{3}}}

// circuit crosses each edge once in each direction, so it stands on each node
// exactly as often as a walk does in the long run.
var circuit = &path{nodes: []known.Node{0, 1, 2, 3, 4, 3, 2, 1, 0, 2}}

func hasTrait(v known.Node) bool { return v == 2 || v == 4 }

func wantExactly(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func shareOf(g *known.Graph, s *weights.Sample) float64 {
	return weights.Average(s.Full, valuesOf(g, s, func(number int) bool { return hasTrait(known.Node(number)) }))
}

func TestReweightedByHand(t *testing.T) {
	g := rich(kite).readWhole(t)
	wantExactly(t, "the share over the circuit", shareOf(g, inverseDegrees(g, circuit)), 2.0/5)
	// (1/3 + 1) / (1/2 + 1/3 + 1/2 + 1)
	wantExactly(t, "the share over 0, 2, 3, 4", shareOf(g, inverseDegrees(g, &path{nodes: []known.Node{0, 2, 3, 4}})), 4.0/7)
}

func TestRejectionByHand(t *testing.T) {
	// A walk stands on the nodes 2, 2, 3, 2 and 1 times in ten, and each is then kept once in ten.
	for _, degree := range []int{2, 2, 3, 2, 1} {
		wantExactly(t, "the chance of being kept", float64(degree)/10*new(Plan).acceptance(degree, 3), 0.1)
	}
	wantExactly(t, "the acceptance of degree 2 for the power 3", (&Plan{Power: 3}).acceptance(2, 3), 4.0/9)
}

func TestMaxDegreeByHand(t *testing.T) {
	// Padded to 3 slots, the leaf stays with probability 2/3, and so for 3 steps on average.
	for degree, stay := range map[int]float64{1: 3, 2: 1.5, 3: 1} {
		wantExactly(t, "the mean stay", new(Plan).meanStay(degree, 3), stay)
	}
}

func TestMetropolisByHand(t *testing.T) {
	// From node 3 it goes to 2 with probability ½·2/3, to 4 with ½, and else stays.
	_, run := rich(kite).runFor(t, from(metropolisAverage.For(Study{}), Plan{}), 1000)
	r := run.(*walks)
	next, departures := map[string]float64{}, 0.0
	for i, v := range r.paths[0].nodes[1:] {
		if r.graph.ID(r.paths[0].nodes[i]) == "3" {
			next[r.graph.ID(v)]++
			departures++
		}
	}
	wantRatios(t, "metropolis", map[string]float64{
		"way in": next["2"] / departures * 3, "way out": next["4"] / departures * 2, "stay": next["3"] / departures * 6,
	})
}

func TestStarsByHand(t *testing.T) {
	g := rich(kite).readWhole(t)
	whole := &starWalk{graph: g}
	wantExactly(t, "the share over the circuit", shareOf(g, whole.weigh(circuit)), 2.0/5)
	// Node 3 lists 2 and 4, and node 0 lists 1 and 2: (1/3 + 1 + 1/3) / (1/3 + 1 + 1/2 + 1/3).
	wantExactly(t, "the share over 3, 0", shareOf(g, whole.weigh(&path{nodes: []known.Node{3, 0}})), 10.0/13)

	site := rich(kite)
	site.traits.EntryCounts, site.traits.LookupSize = false, 1
	g = site.readWhole(t)
	byLookups, visits := &starWalk{graph: g}, make([]int, len(kite))
	for _, x := range circuit.nodes {
		byLookups.lookedUp = append(byLookups.lookedUp, []int{visits[x]})
		visits[x]++
	}
	wantExactly(t, "the share with each slot looked up once", shareOf(g, byLookups.weigh(circuit)), 2.0/5)
}

func TestEgoByHand(t *testing.T) {
	g := rich(kite).readWhole(t)
	wantExactly(t, "the share over the circuit", shareOf(g, balanceLinks(g, circuit, hasTrait)), 2.0/5)
	// At node 0, s_BA = ½ and D_B = 2. At node 2, s_AB = 1 and D_A = 3.
	wantExactly(t, "the share over 0, 2", shareOf(g, balanceLinks(g, &path{nodes: []known.Node{0, 2}}, hasTrait)), 1.0/4)
	wantExactly(t, "the share among others only", shareOf(g, balanceLinks(g, &path{nodes: []known.Node{0, 1}}, hasTrait)), 0)
}

func TestToursByHand(t *testing.T) {
	// The core is the triangle. A tour by its one exit stands on 3 twice and on 4
	// once, on average.
	g := rich(kite).readWhole(t)
	walked := &path{nodes: []known.Node{0, 1, 2, 2, 3, 2, 2, 3, 4, 3, 4, 3, 2}}
	touring := &touring{graph: g, count: 2}
	touring.mergeCore(walked.nodes[:3])
	s := touring.weigh(walked)
	wantExactly(t, "the size", s.Sizes()[0], 5)
	wantExactly(t, "the share", shareOf(g, s), 2.0/5)
}

func TestSizesByHand(t *testing.T) {
	// Of the steps 0, 2, 0, only the two on node 0 are more than one apart. The
	// ratio of their degrees is 1, they collide, and they share both neighbors.
	g, walked := rich(kite).readWhole(t), &path{nodes: []known.Node{0, 2, 0}}
	wantExactly(t, "the size by collisions", sizeByCollisions(g, walked, 1), 1)
	wantExactly(t, "the size by common neighbors", sizeByCommonNeighbors(g, walked, 1), 2)
	// Node 0 lies in the 3 entries of node 2, and node 2 in the 2 of node 0: (3/2 + 2/3) / (1/2 + 1/3).
	wantExactly(t, "the size by induced edges", sizeByInducedEdges(g, &path{nodes: []known.Node{0, 2}}, 0), 13.0/5)
}

// sizesByDefinition follows the formulas pair by pair.
func sizesByDefinition(nodes []known.Node, margin int) (collisions, commonNeighbors, inducedEdges float64) {
	var ratios, same, common, sizes, hits float64
	for j, y := range nodes {
		dy, listed := float64(len(kite[y][0])), map[int]bool{}
		for i, x := range nodes {
			if max(i-j, j-i) <= margin {
				continue
			}
			dx := float64(len(kite[x][0]))
			if ratios += dx / dy; x == y {
				same++
			}
			for _, u := range kite[x][0] {
				if listed[u] = true; slices.Contains(kite[y][0], u) {
					common += 1 / (dx * dy)
				}
			}
		}
		if sizes += float64(len(listed)) / dy; listed[int(y)] {
			hits += 1 / dy
		}
	}
	return ratios / same, ratios / common, sizes / hits
}

func TestSizesFollowTheirDefinitions(t *testing.T) {
	g, walked := rich(kite).readWhole(t), &path{nodes: []known.Node{0, 1, 0, 2, 3, 4, 3, 4, 3, 2, 1, 0, 1, 2}}
	for margin := range 10 {
		collisions, commonNeighbors, inducedEdges := sizesByDefinition(walked.nodes, margin)
		wantExactly(t, "the size by collisions", sizeByCollisions(g, walked, margin), collisions)
		wantExactly(t, "the size by common neighbors", sizeByCommonNeighbors(g, walked, margin), commonNeighbors)
		wantExactly(t, "the size by induced edges", sizeByInducedEdges(g, walked, margin), inducedEdges)
	}
}

func TestMixingTimeFollowsTheSpectralGap(t *testing.T) {
	for _, n := range []int{30, 100, 300} {
		angle := 2 * math.Pi / float64(n)
		relaxation := 1 / (1 - (math.Cos(angle)+math.Cos(2*angle))/2)
		_, run := rich(ring(n)).runFor(t, from(Rejection, Plan{}), 12_000)
		if got := float64(run.Analyze().MixingTime); got < relaxation/2 || got > 5*relaxation {
			t.Errorf("a ring of %d: T = %v, against a relaxation time of %.0f", n, got, relaxation)
		}
	}
}
