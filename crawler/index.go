package crawler

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// index holds the pages read of the site's list of all accounts.
type index struct {
	pager
	byPage map[int32][]estimators.Node
	// listed are the nodes of the pages read, for noticing a page that repeats.
	listed map[estimators.Node]struct{}
	total  int
}

func (x *index) lacks(page int) (ask, bool) {
	_, read := x.byPage[int32(page)]
	return ask{kind: adapters.KindIndex, page: int32(page), cursor: x.next}, !read
}

func (l *ledger) enterIndex(a ask, page *adapters.Page) {
	x := &l.index
	if x.byPage == nil {
		x.byPage, x.listed = map[int32][]estimators.Node{}, map[estimators.Node]struct{}{}
	}
	chunk := adapters.Chunk{}
	if len(page.Chunks) > 0 {
		chunk = page.Chunks[0]
	}
	var nodes []estimators.Node
	before := len(x.listed)
	for i := range chunk.Entries {
		entry := &chunk.Entries[i]
		v := l.node(entry.ID)
		switch {
		case l.traits.Index.Full:
			l.see(v, entry, true)
		case entry.Wall != adapters.NoWall:
			l.closeNode(v, entry.Wall)
		case !l.accounts[v].profiled:
			l.setRef(v, entry.Ref)
		}
		nodes, x.listed[v] = append(nodes, v), struct{}{}
	}
	x.byPage[a.page] = nodes
	if x.total == 0 {
		x.total = chunk.Total
	}
	if l.traits.Index.Kind == adapters.CursorIndex {
		x.turn(chunk.Next, len(nodes), len(x.listed)-before)
	}
}
