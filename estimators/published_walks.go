package estimators

import "slices"

// Baseline is a walk as published studies run it: one walker, no burn-in, and
// each node's whole list paid for once. Its zero value is none.
type Baseline struct {
	Walk BaselineWalk
	// CorePages is how many pages [Tours] spends on its core.
	CorePages int
}

// BaselineWalk names a published walk.
type BaselineWalk uint8

// The published walks.
const (
	SimpleWalk BaselineWalk = iota + 1
	NonBacktrackingWalk
	MetropolisWalk
	// LookupWalk is a non-backtracking walk that spends one lookup on the
	// neighbors of each step, for sites whose lists show no degrees.
	LookupWalk
	// Tours walks a core, and then leaves it again and again until it is back.
	Tours
)

type baselineState struct {
	// lookedUp holds the slots that [LookupWalk] has looked up at each step.
	lookedUp [][]int
	// core is the set of nodes that [Tours] merges, and exits are its slots that
	// may lead out. The walk's first coreSteps nodes belong to no tour.
	core             map[Node]bool
	exits            []exit
	coreSteps, tours int
}

type exit struct {
	node Node
	slot int
}

// IsBaseline reports whether the run is one published walk, which no other joins.
func (r *Run) IsBaseline() bool { return r.plan.Baseline.Walk != 0 }

func (w *walker) walkBaseline() {
	w.whole = true
	if !w.yield(Need{Kind: NeedOpen, Node: w.at, Whole: true}) {
		return
	}
	switch w.run.plan.Baseline.Walk {
	case SimpleWalk:
		forever(w.simpleStep)
	case NonBacktrackingWalk:
		forever(w.nonBacktrackingStep)
	case MetropolisWalk:
		forever(w.metropolisStep)
	case LookupWalk:
		forever(func() bool { return w.lookUpNeighbors() && w.nonBacktrackingStep() })
	case Tours:
		if w.walkCore() {
			forever(w.tour)
		}
	}
}

// lookUpNeighbors looks up a uniform subset of a node's slots. That costs
// nothing where all their degrees are known.
func (w *walker) lookUpNeighbors() bool {
	slots := w.known.Slots(w.at)
	chosen := w.subset(len(slots.To), min(len(slots.To), w.known.Access.LookupSize))
	need := Need{Kind: NeedLookup}
	for _, i := range chosen {
		if !IsWall(slots.State(i)) {
			need.Nodes = append(need.Nodes, slots.To[i])
		}
	}
	if !w.yield(need) {
		return false
	}
	w.run.baseline.lookedUp = append(w.run.baseline.lookedUp, chosen)
	return true
}

// subset draws k of the numbers below n, by Floyd's algorithm.
func (w *walker) subset(n, k int) []int {
	chosen := make([]int, 0, k)
	for top := n - k; top < n; top++ {
		i := w.coins.IntN(top + 1)
		if slices.Contains(chosen, i) {
			i = top
		}
		chosen = append(chosen, i)
	}
	return chosen
}

// walkCore walks until the core's pages are spent, and merges the nodes visited.
func (w *walker) walkCore() bool {
	for w.known.Pages < w.run.plan.Baseline.CorePages {
		if !w.nonBacktrackingStep() {
			return false
		}
	}
	state := &w.run.baseline
	state.core, state.coreSteps = map[Node]bool{}, len(w.walk.Nodes)
	var members []Node
	for _, v := range w.walk.Nodes {
		if !state.core[v] {
			state.core[v], members = true, append(members, v)
		}
	}
	for _, v := range members {
		slots := w.known.Slots(v)
		for i, u := range slots.To {
			if !IsWall(slots.State(i)) && !state.core[u] {
				state.exits = append(state.exits, exit{v, i})
			}
		}
	}
	return true
}

// tour leaves the core by a uniformly drawn exit, and walks until it is back. An
// exit that turns out to be a wall gives an empty tour.
func (w *walker) tour() bool {
	state := &w.run.baseline
	if len(state.exits) == 0 {
		return w.yield(Need{Kind: Pause})
	}
	way := state.exits[w.path.IntN(len(state.exits))]
	if !w.moveTo(way.node, 0) {
		return false
	}
	to, wall, alive := w.cross(way.slot)
	if !alive {
		return false
	}
	state.tours++
	alive = w.take(way.slot, to, wall)
	for alive && !state.core[w.at] {
		alive = w.simpleStep()
	}
	return alive
}
