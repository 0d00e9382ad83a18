package crawler

import (
	"fmt"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// mostStandIns is how many entries are tried in place of a start with no open slot.
const mostStandIns = 25

type yielder = func(estimators.Need) bool

// findStarts checks the starts, and sets the first walkers off from them.
func (e *engine) findStarts(yield yielder) {
	var nodes []estimators.Node
	for _, name := range e.options.Starts {
		found, alive := e.findStart(name, yield)
		if !alive {
			return
		}
		nodes = append(nodes, found...)
	}
	if e.run.IsBaseline() {
		e.addWalker(nodes[0])
		return
	}
	for i := range max(estimators.FirstWalkers, len(nodes)) {
		e.addWalker(nodes[i%len(nodes)])
	}
}

func (e *engine) findStart(name string, yield yielder) (nodes []estimators.Node, alive bool) {
	given := e.node(name)
	if !yield(estimators.Need{Kind: needProfile, Node: given}) {
		return nil, false
	}
	v := e.real(given)
	if v != given {
		e.startAliases++
	}
	standIns, alive := e.longListEntries(v, yield)
	if !alive {
		return nil, false
	}
	walkable, alive := e.hasOpenSlot(v, yield)
	switch {
	case !alive:
		return nil, false
	case walkable:
		return []estimators.Node{v}, true
	case e.known.Slots(v) == nil:
		e.failure = closedStart(name, adapters.Wall(e.known.Closed(v)))
		return nil, false
	}
	return e.replaceStart(name, append(standIns, e.known.Slots(v).To...), yield)
}

// longListEntries returns the first page of each list of v that is too long to walk.
func (e *engine) longListEntries(v estimators.Node, yield yielder) (entries []estimators.Node, alive bool) {
	for list := range e.traits.Lists {
		if !e.settled(v) && e.tooLong(v, list) && !yield(estimators.Need{Kind: needFirstPage, Node: v, Slot: list}) {
			return nil, false
		}
	}
	// A list without a count shows that it is too long only while it is read.
	state := e.listsOf(v)
	if !yield(estimators.Need{Kind: estimators.NeedOpen, Node: v, Whole: !e.known.Access.RandomPages && !e.options.Sampling}) {
		return nil, false
	}
	for list := range state.each {
		if e.tooLong(v, list) {
			entries = append(entries, state.each[list].entries...)
		}
	}
	if slots := e.known.Slots(v); slots == nil || slots.Unread == 0 {
		delete(e.reading, v)
	}
	return entries, true
}

func (e *engine) hasOpenSlot(v estimators.Node, yield yielder) (found, alive bool) {
	if !yield(estimators.Need{Kind: estimators.NeedOpen, Node: v}) {
		return false, false
	}
	slots := e.known.Slots(e.real(v))
	for i := 0; slots != nil && i < len(slots.To); i++ {
		if slots.State(i) != estimators.Open && !yield(estimators.Need{Kind: estimators.NeedCross, Node: e.real(v), Slot: i}) {
			return false, false
		}
		if slots.State(i) == estimators.Open {
			return true, true
		}
	}
	return false, true
}

// replaceStart finds nodes to start from among those that a start lists.
func (e *engine) replaceStart(name string, listed []estimators.Node, yield yielder) (nodes []estimators.Node, alive bool) {
	tried := 0
	for _, u := range listed {
		if u == estimators.NoNode || e.known.Closed(e.real(u)) != estimators.Open {
			continue
		}
		walkable, alive := e.hasOpenSlot(u, yield)
		if !alive {
			return nil, false
		}
		if walkable {
			nodes = append(nodes, e.real(u))
		}
		if tried++; len(nodes) == estimators.FirstWalkers || tried == mostStandIns {
			break
		}
	}
	if nodes == nil {
		why := "has no neighbor that a walk could come back from"
		if e.traits.OneWay {
			why = "links to no page that links back"
		}
		e.failure = badinput.Errorf("the start %q %s: give another with --start", name, why)
		return nil, false
	}
	e.options.Note(fmt.Sprintf("A walk could not come back to the start %q, so it begins at %d of the %s listed there.", name, len(nodes), e.unit()))
	return nodes, true
}

func (l *ledger) unit() string {
	if l.traits.Unit == "" {
		return "accounts"
	}
	return l.traits.Unit
}

func closedStart(name string, wall adapters.Wall) error {
	why := "cannot be read"
	switch wall {
	case adapters.Gone:
		why = "was not found: it is misspelt, deleted or suspended"
	case adapters.Hidden:
		why = "keeps its profile or its lists private"
	case adapters.OptedOut:
		why = "asks not to be crawled, by its own settings or the site's robots.txt"
	case adapters.OutOfScope:
		why = "is outside what this crawl covers, such as on another server"
	case adapters.Unreachable:
		why = "keeps failing to load"
	default:
	}
	return badinput.Errorf("the start %q %s; give another with --start", name, why)
}
