package estimators

import (
	"math"
	"slices"
	"testing"
)

// A triangle with a tail: degrees 2, 2, 3, 2 and 1, of which nodes 2 and 4 are labelled.
var kiteLists = [][]Node{{1, 2}, {0, 2}, {0, 1, 3}, {2, 4}, {3}}

// kiteCircuit crosses each edge once in each direction, so it stands on each node
// exactly as often as a walk does in the long run.
var kiteCircuit = []Node{0, 1, 2, 3, 4, 3, 2, 1, 0, 2}

const (
	kiteSize      = 5
	kiteFraction  = 0.4
	kiteAvgDegree = 2
)

func kiteLabel(v Node) float64 {
	if v == 2 || v == 4 {
		return 1
	}
	return 0
}

func kiteRun(walk BaselineWalk, path []Node) *Run {
	known := &Known{Access: Access{Inverse: []int{0}, Tidy: true, EntryFields: true, EntryDegrees: true}}
	for _, list := range kiteLists {
		v := known.Add()
		known.Open(v, &Slots{To: list})
		known.SetFields(v)
	}
	r := NewRun(known, Plan{Method: Reweighted, Baseline: Baseline{Walk: walk}})
	r.Walks = []*Walk{{Nodes: path}}
	return r
}

// wantKite checks that a method answers the given number of tasks, each exactly.
func wantKite(t *testing.T, r *Run, method string, tasks int, tolerance float64) {
	t.Helper()
	all := r.Published(kiteLabel)
	at := slices.IndexFunc(all, func(p Published) bool { return p.Method == method })
	if at < 0 {
		t.Fatalf("%s is not among %v", method, all)
	}
	for _, ratio := range []float64{all[at].Fraction / kiteFraction, all[at].Size / kiteSize, all[at].AvgDegree / kiteAvgDegree} {
		if math.Abs(ratio-1) <= tolerance {
			tasks--
		} else if !math.IsNaN(ratio) {
			t.Errorf("got %+v", all[at])
		}
	}
	if tasks != 0 {
		t.Errorf("%+v lacks %d right answers", all[at], tasks)
	}
}

func TestPublishedMethodsAreExactAtTheStationaryFrequencies(t *testing.T) {
	wantKite(t, kiteRun(SimpleWalk, kiteCircuit), "reweighted", 2, 1e-12)
	wantKite(t, kiteRun(MetropolisWalk, []Node{0, 1, 2, 3, 4}), "metropolis", 2, 1e-12)
	for method, tasks := range map[string]int{"non-backtracking": 2, "star": 2, "ego": 1} {
		wantKite(t, kiteRun(NonBacktrackingWalk, kiteCircuit), method, tasks, 1e-12)
	}
	// The margin cuts into a circuit at either end, which a long walk makes up for.
	long := kiteRun(NonBacktrackingWalk, slices.Repeat(kiteCircuit, 1000))
	for _, method := range []string{"katzir", "hardiman-katzir", "induced-edges"} {
		wantKite(t, long, method+"/0.025", 1, 1e-3)
		wantKite(t, long, method+"/0.125", 1, 1e-3)
	}
}

func TestStarByLookupsIsExactWhenEachSlotIsLookedUpOnce(t *testing.T) {
	r := kiteRun(LookupWalk, kiteCircuit)
	visits := make([]int, kiteSize)
	for _, x := range kiteCircuit {
		r.baseline.lookedUp = append(r.baseline.lookedUp, []int{visits[x]})
		visits[x]++
	}
	wantKite(t, r, "star", 2, 1e-12)
}

func TestToursAreExactAtTheirExpectedVisits(t *testing.T) {
	// The core is the triangle. A tour by its one exit stands on 3 twice and on 4
	// once, on average.
	r := kiteRun(Tours, []Node{0, 1, 2, 2, 3, 2, 2, 3, 4, 3, 4, 3, 2})
	r.baseline = baselineState{core: map[Node]bool{0: true, 1: true, 2: true}, exits: []exit{{2, 2}}, coreSteps: 3, tours: 2}
	wantKite(t, r, "tours", 3, 1e-12)
}

// sizesByDefinition follows the formulas pair by pair.
func sizesByDefinition(path []Node, margin int) (collisions, commonNeighbors, inducedEdges float64) {
	var ratios, same, common, sizes, hits float64
	for j, y := range path {
		dy, listed := float64(len(kiteLists[y])), map[Node]bool{}
		for i, x := range path {
			if max(i-j, j-i) <= margin {
				continue
			}
			dx := float64(len(kiteLists[x]))
			if ratios += dx / dy; x == y {
				same++
			}
			for _, u := range kiteLists[x] {
				if listed[u] = true; slices.Contains(kiteLists[y], u) {
					common += 1 / (dx * dy)
				}
			}
		}
		if sizes += float64(len(listed)) / dy; listed[y] {
			hits += 1 / dy
		}
	}
	return ratios / same, ratios / common, sizes / hits
}

func TestPublishedSizesFollowTheirDefinitions(t *testing.T) {
	path := []Node{0, 1, 0, 2, 3, 4, 3, 4, 3, 2, 1, 0, 1, 2}
	r := kiteRun(NonBacktrackingWalk, path)
	for margin := range 10 {
		var got, want [3]float64
		got[0], got[1] = r.sizesByPairs(path, margin)
		got[2] = r.sizeByInducedEdges(path, margin)
		want[0], want[1], want[2] = sizesByDefinition(path, margin)
		for i := range got {
			if !(math.Abs(got[i]-want[i]) < 1e-9) {
				t.Errorf("margin %d: got %v, want %v", margin, got, want)
			}
		}
	}
}

func TestEgoWithOneGroupOnly(t *testing.T) {
	r := kiteRun(NonBacktrackingWalk, []Node{0, 1, 0, 1})
	if got := r.ego(r.Walks[0].Nodes, kiteLabel).Fraction; got != 0 {
		t.Errorf("a walk that met no labelled node gave %v", got)
	}
}
