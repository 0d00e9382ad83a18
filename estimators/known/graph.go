// Package known holds the graph as far as it has been read.
//
// A method states a [Need]. [Graph.Lacks] names the next page that it takes, the
// crawler reads that page, and [Graph.Enter] makes it known. Nothing else changes
// the graph, so a method sees only what the crawl has paid for.
package known

import (
	"math"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// Node numbers an account, in the order in which the crawl first saw it.
type Node int32

// NoNode stands in a slot that lists nobody, or has not been read.
const NoNode Node = -1

// MostLists is the most lists of neighbors that a site's accounts may have.
const MostLists = 8

const (
	// defaultMaxList is the longest list read by default where pages come only in order.
	defaultMaxList = 5000
	// defaultMaxRandomList bounds the memory of one list whose pages can be read at random.
	defaultMaxRandomList = 1_000_000
)

// Options say how a site's pages are taken in.
type Options struct {
	// MaxList is the longest list worth reading; 0 for the site's default.
	MaxList int
	// Observe is called when a node's fields are first seen, and again when its
	// own profile is read. It may be nil, and must not keep the profile.
	Observe func(Node, *adapters.Profile)
}

// Graph is what the pages have shown. It keeps ids and slots, but no fields.
//
// A node is opened once its slots are fixed and the first page of each list is
// read. A slot that is read and leads from one opened node to another is never
// left Unchecked if it is open.
type Graph struct {
	// Traits are the site's, less any promise that the options break. They are read-only.
	Traits adapters.Traits

	// maxList is the longest list worth reading, and usualMaxList the same for a method that samples none.
	maxList, usualMaxList int
	observe               func(Node, *adapters.Profile)

	ids   directory
	nodes packed.Array[record]
	// walls is by node. It is asked about most, and alone it fits in the processor's cache.
	walls packed.Array[Wall]
	// counts holds each node's declared length of each list, or -1.
	counts []int32
	// slots is parallel to opened.
	opened []Node
	slots  packed.Array[Slots]
	// reading holds the nodes whose lists are read in part.
	reading map[Node]*lists
	hosts   map[string]*Host
	windows map[Ask]*Rows
	lookups []adapters.Request
	// postCounts is by node, on a site with an index of posts.
	postCounts []float64
	census     census
	trails     []*Trail
	// looks is by node, and facetOf gives a short field its place in them.
	looks   packed.Array[Look]
	facetOf map[string]int
	// pages are those entered, in order.
	pages packed.Array[entered]
	tally Tally
	// unread holds the lists that are too long, or that ended early.
	unread []UnreadList
	// untidy is set when a site that calls itself tidy has sent a list shorter than its count.
	untidy bool
}

// entered is a page, with when it was fetched if that is known.
type entered struct {
	ask     Ask
	fetched time.Time
}

// Tally counts what has been read.
type Tally struct {
	// From and To are when the oldest and the newest page were fetched. Both are
	// zero for a site without a cache.
	From, To time.Time
	// Downloaded counts the nodes of which a page of their own was read.
	Downloaded int
	// Unreachable counts the nodes and the later pages of lists that were given up.
	Unreachable int
	// LateOptOuts counts the accounts whose fields were shown before their opt-out.
	LateOptOuts int
	// LongestUnread is the list of which the most entries will never be read.
	LongestUnread UnreadList
	// EndlessLists counts the lists without a count whose pages led nowhere.
	EndlessLists int
}

// UnreadList is a list that is too long to read, or that ended before its count.
type UnreadList struct {
	Owner      Node
	List       int
	Entries    int
	EndedEarly bool
}

// record is what the graph keeps of each node.
type record struct {
	// opened is its position among the opened nodes, plus 1.
	opened int32
	degree int32
	// source is the number of the best page for its fields, or -1.
	source int32
	// listedIn has a bit for each of its lists that a neighbor's list shows not to be empty.
	listedIn uint8
	// listed is set once an entry or a profile has shown it, and profiled for its own profile.
	listed, profiled bool
	// counted is set when all its counts are known, and downloaded once a page of its own is read.
	counted, downloaded bool
	// inIndex is set when its fields say that it is in a partial index.
	inIndex bool
	// given is set for a name that the user gave, which may not be the site's own for it.
	given bool
}

// New returns the graph of a site of which nothing has been read.
func New(site adapters.Site, o Options) *Graph {
	g := &Graph{
		Traits: site.Traits(), maxList: o.MaxList, observe: o.Observe,
		ids: newDirectory(site), reading: map[Node]*lists{}, hosts: map[string]*Host{}, windows: map[Ask]*Rows{},
	}
	t := &g.Traits
	// Without counts, a list too long to come back through is a wall that no entry shows.
	t.EntryWalls = t.Tidy || t.EntryWalls && t.EntryCounts && !t.OneWay
	switch {
	case g.maxList > 0:
		// A limit puts walls into any site.
		t.Tidy, t.EntryWalls = false, t.EntryWalls && t.EntryCounts
	case t.Tidy:
		g.maxList = math.MaxInt32
	case t.RandomPages:
		g.maxList = defaultMaxRandomList
	default:
		g.maxList = defaultMaxList
	}
	if o.MaxList == 0 {
		g.usualMaxList = g.maxList
	}
	if t.OneWay {
		// Only a whole list can show that a link is not returned.
		t.PageSize = 0
	}
	t.RandomPages = t.RandomPages && t.PageSize > 0
	return g
}

// longestSampled bounds the memory that a census would take for one list.
const longestSampled = 50_000_000

// SampleLongLists says whether the method reads long lists by windows. If so, a list
// that allows that is never too long, unless the options set a limit.
func (g *Graph) SampleLongLists(sampled bool) {
	if g.usualMaxList > 0 {
		if g.maxList = g.usualMaxList; sampled && (g.Traits.KeyedLists || g.Traits.RandomPages) {
			g.maxList = max(g.maxList, longestSampled)
		}
	}
}

// Len is the number of nodes seen.
func (g *Graph) Len() int { return g.nodes.Len() }

// Pages counts the pages entered.
func (g *Graph) Pages() int { return g.pages.Len() }

// Tally counts what has been read.
func (g *Graph) Tally() Tally { return g.tally }

// Degree returns v's number of slots, or -1 if no page has shown it. It is final
// once v is opened, and can only grow by then.
func (g *Graph) Degree(v Node) int { return int(g.record(v).degree) }

// HasFields reports whether a page has shown v's fields.
func (g *Graph) HasFields(v Node) bool { return g.record(v).source >= 0 }

// Source returns the number, from 0, of the best page for v's fields, or -1.
func (g *Graph) Source(v Node) int { return int(g.record(v).source) }

// RequestOfPage returns the request behind the page of that number.
func (g *Graph) RequestOfPage(number int) adapters.Request {
	return g.RequestFor(g.pages.At(number).ask)
}

// ReadAt returns when v's fields were fetched, if that is known.
func (g *Graph) ReadAt(v Node) (when time.Time) {
	if g.HasFields(v) {
		when = g.pages.At(g.Source(v)).fetched
	}
	return when
}

// Numbered returns v's list entry on a numbered site, unless a page has shown more.
func (g *Graph) Numbered(v Node) (entry adapters.Profile, ok bool) {
	if number := g.ids.key(v); number >= 0 && !g.record(v).profiled {
		return g.ids.numbered.Entry(number), true
	}
	return entry, false
}

// WallOf returns the wall that keeps every walk out of v, or [NoWall].
func (g *Graph) WallOf(v Node) Wall { return *g.walls.At(int(v)) }

// ShownClosed reports whether v is closed, and no page of its own was needed to see that.
func (g *Graph) ShownClosed(v Node) bool { return g.WallOf(v) != NoWall && !g.record(v).downloaded }

// InIndex reports whether v's fields say that it is in the site's partial index.
func (g *Graph) InIndex(v Node) bool { return g.record(v).inIndex }

// Length is the number of slots in one of v's lists: as declared or, on a profile
// without counts, as read.
func (g *Graph) Length(v Node, list int) int {
	switch count := int(g.counts[int(v)*len(g.Traits.Lists)+list]); {
	case count > g.maxList:
		return 0
	case count >= 0 || g.Slots(v) == nil:
		return max(0, count)
	}
	from, to := g.Slots(v).Span(list)
	return to - from
}

// Entries returns what has been read of one of v's lists. The slice is read-only.
func (g *Graph) Entries(v Node, list int) []Node {
	if slots := g.Slots(v); slots != nil {
		from, to := slots.Span(list)
		return slots.To[from:to]
	}
	if state := g.reading[v]; state != nil {
		return state.each[list].entries
	}
	return nil
}

// Slots returns v's slots, or nil if v is not opened.
func (g *Graph) Slots(v Node) *Slots {
	if at := g.record(v).opened; at > 0 {
		return g.slots.At(int(at - 1))
	}
	return nil
}

// Opened lists the opened nodes, oldest first. The slice is read-only.
func (g *Graph) Opened() []Node { return g.opened }

// ID returns a node's canonical id.
func (g *Graph) ID(v Node) string { return g.ids.id(v) }

// Real returns the node that v is another address of, or else v.
func (g *Graph) Real(v Node) Node { return g.ids.real(v) }

// Node returns the node of a name that the user gave, which it adds if it is new.
func (g *Graph) Node(name string) Node {
	v := g.node(name)
	g.record(v).given = true
	return v
}

func (g *Graph) node(id string) Node { return g.withRecord(g.ids.node(id)) }

// Given reports whether the user gave v's id.
func (g *Graph) Given(v Node) bool { return g.record(v).given }

// Profiled reports whether v's own profile has been read.
func (g *Graph) Profiled(v Node) bool { return g.record(v).profiled }

// Downloaded reports whether a page of v's own has been read.
func (g *Graph) Downloaded(v Node) bool { return g.record(v).downloaded }

// Request returns a request about a node, such as for its posts.
func (g *Graph) Request(kind adapters.Kind, v Node) adapters.Request {
	return adapters.Request{Kind: kind, ID: g.ID(v), Ref: g.ids.ref(v)}
}

// Adopt returns the node here of the account that is v in another graph of the site.
func (g *Graph) Adopt(other *Graph, v Node) Node {
	u := g.node(other.ID(v))
	if !g.record(u).profiled {
		g.ids.setRef(u, other.ids.ref(v))
	}
	return u
}

func (g *Graph) record(v Node) *record { return g.nodes.At(int(v)) }

// withRecord gives v a record if it is new.
func (g *Graph) withRecord(v Node) Node {
	if int(v) == g.nodes.Len() {
		g.nodes.Append(record{degree: -1, source: -1})
		g.walls.Append(NoWall)
		for range g.Traits.Lists {
			g.counts = append(g.counts, -1)
		}
	}
	return v
}

func (g *Graph) countsOf(v Node) []int32 {
	n := len(g.Traits.Lists)
	return g.counts[int(v)*n : (int(v)+1)*n]
}

// TooLong reports whether one of v's lists is too long to read. It then gives v no
// slots, and the slots whose way back is in it are walls.
func (g *Graph) TooLong(v Node, list int) bool { return int(g.countsOf(v)[list]) > g.maxList }

// settled reports whether v is opened or closed.
func (g *Graph) settled(v Node) bool { return g.Slots(v) != nil || g.WallOf(v) != NoWall }

// closeNode keeps walks out of v, unless they have been in: the snapshot holds
// the first state seen.
func (g *Graph) closeNode(v Node, wall Wall) {
	if !g.settled(v) {
		if *g.walls.At(int(v)) = wall; wall == adapters.OptedOut && g.HasFields(v) {
			g.tally.LateOptOuts++
		}
		delete(g.reading, v)
		g.countFailure(wall)
	}
}

func (g *Graph) noteUnread(list UnreadList) {
	if g.unread = append(g.unread, list); list.Entries > g.tally.LongestUnread.Entries {
		g.tally.LongestUnread = list
	}
}

// NoteRead takes a list that was too long off the unread ones. Its slots stay walls.
func (g *Graph) NoteRead(read UnreadList) {
	lists := g.unread
	g.unread, g.tally.LongestUnread = nil, UnreadList{}
	for _, list := range lists {
		if list.Owner != read.Owner || list.List != read.List {
			g.noteUnread(list)
		}
	}
}

// IsOpen reports whether no page has shown v to be closed.
func (g *Graph) IsOpen(v Node) bool { return g.WallOf(v) == NoWall }

// HasUsualMaxList reports whether the options have left the longest list to the method.
func (g *Graph) HasUsualMaxList() bool { return g.usualMaxList > 0 }

func (g *Graph) countFailure(wall Wall) {
	if wall == adapters.Unreachable {
		g.tally.Unreachable++
	}
}

// GrowTo extends a slice that is indexed by node, so that it has a place for v.
func GrowTo[T any](byNode []T, v Node) []T {
	if short := int(v) + 1 - len(byNode); short > 0 {
		return append(byNode, make([]T, short)...)
	}
	return byNode
}
