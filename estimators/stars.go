package estimators

import "slices"

// stars is what the walkers have noted of their lists' entries, on a site that
// shows or looks up their profiles.
type stars struct {
	sightings []sighting
	// spent marks the nodes all of whose entries are in the profiled set.
	spent []bool
	// queue holds the entries that await a lookup, and queued marks those that
	// have ever been in it.
	queue  []sighting
	queued []bool
	spare  []int32
}

// sighting is a slot that leads to a node outside the marked set. It stands for
// weight/degree members of the population.
type sighting struct {
	node   Node
	weight float32
	// back is the list that holds the way back, or selfLoop.
	back uint8
}

// selfLoop marks the sighting of a node through one of its own walls.
const selfLoop = 0xff

var tCap float64 = 1

// readStar logs the entries of the node under the walker.
func (r *roamer) readStar() {
	v, st, known := r.at, &r.stars, r.known
	slots := known.Slots(v)
	weight := 1 / r.run.stationary(v)
	t := r.newTick()
	if t.steps = 1; !r.visited.had(v, r.mark.visited) {
		t.own = float32(weight)
	}
	r.join(&r.visited, v)
	r.join(&r.profiled, v)
	if st.spent = reach(st.spent, v); st.spent[v] && r.mark == r.now() {
		t.hits = float32(weight * float64(len(slots.To)))
		r.log(t)
		return
	}

	hits, walls, spent := 0, 0, slots.Unread == 0
	strangers := st.spare[:0]
	for i, u := range slots.To {
		switch state := known.stateNow(slots, i); {
		case state == Unread:
		case IsWall(state):
			walls++
		case r.profiled.had(u, r.mark.profiled):
			hits++
		case known.Degree(u) > 0 && known.HasFields(u):
			r.join(&r.profiled, u)
			r.sight(slots, i, weight)
		case int(u) < len(st.queued) && st.queued[u]:
			r.sight(slots, i, weight)
			spent = false
		default:
			strangers, spent = append(strangers, int32(i)), false
		}
	}
	st.spent[v], st.spare = spent, strangers
	r.sampleStrangers(slots, strangers, weight)
	t.hits = float32(weight*float64(hits)) + r.sightSelf(weight*float64(walls))
	r.log(t)
}

func (r *roamer) sight(slots *Slots, i int, weight float64) {
	r.stars.sightings = append(r.stars.sightings, sighting{slots.To[i], float32(weight), r.known.backList(slots, i)})
}

// sightSelf logs walls, which list their owner, and returns them if they are hits.
func (r *roamer) sightSelf(weight float64) (hits float32) {
	if weight == 0 || r.profiled.had(r.at, r.mark.profiled) {
		return float32(weight)
	}
	r.stars.sightings = append(r.stars.sightings, sighting{r.at, float32(weight), selfLoop})
	return 0
}

// sampleStrangers queues entries for a lookup. Of many it takes a uniform sample,
// so that a step's lookups cost no more than its list did.
func (r *roamer) sampleStrangers(slots *Slots, strangers []int32, weight float64) {
	access := &r.known.Access
	pages := 1 + (len(slots.To)-int(slots.Unread))/max(access.PageSize, 4*access.LookupSize, 1)
	taken := min(len(strangers), int(tCap*float64(pages*access.LookupSize)))
	for j := range taken {
		other := j + r.coins.IntN(len(strangers)-j)
		strangers[j], strangers[other] = strangers[other], strangers[j]
		r.sight(slots, int(strangers[j]), weight*float64(len(strangers))/float64(taken))
		r.stars.enqueue(r.stars.sightings[len(r.stars.sightings)-1])
	}
}

func (st *stars) enqueue(s sighting) {
	if st.queued = reach(st.queued, s.node); !st.queued[s.node] {
		st.queued[s.node], st.queue = true, append(st.queue, s)
	}
}

