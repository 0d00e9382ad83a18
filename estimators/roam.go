package estimators

import (
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// shortestLag is the fewest steps after which a walker takes its own trail for
// known ground. Sooner, it would be sent home for the triangles around it.
const shortestLag = 30

// pagesPerLag makes the lag grow with the crawl. A tour that is cut short gives
// too little weight to the trap that it was in, and this lets that bias vanish.
const pagesPerLag = 75

// roamer is a walker of [Auto]. It walks without backtracking, and when it enters
// the home set it goes on from a node drawn anew from that set. That keeps the
// stationary weights, and makes the walk forget where it was.
type roamer struct {
	*walker
	*survey
	number int32
	// mark is the state of the sets that this step is measured against. It is older
	// than the walker's recent steps, so that it does not depend on where they led.
	mark epoch
	// tour holds the state of the sets at each step since the walker left home.
	tour []epoch
	// chance is the probability with which the node under the walker was read,
	// once it was drawn from home.
	chance float64
	// paidTick is the first tick after its last wait for a page.
	paidTick int
	// leavesDue of the leaves are to be read beside the walk, and logged as leafTick.
	leaves    []known.Node
	leavesDue int
	leafTick  tick
}

// enlist makes a roamer. One that branches off goes on with its parent's tour.
func (s *survey) enlist(w *walker) *roamer {
	r := &roamer{walker: w, survey: s, chance: 1, number: int32(slices.Index(w.run.paths, w.path))}
	if parent := int(r.number) % w.run.first; parent < len(s.roamers) && s.roamers[parent] != nil {
		r.mark, r.tour = s.roamers[parent].mark, slices.Clone(s.roamers[parent].tour)
	}
	s.roamers = known.GrowTo(s.roamers, known.Node(r.number))
	s.roamers[r.number] = r
	return r
}

func (r *roamer) roam() {
	alive := r.arrive()
	// Walkers from different starts keep apart at first, so that each start has its say.
	if r.number < fewestWalkers && !slices.ContainsFunc(r.run.paths, func(w *path) bool { return w.nodes[0] != r.at }) {
		r.mark = r.now()
	}
	for alive && r.visitLeaves() && r.leave() && r.lookUpBatches() {
		r.age()
		alive = r.arrive()
	}
}

// age moves the mark along, halfway back into the tour.
func (r *roamer) age() {
	r.tour = append(r.tour, r.now())
	lag := max(shortestLag, r.graph.Pages()/pagesPerLag)
	if back := len(r.tour) - 1 - max(lag, len(r.tour)/2); back >= 0 {
		r.mark = r.tour[back]
	}
}

// wait yields a need, and notes whether it took a page.
func (r *roamer) wait(need known.Need) bool {
	alive, paid := r.await(need)
	if paid {
		r.paidTick = len(r.ticks)
	}
	return alive
}

func (r *roamer) readsWhole(v known.Node) bool {
	return r.graph.Degree(v) <= r.longest
}

// open reads as much of v as a step on it needs.
func (r *roamer) open(v known.Node) bool {
	whole := r.readsWhole(v)
	if slots := r.graph.Slots(v); slots != nil && (!whole || slots.Unread == 0) {
		return true
	}
	return r.wait(known.Need{Kind: known.NeedOpen, Node: v, Whole: whole})
}

// arrive logs what the node under the walker shows.
func (r *roamer) arrive() bool {
	if !r.open(r.at) {
		return false
	}
	switch r.view {
	case viewProfiles:
		r.readStar()
	case viewMembers:
		r.readBareList()
	default:
		r.join(&r.visited, r.at)
	}
	return true
}

func (r *roamer) newTick() tick {
	return tick{node: r.at, walker: r.number, mark: r.mark}
}

// leave takes one step. It passes from v to u with probability min(1, a(u)/a(v)),
// for the damping a, and else stays as at a wall.
func (r *roamer) leave() bool {
	g := r.graph
	slots := g.Slots(r.at)
	i, alive := r.drawSlot(slots)
	own := r.damping(len(slots.To))
	if r.chance = 1; !alive {
		return false
	}
	if i == noSlot {
		r.walls[known.NoWall] += 1 / own
		return r.goHome(0)
	}
	to, state := slots.To[i], g.StateNow(slots, i)
	r.walls[state] += 1 / own
	if known.IsWall(state) {
		return r.stay(i)
	}
	// Within home, the step ends there whatever the slot turns out to be.
	entersHome := r.atHome(to, r.mark)
	if entersHome && r.view == viewProfiles && r.atHome(r.at, r.mark) {
		return r.goHome(i)
	}
	if r.view == viewProfiles && !r.hasProfile(to) && !r.learnDegree(slots, i) {
		return false
	}
	pass := min(1, r.damping(g.Degree(to))/own)
	if pass < 1 && r.steps.Float64() >= pass {
		return r.stay(i)
	}
	if state == known.Unchecked && (!entersHome || !r.trusting) {
		whole := !entersHome && r.readsWhole(to)
		if !r.wait(known.Need{Kind: known.NeedCross, Node: r.at, Slot: i, Whole: whole}) {
			return false
		}
		if state = slots.State(i); known.IsWall(state) {
			r.foundWall(slots, i, pass)
			return r.stay(i)
		}
		to = slots.To[i]
	}
	if r.atHome(to, r.mark) {
		return r.goHome(i)
	}
	return r.open(to) && r.take(i, to, known.NoWall)
}

// drawSlot picks any slot but the one that the walk came through, and reads it.
func (r *roamer) drawSlot(slots *known.Slots) (i int, alive bool) {
	for {
		if i = r.steps.IntN(len(slots.To)); r.chance < 1 {
			if i = r.drawNewSlot(slots); i == noSlot {
				return noSlot, true
			}
		}
		unread := slots.State(i) == known.Unread
		if unread && !r.wait(known.Need{Kind: known.NeedEntry, Node: r.at, Slot: i}) {
			return 0, false
		}
		if len(slots.To) == 1 || !r.cameThrough(slots, i) {
			if r.view == viewProfiles && (unread || r.isLeftOut(slots, i)) {
				r.readLateSlot(slots, i)
			}
			return i, true
		}
	}
}

// drawNewSlot draws a slot of a node that was read with a chance below 1. Those
// that do not lead to a visited node make up for that, and the others give noSlot.
func (r *roamer) drawNewSlot(slots *known.Slots) int {
	fresh := r.stars.spare[:0]
	for i, u := range slots.To {
		if u == known.NoNode || !r.visited.had(u, r.mark.visited) || known.IsWall(slots.State(i)) {
			fresh = append(fresh, int32(i))
		}
	}
	r.stars.spare = fresh
	if at := int(r.steps.Float64() * max(r.chance*float64(len(slots.To)), float64(len(fresh)))); at < len(fresh) {
		return int(fresh[at])
	}
	return noSlot
}

// choices is the number of slots among which this step is drawn.
func (r *roamer) choices(slots *known.Slots) float64 {
	if r.from == known.NoNode && r.wallSlot < 0 {
		return float64(len(slots.To))
	}
	return float64(max(1, len(slots.To)-1))
}

func (r *roamer) stay(i int) bool {
	if r.atHome(r.at, r.mark) {
		return r.goHome(i)
	}
	return r.take(i, known.NoNode, anyWall)
}

// anyWall stands for a wall whose kind does not matter.
const anyWall = known.NoWall + 1

// goHome ends the tour, and begins the next at a node drawn from all of home.
func (r *roamer) goHome(drawn int) bool {
	g := r.graph
	if r.view == viewMembers && !r.visitListed() {
		return false
	}
	// The path takes the nodes passed over only once it ends on an opened one again.
	var passed []known.Node
	for {
		r.mark, r.tour = r.now(), r.tour[:0]
		v := r.base.draw(r.steps)
		if r.chance = r.chanceOfReading(v); r.chance < 1 && r.steps.Float64() >= r.chance {
			r.passOver(v)
			passed = append(passed, v)
			continue
		}
		wasClosed := g.WallOf(v) != known.NoWall
		if !wasClosed && !r.open(v) {
			return false
		}
		if g.Slots(v) != nil && g.Degree(v) > 0 {
			for _, r.at = range passed {
				r.record(drawn)
				drawn = 0
			}
			alive := r.moveTo(v, drawn)
			r.from = known.NoNode
			return alive
		}
		r.foundClosed(v, wasClosed)
	}
}
