package crawler

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// ask names a page in the crawl's own terms.
type ask struct {
	kind adapters.Kind
	list uint8
	node estimators.Node
	// page is a page of a list or of the index, or a position in ledger.lookups.
	page int32
	// cursor is part of the request, and the same for every ask of that page.
	cursor string
}

// history is a list of asks that has no pointers for the collector to follow.
type history struct {
	places  []place
	cursors packed.List
}

type place struct {
	kind adapters.Kind
	list uint8
	node estimators.Node
	page int32
}

func (h *history) add(a ask) {
	h.places = append(h.places, place{a.kind, a.list, a.node, a.page})
	h.cursors.Append([]byte(a.cursor))
}

func (h *history) at(i int32) ask {
	p := h.places[i]
	return ask{p.kind, p.list, p.node, p.page, h.cursors.At(int(i))}
}

// The needs of the crawler's own tasks, beside those of the walkers.
const (
	// needProfile leaves Node's own profile read.
	needProfile = estimators.NeedLookup + 1 + iota
	// needFirstPage leaves the first page of Node's list Slot read, however long it is.
	needFirstPage
	// needIndexPage leaves page Slot of the index read.
	needIndexPage
)

func (l *ledger) requestFor(a ask) adapters.Request {
	var req adapters.Request
	switch a.kind {
	case adapters.KindLookup:
		return l.lookups[a.page]
	case adapters.KindIndex:
		req.Kind = a.kind
	default:
		req = l.request(a.kind, a.node)
	}
	req.List, req.Cursor = int(a.list), a.cursor
	if a.kind == adapters.KindList && l.known.Access.RandomPages || a.kind == adapters.KindIndex && l.traits.Index.Kind != adapters.CursorIndex {
		req.Page = int(a.page)
	}
	return req
}

// lacks returns the next page that a need is waiting for, if there is one.
func (l *ledger) lacks(need *estimators.Need) (ask, bool) {
	switch need.Kind {
	case estimators.NeedOpen:
		return l.lacksToOpen(l.real(need.Node), need.Whole)
	case estimators.NeedEntry:
		return l.lacksEntry(need.Node, need.Slot)
	case estimators.NeedCross:
		return l.lacksToCross(need.Node, need.Slot, need.Whole)
	case estimators.NeedLookup:
		return l.lacksLookup(need)
	case needProfile:
		v := l.real(need.Node)
		return ask{kind: adapters.KindProfile, node: v}, !l.accounts[v].profiled && l.known.Closed(v) == estimators.Open
	case needFirstPage:
		return ask{kind: adapters.KindList, node: need.Node, list: uint8(need.Slot)}, l.listsOf(need.Node).each[need.Slot].pages == 0
	case needIndexPage:
		return l.index.lacks(need.Slot)
	default:
		return ask{}, false
	}
}

// lacksLookup asks once for those of the nodes that still lack a degree or fields.
func (l *ledger) lacksLookup(need *estimators.Need) (ask, bool) {
	req := adapters.Request{Kind: adapters.KindLookup}
	for _, v := range need.Nodes {
		if id := l.id(v); !l.settled(v) && !l.accounts[v].profiled && !slices.Contains(req.IDs, id) {
			req.IDs = append(req.IDs, id)
		}
	}
	if need.Nodes = nil; req.IDs == nil {
		return ask{}, false
	}
	l.lookups = append(l.lookups, req)
	return ask{kind: adapters.KindLookup, page: int32(len(l.lookups) - 1)}, true
}

// lacksToOpen opens or closes v as soon as the pages allow it.
func (l *ledger) lacksToOpen(v estimators.Node, whole bool) (ask, bool) {
	if l.known.Closed(v) != estimators.Open {
		return ask{}, false
	}
	if slots := l.known.Slots(v); slots != nil {
		if whole && slots.Unread > 0 {
			return l.lacksEntry(v, l.reading[v].firstUnread(slots))
		}
		return ask{}, false
	}
	a := l.accounts[v]
	if !a.profiled && (!a.counted || !l.entriesSuffice) || l.traits.ListsInProfile && !l.requested[v] {
		return ask{kind: adapters.KindProfile, node: v}, true
	}
	for list := range l.traits.Lists {
		if l.wantsPage(v, list, whole) {
			return l.nextPage(v, list), true
		}
	}
	l.open(v)
	return ask{}, false
}

// wantsPage reports whether another page of a list must be read before v's slots
// can be fixed.
func (l *ledger) wantsPage(v estimators.Node, list int, whole bool) bool {
	state := &l.listsOf(v).each[list]
	declared := int(l.countsOf(v)[list])
	switch {
	case state.ended || l.tooLong(v, list):
		return false
	case state.pages == 0:
		return declared != 0 || l.accounts[v].listedIn&(1<<list) != 0
	case len(state.entries) == declared:
		// The last page may still have a cursor, which leads to an empty one.
		return false
	}
	return whole || l.known.Access.PageSize == 0 || len(state.entries) > declared
}

func (l *ledger) tooLong(v estimators.Node, list int) bool {
	return int(l.countsOf(v)[list]) > l.maxList
}

func (l *ledger) nextPage(v estimators.Node, list int) ask {
	state := &l.listsOf(v).each[list]
	a := ask{kind: adapters.KindList, node: v, list: uint8(list), page: state.pages}
	if !l.known.Access.RandomPages {
		a.cursor = state.next
	}
	return a
}

func (l *ledger) lacksEntry(v estimators.Node, slot int) (ask, bool) {
	slots := l.known.Slots(v)
	if slots.State(slot) != estimators.Unread {
		return ask{}, false
	}
	list := slots.ListOf(slot)
	a := l.nextPage(v, list)
	if from, _ := slots.Span(list); l.known.Access.RandomPages {
		a.page = int32((slot - from) / l.traits.PageSize)
	}
	return a, true
}

// lacksToCross reads a slot and the node behind it, and judges the slot.
func (l *ledger) lacksToCross(v estimators.Node, slot int, whole bool) (ask, bool) {
	if next, lacking := l.lacksEntry(v, slot); lacking {
		return next, true
	}
	slots := l.known.Slots(v)
	if estimators.IsWall(slots.State(slot)) {
		return ask{}, false
	}
	u := l.real(slots.To[slot])
	if slots.State(slot) == estimators.Unchecked {
		// A profile can show a wall, which saves reading the lists behind it.
		if wall := l.wallBefore(u, l.inverse(slots, slot)); wall != estimators.Open {
			slots.States[slot] = wall
			return ask{}, false
		}
	}
	if next, lacking := l.lacksToOpen(u, whole); lacking {
		return next, true
	}
	if slots.State(slot) == estimators.Unchecked {
		if next, lacking := l.lacksAliases(v, slot, u); lacking {
			return next, true
		}
		l.judge(v, slot)
	}
	return ask{}, false
}
