package estimators_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators"
)

// wall stands for a wall among a node's neighbors.
const wall = -1

// walkOver takes so many steps with each of the first walkers, on a graph that is
// wholly known. Each node has one list, or two that are each other's inverse.
func walkOver(lists [][][]int, plan estimators.Plan, steps int) *estimators.Run {
	return walkWith(estimators.Access{}, lists, plan, steps)
}

func walkWith(access estimators.Access, lists [][][]int, plan estimators.Plan, steps int) *estimators.Run {
	access.Inverse = [][]int{{0}, {1, 0}}[len(lists[0])-1]
	known := &estimators.Known{Access: access, Pages: len(lists)}
	for _, own := range lists {
		slots := &estimators.Slots{}
		for _, list := range own {
			for _, u := range list {
				state := estimators.Open
				if u == wall {
					state = 1
				}
				slots.To, slots.States = append(slots.To, estimators.Node(u)), append(slots.States, state)
			}
			slots.Ends = append(slots.Ends, int32(len(slots.To)))
		}
		v := known.Add()
		known.SetFields(v)
		known.Open(v, slots)
	}
	run := estimators.NewRun(known, plan)
	for i := range estimators.FirstWalkers {
		for range run.Walker(0) {
			if len(run.Walks[i].Nodes) > steps {
				break
			}
		}
	}
	return run
}

// follows has followers and following, with two mutuals, a leaf and four walls.
var follows = [][][]int{
	{{1, 2, 3}, {1, wall}},
	{{0, 2}, {0}},
	{{3, wall, wall}, {0, 1, 3}},
	{{2, 4}, {0, 2, wall}},
	{{}, {3}},
}

var walkMethods = []estimators.Method{estimators.Reweighted, estimators.Rejection, estimators.MaxDegree, estimators.Metropolis}

func TestWalksHaveTheirStationaryDistribution(t *testing.T) {
	for _, method := range walkMethods {
		run := walkOver(follows, estimators.Plan{Method: method}, 250_000)
		want := []float64{5.0 / 20, 3.0 / 20, 6.0 / 20, 5.0 / 20, 1.0 / 20}
		if method == estimators.Metropolis {
			want = slices.Repeat([]float64{0.2}, 5)
		}
		got := make([]float64, 5)
		for _, walk := range run.Walks {
			for _, v := range walk.Nodes {
				got[v] += 1 / float64(run.Steps())
			}
		}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.003 }) {
			t.Errorf("%s: visits %.4f, want %.4f", method, got, want)
		}
	}
}

func TestPublishedEstimatorsConvergeToTheExactAnswer(t *testing.T) {
	for _, method := range walkMethods {
		run := walkOver(follows, estimators.Plan{Method: method}, 50_000)
		for _, sizeMethod := range []estimators.SizeMethod{estimators.SizeAuto, estimators.SizeKatzir} {
			a := run.Analyze(sizeMethod)
			values := make([]float64, 5)
			values[slices.Index(a.Weights.Nodes, 4)] = 1
			for name, ratio := range map[string]float64{
				"size": a.Size.Value / 5, "degree": a.AvgDegree.Value / 4, "share": a.Weights.Share(values).Value / 0.2,
				"walls": a.Walls[1] / 0.2, "norm": a.PiNorm / (math.Sqrt(96) / 20),
			} {
				if !(math.Abs(ratio-1) < 0.03) {
					t.Errorf("%s, %s: the %s is %.3f of the truth", method, sizeMethod, name, ratio)
				}
			}
		}
	}
}

// ring joins each of n nodes to the two next on either side.
func ring(n int) (lists [][][]int) {
	for v := range n {
		lists = append(lists, [][]int{{(v + 1) % n, (v + 2) % n, (v + n - 1) % n, (v + n - 2) % n}})
	}
	return lists
}

func TestMixingTimeFollowsTheSpectralGap(t *testing.T) {
	for _, n := range []int{30, 100, 300} {
		angle := 2 * math.Pi / float64(n)
		relaxation := 1 / (1 - (math.Cos(angle)+math.Cos(2*angle))/2)
		got := float64(walkOver(ring(n), estimators.Plan{Method: estimators.Rejection}, 100_000).Analyze(estimators.SizeAuto).MixingTime)
		if got < relaxation/2 || got > 5*relaxation {
			t.Errorf("a ring of %d: T = %v, against a relaxation time of %.0f", n, got, relaxation)
		}
	}
}

func Example() {
	run := walkOver(ring(50), estimators.Plan{Method: estimators.Reweighted}, 20_000)
	a := run.Analyze(estimators.SizeAuto)
	even := make([]float64, len(a.Weights.Nodes))
	for i, v := range a.Weights.Nodes {
		even[i] = float64(1 - v%2)
	}
	fmt.Printf("size %.0f, of which a share of %.1f is even\n", a.Size.Value, a.Weights.Share(even).Value)
	// Output: size 50, of which a share of 0.5 is even
}

// ringOfHubs has lists of several lengths, with a wall on every third node.
func ringOfHubs(n int) [][][]int {
	lists := ring(n)
	for v := 3; v < n-2; v++ {
		if v%2 == 0 {
			lists[0][0], lists[v][0] = append(lists[0][0], v), append(lists[v][0], 0)
		}
		if v%3 == 0 {
			lists[v][0] = append(lists[v][0], wall)
		}
	}
	return lists
}

func TestAutoKeepsItsStationaryDistribution(t *testing.T) {
	for name, lists := range map[string][][][]int{"follows": follows, "hubs": ringOfHubs(12)} {
		for _, access := range []estimators.Access{
			{}, {Independent: true}, {EntryFields: true, EntryDegrees: true, EntryWalls: true, PageSize: 4},
		} {
			run := walkWith(access, lists, estimators.Plan{}, 100_000)
			want, got := make([]float64, len(lists)), make([]float64, len(lists))
			for v := range want {
				// Lists of more than half their first pages are damped.
				degree, knee := float64(run.Known.Degree(estimators.Node(v))), float64(len(lists[0])*access.PageSize/2)
				if want[v] = degree; knee > 0 {
					want[v] *= math.Pow(min(1, knee/degree), 0.3)
				}
			}
			floats.Scale(1/floats.Sum(want), want)
			for _, walk := range run.Walks {
				for _, v := range walk.Nodes {
					got[v] += 1 / float64(run.Steps())
				}
			}
			if !floats.EqualApprox(got, want, 0.004) {
				t.Errorf("%s, %+v: visits %.4f, want %.4f", name, access, got, want)
			}
			for _, method := range []estimators.SizeMethod{estimators.SizeAuto, estimators.SizeKatzir} {
				if size := run.Analyze(method).Size.Value; !(math.Abs(size/float64(len(lists))-1) < 0.02) {
					t.Errorf("%s, %+v: the %s size is %.3f, want %d", name, access, method, size, len(lists))
				}
			}
		}
	}
}
