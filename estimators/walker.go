package estimators

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// walker is one walk in progress. Its methods return false once the crawl is over.
type walker struct {
	run    *walks
	graph  *known.Graph
	number int
	path   *path
	yield  Yield
	// steps draws the steps and coins all else, so that sampling leaves the path alone.
	steps, coins *rand.Rand
	// trail, if set, has taken over steps.
	trail *known.Trail

	// endsAt, if set, tells the nodes at which the walk ends, which need not be opened.
	endsAt func(known.Node) bool

	at known.Node
	// The walk came through wallSlot if that is not -1, else through the slot of
	// list backList that leads to from.
	from               known.Node
	backList, wallSlot int
	moves, walled      int
}

// pauseEvery is the number of moves between a walker's pauses.
const pauseEvery = 128

// repeating is a walk that takes one kind of step until the crawl is over.
func repeating(step func(*walker) bool) func(*walker) {
	return func(w *walker) {
		for alive := true; alive; {
			alive = step(w)
		}
	}
}

// cross finds out where slot i leads: to an opened node, or to a wall.
func (w *walker) cross(i int) (to known.Node, state known.Wall, alive bool) {
	slots := w.graph.Slots(w.at)
	to, state = slots.To[i], slots.State(i)
	if known.IsWall(state) || state == known.NoWall && w.ready(to) {
		return to, state, true
	}
	if w.endsAt != nil && state != known.Unread && w.graph.Traits.EntryWalls && w.endsAt(to) {
		return to, known.NoWall, true
	}
	alive = w.await(known.Need{Kind: known.NeedCross, Node: w.at, Slot: i, Whole: w.run.whole})
	return slots.To[i], slots.State(i), alive
}

// await yields a need, and marks the step as paid if that took a page.
func (w *walker) await(need known.Need) (alive bool) {
	pages := w.graph.Pages()
	alive = w.yield(need)
	if alive && w.graph.Pages() > pages {
		w.path.paid = len(w.path.nodes)
	}
	return alive
}

func (w *walker) ready(v known.Node) bool {
	slots := w.graph.Slots(v)
	return slots != nil && (!w.run.whole || slots.Unread == 0)
}

// take steps through slot i, which has been crossed. A wall is a self-loop.
func (w *walker) take(i int, to known.Node, state known.Wall) bool {
	slots := w.graph.Slots(w.at)
	if state == known.NoWall {
		w.backList = w.graph.BackList(slots, i)
		return w.moveTo(to, i)
	}
	// Only a list that changed while it was read can leave a walker no way out.
	if w.walled++; w.walled%len(slots.To) == 0 && slots.Sealed() {
		return w.moveTo(w.run.paths[0].nodes[0], i)
	}
	w.wallSlot = i
	w.record(i)
	return true
}

func (w *walker) moveTo(to known.Node, drawn int) bool {
	w.from, w.at, w.wallSlot, w.walled = w.at, to, -1, 0
	w.record(drawn)
	w.moves++
	return w.moves%pauseEvery != 0 || w.yield(known.Need{Kind: known.Pause})
}

func (w *walker) record(drawn int) {
	if nodes := w.path.nodes; len(nodes) == cap(nodes) {
		// This doubles it, where append would add a quarter and copy a long path five times over.
		w.path.nodes = slices.Grow(nodes, len(nodes))
	}
	w.path.nodes = append(w.path.nodes, w.at)
	if w.run.recordsSlots() {
		w.path.drawn = append(w.path.drawn, int32(drawn))
	}
}

// simpleStep takes a uniformly drawn slot. The stationary weight is the degree.
func (w *walker) simpleStep() bool {
	if w.trail == nil {
		return w.stepThrough(w.steps.IntN(w.graph.Degree(w.at)))
	}
	i, to, allRead := w.trail.Next()
	if to == known.NoNode {
		return w.stepThrough(i)
	}
	return (allRead || w.await(known.Need{Kind: known.NeedOpen, Node: to, Whole: w.run.whole})) && w.moveTo(to, i)
}

func (w *walker) stepThrough(i int) bool {
	to, state, alive := w.cross(i)
	return alive && w.take(i, to, state)
}

// nonBacktrackingStep takes any slot but the one that the walk came through,
// unless there is no other. The stationary weight is still the degree, and the
// variance is no larger (Lee, Xu and Eun 2012, SIGMETRICS).
func (w *walker) nonBacktrackingStep() bool {
	slots := w.graph.Slots(w.at)
	for {
		i := w.steps.IntN(len(slots.To))
		to, state, alive := w.cross(i)
		if !alive {
			return false
		}
		if !w.cameThrough(slots, i) || len(slots.To) == 1 {
			return w.take(i, to, state)
		}
	}
}

// cameThrough reports whether the walk came through slot i, which has been read.
func (w *walker) cameThrough(slots *known.Slots, i int) bool {
	if w.wallSlot >= 0 {
		return i == w.wallSlot
	}
	return slots.To[i] == w.from && !known.IsWall(slots.State(i)) && slots.ListOf(i) == w.backList
}

// pilot walks until the mixing time is known. The first walkers take turns, since
// the estimate compares their paths.
func (w *walker) pilot(step func(*walker) bool) bool {
	for !w.run.mixingKnown() {
		ahead := len(w.path.nodes) > w.run.mixing.due
		if ahead && !w.yield(known.Need{Kind: known.Rest}) || !ahead && !step(w) {
			return false
		}
	}
	return true
}

// aperiodic adds one step by the toss of a coin. That cancels the eigenvalue -1
// of a bipartite graph, on which a fixed length would reach one side only.
func (w *walker) aperiodic(steps int) int { return steps + w.coins.IntN(2) }

// mix takes as many steps as the walk needs to forget where it was.
func (w *walker) mix(step func() bool) bool {
	for range w.aperiodic(w.run.currentMixingTime()) {
		if !step() {
			return false
		}
	}
	return true
}

// perSlot is the weight d^A by which nodes are to be drawn, over the simple walk's d.
func (p *Plan) perSlot(degree int) float64 {
	if p.Power == 0 {
		return 1 / float64(degree)
	}
	return math.Pow(float64(degree), p.Power-1)
}

// largestDegree returns the largest degree among the opened nodes.
func (r *walks) largestDegree() int {
	opened := r.graph.Opened()
	for _, v := range opened[r.largest.scanned:] {
		r.largest.degree = max(r.largest.degree, r.graph.Degree(v))
	}
	r.largest.scanned = len(opened)
	return r.largest.degree
}
