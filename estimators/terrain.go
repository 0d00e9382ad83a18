package estimators

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// terrain is the weighted graph that [Auto] walks on, as its walkers share it.
//
// Where lists show profiles, a link between u and v weighs
//
//	w(u, v) = a(u) · a(v) · (1/ℓ(u) + 1/ℓ(v))^β · c(u, v)
//
// The damping a spares lists that take many requests. With ℓ a list's length, the
// middle factor leans towards short lists, whose accounts stand for the most. The contrast c leads
// across to accounts that look unlike this one. Elsewhere every link weighs 1.
type terrain struct {
	graph    *known.Graph
	frontier *frontier
	// profiles is set when entries show fields and counts, at once or by lookup.
	profiles bool
	// regenerates is set when walkers leave out what is known. A sample of links cannot.
	regenerates bool
	// directory is the site's partial index, if that is sampled beside the walk.
	directory *directory
	contrast  contrast
	longLists map[place]*longList
	// highestKey is the highest that a long list has been found to have.
	highestKey int64
	lookups    lookupQueue
	hubs       hubs
}

func newTerrain(g *known.Graph, plan Plan) *terrain {
	t := &terrain{graph: g, longLists: map[place]*longList{}}
	traits := &g.Traits
	t.setProfiles((traits.EntryFields && traits.EntryCounts || traits.LookupSize > 0) && !traits.OneWay && !traits.ManyHosts, plan)
	return t
}

func (t *terrain) setProfiles(profiles bool, plan Plan) {
	t.profiles, t.frontier = profiles, newFrontier(1)
	t.regenerates = !plan.Links
	if t.graph.SampleLongLists(profiles); profiles {
		t.frontier = newFrontier(len(t.graph.Traits.Lists))
		t.graph.KeepLooks()
	}
}

// length is a place's number of slots.
func (t *terrain) length(p place) int {
	if t.profiles {
		return t.graph.Length(p.node, int(p.list))
	}
	return t.graph.Degree(p.node)
}

// slots counts the slots of all an account's lists.
func (t *terrain) slots(v known.Node) (slots int) {
	for list := range int32(t.frontier.lists) {
		slots += t.length(place{v, list})
	}
	return slots
}

// share is 1/d: the part of an account that each of its slots stands for.
func (t *terrain) share(v known.Node) float64 { return 1 / float64(max(1, t.slots(v))) }

// places yields those of an account's places that have slots.
func (t *terrain) places(v known.Node) iter.Seq[place] {
	return func(yield func(place) bool) {
		for list := range int32(t.frontier.lists) {
			if p := (place{v, list}); (!t.profiles || t.length(p) > 0) && !yield(p) {
				return
			}
		}
	}
}

// across returns the place that holds the way back from an entry of p, and whether
// the list itself shows that there is one.
func (t *terrain) across(p place, entry known.Node) (place, bool) {
	g := t.graph
	if entry == known.NoNode || entry == p.node || g.ShownClosed(entry) {
		return place{}, false
	}
	if !t.profiles {
		return place{node: entry}, true
	}
	back := g.Traits.Lists[p.list].Inverse
	return place{entry, int32(back)}, !g.TooLong(entry, back)
}

// isKnown reports whether an account was in K at some moment. The members of a
// directory always are.
func (t *terrain) isKnown(v known.Node, mark moment) bool {
	return t.frontier.has(v, mark) || t.inDirectory(v)
}

// inDirectory reports whether an account is counted from the directory's windows.
// One with a long list is not: it is rare there, and the walk is sure to see it.
func (t *terrain) inDirectory(v known.Node) bool {
	if t.directory == nil || !t.graph.InIndex(v) {
		return false
	}
	for list := range int32(t.frontier.lists) {
		if t.isLong(place{v, list}) {
			return false
		}
	}
	return true
}

// isLong reports whether a list is read by windows.
func (t *terrain) isLong(p place) bool {
	traits := &t.graph.Traits
	return t.profiles && (traits.KeyedLists || traits.RandomPages) && t.length(p) > longListPages*max(traits.PageSize, fewestWindowSlots)
}

// requests is about what it costs to read a place, with the profiles of its entries.
func (t *terrain) requests(p place) float64 {
	switch {
	case !t.profiles:
		return float64(len(t.graph.Traits.Lists))
	case t.isLong(p):
		return longListPages
	}
	return t.requestsFor(t.length(p))
}