// lookUpBatches sends the queue off in full requests.
func (r *roamer) lookUpBatches() bool {
	size := r.known.Access.LookupSize
	for size > 0 && len(r.stars.queue) >= size {
		if r.admit(&r.stars.queue); len(r.stars.queue) >= size && !r.lookUp(nil) {
			return false
		}
	}
	return true
}

// lookUp asks for some nodes, and for as much of the queue as fits beside them.
func (r *roamer) lookUp(nodes []Node) bool {
	taken := min(len(r.stars.queue), r.known.Access.LookupSize-len(nodes))
	batch := slices.Clone(r.stars.queue[:taken])
	r.stars.queue = r.stars.queue[taken:]
	for _, s := range batch {
		nodes = append(nodes, s.node)
	}
	alive := r.wait(Need{Kind: NeedLookup, Nodes: nodes})
	r.admit(&batch)
	return alive
}

// admit takes the entries that need no lookup any more out of a list, and adds
// those that are no walls to the profiled set.
func (s *survey) admit(entries *[]sighting) {
	*entries = slices.DeleteFunc(*entries, func(entry sighting) bool {
		state := s.judge(entry)
		if state == Open {
			s.join(&s.profiled, entry.node)
		}
		return state != Unchecked
	})
}

// judge tells from its node's profile alone whether a sighting's slot is open.
// The answer never changes once it is not [Unchecked]: a wall that only the
// node's lists show is taken back by [roamer.foundWall].
func (s *survey) judge(entry sighting) Wall {
	switch degree := s.paid.Degree(entry.node); {
	case entry.back == selfLoop:
		return Open
	case degree < 0 && s.paid.Closed(entry.node) == Open:
		return Unchecked
	case degree <= 0 || s.paid.isBarred(entry.node, entry.back):
		return anyWall
	}
	return Open
}

// learnDegree gets v's degree for one request, which also serves the walk or the queue.
func (r *roamer) learnDegree(v Node) bool {
	if access := &r.known.Access; access.LookupSize > 0 && !access.ListsInProfile {
		return r.lookUp([]Node{v})
	}
	return r.wait(Need{Kind: NeedOpen, Node: v})
}

// presume logs slot i with a weight, as a star would if it is no wall.
func (r *roamer) presume(slots *Slots, i int, weight float64) (hits float32) {
	if r.profiled.had(slots.To[i], r.mark.profiled) {
		return float32(weight)
	}
	r.sight(slots, i, weight)
	return 0
}

// readLateSlot lets the slot drawn stand for those that the star could not read.
func (r *roamer) readLateSlot(slots *Slots, i int) {
	t, weight := r.newTick(), r.choices(slots)/r.run.stationary(r.at)
	if IsWall(r.known.stateNow(slots, i)) {
		t.hits = r.sightSelf(weight)
	} else {
		t.hits = r.presume(slots, i, weight)
	}
	r.log(t)
}

// foundWall lets a wall that showed only when it was crossed stand for all those
// that stars took to be open. pass is the chance that the slot drawn was crossed.
func (r *roamer) foundWall(slots *Slots, i int, pass float64) {
	if r.view != viewProfiles {
		return
	}
	if !r.atHome(slots.To[i], r.mark) {
		r.recount(slots.State(i), 1/pass/r.damping(len(slots.To)))
	}
	t, weight := r.newTick(), r.choices(slots)/pass/r.run.stationary(r.at)
	t.hits = r.presume(slots, i, -weight) + r.sightSelf(weight)
	r.log(t)
}

// foundClosed lets a node drawn from home that is no member stand for all such.
func (r *roamer) foundClosed(v Node, wasClosed bool) {
	weight := 1 / r.damping(r.known.Degree(v))
	if !wasClosed {
		r.recount(r.known.Closed(v), weight)
	}
	t := r.newTick()
	t.hits = float32(weight)
	r.stars.sightings = append(r.stars.sightings, sighting{v, -t.hits, selfLoop})
	r.log(t)
}

func (s *survey) recount(wall Wall, weight float64) {
	s.walls[wall] += weight
	s.walls[Unchecked] -= weight
}
