package estimators

import (
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
)

const (
	// firstPilot is each walker's length at the first estimate of T.
	firstPilot = 64
	// walksPerMixingTime is how many times longer than T a walk must be to show it.
	walksPerMixingTime = 8
	// mixingWindow bounds the steps of each walk that the estimate of T reads.
	mixingWindow = 1 << 17
)

// mixingClock keeps a sampler's T. It is estimated anew whenever the walks have
// doubled, because longer walks show slower parts of the graph.
type mixingClock struct {
	steps, due int
	trusted    bool
}

// mixingKnown reports whether the walks are long enough to sample.
func (r *walks) mixingKnown() bool {
	r.currentMixingTime()
	return r.plan.MixingTime > 0 || r.mixing.trusted
}

func (r *walks) currentMixingTime() int {
	if r.plan.MixingTime > 0 {
		return r.plan.MixingTime
	}
	clock := &r.mixing
	clock.due = max(clock.due, firstPilot)
	behind := func(walk *path) bool { return len(walk.nodes) <= clock.due }
	if clock.due <= mixingWindow && !slices.ContainsFunc(r.firstPaths(), behind) {
		clock.steps = r.estimateMixingTime()
		clock.trusted = clock.trusted || clock.steps*walksPerMixingTime <= clock.due || clock.due == mixingWindow
		clock.due *= 2
	}
	return clock.steps
}

// mixingTime returns the T that was given or used, or else estimates it.
func (r *walks) mixingTime() int {
	switch {
	case r.plan.MixingTime > 0:
		return r.plan.MixingTime
	case r.mixing.trusted:
		return r.mixing.steps
	}
	return r.estimateMixingTime()
}

// estimateMixingTime finds the lag at which a walk has forgotten where it was.
//
// The chance of standing on the same node k steps later, weighted by 1/π, is
// Σ λ_i^k over the chain's eigenvalues, and for two separate walks it is 1. The
// excess is the mean χ² distance from π after k/2 steps (Levin and Peres 2017,
// chapter 12). T is the end of the first octave of lags in which the excess is
// not clearly above 1. It is at least the depth of a tree that holds as many
// nodes as the walks can tell apart, since a large graph shows few returns.
func (r *walks) estimateMixingTime() int {
	var paths [][]known.Node
	longest := 0
	for _, walk := range r.firstPaths() {
		path := walk.nodes[:min(len(walk.nodes), mixingWindow)]
		paths, longest = append(paths, path), max(longest, len(path))
	}
	counts := make([]int32, r.graph.Len())
	apart := r.meetingRate(paths, counts)
	lag := 2
	for ; 2*lag < longest; lag *= 2 {
		hits, squares, pairs := r.returns(paths, lag, counts)
		if hits-2*apart*pairs <= math.Sqrt(squares) {
			break
		}
	}
	return max(2*lag, r.treeDepth(paths))
}

// meetingRate is the mean of [x = y]/W(x) over steps x and y of different walks.
func (r *walks) meetingRate(paths [][]known.Node, counts []int32) float64 {
	var hits, pairs, earlier float64
	for _, path := range paths {
		for _, v := range path {
			hits += float64(counts[v]) / r.weightOf(v)
		}
		for _, v := range path {
			counts[v]++
		}
		pairs += earlier * float64(len(path))
		earlier += float64(len(path))
	}
	clear(counts)
	return hits / max(pairs, 1)
}

// returns sums [x = y]/W(x), and its square, over the pairs of steps of one walk
// whose distance is in [lag, 2·lag).
func (r *walks) returns(paths [][]known.Node, lag int, window []int32) (hits, squares, pairs float64) {
	for _, path := range paths {
		for t := lag; t < len(path); t++ {
			window[path[t-lag]]++
			if t >= 2*lag {
				window[path[t-2*lag]]--
			}
			hit := float64(window[path[t]]) / r.weightOf(path[t])
			hits, squares, pairs = hits+hit, squares+hit*hit, pairs+float64(min(lag, t-lag+1))
		}
		for _, v := range path {
			window[v] = 0
		}
	}
	return hits, squares, pairs
}

// treeDepth is 2·ln(m²)/ln(b), for m opened nodes and the walks' geometric mean
// degree b: m nodes that do not meet suggest a graph of m².
func (r *walks) treeDepth(paths [][]known.Node) int {
	var logs, steps float64
	for _, path := range paths {
		for _, v := range path[:min(len(path), 16*firstPilot)] {
			logs, steps = logs+math.Log(float64(r.graph.Degree(v))), steps+1
		}
	}
	branching := max(logs/max(steps, 1), math.Ln2)
	return int(math.Ceil(4 * math.Log(float64(r.graph.Tally().Downloaded+1)) / branching))
}