func (t *terrain) requestsFor(entries int) (requests float64) {
	traits := &t.graph.Traits
	if traits.PageSize > 0 {
		requests = float64(entries) / float64(traits.PageSize)
	}
	if !traits.EntryCounts {
		requests += float64(entries) / float64(traits.LookupSize)
	}
	return requests
}

// damping is a(p): 1 for a list that one request reads, and less for dearer ones.
func (t *terrain) damping(p place) float64 {
	if requests := t.requests(p); requests > 1 {
		return math.Exp(-dampingPower * math.Log(requests))
	}
	return 1
}

// leaning is (1/ℓ + 1/ℓ′)^β, given one of the two inverses. β = 1/2 gives a step the
// least variance. It slows the mixing, which matters little once tours begin all over a directory.
func (t *terrain) leaning(p place, inverse float64) float64 {
	if inverse += 1 / float64(max(1, t.length(p))); t.directory != nil {
		return math.Sqrt(inverse)
	}
	return math.Exp(leaningPower * math.Log(inverse))
}

// linkWeight is w, for the places at a link's two ends.
func (t *terrain) linkWeight(p, q place) float64 {
	if !t.profiles {
		return 1
	}
	w := t.damping(p) * t.damping(q) * t.leaning(p, 1/float64(max(1, t.length(q))))
	return w * t.contrast.weight(t.graph.Look(p.node).Unlike(t.graph.Look(q.node)))
}

// innerWeight is w between two lists of one account. The share of a wall goes to its
// list's owner, and only a visit reveals it. A long list of walls has few other links
// to be visited through, so this one grows with the walls for each open entry. Beside a
// directory, those visits cost more than they bring.
func (t *terrain) innerWeight(p, q place, mark moment) float64 {
	weight := max(leastInnerWeight, t.linkWeight(p, q))
	if totals := &t.frontier.history[mark]; t.directory == nil && (t.isLong(p) || t.isLong(q)) {
		weight = max(weight, min(mostInnerWeight, totals.walls/(1+totals.open)))
	}
	return weight
}

// entries returns what a place that has been read lists.
func (t *terrain) entries(p place) []known.Node {
	if t.profiles {
		return t.graph.Entries(p.node, int(p.list))
	}
	return t.graph.Slots(p.node).To
}

// listOf returns the list that holds one of a place's slots.
func (t *terrain) listOf(p place, slot int) int {
	if t.profiles {
		return int(p.list)
	}
	return t.graph.Slots(p.node).ListOf(slot)
}

// jumpPerSlot is the weight with which each open slot of a known place is joined to all others.
func (t *terrain) jumpPerSlot(p place) float64 {
	return jumpWeight * t.damping(p) * t.leaning(p, usualInverse)
}

// highestJump is a place's jump weight before any list has shown it.
func (t *terrain) highestJump(p place) float64 {
	if !t.profiles {
		return bareJump
	}
	return t.jumpPerSlot(p) * float64(t.length(p))
}

// jump is the weight of the link from an unread place of K to all the others. Where
// most slots are walls it is that much lighter, or the walk would hardly leave K.
func (t *terrain) jump(p place, mark moment) float64 {
	return t.frontier.history[mark].openness() * t.relativeJump(p, mark)
}

// relativeJump falls as lists account for a place's slots, since those can show nothing new.
func (t *terrain) relativeJump(p place, mark moment) float64 {
	switch {
	case !t.regenerates || !t.isKnown(p.node, mark) || t.frontier.isRead(p, mark):
		return 0
	case !t.profiles:
		return bareJump
	}
	return t.jumpPerSlot(p) * min(float64(t.length(p)), max(leastOpenSlots, t.openSlots(p, mark)))
}

// openSlots counts the slots of an unread place that no read list accounts for.
func (t *terrain) openSlots(p place, mark moment) float64 {
	return float64(max(0, t.length(p)-t.frontier.listed(p, mark)))
}

// admit adds an account to K.
func (t *terrain) admit(v known.Node) {
	f := t.frontier
	if t.isKnown(v, f.now()) {
		return
	}
	f.join(v)
	for p := range t.places(v) {
		f.urn.add(p, t.highestJump(p))
		t.offerHub(p)
	}
	if totals := f.latest(); t.profiles {
		totals.owned += t.share(v)
		f.change(v, t.slots(v))
	} else {
		totals.gained, totals.owned = totals.gained+1, totals.owned+1
	}
}

