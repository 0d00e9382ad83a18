package estimators

import (
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// queueState is how far a node's lookup has come.
type queueState uint8

const (
	neverQueued queueState = iota
	inQueue
	inFlight
	lookedUp
)

func (s *survey) hasProfile(v known.Node) bool { return s.paid.Degree(v) >= 0 && s.paid.HasFields(v) }

// sampleStrangers queues entries for a lookup. Of many it takes a uniform sample,
// so that a step's lookups cost no more than its list did.
func (r *roamer) sampleStrangers(slots *known.Slots, strangers []int32, weight float64) {
	st := &r.stars
	pages := 1 + (len(slots.To)-int(slots.Unread))/max(r.graph.Traits.PageSize, 4*st.lookupSize, 1)
	taken := min(len(strangers), pages*st.lookupSize)
	for j := range taken {
		other := j + r.coins.IntN(len(strangers)-j)
		strangers[j], strangers[other] = strangers[other], strangers[j]
		r.sight(slots, int(strangers[j]), weight*float64(len(strangers))/float64(taken))
		entry := st.sightings[len(st.sightings)-1]
		if st.queued = known.GrowTo(st.queued, entry.node); st.queued[entry.node] == neverQueued {
			st.queued[entry.node], st.queue = inQueue, append(st.queue, entry)
		}
	}
}

// lookUpBatches sends the queue off in full requests.
func (r *roamer) lookUpBatches() bool {
	st := &r.stars
	full := func() bool { return st.lookupSize > 0 && len(st.queue) >= st.lookupSize }
	for full() {
		if st.queue = r.admit(st.queue); full() && !r.lookUp(nil) {
			return false
		}
	}
	return true
}

// lookUp asks for some entries, and for as much of the queue as fits beside them.
func (r *roamer) lookUp(batch []sighting) bool {
	st := &r.stars
	taken := min(len(st.queue), st.lookupSize-len(batch))
	batch, st.queue = append(batch, st.queue[:taken]...), st.queue[taken:]
	nodes := make([]known.Node, len(batch))
	for i, entry := range batch {
		nodes[i], st.queued[entry.node] = entry.node, inFlight
	}
	if !r.wait(known.Need{Kind: known.NeedLookup, Nodes: nodes}) {
		return false
	}
	for _, v := range nodes {
		st.queued[v] = lookedUp
	}
	// A profile may lack its counts. Where most do, lookups are of no use.
	uncounted := r.admit(batch)
	if len(uncounted) > max(1, len(nodes)/2) {
		st.lookupSize, st.queue, st.queued = 0, nil, make([]queueState, len(st.queued))
		return true
	}
	for _, entry := range uncounted {
		if !r.wait(known.Need{Kind: known.NeedOpen, Node: entry.node}) {
			return false
		}
	}
	r.admit(uncounted)
	return true
}

// admit adds the entries whose profile shows no wall to the profiled set, and
// returns those that still lack a profile.
func (s *survey) admit(entries []sighting) []sighting {
	return slices.DeleteFunc(entries, func(entry sighting) bool {
		state := s.judge(entry)
		if state == known.NoWall {
			s.join(&s.profiled, entry.node)
		}
		return state != known.Unchecked
	})
}

// judge tells from its node's profile alone whether a sighting's slot is open.
// The answer never changes once it is not [Unchecked]: a wall that only the
// node's lists show is taken back by [roamer.foundWall].
func (s *survey) judge(entry sighting) known.Wall {
	switch profiled := s.hasProfile(entry.node); {
	case entry.back == selfLoop:
		return known.NoWall
	case !profiled && s.paid.WallOf(entry.node) == known.NoWall:
		return known.Unchecked
	case !profiled || s.paid.Degree(entry.node) == 0 || s.paid.TooLong(entry.node, int(entry.back)):
		return anyWall
	}
	return known.NoWall
}

// learnDegree gets the profile behind slot i for one request, which also serves
// the walk or the queue.
func (r *roamer) learnDegree(slots *known.Slots, i int) bool {
	st, entry := &r.stars, sighting{node: slots.To[i], back: uint8(r.graph.BackList(slots, i))}
	if st.lookupSize == 0 || r.graph.Traits.ListsInProfile {
		return r.wait(known.Need{Kind: known.NeedOpen, Node: entry.node})
	}
	st.queued = known.GrowTo(st.queued, entry.node)
	for st.queued[entry.node] == inFlight {
		if !r.wait(known.Need{Kind: known.Rest}) {
			return false
		}
	}
	if st.lookupSize > 0 && st.queued[entry.node] != lookedUp {
		st.queue = slices.DeleteFunc(st.queue, func(queued sighting) bool { return queued.node == entry.node })
		if !r.lookUp([]sighting{entry}) {
			return false
		}
	}
	return r.judge(entry) != known.Unchecked || r.wait(known.Need{Kind: known.NeedOpen, Node: entry.node})
}
