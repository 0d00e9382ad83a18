package estimators

import "math/rand/v2"

// walker is one walk in progress. Its methods return false once the crawl is over.
type walker struct {
	run   *Run
	known *Known
	walk  *Walk
	yield func(Need) bool
	whole bool
	// path draws the steps and coins all else, so that sampling leaves the path alone.
	path, coins *rand.Rand

	// home, if set, tells the nodes at which the walk ends, which need not be opened.
	home func(Node) bool

	at Node
	// The walk came through wallSlot if that is not -1, else through the slot of
	// list backList that leads to from.
	from               Node
	backList, wallSlot int
	moves, walled      int
}

func (w *walker) work() {
	plan := w.run.plan
	switch {
	case w.run.IsBaseline():
		w.walkBaseline()
	case plan.Sampling || plan.Method == Rejection || plan.Method == MaxDegree:
		w.sampleForever()
	case plan.Method == Metropolis:
		forever(w.metropolisStep)
	case w.run.survey != nil:
		w.run.survey.enlist(w).roam()
	default:
		forever(w.nonBacktrackingStep)
	}
}

func forever(step func() bool) {
	for alive := true; alive; {
		alive = step()
	}
}

// cross finds out where slot i leads: to an opened node, or to a wall.
func (w *walker) cross(i int) (to Node, state Wall, alive bool) {
	slots := w.known.Slots(w.at)
	to, state = w.known.listed(w.at, i), slots.State(i)
	if IsWall(state) || state == Open && w.ready(to) {
		return to, state, true
	}
	if w.home != nil && state != Unread && w.known.Access.EntryWalls && w.home(to) {
		return to, Open, true
	}
	alive, _ = w.await(Need{Kind: NeedCross, Node: w.at, Slot: i, Whole: w.whole})
	return slots.To[i], slots.State(i), alive
}

// await yields a need, and marks the step as paid if that took a page.
func (w *walker) await(need Need) (alive, paid bool) {
	pages := w.known.Pages
	alive = w.yield(need)
	if paid = alive && w.known.Pages > pages; paid {
		w.walk.paid = len(w.walk.Nodes)
	}
	return alive, paid
}

func (w *walker) ready(v Node) bool {
	slots := w.known.Slots(v)
	return slots != nil && (!w.whole || slots.Unread == 0)
}

// take steps through slot i, which has been crossed. A wall is a self-loop.
func (w *walker) take(i int, to Node, state Wall) bool {
	slots := w.known.Slots(w.at)
	if state == Open {
		w.backList = w.known.Access.Inverse[slots.ListOf(i)]
		return w.moveTo(to, i)
	}
	// Only a list that changed while it was read can leave a walker no way out.
	if w.walled++; w.walled%len(slots.To) == 0 && slots.sealed() {
		return w.moveTo(w.run.Walks[0].Nodes[0], i)
	}
	w.wallSlot = i
	w.record(i)
	return true
}

func (w *walker) moveTo(to Node, drawn int) bool {
	w.from, w.at, w.wallSlot, w.walled = w.at, to, -1, 0
	w.record(drawn)
	w.moves++
	return w.moves%PauseEvery != 0 || w.yield(Need{Kind: Pause})
}

func (w *walker) record(drawn int) {
	w.walk.Nodes = append(w.walk.Nodes, w.at)
	if !w.known.Access.Tidy {
		w.walk.Drawn = append(w.walk.Drawn, int32(drawn))
	}
}

// simpleStep takes a uniformly drawn slot. The stationary weight is the degree.
func (w *walker) simpleStep() bool {
	i := w.path.IntN(w.known.Degree(w.at))
	to, state, alive := w.cross(i)
	return alive && w.take(i, to, state)
}

// nonBacktrackingStep takes any slot but the one that the walk came through,
// unless there is no other. The stationary weight is still the degree, and the
// variance is no larger (Lee, Xu and Eun 2012, SIGMETRICS).
func (w *walker) nonBacktrackingStep() bool {
	slots := w.known.Slots(w.at)
	for {
		i := w.path.IntN(len(slots.To))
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
func (w *walker) cameThrough(slots *Slots, i int) bool {
	if w.wallSlot >= 0 {
		return i == w.wallSlot
	}
	return slots.To[i] == w.from && !IsWall(slots.State(i)) && slots.ListOf(i) == w.backList
}

// metropolisStep proposes a uniformly drawn slot from v to u, and takes it with
// probability min(1, (d(v)/d(u))^(1−A)). The stationary weight is d^A, which is
// uniform for A = 0 (Gjoka, Kurant, Butts and Markopoulou 2011, JSAC).
func (w *walker) metropolisStep() bool {
	slots, access := w.known.Slots(w.at), &w.known.Access
	i := w.path.IntN(len(slots.To))
	plan := &w.run.plan
	lowest := plan.perSlot(len(slots.To)) * w.path.Float64()
	refuses := func(to Node) bool { return plan.perSlot(w.known.Degree(to)) < lowest }

	// Where the list shows degrees and walls, a refusal needs no other page.
	if access.EntryDegrees && access.EntryWalls && plan.Power <= 1 {
		if slots.State(i) == Unread && !w.yield(Need{Kind: NeedEntry, Node: w.at, Slot: i}) {
			return false
		}
		if !IsWall(slots.State(i)) && refuses(slots.To[i]) {
			w.record(i)
			return true
		}
	}
	to, state, alive := w.cross(i)
	if alive && state == Open && refuses(to) {
		w.record(i)
		return true
	}
	return alive && w.take(i, to, state)
}
