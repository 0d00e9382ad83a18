package estimators

import (
	"cmp"
	"fmt"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// mostStandIns is how many entries are tried in place of a start with no open slot.
const mostStandIns = 25

// startFinder turns the names of starts into nodes that a walk can come back to.
type startFinder struct{ pageReader }

// findStarts returns no node and no error if the crawl ends first.
func findStarts(g *known.Graph, plan Plan, whole bool, yield Yield) (starts []known.Node, err error) {
	f := &startFinder{pageReader{graph: g, yield: yield}}
	for _, name := range plan.Starts {
		given := g.Node(name)
		f.need(known.Need{Kind: known.NeedProfile, Node: given})
		v := g.Real(given)
		f.need(known.Need{Kind: known.NeedOpen, Node: v, Whole: whole})
		found := []known.Node{v}
		if !f.hasOpenSlot(v) {
			found = f.standIns(v)
		}
		switch {
		case f.over:
			return nil, nil
		case len(found) == 0:
			return nil, badinput.Errorf("the start %q %s; give another with --start", name, whyNoStart(g, v))
		case found[0] != v:
			plan.Note(fmt.Sprintf("A walk could not come back to the start %q, so it begins at %d of the %s listed there.",
				name, len(found), cmp.Or(g.Traits.Unit, "accounts")))
		}
		starts = append(starts, found...)
	}
	return starts, nil
}

func (f *startFinder) hasOpenSlot(v known.Node) bool {
	f.need(known.Need{Kind: known.NeedOpen, Node: v})
	v = f.graph.Real(v)
	slots := f.graph.Slots(v)
	for i := 0; slots != nil && i < len(slots.To) && !f.over; i++ {
		if slots.State(i) == known.NoWall || f.need(known.Need{Kind: known.NeedCross, Node: v, Slot: i}) && slots.State(i) == known.NoWall {
			return true
		}
	}
	return false
}

// standIns finds nodes to start from among those that v lists.
func (f *startFinder) standIns(v known.Node) (nodes []known.Node) {
	g, tried := f.graph, 0
	if g.Slots(v) == nil {
		return nil
	}
	var listed []known.Node
	for list := range g.Traits.Lists {
		if g.TooLong(v, list) {
			listed = append(listed, f.rows(known.Window{Owner: v, List: list}).Nodes...)
		}
	}
	for _, u := range append(listed, g.Slots(v).To...) {
		if u == known.NoNode || g.WallOf(g.Real(u)) != known.NoWall {
			continue
		}
		if f.hasOpenSlot(u) {
			nodes = append(nodes, g.Real(u))
		}
		if tried++; len(nodes) == fewestWalkers || tried == mostStandIns {
			break
		}
	}
	return nodes
}

func whyNoStart(g *known.Graph, v known.Node) string {
	switch g.WallOf(v) {
	case adapters.NoWall:
		if g.Traits.OneWay {
			return "links to no page that links back"
		}
		return "has no neighbor that a walk could come back from"
	case adapters.Gone:
		return "was not found: it is misspelt, deleted or suspended"
	case adapters.Hidden:
		return "keeps its profile or its lists private"
	case adapters.OptedOut:
		return "asks not to be crawled, by its own settings or the site's robots.txt"
	case adapters.OutOfScope:
		return "is outside what this crawl covers, such as on another server"
	case adapters.Unreachable:
		return "keeps failing to load"
	default:
		return "cannot be read"
	}
}
