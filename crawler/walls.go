package crawler

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// inverse returns the list that holds the way back through a slot.
func (l *ledger) inverse(slots *estimators.Slots, slot int) int {
	return l.traits.Lists[min(slots.ListOf(slot), len(l.traits.Lists)-1)].Inverse
}

// wallBefore returns the wall that u is known to put before a walk that would
// have to come back through its given list, or else Open.
func (l *ledger) wallBefore(u estimators.Node, back int) estimators.Wall {
	if wall := l.known.Closed(u); wall != estimators.Open || !l.tooLong(u, back) {
		return wall
	}
	return estimators.Wall(adapters.LongList)
}

// judgeBetweenOpened judges those of v's slots that lead to opened nodes, which
// costs no page and lets estimators tell the open ones.
func (l *ledger) judgeBetweenOpened(v estimators.Node, from, to int) {
	slots := l.known.Slots(v)
	if slots.States == nil {
		return
	}
	for i := from; i < to; i++ {
		if slots.States[i] != estimators.Unchecked {
			continue
		}
		// A link that seems one-way may yet come back under another address.
		if u := l.real(slots.To[i]); l.known.Slots(u) != nil && (!l.traits.OneWay || l.wayBack(v, i, u) >= 0) {
			l.judge(v, i)
		}
	}
}

// wayBack returns the slot of the opened node u that returns through v's slot, or -1.
func (l *ledger) wayBack(v estimators.Node, slot int, u estimators.Node) int {
	theirs := l.known.Slots(u)
	from, to := theirs.Span(l.inverse(l.known.Slots(v), slot))
	at := slices.Index(theirs.To[from:to], v)
	if at < 0 && len(l.aliases) > 0 {
		at = slices.IndexFunc(theirs.To[from:to], func(w estimators.Node) bool { return l.real(w) == v })
	}
	if at < 0 {
		return -1
	}
	return from + at
}

// judge decides whether a slot that leads to a settled node is open. It is when
// the walk can come back, or may: the rest of a list that is unread is trusted.
func (l *ledger) judge(v estimators.Node, slot int) {
	slots := l.known.Slots(v)
	u, back := l.real(slots.To[slot]), l.inverse(slots, slot)
	if slots.States[slot] = l.wallBefore(u, back); slots.States[slot] != estimators.Open {
		return
	}
	if !l.resolve(v, slot, u) {
		return
	}
	theirs := l.known.Slots(u)
	from, to := theirs.Span(back)
	switch at := l.wayBack(v, slot, u); {
	case at >= 0:
		if state := theirs.States[at]; state == estimators.Unchecked || state == estimators.Wall(adapters.OneWay) {
			theirs.States[at] = estimators.Open
			l.resolve(u, at, v)
		}
	case theirs.Unread > 0 && slices.Contains(theirs.States[from:to], estimators.Unread):
	case to > from && theirs.To[from] == estimators.NoNode:
		slots.States[slot] = estimators.Wall(adapters.Hidden)
	default:
		slots.States[slot] = estimators.Wall(adapters.OneWay)
	}
}

// resolve points a slot at the real node u behind the address that it lists. It
// makes the slot a wall, and reports false, if u is v or already has a slot there.
func (l *ledger) resolve(v estimators.Node, slot int, u estimators.Node) bool {
	slots := l.known.Slots(v)
	if slots.To[slot] == u {
		return true
	}
	if from, to := slots.Span(slots.ListOf(slot)); u == v || slices.Contains(slots.To[from:to], u) {
		slots.States[slot] = estimators.Wall(adapters.Duplicate)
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
func (l *ledger) lacksAliases(v estimators.Node, slot int, u estimators.Node) (ask, bool) {
	theirs, slots := l.known.Slots(u), l.known.Slots(v)
	// A start that was given by another name is no such sign.
	aliases := len(l.aliases) - l.startAliases
	likely := slots.To[slot] != u || aliases*aliasShare > len(l.known.Opened()) || l.thorough && aliases > 0
	if !l.traits.OneWay || !likely || theirs == nil || u == v || l.wayBack(v, slot, u) >= 0 {
		return ask{}, false
	}
	for _, w := range theirs.To {
		if w != estimators.NoNode && !l.accounts[w].profiled && !l.settled(w) {
			return ask{kind: adapters.KindProfile, node: w}, true
		}
	}
	return ask{}, false
}
