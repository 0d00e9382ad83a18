package known

import (
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// Window names one page of the site's index, or of a list that is not read in order.
type Window struct {
	// Owner and List name the list. Owner is NoNode for the index.
	Owner Node
	List  int
	// Page, Keys and Cursor are as in [adapters.Request].
	Page   int
	Keys   adapters.Span
	Cursor string
}

// Rows is what a window holds.
type Rows struct {
	Nodes []Node
	// Posts are parallel to Nodes, in an index of posts.
	Posts []adapters.Post
	// Rest, Next and Total are as in [adapters.Chunk].
	Rest  adapters.Span
	Next  string
	Total int
	// Closed is set when the site refused the page.
	Closed bool
}

func (w Window) ask() Ask {
	a := Ask{kind: adapters.KindList, window: true, node: w.Owner, list: uint8(w.List), page: w.Page, keys: w.Keys, cursor: w.Cursor}
	if w.Owner == NoNode {
		a.kind = adapters.KindIndex
	}
	return a
}

// Rows returns a window that has been read, or else nil.
func (g *Graph) Rows(w Window) *Rows { return g.windows[w.ask()] }

func (g *Graph) enterWindow(a Ask, page *adapters.Page) {
	var chunk adapters.Chunk
	if len(page.Chunks) > 0 {
		chunk = page.Chunks[0]
	}
	rows := &Rows{Rest: chunk.Rest, Next: strings.Clone(chunk.Next), Total: chunk.Total, Closed: page.Profile.Wall != NoWall}
	g.windows[a] = rows
	if a.kind == adapters.KindList {
		rows.Nodes = g.entries(&chunk)
		return
	}
	rows.Posts, rows.Nodes = page.Feed.Posts, make([]Node, 0, len(chunk.Entries))
	g.ids.expect(chunk.Entries)
	for i := range chunk.Entries {
		entry, index := &chunk.Entries[i], &g.Traits.Index
		v := g.node(entry.ID)
		switch rows.Nodes = append(rows.Nodes, v); {
		case index.Full:
			g.see(v, entry, true)
		case entry.Wall != NoWall:
			g.closeNode(v, entry.Wall)
		case !g.record(v).profiled:
			if g.ids.setRef(v, entry.Ref); len(index.Shows) > 0 {
				g.takeFields(v, entry)
			}
		}
	}
}
