// Package estimators holds the walks, samplers, estimators and diagnostics.
//
// It is pure: no I/O, clock or global randomness. A walker reads what the crawl
// has paid for from [Known], and yields a [Need] when that is not enough.
// [Run.Analyze] then turns the walks into [Weights], from which every estimate
// and interval follows.
package estimators

import (
	"math"
	"slices"
	"unsafe"
)

// Node numbers an account, in the order in which the crawl first saw it.
type Node int32

// NoNode stands in a slot that lists nobody, or has not been read.
const NoNode Node = -1

// Wall is the state of a slot: [Open], [Unchecked], [Unread], or else the
// crawler's number for the kind of wall.
type Wall = uint8

// The states of a slot that are not walls.
const (
	// Open slots can be crossed in both directions.
	Open Wall = 0
	// Unchecked slots list a candidate, which may turn out to be a wall.
	Unchecked Wall = math.MaxUint8 - 1
	// Unread slots are on a page that has not been read.
	Unread Wall = math.MaxUint8
)

// IsWall reports whether a slot is known to be a wall.
func IsWall(state Wall) bool { return state != Open && state < Unchecked }

// Access says what a site's pages reveal.
type Access struct {
	// Inverse gives, for each of a node's lists, the list that holds the way back.
	Inverse []int
	// PageSize is the length of a list's pages, or 0 if lists are always read whole.
	PageSize int
	// LookupSize is how many nodes one lookup takes, or 0 if there is none.
	LookupSize int
	// RandomPages is set when any page of a list costs one request.
	RandomPages bool
	// EntryFields, EntryDegrees and EntryWalls say what a list shows of its entries.
	EntryFields, EntryDegrees, EntryWalls bool
	// ListsInProfile is set when a node's first page holds its degree and the
	// beginning of its list.
	ListsInProfile bool
	// OneWay is set when a link need not be returned.
	OneWay bool
	// Tidy is set when no slot is a wall.
	Tidy bool
	// Independent requires each walker's path to depend only on its own random
	// stream and on the pages' contents, so that the crawler can read ahead.
	Independent bool
}

// Slots are a node's slots, list after list.
type Slots struct {
	// To is the node that each slot lists. A wall keeps the node that it lists.
	To []Node
	// States is parallel to To, and nil on a tidy site.
	States []Wall
	// Ends is where each list ends, and nil if there is only one.
	Ends []int32
	// Unread counts the slots that have not been read.
	Unread int32
}

// State returns the state of slot i.
func (s *Slots) State(i int) Wall {
	switch {
	case s.States != nil:
		return s.States[i]
	case s.To[i] == NoNode:
		return Unread
	}
	return Open
}

// ListOf returns the list that holds slot i.
func (s *Slots) ListOf(i int) int {
	list := 0
	for list < len(s.Ends) && i >= int(s.Ends[list]) {
		list++
	}
	return list
}

// Span returns the range of slots that a list holds.
func (s *Slots) Span(list int) (from, to int) {
	switch {
	case s.Ends == nil:
		return 0, len(s.To)
	case list == 0:
		return 0, int(s.Ends[0])
	}
	return int(s.Ends[list-1]), int(s.Ends[list])
}

// sealed reports whether every slot is a wall.
func (s *Slots) sealed() bool {
	return s.States != nil && !slices.ContainsFunc(s.States, func(state Wall) bool { return !IsWall(state) })
}

// Known is all that a crawl has paid for. The crawler writes it, in a fixed
// order, and walkers and estimators read it.
//
// A node is opened once its slots are fixed and the first page of each list is
// read. A slot that is read and leads from one opened node to another is never
// left Unchecked if it is open.
type Known struct {
	Access Access
	// Pages counts the pages read so far.
	Pages int

	nodes  []nodeRecord
	opened []Node
}

type nodeRecord struct {
	slots *Slots
	// to is the beginning of slots.To. A step on a large graph is all waiting for
	// memory, and this saves one wait in three.
	to     *Node
	degree int32
	wall   Wall
	fields bool
	// barred has a bit for each list through which no walk can come back, and
	// bar is the wall that this makes.
	barred uint8
	bar    Wall
}

// Len is the number of nodes seen.
func (k *Known) Len() int { return len(k.nodes) }

// Degree returns v's number of slots, or -1 if no page has shown it. It is final
// once v is opened, and can only grow by then.
func (k *Known) Degree(v Node) int { return int(k.nodes[v].degree) }

// HasFields reports whether a page has shown v's fields.
func (k *Known) HasFields(v Node) bool { return k.nodes[v].fields }

// Closed returns the wall that keeps every walk out of v, or [Open].
func (k *Known) Closed(v Node) Wall { return k.nodes[v].wall }

// Slots returns v's slots, or nil if v is not opened.
func (k *Known) Slots(v Node) *Slots { return k.nodes[v].slots }

// listed returns the node in slot i of the opened node v.
func (k *Known) listed(v Node, i int) Node { return unsafe.Slice(k.nodes[v].to, k.nodes[v].degree)[i] }

// Opened lists the opened nodes, oldest first. The slice is read-only.
func (k *Known) Opened() []Node { return k.opened }

// Add records a node that a page has named.
func (k *Known) Add() Node {
	k.nodes = append(k.nodes, nodeRecord{degree: -1})
	return Node(len(k.nodes) - 1)
}

// SetDegree records the degree that a page declares for a node not yet opened.
func (k *Known) SetDegree(v Node, degree int) { k.nodes[v].degree = int32(degree) }

// SetFields records that a page has shown v's fields.
func (k *Known) SetFields(v Node) { k.nodes[v].fields = true }

// Close records that no walk can enter v.
func (k *Known) Close(v Node, wall Wall) { k.nodes[v].wall = wall }

// Bar records that the slots whose way back is in one of v's lists are walls.
func (k *Known) Bar(v Node, list int, wall Wall) {
	k.nodes[v].barred |= 1 << list
	k.nodes[v].bar = wall
}

// stateNow is the state of slot i, with what the pages have since shown of the
// node that it lists.
func (k *Known) stateNow(slots *Slots, i int) Wall {
	state := slots.State(i)
	if state != Unchecked {
		return state
	}
	switch record := &k.nodes[slots.To[i]]; {
	case record.wall != Open:
		return record.wall
	case record.barred != 0 && k.isBarred(slots.To[i], k.backList(slots, i)):
		return record.bar
	}
	return Unchecked
}

func (k *Known) isBarred(v Node, list uint8) bool { return k.nodes[v].barred&(1<<list) != 0 }

// backList returns the list that holds the way back through slot i.
func (k *Known) backList(slots *Slots, i int) uint8 { return uint8(k.Access.Inverse[slots.ListOf(i)]) }

// Open fixes v's slots.
func (k *Known) Open(v Node, slots *Slots) {
	k.nodes[v].slots, k.nodes[v].degree = slots, int32(len(slots.To))
	k.nodes[v].to = unsafe.SliceData(slots.To)
	k.opened = append(k.opened, v)
}
