package known

import (
	"cmp"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// BackList returns the list that holds the way back through a slot.
func (g *Graph) BackList(slots *Slots, slot int) int {
	return g.Traits.Lists[min(slots.ListOf(slot), len(g.Traits.Lists)-1)].Inverse
}

// StateNow is the state of slot i, with what the pages have since shown of the
// node that it lists.
func (g *Graph) StateNow(slots *Slots, i int) Wall {
	state := slots.State(i)
	if state != Unchecked {
		return state
	}
	return cmp.Or(g.wallBefore(slots.To[i], g.BackList(slots, i)), Unchecked)
}

// wallBefore returns the wall that u is known to put before a walk that would
// have to come back through its given list, or else NoWall.
func (g *Graph) wallBefore(u Node, back int) Wall {
	if wall := g.WallOf(u); wall != NoWall || !g.TooLong(u, back) {
		return wall
	}
	return adapters.LongList
}

// classifyBetweenOpened classifies those of v's slots that lead to opened nodes, which
// costs no page and lets estimators tell the open ones.
func (g *Graph) classifyBetweenOpened(v Node, from, to int) {
	slots := g.Slots(v)
	if slots.States == nil {
		return
	}
	for i := from; i < to; i++ {
		if slots.States[i] != Unchecked {
			continue
		}
		// A link that seems one-way may yet come back under another address.
		if u := g.Real(slots.To[i]); g.Slots(u) != nil && (!g.Traits.OneWay || g.wayBack(v, i, u) >= 0) {
			g.classifySlot(v, i)
		}
	}
}

// wayBack returns the slot of the opened node u that returns through v's slot, or -1.
func (g *Graph) wayBack(v Node, slot int, u Node) int {
	theirs := g.Slots(u)
	from, to := theirs.Span(g.BackList(g.Slots(v), slot))
	at := slices.Index(theirs.To[from:to], v)
	if at < 0 && len(g.ids.aliases) > 0 {
		at = slices.IndexFunc(theirs.To[from:to], func(w Node) bool { return g.Real(w) == v })
	}
	if at < 0 {
		return -1
	}
	return from + at
}

// classifySlot decides whether a slot that leads to a settled node is open. It is when
// the walk can come back, or may: the rest of a list that is unread is trusted.
func (g *Graph) classifySlot(v Node, slot int) {
	slots := g.Slots(v)
	u, back := g.Real(slots.To[slot]), g.BackList(slots, slot)
	if slots.States[slot] = g.wallBefore(u, back); slots.States[slot] != NoWall {
		return
	}
	if !g.resolve(v, slot, u) {
		return
	}
	theirs := g.Slots(u)
	from, to := theirs.Span(back)
	switch at := g.wayBack(v, slot, u); {
	case at >= 0:
		if state := theirs.States[at]; state == Unchecked || state == adapters.OneWay {
			theirs.States[at] = NoWall
			g.resolve(u, at, v)
		}
	case theirs.Unread > 0 && slices.Contains(theirs.States[from:to], Unread):
	case to > from && theirs.To[from] == NoNode:
		slots.States[slot] = adapters.Hidden
	default:
		slots.States[slot] = adapters.OneWay
	}
}

// resolve points a slot at the real node u behind the address that it lists. It
// makes the slot a wall, and reports false, if u is v or already has a slot there.
func (g *Graph) resolve(v Node, slot int, u Node) bool {
	slots := g.Slots(v)
	if slots.To[slot] == u {
		return true
	}
	if from, to := slots.Span(slots.ListOf(slot)); u == v || slices.Contains(slots.To[from:to], u) {
		slots.States[slot] = adapters.Duplicate
		return false
	}
	slots.To[slot] = u
	return true
}

// aliasShare is the inverse of the share of pages with another address from which
// a site is taken to link by such addresses.
const aliasShare = 20

// lacksAliases reads where u's links lead, as long as one of them could be the way
// back to v under another address. That is dear, so it needs a sign that the site
// has such addresses.
func (g *Graph) lacksAliases(v Node, slot int, u Node) (Ask, bool) {
	theirs, slots := g.Slots(u), g.Slots(v)
	// A start that was given by another name is no such sign.
	aliases := len(g.ids.aliases) - g.ids.givenAliases
	likely := slots.To[slot] != u || aliases*aliasShare > len(g.Opened()) || g.census.begun && aliases > 0
	if !g.Traits.OneWay || !likely || theirs == nil || u == v || g.wayBack(v, slot, u) >= 0 {
		return Ask{}, false
	}
	for _, w := range theirs.To {
		if w != NoNode && !g.record(w).profiled && !g.settled(w) {
			return Ask{kind: adapters.KindProfile, node: w}, true
		}
	}
	return Ask{}, false
}
