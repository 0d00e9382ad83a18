package known

import (
	"errors"
	"math"

	"github.com/crawlsample/crawlsample/adapters"
)

// Enter makes one page known. It fails on a page that does not fit the site's traits.
func (g *Graph) Enter(a Ask, page *adapters.Page) error {
	g.pages.Append(entered{a, page.Fetched})
	if when := page.Fetched; !when.IsZero() && (g.tally.From.IsZero() || when.Before(g.tally.From)) {
		g.tally.From = when
	}
	if page.Fetched.After(g.tally.To) {
		g.tally.To = page.Fetched
	}
	if g.untidy {
		return errors.New("the site is declared tidy, yet one of its lists is shorter than its count")
	}
	for i := range page.Chunks {
		if list := page.Chunks[i].List; list < 0 || list >= max(1, len(g.Traits.Lists)) {
			return errors.New("it holds a list that the site does not have")
		}
	}
	if a.kind == adapters.KindIndex && g.Traits.Index.PostCount != "" && len(page.Chunks) > 0 && len(page.Chunks[0].Entries) != len(page.Feed.Posts) {
		return errors.New("an index of posts needs one post for each entry")
	}
	switch {
	case a.window:
		g.enterWindow(a, page)
	case a.kind == adapters.KindProfile:
		g.countDownload(g.enterProfile(a.node, page))
	case a.kind == adapters.KindList:
		g.countDownload(a.node)
		g.enterList(a, page)
	default:
		g.enterLookup(g.lookups[a.page], page)
	}
	return nil
}

func (g *Graph) countDownload(v Node) {
	if !g.record(v).downloaded {
		g.record(v).downloaded = true
		g.tally.Downloaded++
	}
}

// enterProfile returns the node that the page is about.
func (g *Graph) enterProfile(v Node, page *adapters.Page) Node {
	if id := page.Profile.ID; id != "" && !g.record(v).profiled && id != g.ID(v) {
		if target := g.node(id); target != v {
			g.alias(v, target)
			v = target
		}
	}
	if g.record(v).profiled && g.reading[v] != nil || g.settled(v) {
		return v
	}
	g.see(v, &page.Profile, true)
	for i := range page.Chunks {
		if chunk := &page.Chunks[i]; !g.settled(v) && g.listsOf(v).each[chunk.List].pages == 0 {
			g.enterChunk(v, 0, chunk)
		}
	}
	return v
}

// alias records that v is another address of target.
func (g *Graph) alias(v, target Node) {
	g.ids.aliases[v] = target
	if g.record(v).given {
		g.ids.givenAliases++
	}
	g.closeNode(v, adapters.Duplicate)
}

func (g *Graph) enterList(a Ask, page *adapters.Page) {
	v, list := a.node, int(a.list)
	wall := page.Profile.Wall
	if wall != adapters.NoWall {
		g.closeNode(v, wall)
	}
	switch {
	case g.WallOf(v) != NoWall, g.Slots(v) != nil && g.reading[v] == nil:
	case wall != adapters.NoWall:
		g.endList(v, list, a.page, wall)
	case len(page.Chunks) == 0:
		g.enterChunk(v, a.page, &adapters.Chunk{List: list})
	default:
		page.Chunks[0].List = list
		g.enterChunk(v, a.page, &page.Chunks[0])
	}
}

func (g *Graph) enterLookup(req adapters.Request, page *adapters.Page) {
	for _, chunk := range page.Chunks {
		for i := range chunk.Entries {
			g.see(g.node(chunk.Entries[i].ID), &chunk.Entries[i], true)
		}
	}
	for _, id := range req.IDs {
		// A lookup answers by id, so a name that it leaves out may be a handle.
		if v := g.node(id); !g.record(v).profiled && !g.record(v).given {
			g.closeNode(v, adapters.Gone)
		}
	}
}

// entries returns the node of each of a chunk's entries, in order.
func (g *Graph) entries(chunk *adapters.Chunk) []Node {
	nodes := make([]Node, len(chunk.Numbers), len(chunk.Numbers)+len(chunk.Entries))
	var entry adapters.Profile
	// A loop without a branch lets the waits for memory overlap.
	for i, number := range chunk.Numbers {
		nodes[i] = g.ids.byNumber[number] - 1
	}
	for i, number := range chunk.Numbers {
		if nodes[i] != NoNode {
			continue
		}
		if nodes[i] = g.withRecord(g.ids.numberedNode(number)); g.Traits.EntryFields || g.Traits.EntryCounts || !g.Traits.Tidy {
			entry = g.ids.numbered.Entry(number)
			g.see(nodes[i], &entry, false)
		}
	}
	g.ids.expect(chunk.Entries)
	for i := range chunk.Entries {
		u := g.node(chunk.Entries[i].ID)
		g.see(u, &chunk.Entries[i], false)
		nodes = append(nodes, u)
	}
	return nodes
}

// see takes in what a page shows of a node. Its first entry in a list counts,
// until its own profile is read.
func (g *Graph) see(v Node, p *adapters.Profile, own bool) {
	a := g.record(v)
	// Among many hosts, only an entry from the account's own has counts.
	fromHome := g.Traits.ManyHosts && p.Counts != nil && !a.counted
	if a.profiled || a.listed && !own && !fromHome || g.settled(v) {
		return
	}
	a.profiled, a.listed = own, true
	g.seeHost(v, p, own)
	if p.Wall != adapters.NoWall {
		g.closeNode(v, p.Wall)
		return
	}
	g.ids.setRef(v, p.Ref)
	if p.Counts != nil && (own || fromHome || g.Traits.EntryCounts) {
		g.declare(v, p.Counts)
	}
	if own || g.Traits.EntryFields {
		g.takeFields(v, p)
	}
}

func (g *Graph) takeFields(v Node, p *adapters.Profile) {
	if !g.HasFields(v) && g.keepsLooks() {
		g.keepLook(v, p.Fields)
	}
	if field := g.Traits.Index.Members; field != "" && !g.HasFields(v) {
		g.record(v).inIndex = p.Fields.Get(field).Bool
	}
	g.keepPostCount(v, p.Fields)
	g.record(v).source = int32(g.Pages() - 1)
	if g.observe != nil && !g.IsThread(v) {
		g.observe(v, p)
	}
}

// declare records the lengths of v's lists. A list that is too long gives no slots.
func (g *Graph) declare(v Node, declared []int) {
	counts := g.countsOf(v)
	degree, complete := 0, len(declared) >= len(counts)
	for list, count := range declared[:min(len(declared), len(counts))] {
		counts[list] = int32(max(-1, min(count, math.MaxInt32)))
		if complete = complete && count >= 0; count <= g.maxList {
			degree += count
		} else {
			g.noteUnread(UnreadList{Owner: v, List: list, Entries: count})
		}
	}
	if g.record(v).counted = complete; complete {
		g.record(v).degree = int32(degree)
	}
}
