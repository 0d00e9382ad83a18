package estimators

import (
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// A round is the unit of `auto`'s sampler. With K the nodes shown so far:
//
//  1. Draw v uniformly from K, and give it the mass 1.
//  2. Start a walk through each of v's slots that leaves K, and end it when it is
//     back in K. Each step on a node u gives u the mass 1/d(u).
//
// Every edge out of K starts a walk at the rate 1/|K|, so by reversibility u is
// stood on d(u)/|K| times (as in the tours of Avrachenkov, Ribeiro and Sreedharan
// 2016). Every node, in K or not, thus expects the mass 1/|K| from a round,
// whatever K is and however slowly the graph mixes. The masses are laid end to end,
// and the samples are the nodes under evenly spaced points.

const (
	// pilotSteps is each first walker's plain walk before any round.
	pilotSteps = firstPilot
	// firstHubPages are spent on hubs before any round. Their lists make K large
	// and the rounds short.
	firstHubPages = 500
	// hubPagesPerGap and stepsPerRound go on growing K between rounds: the faster,
	// the wider the gap that the rounds need.
	hubPagesPerGap, stepsPerRound = 0.15, 0.05
	// burnInPoints are passed over, so that even a single sample is uniform.
	burnInPoints = 6
	// longRound is the number of steps after which a round takes the latest gap.
	longRound = 64
	// mostHubPages is the length of the longest lists that are read whole where
	// pages can be read at random.
	mostHubPages = 100
	// smallestComponent is the size from which a component is taken to be the population.
	smallestComponent = 32
)

// rounds is what the walkers of `auto`'s sampler share.
type rounds struct {
	shown   shownSet
	spacing spacing
	tally   roundTally
	// hubPages is about how many pages the hubs have cost, and hubCredit what the
	// rounds have added to their allowance.
	hubPages, hubCredit float64
}

// rounder is one walker of `auto`'s sampler.
type rounder struct {
	*walker
	*rounds
	// tour walks outside K. Its steps are no part of the run's walks.
	tour *walker
	// trail is the masses of the round's last steps, of which there have been length.
	trail  []float64
	length int
	// group is the round's place among the replicates.
	group int
	// gap is the mass between points, and untilPoint the share of it that is left.
	gap, untilPoint float64
	// passed counts the points, and ticket is the place of the next sample, or -1.
	passed, ticket int
}

func (shared *rounds) sample(w *walker) {
	tour := *w
	tour.path = &path{}
	r := &rounder{walker: w, rounds: shared, tour: &tour, untilPoint: w.coins.Float64(), ticket: -1}
	alive := r.show(w.at)
	piloting := func(walk *path) bool { return len(walk.nodes) <= pilotSteps }
	for alive && slices.ContainsFunc(w.run.firstPaths(), piloting) {
		alive = r.walkOn()
	}
	for alive {
		alive = r.readHubs() && (r.coins.Float64() >= stepsPerRound || r.walkOn()) && r.round()
	}
}

// walkOn takes a step of the plain walk, which finds hubs in all parts of the graph
// and gives the run its mixing time and average degree.
func (r *rounder) walkOn() bool {
	return r.nonBacktrackingStep() && r.show(r.at)
}

// readHubs reads the most listed nodes, as far as their share of the pages allows.
func (r *rounder) readHubs() bool {
	for r.hubPages < firstHubPages+r.hubCredit {
		hub, found := r.shown.takeMostListed()
		if !found {
			break
		}
		r.hubPages += float64(len(r.graph.Traits.Lists))
		member, alive := r.reach(hub)
		if !alive {
			return false
		}
		if size := r.graph.Traits.PageSize; member && size > 0 && r.graph.Slots(hub.node).Unread == 0 {
			r.hubPages += float64(r.graph.Degree(hub.node) / size)
		}
	}
	return true
}

// reach reads a shown node's lists and adds them to K, if it is in the population.
func (r *rounder) reach(s shownNode) (member, alive bool) {
	if member, alive = r.isMember(s); !member {
		return false, alive
	}
	alive = r.show(s.node)
	return alive, alive
}

// show reads a member's lists and adds them to K. A list that is left unread would
// start as many tours as it has entries, once its owner is drawn.
func (r *rounder) show(v known.Node) bool {
	access, slots := r.graph.Traits, r.graph.Slots(v)
	tooLong := access.RandomPages && len(slots.To) > mostHubPages*access.PageSize
	if slots.Unread > 0 && !tooLong && !r.yield(known.Need{Kind: known.NeedOpen, Node: v, Whole: true}) {
		return false
	}
	r.shown.enter(r.graph, v)
	return true
}

func (r *rounder) isMember(s shownNode) (member, alive bool) {
	if r.shown.marks[s.node].member {
		return true, true
	}
	r.tour.at, r.tour.endsAt = s.lister, nil
	to, state, alive := r.tour.cross(int(s.slot))
	switch {
	case !alive:
		return false, false
	case state != known.NoWall:
		return r.joinsPopulation(s.node)
	}
	// Another address of a node is no member: the node has its own place in K.
	return to == s.node, true
}

// joinsPopulation searches from a node that was first listed through a wall.
func (r *rounder) joinsPopulation(v known.Node) (member, alive bool) {
	if r.graph.WallOf(v) == known.NoWall && !r.yield(known.Need{Kind: known.NeedOpen, Node: v, Whole: r.run.whole}) {
		return false, false
	}
	seen := map[known.Node]bool{v: true}
	for queue := []known.Node{v}; len(queue) > 0 && r.graph.Slots(v) != nil; queue = queue[1:] {
		r.tour.at = queue[0]
		for i := range r.graph.Degree(queue[0]) {
			to, state, alive := r.tour.cross(i)
			if !alive || state == known.NoWall && (r.shown.mark(to).member || len(seen) >= smallestComponent) {
				return alive, alive
			}
			if state == known.NoWall && !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return false, true
}

func (r *rounder) round() bool {
	size := len(r.shown.nodes)
	drawn := r.shown.nodes[r.steps.IntN(size)]
	member, alive := r.reach(drawn)
	if r.group = r.tally.begin(size); !member {
		r.tally.finished++
		return alive
	}
	r.trail = r.trail[:0]
	r.hubCredit += hubPagesPerGap * r.spacing.gap()
	r.gap, r.length = r.spacing.gap(), 1
	if !r.lay(drawn.node, 1) {
		return false
	}
	r.tour.endsAt = func(v known.Node) bool { return r.shown.within(v, size) }
	degree := r.graph.Degree(drawn.node)
	tours := degree
	if r.graph.Slots(drawn.node).Unread > 0 {
		// Some slots stand for all, each for so few that no node covers two points.
		tours = int(math.Ceil(float64(degree) / r.gap))
	}
	for slot := range tours {
		if tours < degree {
			slot = r.steps.IntN(degree)
		}
		if !r.tourFrom(drawn.node, slot, float64(degree)/float64(tours)) {
			return false
		}
	}
	r.tally.finished++
	r.moves++
	return r.moves%pauseEvery != 0 || r.yield(known.Need{Kind: known.Pause})
}

// tourFrom walks out of K through a slot, unless that is a wall or stays in K.
func (r *rounder) tourFrom(v known.Node, slot int, weight float64) bool {
	t, slots := r.tour, r.graph.Slots(v)
	if slots.State(slot) == known.Unread && !r.yield(known.Need{Kind: known.NeedEntry, Node: v, Slot: slot}) {
		return false
	}
	if known.IsWall(slots.State(slot)) || t.endsAt(slots.To[slot]) && r.graph.WallOf(slots.To[slot]) == known.NoWall {
		return true
	}
	t.at = v
	to, state, alive := t.cross(slot)
	if !alive || state != known.NoWall {
		return alive
	}
	for alive = t.take(slot, to, state); alive && !t.endsAt(t.at); {
		t.path.nodes, t.path.drawn = t.path.nodes[:0], t.path.drawn[:0]
		alive = r.show(t.at) && r.lay(t.at, weight/float64(r.graph.Degree(t.at))) && t.nonBacktrackingStep()
	}
	return alive
}

// lay adds a node's mass to the line, and takes the node for each point that it covers.
func (r *rounder) lay(v known.Node, mass float64) bool {
	r.tally.add(r.group, v, mass)
	r.trail = r.spacing.observe(r.trail, mass, r.run.currentMixingTime())
	// A gap that followed the round in progress would thin out long rounds only.
	if r.length%longRound == 0 || r.passed < burnInPoints {
		r.gap = r.spacing.gap()
	}
	r.length++
	for r.untilPoint -= mass / r.gap; r.untilPoint < 0; r.untilPoint++ {
		if r.ticket >= 0 {
			r.run.draws.finish(r.ticket, v)
		}
		if r.passed++; r.passed < burnInPoints {
			continue
		}
		for wanted := false; !wanted; {
			if r.ticket, wanted = r.run.draws.begin(); !wanted && !r.yield(known.Need{Kind: known.Rest}) {
				return false
			}
		}
	}
	return true
}
