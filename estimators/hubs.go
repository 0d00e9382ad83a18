package estimators

import (
	"container/heap"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// hubs picks the places of K that are read beside the walk. One long list can hold
// many accounts that nothing else leads to, and a walk seldom meets it. Once it is
// read they are counted exactly. Any list may be read in this way without bias, as K
// only has to come from the past.
type hubs struct {
	// queue holds the candidates by their promise: their open slots or, where lists
	// show no counts, how often they have been listed.
	queue hubQueue
	pages int
	// size is the latest estimate of the population's size, made at sizedAt pages.
	size    float64
	sizedAt int
}

type hub struct {
	at      place
	promise float64
}

type hubQueue []hub

func (q hubQueue) Len() int           { return len(q) }
func (q hubQueue) Less(i, j int) bool { return q[i].promise > q[j].promise }
func (q hubQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *hubQueue) Push(x any)        { *q = append(*q, x.(hub)) }

func (q *hubQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// promise is 0 for a place that is no candidate.
func (t *terrain) promise(p place) float64 {
	now := t.frontier.now()
	switch {
	case !t.regenerates || t.frontier.isRead(p, now) || t.isLong(p):
		return 0
	case t.profiles && t.openSlots(p, now) >= fewestHubSlots:
		return t.openSlots(p, now)
	case !t.profiles && t.frontier.listed(p, now) >= fewestHubListings:
		return float64(t.frontier.listed(p, now))
	}
	return 0
}

func (t *terrain) offerHub(p place) {
	if promise := t.promise(p); promise > 0 {
		heap.Push(&t.hubs.queue, hub{p, promise})
	}
}

// nextHub takes the most promising place, if that could hold a notable share of the population.
func (t *terrain) nextHub() (p place, found bool) {
	for q := &t.hubs.queue; q.Len() > 0; {
		top := (*q)[0]
		if t.profiles && top.promise < notableShare*t.hubs.size || t.requests(top.at) > dearestHub*float64(t.graph.Pages()) {
			break
		}
		if heap.Pop(q); t.graph.WallOf(top.at.node) != known.NoWall {
			continue
		}
		if promise := t.promise(top.at); promise == top.promise {
			return top.at, true
		} else if promise < top.promise {
			t.offerHub(top.at)
		}
	}
	return p, false
}

// readHubs reads hubs, as far as their share of the pages allows.
func (t *tourist) readHubs() {
	terrain, g := t.terrain, t.walker.graph
	h := &terrain.hubs
	// The tour goes on with the K that it had.
	defer func(mark moment) { t.mark = mark }(t.mark)
	if 2*g.Pages() >= 3*h.sizedAt && len(t.countedVisits()) >= fewestSteps {
		// A size from a few overlaps is too low, and would make every hub look notable.
		e := t.roughEstimator()
		if h.sizedAt = g.Pages(); e.met() >= fewestSteps {
			h.size = e.size()
			t.readOverlong(e)
		}
	}
	// Without counts, hubs cannot be told apart while K is a sliver of the network.
	due := h.size > 0 && (terrain.profiles || float64(len(terrain.frontier.members)) > sliverShare*h.size)
	for due && float64(h.pages) < hubShare*float64(g.Pages()) && !t.reader.over {
		p, found := terrain.nextHub()
		if !found {
			return
		}
		pages := max(1, int(terrain.requests(p)))
		h.pages += pages
		t.mark = terrain.frontier.now()
		if entries, open := t.readListed(p); open && (terrain.profiles || g.Traits.Tidy || t.linksToRead(p)) {
			owned := terrain.frontier.latest().owned
			// A hub that proves to be a [find] is free, so that others like it are read early.
			if terrain.absorb(p, entries, true); terrain.frontier.latest().owned-owned > largeShare*max(h.size, float64(len(terrain.frontier.members))) && terrain.profiles {
				h.pages -= pages
			}
		}
	}
}
