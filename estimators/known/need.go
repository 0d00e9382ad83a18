package known

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// NeedKind says what a method is waiting for.
type NeedKind uint8

// The kinds of need. The method goes on once the crawler has met it.
const (
	// Pause costs nothing. A walker yields it every so many moves, so that the
	// crawler can tell when steps bring no new page.
	Pause NeedKind = iota
	// Rest says that there is no work until another task has made progress.
	Rest
	// NeedProfile leaves Node's own profile read.
	NeedProfile
	// NeedOpen leaves Node opened or closed, with all its slots read if Whole.
	NeedOpen
	// NeedList leaves Node's list number Slot read to its end, or Node closed.
	NeedList
	// NeedEntry leaves slot Slot of the opened Node read.
	NeedEntry
	// NeedCross leaves slot Slot of the opened Node a wall, or open with the
	// node behind it opened, and read to the end if Whole.
	NeedCross
	// NeedLookup shows the fields and degrees of Nodes, or closes them, in one
	// request. It takes at most [adapters.Traits.LookupSize] nodes.
	NeedLookup
	// NeedWindow leaves Window read.
	NeedWindow
)

// Need is what a method asks of the crawler.
type Need struct {
	Kind   NeedKind
	Whole  bool
	Node   Node
	Slot   int
	Nodes  []Node
	Window Window
}

// Ask names a page. Two asks for the same page are equal.
type Ask struct {
	kind adapters.Kind
	list uint8
	node Node
	// page is a page of a list or of the index, or a position in Graph.lookups.
	page int
	keys adapters.Span
	// window is set for a page that is kept as [Rows].
	window bool
	// cursor is part of the request, and the same for every ask of that page.
	cursor string
}

// RequestFor spells out the request for a page.
func (g *Graph) RequestFor(a Ask) adapters.Request {
	var req adapters.Request
	switch a.kind {
	case adapters.KindLookup:
		return g.lookups[a.page]
	case adapters.KindIndex:
		req.Kind = a.kind
	default:
		req = g.Request(a.kind, a.node)
	}
	req.List, req.Cursor, req.Keys = int(a.list), a.cursor, a.keys
	if a.window || a.kind == adapters.KindList && g.Traits.RandomPages {
		req.Page = a.page
	}
	return req
}

// Lacks returns the next page that a need is waiting for, if there is one.
func (g *Graph) Lacks(need *Need) (Ask, bool) {
	switch need.Kind {
	case NeedOpen:
		return g.lacksToOpen(g.Real(need.Node), need.Whole)
	case NeedList:
		return g.lacksList(need.Node, need.Slot)
	case NeedEntry:
		return g.lacksEntry(need.Node, need.Slot)
	case NeedCross:
		return g.lacksToCross(need.Node, need.Slot, need.Whole)
	case NeedLookup:
		return g.lacksLookup(need)
	case NeedProfile:
		v := g.Real(need.Node)
		return Ask{kind: adapters.KindProfile, node: v}, !g.record(v).profiled && g.WallOf(v) == NoWall
	case NeedWindow:
		return need.Window.ask(), g.Rows(need.Window) == nil
	default:
		return Ask{}, false
	}
}

// lacksLookup asks once for those of the nodes that still lack a degree or fields.
func (g *Graph) lacksLookup(need *Need) (Ask, bool) {
	req := adapters.Request{Kind: adapters.KindLookup}
	for _, v := range need.Nodes {
		if id := g.ID(v); !g.settled(v) && !g.record(v).profiled && !slices.Contains(req.IDs, id) {
			req.IDs, req.Refs = append(req.IDs, id), append(req.Refs, g.ids.ref(v))
		}
	}
	if need.Nodes = nil; req.IDs == nil {
		return Ask{}, false
	}
	g.lookups = append(g.lookups, req)
	return Ask{kind: adapters.KindLookup, page: len(g.lookups) - 1}, true
}

// lacksToOpen opens or closes v as soon as the pages allow it.
func (g *Graph) lacksToOpen(v Node, whole bool) (Ask, bool) {
	if g.WallOf(v) != NoWall {
		return Ask{}, false
	}
	if slots := g.Slots(v); slots != nil {
		if whole && slots.Unread > 0 {
			return g.lacksEntry(v, g.reading[v].firstUnread(slots))
		}
		return Ask{}, false
	}
	a := g.record(v)
	if !a.profiled && (!a.counted || !g.EntriesSuffice()) || g.Traits.ListsInProfile && !a.downloaded {
		return Ask{kind: adapters.KindProfile, node: v}, true
	}
	for list := range g.Traits.Lists {
		if g.wantsPage(v, list, whole) {
			return g.nextPage(v, list), true
		}
	}
	g.open(v)
	return Ask{}, false
}

