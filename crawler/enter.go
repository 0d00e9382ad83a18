package crawler

import (
	"errors"
	"math"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// enter makes one page known.
func (l *ledger) enter(a ask, req adapters.Request, page *adapters.Page) error {
	l.pages.add(a)
	l.known.Pages++
	for i := range page.Chunks {
		if list := page.Chunks[i].List; list < 0 || list >= max(1, len(l.traits.Lists)) {
			return errors.New("it holds a list that the site does not have")
		}
	}
	switch a.kind {
	case adapters.KindProfile:
		l.countDownload(l.enterProfile(a.node, page))
	case adapters.KindList:
		l.countDownload(a.node)
		l.enterList(a, page)
	case adapters.KindLookup:
		l.enterLookup(req, page)
	default:
		l.enterIndex(a, page)
	}
	return nil
}

func (l *ledger) countDownload(v estimators.Node) {
	if !l.requested[v] {
		l.requested[v] = true
		l.downloaded++
	}
}

// enterProfile returns the node that the page is about.
func (l *ledger) enterProfile(v estimators.Node, page *adapters.Page) estimators.Node {
	if id := page.Profile.ID; id != "" && !l.accounts[v].profiled && id != l.id(v) {
		if target := l.node(id); target != v {
			l.alias(v, target)
			v = target
		}
	}
	if l.accounts[v].profiled && l.reading[v] != nil || l.settled(v) {
		return v
	}
	l.see(v, &page.Profile, true)
	for i := range page.Chunks {
		if chunk := &page.Chunks[i]; !l.settled(v) && l.listsOf(v).each[chunk.List].pages == 0 {
			l.enterChunk(v, 0, chunk)
		}
	}
	return v
}

// alias records that v is another address of target.
func (l *ledger) alias(v, target estimators.Node) {
	l.aliases[v] = target
	l.closeNode(v, adapters.Duplicate)
}

func (l *ledger) enterList(a ask, page *adapters.Page) {
	v, list := a.node, int(a.list)
	wall := page.Profile.Wall
	if wall != adapters.NoWall {
		l.closeNode(v, wall)
	}
	switch {
	case l.known.Closed(v) != estimators.Open, l.known.Slots(v) != nil && l.reading[v] == nil:
	case wall != adapters.NoWall:
		l.endList(v, list, int(a.page), wall)
	case len(page.Chunks) == 0:
		l.enterChunk(v, int(a.page), &adapters.Chunk{List: list})
	default:
		page.Chunks[0].List = list
		l.enterChunk(v, int(a.page), &page.Chunks[0])
	}
}

func (l *ledger) enterLookup(req adapters.Request, page *adapters.Page) {
	for _, chunk := range page.Chunks {
		for i := range chunk.Entries {
			l.see(l.node(chunk.Entries[i].ID), &chunk.Entries[i], true)
		}
	}
	for _, id := range req.IDs {
		if v := l.node(id); !l.accounts[v].profiled {
			l.closeNode(v, adapters.Gone)
		}
	}
}

// entries returns the node of each of a chunk's entries, in order.
func (l *ledger) entries(chunk *adapters.Chunk) []estimators.Node {
	nodes := make([]estimators.Node, len(chunk.Numbers), len(chunk.Numbers)+len(chunk.Entries))
	// A loop without a branch lets the waits for memory overlap.
	for i, number := range chunk.Numbers {
		nodes[i] = estimators.Node(l.byNumber[number] - 1)
	}
	for i, number := range chunk.Numbers {
		if nodes[i] != estimators.NoNode {
			continue
		}
		if nodes[i] = l.numberedNode(number); l.traits.EntryFields || l.traits.EntryCounts || !l.traits.Tidy {
			l.scratch = l.numbered.Entry(number)
			l.see(nodes[i], &l.scratch, false)
		}
	}
	l.ids.Warm(len(chunk.Entries), func(i int) string { return chunk.Entries[i].ID })
	for i := range chunk.Entries {
		u := l.node(chunk.Entries[i].ID)
		l.see(u, &chunk.Entries[i], false)
		nodes = append(nodes, u)
	}
	return nodes
}

// see takes in what a page shows of a node. Its first entry in a list counts,
// until its own profile is read.
func (l *ledger) see(v estimators.Node, p *adapters.Profile, own bool) {
	a := &l.accounts[v]
	// Among many hosts, only an entry from the account's own has counts.
	fromHome := l.traits.ManyHosts && p.Counts != nil && !a.counted
	if a.profiled || a.listed && !own && !fromHome || l.settled(v) {
		return
	}
	a.profiled, a.listed = own, true
	l.seeHost(v, p, own)
	if p.Wall != adapters.NoWall {
		l.closeNode(v, p.Wall)
		return
	}
	l.setRef(v, p.Ref)
	if p.Counts != nil && (own || fromHome || l.traits.EntryCounts) {
		l.declare(v, p.Counts)
	}
	if own || l.traits.EntryFields {
		a.source = int32(l.known.Pages - 1)
		l.known.SetFields(v)
		if l.options.Observe != nil {
			l.options.Observe(v, p)
		}
	}
}

// declare records the lengths of v's lists. A list that is too long gives no slots.
func (l *ledger) declare(v estimators.Node, declared []int) {
	counts := l.countsOf(v)
	degree, complete := 0, len(declared) >= len(counts)
	for list, count := range declared[:min(len(declared), len(counts))] {
		counts[list] = int32(max(-1, min(count, math.MaxInt32)))
		if complete = complete && count >= 0; count <= l.maxList {
			degree += count
		} else {
			l.known.Bar(v, list, estimators.Wall(adapters.LongList))
		}
	}
	if l.accounts[v].counted = complete; complete {
		l.known.SetDegree(v, degree)
	}
}
