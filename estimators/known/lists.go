package known

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// lists is the state of a node whose lists are being read.
type lists struct {
	each []listState
	// scanned is a slot before which none is unread.
	scanned int
}

// listState is how far one list has been read.
type listState struct {
	Pager
	// entries are the distinct nodes read in order, until the slots are fixed.
	entries []Node
	// filled is the number of slots read in order, once they are fixed.
	filled int
	seen   map[Node]struct{}
}

func (g *Graph) listsOf(v Node) *lists {
	state := g.reading[v]
	if state == nil {
		state = &lists{each: make([]listState, len(g.Traits.Lists))}
		g.reading[v] = state
	}
	return state
}

func (ls *lists) firstUnread(slots *Slots) int {
	for slots.State(ls.scanned) != Unread {
		ls.scanned++
	}
	return ls.scanned
}

// enterChunk adds one page of v's list, without v itself or any repeated entry.
func (g *Graph) enterChunk(v Node, page int, chunk *adapters.Chunk) {
	list := chunk.List
	state := &g.listsOf(v).each[list]
	size := len(chunk.Entries) + len(chunk.Numbers)
	fresh := g.entries(chunk)
	if !g.Traits.Tidy {
		if state.seen == nil {
			state.seen = make(map[Node]struct{}, size)
		}
		back := uint8(1) << g.Traits.Lists[list].Inverse
		fresh = slices.DeleteFunc(fresh, func(u Node) bool {
			_, repeated := state.seen[u]
			state.seen[u] = struct{}{}
			if u != v {
				g.record(u).listedIn |= back
			}
			return repeated || u == v
		})
	}

	if g.Slots(v) != nil {
		g.fillPage(v, list, page, fresh, chunk)
		return
	}
	next := chunk.Next
	if g.Traits.RandomPages && size > g.Traits.PageSize {
		// The server has ignored the paging, and sent the whole list.
		next = ""
	}
	state.Turn(next, g.repeatable(size), len(fresh))
	if state.entries == nil {
		state.entries = fresh
	} else {
		state.entries = append(state.entries, fresh...)
	}
	if counts := g.countsOf(v); counts[list] < 0 && chunk.Total > 0 || len(state.entries) > g.maxList {
		counts[list] = int32(min(max(chunk.Total, len(state.entries)), g.maxList+1))
		if g.TooLong(v, list) {
			g.noteUnread(UnreadList{Owner: v, List: list, Entries: max(chunk.Total, len(state.entries))})
		}
	}
	g.noteEnd(v, list, len(state.entries))
}

// noteEnd notices a list that has ended too soon. A count that is only a little
// too high is usual, as it includes deleted accounts.
func (g *Graph) noteEnd(v Node, list, listed int) {
	state, declared := &g.reading[v].each[list], int(g.countsOf(v)[list])
	switch unread := declared - listed; {
	case !state.ended || g.Traits.RandomPages:
	case state.cutShort && declared < 0:
		g.tally.EndlessLists++
	case state.cutShort || listed > 0 && listed == int(state.pages)*g.Traits.PageSize && unread > g.Traits.PageSize/2:
		g.noteUnread(UnreadList{Owner: v, List: list, Entries: unread, EndedEarly: true})
	}
}

// open fixes v's slots: one for each entry declared, or listed if those are more.
func (g *Graph) open(v Node) {
	each, counts := g.listsOf(v).each, g.countsOf(v)
	var slots Slots
	degree, listed, unread := 0, 0, false
	for list := range each {
		if state := &each[list]; !g.TooLong(v, list) {
			degree += max(int(counts[list]), len(state.entries))
			listed += len(state.entries)
			unread = unread || !state.ended && int(counts[list]) > len(state.entries)
		}
		if len(each) > 1 {
			slots.Ends = append(slots.Ends, int32(degree))
		}
	}
	if listed == 0 && !unread && degree > 0 {
		g.closeNode(v, adapters.Hidden)
		return
	}
	// A single list that is complete needs no copy.
	if slots.To, slots.Unread = each[0].entries, int32(degree); len(slots.To) != degree || g.TooLong(v, 0) {
		slots.To = slices.Repeat([]Node{NoNode}, degree)
	}
	if !g.Traits.Tidy {
		slots.States = slices.Repeat([]Wall{Unread}, degree)
	}
	g.opened = append(g.opened, v)
	g.record(v).opened, g.record(v).degree = int32(len(g.opened)), int32(degree)
	g.slots.Append(slots)
	for list := range each {
		from, to := slots.Span(list)
		state := &each[list]
		state.filled = min(len(state.entries), to-from)
		g.fill(v, from, state.entries[:state.filled])
		state.entries = nil
		if state.ended {
			g.wallOff(v, from, to, adapters.Unlisted)
		} else if g.Traits.RandomPages {
			g.wallOff(v, from, min(to, from+int(state.pages)*g.Traits.PageSize), adapters.Unlisted)
		}
	}
	g.classifyBetweenOpened(v, 0, degree)
	g.forgetIfRead(v)
}

// fillPage puts a later page into the slots that are already fixed.
func (g *Graph) fillPage(v Node, list, page int, fresh []Node, chunk *adapters.Chunk) {
	state := &g.reading[v].each[list]
	from, to := g.pageSpan(v, list, page)
	if !g.Traits.RandomPages {
		from += state.filled
	}
	fresh = fresh[:min(len(fresh), to-from)]
	state.filled += len(fresh)
	state.Turn(chunk.Next, g.repeatable(len(chunk.Entries)+len(chunk.Numbers)), len(fresh))
	g.noteEnd(v, list, state.filled)
	g.fill(v, from, fresh)
	if state.ended || g.Traits.RandomPages {
		g.wallOff(v, from, to, adapters.Unlisted)
	}
	g.classifyBetweenOpened(v, from, from+len(fresh))
	g.forgetIfRead(v)
}

// pageSpan returns the slots that a page answers for: its own where pages are read
// at random, and else the whole list's.
func (g *Graph) pageSpan(v Node, list, page int) (from, to int) {
	from, to = g.Slots(v).Span(list)
	if g.Traits.RandomPages {
		from = min(to, from+page*g.Traits.PageSize)
		to = min(to, from+g.Traits.PageSize)
	}
	return from, to
}

// endList walls off the slots behind a page that was refused.
func (g *Graph) endList(v Node, list, page int, wall adapters.Wall) {
	from, to := g.pageSpan(v, list, page)
	g.countFailure(wall)
	g.wallOff(v, from, to, wall)
	g.forgetIfRead(v)
}

func (g *Graph) fill(v Node, from int, nodes []Node) {
	slots := g.Slots(v)
	copy(slots.To[from:], nodes)
	slots.Unread -= int32(len(nodes))
	if slots.States == nil {
		return
	}
	back := g.BackList(slots, from)
	for i, u := range nodes {
		if slots.States[from+i] = g.wallBefore(g.Real(u), back); slots.States[from+i] == NoWall {
			slots.States[from+i] = Unchecked
		}
	}
}

// wallOff makes walls of the slots in a range that are still unread.
func (g *Graph) wallOff(v Node, from, to int, wall adapters.Wall) {
	slots := g.Slots(v)
	for i := from; i < to && slots.Unread > 0; i++ {
		if slots.State(i) == Unread {
			if slots.States == nil {
				g.untidy = true
				return
			}
			slots.States[i] = wall
			slots.Unread--
		}
	}
}

func (g *Graph) forgetIfRead(v Node) {
	if g.Slots(v).Unread == 0 {
		delete(g.reading, v)
		g.ids.markRead(v)
	}
}
