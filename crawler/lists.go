package crawler

import (
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

const (
	// mostEmptyPages in a row end a list. Bluesky sends empty pages with a cursor
	// where it has filtered out every entry.
	mostEmptyPages = 50
	// mostRepeatedPages in a row end a list: the server is ignoring the paging.
	mostRepeatedPages = 2
)

// lists is the state of a node whose lists are being read.
type lists struct {
	each []listState
	// scanned is a slot before which none is unread.
	scanned int
}

// listState is how far one list has been read.
type listState struct {
	pager
	// entries are the distinct nodes read in order, until the slots are fixed.
	entries []estimators.Node
	// filled is the number of slots read in order, once they are fixed.
	filled int
	seen   map[estimators.Node]struct{}
}

// pager follows the cursors of a list, and notices when they lead nowhere.
type pager struct {
	pages           int32
	empty, repeated int16
	ended           bool
	next            string
	cursors         map[string]struct{}
}

// turn moves on from a page with so many entries, of which some were new.
func (p *pager) turn(next string, entries, fresh int) {
	p.pages++
	switch {
	case fresh > 0:
		p.empty, p.repeated = 0, 0
	case entries > 0:
		p.repeated++
	default:
		p.empty++
	}
	_, looped := p.cursors[next]
	p.ended = next == "" || looped || p.empty >= mostEmptyPages || p.repeated >= mostRepeatedPages
	if p.ended {
		p.cursors = nil
		return
	}
	if p.cursors == nil {
		p.cursors = map[string]struct{}{}
	}
	p.next = strings.Clone(next)
	p.cursors[p.next] = struct{}{}
}

func (l *ledger) listsOf(v estimators.Node) *lists {
	state := l.reading[v]
	if state == nil {
		state = &lists{each: make([]listState, len(l.traits.Lists))}
		l.reading[v] = state
	}
	return state
}

func (ls *lists) firstUnread(slots *estimators.Slots) int {
	for slots.State(ls.scanned) != estimators.Unread {
		ls.scanned++
	}
	return ls.scanned
}

// enterChunk adds one page of v's list, without v itself or any repeated entry.
func (l *ledger) enterChunk(v estimators.Node, page int, chunk *adapters.Chunk) {
	list := chunk.List
	state := &l.listsOf(v).each[list]
	size := len(chunk.Entries) + len(chunk.Numbers)
	fresh := l.entries(chunk)
	if !l.traits.Tidy {
		if state.seen == nil {
			state.seen = make(map[estimators.Node]struct{}, size)
		}
		back := uint8(1) << l.traits.Lists[list].Inverse
		fresh = slices.DeleteFunc(fresh, func(u estimators.Node) bool {
			_, repeated := state.seen[u]
			state.seen[u] = struct{}{}
			if u != v {
				l.accounts[u].listedIn |= back
			}
			return repeated || u == v
		})
	}

	if l.known.Slots(v) != nil {
		l.fillPage(v, list, page, fresh, chunk)
		return
	}
	next := chunk.Next
	if l.known.Access.RandomPages && size > l.traits.PageSize {
		// The server has ignored the paging, and sent the whole list.
		next = ""
	}
	state.turn(next, size, len(fresh))
	if state.entries == nil {
		state.entries = fresh
	} else {
		state.entries = append(state.entries, fresh...)
	}
	if counts := l.countsOf(v); counts[list] < 0 && chunk.Total > 0 || len(state.entries) > l.maxList {
		counts[list] = int32(min(max(chunk.Total, len(state.entries)), l.maxList+1))
	}
}

// open fixes v's slots: one for each entry declared, or listed if those are more.
func (l *ledger) open(v estimators.Node) {
	each, counts := l.listsOf(v).each, l.countsOf(v)
	slots := &estimators.Slots{}
	degree, listed, unread := 0, 0, false
	for list := range each {
		if state := &each[list]; !l.tooLong(v, list) {
			degree += max(int(counts[list]), len(state.entries))
			listed += len(state.entries)
			unread = unread || !state.ended && int(counts[list]) > len(state.entries)
		}
		if len(each) > 1 {
			slots.Ends = append(slots.Ends, int32(degree))
		}
	}
	if listed == 0 && !unread && degree > 0 {
		l.closeNode(v, adapters.Hidden)
		return
	}
	// A single list that is complete needs no copy.
	if slots.To, slots.Unread = each[0].entries, int32(degree); len(slots.To) != degree || l.tooLong(v, 0) {
		slots.To = slices.Repeat([]estimators.Node{estimators.NoNode}, degree)
	}
	if !l.known.Access.Tidy {
		slots.States = slices.Repeat([]estimators.Wall{estimators.Unread}, degree)
	}
	l.known.Open(v, slots)
	for list := range each {
		from, to := slots.Span(list)
		state := &each[list]
		state.filled = min(len(state.entries), to-from)
		l.fill(v, from, state.entries[:state.filled])
		if !l.tooLong(v, list) {
			state.entries = nil
		}
		if state.ended {
			l.wallOff(v, from, to, adapters.Unlisted)
		} else if l.known.Access.RandomPages {
			l.wallOff(v, from, min(to, from+int(state.pages)*l.traits.PageSize), adapters.Unlisted)
		}
	}
	l.judgeBetweenOpened(v, 0, degree)
	l.forgetIfRead(v)
}

// fillPage puts a later page into the slots that are already fixed.
func (l *ledger) fillPage(v estimators.Node, list, page int, fresh []estimators.Node, chunk *adapters.Chunk) {
	state := &l.reading[v].each[list]
	from, to := l.pageSpan(v, list, page)
	if !l.known.Access.RandomPages {
		from += state.filled
	}
	fresh = fresh[:min(len(fresh), to-from)]
	state.filled += len(fresh)
	state.turn(chunk.Next, len(chunk.Entries)+len(chunk.Numbers), len(fresh))
	l.fill(v, from, fresh)
	if state.ended || l.known.Access.RandomPages {
		l.wallOff(v, from, to, adapters.Unlisted)
	}
	l.judgeBetweenOpened(v, from, from+len(fresh))
	l.forgetIfRead(v)
}

// pageSpan returns the slots that a page answers for: its own where pages are read
// at random, and else the whole list's.
func (l *ledger) pageSpan(v estimators.Node, list, page int) (from, to int) {
	from, to = l.known.Slots(v).Span(list)
	if l.known.Access.RandomPages {
		from = min(to, from+page*l.traits.PageSize)
		to = min(to, from+l.traits.PageSize)
	}
	return from, to
}

// endList walls off the slots behind a page that was refused.
func (l *ledger) endList(v estimators.Node, list, page int, wall adapters.Wall) {
	from, to := l.pageSpan(v, list, page)
	l.countFailure(wall)
	l.wallOff(v, from, to, wall)
	l.forgetIfRead(v)
}

func (l *ledger) fill(v estimators.Node, from int, nodes []estimators.Node) {
	slots := l.known.Slots(v)
	copy(slots.To[from:], nodes)
	slots.Unread -= int32(len(nodes))
	if slots.States == nil {
		return
	}
	back := l.inverse(slots, from)
	for i, u := range nodes {
		if slots.States[from+i] = l.wallBefore(l.real(u), back); slots.States[from+i] == estimators.Open {
			slots.States[from+i] = estimators.Unchecked
		}
	}
}

// wallOff makes walls of the slots in a range that are still unread.
func (l *ledger) wallOff(v estimators.Node, from, to int, wall adapters.Wall) {
	slots := l.known.Slots(v)
	for i := from; i < to && slots.Unread > 0; i++ {
		if slots.State(i) == estimators.Unread {
			if slots.States == nil {
				l.untidy = true
				return
			}
			slots.States[i] = estimators.Wall(wall)
			slots.Unread--
		}
	}
}

func (l *ledger) forgetIfRead(v estimators.Node) {
	if l.known.Slots(v).Unread == 0 {
		delete(l.reading, v)
	}
}
