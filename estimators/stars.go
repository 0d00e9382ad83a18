package estimators

import "github.com/crawlsample/crawlsample/estimators/known"

// stars is what the walkers have noted of their lists' entries, on a site that
// shows or looks up their profiles.
type stars struct {
	sightings []sighting
	// listings counts, by node, the slots of visited nodes that lead to it.
	listings []int32
	// spent marks the nodes all of whose entries are in the profiled set.
	spent []bool
	// queue holds the entries that await a lookup, and queued is by node.
	queue  []sighting
	queued []queueState
	// lookupSize is 0 where there are no lookups, or they show no degrees.
	lookupSize int
	spare      []int32
}

// sighting is a slot that leads to a node outside the marked set. It stands for
// weight/degree members of the population.
type sighting struct {
	node   known.Node
	weight float32
	// back is the list that holds the way back, or selfLoop.
	back uint8
}

// selfLoop marks the sighting of a node through one of its own walls.
const selfLoop = 0xff

// chanceOfReading is the share of v's slots that no visited node has shown. Only
// those can lead to anything new. Every node keeps some chance, for the sake of
// questions that need its own profile.
func (s *survey) chanceOfReading(v known.Node) float64 {
	if s.view != viewProfiles || !s.trusting || s.paid.Slots(v) != nil || s.paid.WallOf(v) != known.NoWall || int(v) >= len(s.stars.listings) {
		return 1
	}
	const least = 0.25
	return max(least, 1-float64(s.stars.listings[v])/float64(s.paid.Degree(v)))
}

// passOver logs a step on a node that is not read, as one that shows nothing new.
func (r *roamer) passOver(v known.Node) {
	t := r.newTick()
	t.node, t.steps, t.hits = v, 1, float32(1/r.damping(r.graph.Degree(v)))
	r.walls[known.NoWall] += float64(t.hits)
	r.log(t)
}

// readStar logs the entries of the node under the walker.
func (r *roamer) readStar() {
	v, st, g := r.at, &r.stars, r.graph
	slots := g.Slots(v)
	weight := 1 / r.run.weightOf(v) / r.chance
	// The node's slots count as hits but for those that are seen to miss, which
	// stand also for the times that it would have been passed over.
	passed := (weight - weight*r.chance) * float64(len(slots.To))
	t := r.newTick()
	if t.steps = 1; !r.visited.had(v, r.mark.visited) {
		t.own = float32(weight)
	}
	r.visitStar(v)
	r.join(&r.profiled, v)
	if st.spent = known.GrowTo(st.spent, v); st.spent[v] && r.mark == r.now() {
		t.hits = float32(weight*float64(len(slots.To)) - passed)
		r.log(t)
		return
	}

	hits, walls, spent := 0, 0, slots.Unread == 0
	strangers := st.spare[:0]
	for i, u := range slots.To {
		switch state := g.StateNow(slots, i); {
		case state == known.Unread:
		case known.IsWall(state):
			walls++
		case r.profiled.had(u, r.mark.profiled):
			hits++
		case r.hasProfile(u) && g.Degree(u) == 0:
			walls++
		case r.hasProfile(u):
			r.join(&r.profiled, u)
			r.sight(slots, i, weight)
		case int(u) < len(st.queued) && st.queued[u] != neverQueued:
			r.sight(slots, i, weight)
			spent = false
		default:
			strangers, spent = append(strangers, int32(i)), false
		}
	}
	st.spent[v], st.spare = spent, strangers
	r.sampleStrangers(slots, strangers, weight)
	t.hits = float32(weight*float64(hits)-passed) + r.sightSelf(weight*float64(walls))
	r.log(t)
}

// visitStar adds v to the visited set, and credits it to its entries.
func (s *survey) visitStar(v known.Node) {
	if s.visited.rankOf(v) > 0 {
		return
	}
	s.join(&s.visited, v)
	s.stars.listings = known.GrowTo(s.stars.listings, known.Node(s.paid.Len()-1))
	slots := s.paid.Slots(v)
	for i, u := range slots.To {
		if state := s.paid.StateNow(slots, i); state == known.NoWall || state == known.Unchecked {
			s.stars.listings[u]++
		}
	}
}

func (r *roamer) sight(slots *known.Slots, i int, weight float64) {
	r.stars.sightings = append(r.stars.sightings, sighting{slots.To[i], float32(weight), uint8(r.graph.BackList(slots, i))})
}

// sightSelf logs walls, which list their owner, and returns them if they are hits.
func (r *roamer) sightSelf(weight float64) (hits float32) {
	if weight == 0 || r.profiled.had(r.at, r.mark.profiled) {
		return float32(weight)
	}
	r.stars.sightings = append(r.stars.sightings, sighting{r.at, float32(weight), selfLoop})
	return 0
}

// presume logs slot i with a weight, as a star would if it is no wall.
func (r *roamer) presume(slots *known.Slots, i int, weight float64) (hits float32) {
	if r.profiled.had(slots.To[i], r.mark.profiled) {
		return float32(weight)
	}
	r.sight(slots, i, weight)
	return 0
}

// isLeftOut reports whether a slot that was read had no part in the star.
func (r *roamer) isLeftOut(slots *known.Slots, i int) bool {
	return r.stars.lookupSize == 0 && !known.IsWall(r.graph.StateNow(slots, i)) && !r.hasProfile(slots.To[i])
}

// readLateSlot lets the slot drawn stand for those that the star left out: unread
// ones, and entries without a degree that no lookup can give.
func (r *roamer) readLateSlot(slots *known.Slots, i int) {
	t, weight := r.newTick(), r.choices(slots)/r.run.weightOf(r.at)
	if known.IsWall(r.graph.StateNow(slots, i)) {
		t.hits = r.sightSelf(weight)
	} else {
		t.hits = r.presume(slots, i, weight)
	}
	r.log(t)
}

// foundWall lets a wall that showed only when it was crossed stand for all those
// that stars took to be open. pass is the chance that the slot drawn was crossed.
func (r *roamer) foundWall(slots *known.Slots, i int, pass float64) {
	if r.view != viewProfiles {
		return
	}
	r.trusting = r.trusting && r.graph.WallOf(slots.To[i]) == known.NoWall
	if !r.atHome(slots.To[i], r.mark) {
		r.recount(slots.State(i), 1/pass/r.damping(len(slots.To)))
	}
	t, weight := r.newTick(), r.choices(slots)/pass/r.run.weightOf(r.at)
	t.hits = r.presume(slots, i, -weight) + r.sightSelf(weight)
	r.log(t)
}

// foundClosed lets a node drawn from home that is no member stand for all such.
func (r *roamer) foundClosed(v known.Node, wasClosed bool) {
	weight := 1 / r.damping(r.graph.Degree(v)) / r.chance
	r.trusting = false
	if !wasClosed {
		r.recount(r.graph.WallOf(v), weight)
	}
	t := r.newTick()
	t.hits = float32(weight)
	r.stars.sightings = append(r.stars.sightings, sighting{v, -t.hits, selfLoop})
	r.log(t)
}

func (s *survey) recount(wall known.Wall, weight float64) {
	s.walls[wall] += weight
	s.walls[known.Unchecked] -= weight
}
