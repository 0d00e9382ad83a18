package known

import (
	"github.com/crawlsample/crawlsample/adapters"
)

// index holds the pages read of the site's list of all accounts.
type index struct {
	pager
	byPage map[int32][]Node
	// listed are the nodes of the pages read, for noticing a page that repeats.
	listed map[Node]struct{}
	total  int
}

// IndexPage returns the nodes of a page of the index that has been read.
func (g *Graph) IndexPage(page int) []Node { return g.index.byPage[int32(page)] }

// IndexTotal is the length that the index has stated, or 0.
func (g *Graph) IndexTotal() int { return g.index.total }

// IndexEnded reports whether an index that is read by cursor has no more pages.
func (g *Graph) IndexEnded() bool { return g.index.ended }

func (x *index) lacks(page int) (Ask, bool) {
	_, read := x.byPage[int32(page)]
	return Ask{kind: adapters.KindIndex, page: int32(page), cursor: x.next}, !read
}

func (g *Graph) enterIndex(a Ask, page *adapters.Page) {
	x := &g.index
	if x.byPage == nil {
		x.byPage, x.listed = map[int32][]Node{}, map[Node]struct{}{}
	}
	chunk := adapters.Chunk{}
	if len(page.Chunks) > 0 {
		chunk = page.Chunks[0]
	}
	var nodes []Node
	before := len(x.listed)
	for i := range chunk.Entries {
		entry := &chunk.Entries[i]
		v := g.Node(entry.ID)
		switch {
		case g.Traits.Index.Full:
			g.see(v, entry, true)
		case entry.Wall != adapters.NoWall:
			g.closeNode(v, entry.Wall)
		case !g.nodes[v].profiled:
			g.ids.setRef(v, entry.Ref)
		}
		nodes, x.listed[v] = append(nodes, v), struct{}{}
	}
	x.byPage[a.page] = nodes
	if x.total == 0 {
		x.total = chunk.Total
	}
	if g.Traits.Index.Kind == adapters.CursorIndex {
		x.turn(chunk.Next, len(nodes), len(x.listed)-before)
	}
}
