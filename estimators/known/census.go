package known

import "slices"

// census is a breadth-first pass over the population.
type census struct {
	// members are the nodes reached, and todo those with slots left to cross.
	members  []Node
	isMember []bool
	todo     []position
	// origins counts those that it has been given.
	origins int
	// begun is set once it may read pages, and whole once it has ended.
	begun, whole bool
}

type position struct {
	node Node
	slot int
}

func (c *census) visit(v Node) {
	if c.isMember = GrowTo(c.isMember, v); !c.isMember[v] {
		c.isMember[v] = true
		c.members, c.todo = append(c.members, v), append(c.todo, position{node: v})
	}
}

// advance crosses slots until one lacks a page that is wanted, or all that are
// left lack one.
func (c *census) advance(g *Graph, origins []Node, cross func(Node, int) (Ask, bool), wanted func(Ask) bool) (Ask, bool) {
	for _, v := range origins[min(c.origins, len(origins)):] {
		c.visit(v)
	}
	c.origins = len(origins)
	for passed := 0; passed < len(c.todo); {
		at := c.todo[0]
		c.todo = c.todo[1:]
		next, lacking := c.crossFrom(g, &at, cross)
		if !lacking {
			passed = 0
			continue
		}
		if c.todo = append(c.todo, at); wanted(next) {
			return next, true
		}
		passed++
	}
	if c.whole = len(c.todo) == 0; c.whole {
		c.members = slices.DeleteFunc(c.members, func(v Node) bool { return g.Slots(v) == nil })
	}
	return Ask{}, false
}

// noSlot asks for an origin to be opened.
const noSlot = -1

// crossFrom crosses a node's slots in order, until one lacks a page.
func (c *census) crossFrom(g *Graph, at *position, cross func(Node, int) (Ask, bool)) (Ask, bool) {
	if g.Slots(at.node) == nil {
		if next, lacking := cross(at.node, noSlot); lacking {
			return next, true
		}
	}
	for slots := g.Slots(at.node); slots != nil && at.slot < len(slots.To); at.slot++ {
		if next, lacking := cross(at.node, at.slot); lacking {
			return next, true
		}
		if slots.State(at.slot) == NoWall {
			c.visit(slots.To[at.slot])
		}
	}
	return Ask{}, false
}

// LacksForCensus returns a wanted page that a full count of what the
// origins reach still lacks. When it lacks none at all, [Graph.Population] is set.
func (g *Graph) LacksForCensus(origins []Node, wanted func(Ask) bool) (Ask, bool) {
	g.census.begun = true
	return g.census.advance(g, origins, func(v Node, slot int) (Ask, bool) {
		if slot == noSlot {
			return g.lacksToOpen(v, true)
		}
		return g.lacksToCross(v, slot, true)
	}, wanted)
}

// Population lists every reachable node once the census has ended, and is nil before.
func (g *Graph) Population() []Node { return g.census.population() }

func (c *census) population() []Node {
	if !c.whole {
		return nil
	}
	return c.members
}

// PopulationIfRead returns what the origins reach if all of it happens to
// have been read, and else nil. It changes nothing.
func (g *Graph) PopulationIfRead(origins []Node) []Node {
	unknown := func(v Node, slot int) (Ask, bool) {
		if slot == noSlot {
			return Ask{}, g.WallOf(v) == NoWall
		}
		slots := g.Slots(v)
		state := slots.State(slot)
		return Ask{}, !IsWall(state) && (state != NoWall || g.Slots(slots.To[slot]) == nil)
	}
	var c census
	c.advance(g, origins, unknown, func(Ask) bool { return true })
	return c.population()
}
