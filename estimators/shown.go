package estimators

import "github.com/crawlsample/crawlsample/estimators/known"

// shownSet is the nodes that members' lists have shown, in the order shown, so
// that a prefix of it is the set as it stood at an earlier time.
type shownSet struct {
	nodes []shownNode
	marks []mark
	// byListings holds, for each weighted count, nodes that have been listed so often.
	byListings [][]known.Node
}

// shownNode is a candidate, with the slot that first listed it.
type shownNode struct {
	node, lister known.Node
	slot         int32
}

type mark struct {
	// rank is the node's position in shownSet.nodes, plus 1.
	rank, listings int32
	// member is set once the node is known to be in the population.
	member bool
}

func (s *shownSet) mark(v known.Node) *mark {
	s.marks = known.GrowTo(s.marks, v)
	return &s.marks[v]
}

// within reports whether v is among the first nodes shown.
func (s *shownSet) within(v known.Node, first int) bool {
	return int(v) < len(s.marks) && s.marks[v].rank > 0 && int(s.marks[v].rank) <= first
}

func (s *shownSet) add(v, lister known.Node, slot int) *mark {
	m := s.mark(v)
	if m.rank == 0 {
		s.nodes = append(s.nodes, shownNode{v, lister, int32(slot)})
		m.rank = int32(len(s.nodes))
	}
	return m
}

// fringeDegree is the degree below which a node's listings count for more.
const fringeDegree = 60

// enter adds an opened member of the population, and what its lists show.
func (s *shownSet) enter(g *known.Graph, v known.Node) {
	slots := g.Slots(v)
	m := s.add(v, known.NoNode, 0)
	if m.member {
		return
	}
	m.member = true
	// A hub of the fringe shortens more rounds than a hub of other hubs.
	weight := int32(1 + fringeDegree/max(1, len(slots.To)))
	for i, u := range slots.To {
		if state := slots.State(i); state != known.NoWall && state != known.Unchecked {
			continue
		}
		s.add(u, v, i)
		s.credit(u, weight)
	}
}

func (s *shownSet) credit(u known.Node, listings int32) {
	if m := &s.marks[u]; !m.member {
		for m.listings += listings; int(m.listings) > len(s.byListings); {
			s.byListings = append(s.byListings, nil)
		}
		s.byListings[m.listings-1] = append(s.byListings[m.listings-1], u)
	}
}

// takeMostListed returns the node not yet entered that the most lists show, which
// is likely to be a hub.
func (s *shownSet) takeMostListed() (shownNode, bool) {
	for top := len(s.byListings) - 1; top >= 0; top-- {
		for stack := &s.byListings[top]; len(*stack) > 0; {
			v := (*stack)[len(*stack)-1]
			*stack = (*stack)[:len(*stack)-1]
			if m := s.marks[v]; !m.member && int(m.listings) == top+1 {
				return s.nodes[m.rank-1], true
			}
		}
		s.byListings = s.byListings[:top]
	}
	return shownNode{}, false
}
