package crawler

import (
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
)

// frontier is a breadth-first pass over the population, which reads what the walks
// have not. When it ends, the population is known.
type frontier struct {
	// members are the nodes reached, and todo those with slots left to cross.
	members  []estimators.Node
	isMember []bool
	todo     []position
	idles    int
}

type position struct {
	node estimators.Node
	slot int
}

// share is how many pages an idle walker reads. It grows, so that the steps taken
// in vain stay a small part of the crawl.
func (f *frontier) share() int {
	f.idles++
	return 1 + f.idles/8
}

func (f *frontier) reach(v estimators.Node) {
	if int(v) >= len(f.isMember) {
		f.isMember = slices.Grow(f.isMember, int(v)+1-len(f.isMember))[:v+1]
	}
	if !f.isMember[v] {
		f.isMember[v] = true
		f.members, f.todo = append(f.members, v), append(f.todo, position{node: v})
	}
}

// nextOfFrontier returns a page that the pass lacks and nobody has asked for. If
// none is lacking at all, it sets the run's population.
func (e *engine) nextOfFrontier() (ask, bool) {
	f := &e.frontier
	e.thorough = true
	for _, v := range e.origins {
		f.reach(v)
	}
	for passed := 0; passed < len(f.todo); {
		at := f.todo[0]
		f.todo = f.todo[1:]
		next, lacking := e.crossFrom(&at)
		if !lacking {
			passed = 0
			continue
		}
		f.todo = append(f.todo, at)
		if e.asked[next] == nil {
			return next, true
		}
		passed++
	}
	if len(f.todo) == 0 {
		e.run.Population = f.members
	}
	return ask{}, false
}

// crossFrom crosses a node's slots in order, until one lacks a page.
func (e *engine) crossFrom(at *position) (ask, bool) {
	slots := e.known.Slots(at.node)
	for ; at.slot < len(slots.To); at.slot++ {
		if next, lacking := e.lacksToCross(at.node, at.slot, true); lacking {
			return next, true
		}
		if slots.State(at.slot) == estimators.Open {
			e.frontier.reach(slots.To[at.slot])
		}
	}
	return ask{}, false
}
