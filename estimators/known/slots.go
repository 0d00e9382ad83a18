package known

import (
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// Wall is the state of a slot: [NoWall], [Unchecked], [Unread], or the kind of wall.
type Wall = adapters.Wall

// The states of a slot that are not walls.
const (
	// NoWall marks a slot that can be crossed in both directions.
	NoWall = adapters.NoWall
	// Unchecked slots list a candidate, which may turn out to be a wall.
	Unchecked Wall = math.MaxUint8 - 1
	// Unread slots are on a page that has not been read.
	Unread Wall = math.MaxUint8
)

// IsWall reports whether a slot is known to be a wall.
func IsWall(state Wall) bool { return state != NoWall && state < Unchecked }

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
	return NoWall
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

// Sealed reports whether every slot is a wall.
func (s *Slots) Sealed() bool {
	return s.States != nil && !slices.ContainsFunc(s.States, func(state Wall) bool { return !IsWall(state) })
}