// absorb takes in a place's entries, the first time that it is read. If they are
// only a window of it, the place stays unread.
func (t *terrain) absorb(p place, entries []known.Node, whole bool) {
	f := t.frontier
	if f.isRead(p, f.now()) {
		return
	}
	totals := f.advance()
	t.admit(p.node)
	if whole && t.profiles {
		totals.explained -= float64(f.listed(p, f.now()))
		f.change(p.node, -int(t.openSlots(p, f.now())))
	} else if whole {
		totals.spent, totals.slotsSpent = totals.spent+1, totals.slotsSpent+float64(t.length(p))
	}
	if whole {
		f.markRead(p)
	}
	if t.profiles && len(entries) > 0 {
		totals.lists++
	}
	for _, u := range entries {
		q, open := t.across(p, u)
		if !open {
			totals.walls++
			continue
		}
		if totals.open++; t.profiles {
			totals.openShares += 1 / float64(len(entries))
		}
		if t.admit(u); !whole {
			continue
		}
		if !t.profiles {
			f.addListing(q)
			t.offerHub(q)
			continue
		}
		t.contrast.count(t.graph.Look(p.node).Unlike(t.graph.Look(u)))
		if !f.isRead(q, f.now()) && t.openSlots(q, f.now()) > 0 {
			f.addListing(q)
			f.change(u, -1)
			totals.explained++
		}
	}
}

// contrast weighs up the links between accounts that look unlike each other, as
// far as such links are rare. Those are the bridges between communities, which a
// walk would otherwise seldom cross.
type contrast struct {
	links, due int
	unlike     [known.Facets]int
	// weights are fixed anew whenever the links counted have doubled.
	weights [known.Facets]float64
}

func (c *contrast) count(facets uint16) {
	for ; facets != 0; facets &= facets - 1 {
		c.unlike[bits.TrailingZeros16(facets)]++
	}
	if c.links++; c.links > c.due {
		for facet, unlike := range c.unlike {
			c.weights[facet] = min(highestContrast, bridgeShare*float64(c.links)/float64(1+unlike))
		}
		c.due = 2 * c.links
	}
}

// rareFacets has a bit for each facet in which most links join like accounts.
func (c *contrast) rareFacets() (facets uint16) {
	for facet, unlike := range c.unlike {
		if 2*unlike < c.links {
			facets |= 1 << facet
		}
	}
	return facets
}

func (c *contrast) weight(facets uint16) float64 {
	weight := 1.0
	for ; facets != 0; facets &= facets - 1 {
		weight = max(weight, c.weights[bits.TrailingZeros16(facets)])
	}
	return weight
}

// lookupQueue fills lookups from the lists of all walkers.
type lookupQueue struct {
	nodes []known.Node
	// queued is by node.
	queued []bool
	// busy counts the walkers that are not waiting for a lookup.
	busy int
}

// rest waits for the other walkers.
func (q *lookupQueue) rest(r *pageReader) {
	q.busy--
	r.need(known.Need{Kind: known.Rest})
	q.busy++
}

// showProfiles leaves each open entry with its fields and counts.
func (t *terrain) showProfiles(r *pageReader, entries []known.Node) {
	g, q, size := t.graph, &t.lookups, t.graph.Traits.LookupSize
	bare := func(v known.Node) bool {
		return v != known.NoNode && g.WallOf(v) == known.NoWall && (g.Degree(v) < 0 || !g.HasFields(v))
	}
	wanted := func(v known.Node) bool { return bare(v) && !g.Profiled(v) && !g.Given(v) }
	for _, v := range entries {
		if size > 0 && wanted(v) {
			if q.queued = known.GrowTo(q.queued, v); !q.queued[v] {
				q.queued[v], q.nodes = true, append(q.nodes, v)
			}
		}
	}
	for size > 0 && !r.over && slices.ContainsFunc(entries, wanted) {
		if len(q.nodes) >= size || len(q.nodes) > 0 && q.busy == 1 {
			batch := q.nodes[:min(size, len(q.nodes))]
			q.nodes = q.nodes[len(batch):]
			r.need(known.Need{Kind: known.NeedLookup, Nodes: batch})
			continue
		}
		q.rest(r)
	}
	// What no lookup has given takes the account's own pages.
	for _, v := range entries {
		if bare(v) && r.need(known.Need{Kind: known.NeedProfile, Node: v}) && bare(v) {
			r.need(known.Need{Kind: known.NeedOpen, Node: v, Whole: true})
		}
	}
}