func (g *Graph) lacksList(v Node, list int) (Ask, bool) {
	switch slots := g.Slots(v); {
	case g.WallOf(v) != NoWall:
		return Ask{}, false
	case slots != nil:
		from, to := slots.Span(list)
		for slot := from; slot < to && slots.Unread > 0; slot++ {
			if slots.State(slot) == Unread {
				return g.lacksEntry(v, slot)
			}
		}
		return Ask{}, false
	case g.Traits.ListsInProfile && !g.record(v).downloaded:
		return Ask{kind: adapters.KindProfile, node: v}, true
	case g.wantsPage(v, list, true):
		return g.nextPage(v, list), true
	case len(g.Entries(v, list)) == 0 && g.Length(v, list) > 0:
		// Its other lists tell whether it hides them all.
		return g.lacksToOpen(v, false)
	}
	g.listsOf(v).each[list].seen = nil
	return Ask{}, false
}

// wantsPage reports whether another page of a list must be read before v's slots
// can be fixed.
func (g *Graph) wantsPage(v Node, list int, whole bool) bool {
	state := &g.listsOf(v).each[list]
	declared := int(g.countsOf(v)[list])
	switch {
	case state.ended || g.TooLong(v, list):
		return false
	case state.pages == 0:
		return declared != 0 || g.record(v).listedIn&(1<<list) != 0
	case len(state.entries) == declared:
		// The last page may still have a cursor, which leads to an empty one.
		return false
	}
	return whole || g.Traits.PageSize == 0 || len(state.entries) > declared
}

// Alongside returns the first pages of a node's later lists, which will be needed
// after a page of an earlier one and can be read at the same time.
func (g *Graph) Alongside(a Ask) (others []Ask) {
	if a.kind != adapters.KindList || g.settled(a.node) {
		return nil
	}
	for list := int(a.list) + 1; list < len(g.Traits.Lists); list++ {
		if g.wantsPage(a.node, list, false) {
			others = append(others, g.nextPage(a.node, list))
		}
	}
	return others
}

// EntriesSuffice reports whether a list entry shows all that a profile would.
func (g *Graph) EntriesSuffice() bool {
	return g.Traits.EntryFields && !slices.ContainsFunc(g.Traits.Fields, func(f adapters.FieldSpec) bool { return f.ProfileOnly })
}

func (g *Graph) nextPage(v Node, list int) Ask {
	state := &g.listsOf(v).each[list]
	a := Ask{kind: adapters.KindList, node: v, list: uint8(list), page: state.Pages()}
	if !g.Traits.RandomPages {
		a.cursor = state.next
	}
	return a
}

func (g *Graph) lacksEntry(v Node, slot int) (Ask, bool) {
	slots := g.Slots(v)
	if slots.State(slot) != Unread {
		return Ask{}, false
	}
	list := slots.ListOf(slot)
	a := g.nextPage(v, list)
	if from, _ := slots.Span(list); g.Traits.RandomPages {
		a.page = (slot - from) / g.Traits.PageSize
	}
	return a, true
}

// lacksToCross reads a slot and the node behind it, and classifies the slot.
func (g *Graph) lacksToCross(v Node, slot int, whole bool) (Ask, bool) {
	if next, lacking := g.lacksEntry(v, slot); lacking {
		return next, true
	}
	slots := g.Slots(v)
	if IsWall(slots.State(slot)) {
		return Ask{}, false
	}
	u := g.Real(slots.To[slot])
	if slots.State(slot) == Unchecked {
		// A profile can show a wall, which saves reading the lists behind it.
		if wall := g.wallBefore(u, g.BackList(slots, slot)); wall != NoWall {
			slots.States[slot] = wall
			return Ask{}, false
		}
	}
	if next, lacking := g.lacksToOpen(u, whole); lacking {
		return next, true
	}
	if slots.State(slot) == Unchecked {
		if next, lacking := g.lacksAliases(v, slot, u); lacking {
			return next, true
		}
		g.classifySlot(v, slot)
	}
	return Ask{}, false
}
