package known

import (
	"math/rand/v2"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// Trail draws the steps of a simple random walk on a graph in memory, ahead of time.
//
// A step there spends its time waiting for loads that each depend on the one before.
// Those of different walks do not, so all trails are drawn in turn, and the waits
// overlap. A trail gives what drawing a slot at each step would, and tells nothing of a
// page that has not been read.
type Trail struct {
	graph  *Graph
	random *rand.Rand
	// steps are those drawn, of which some are taken.
	steps []trailStep
	taken int
	// at is the number of the node that those taken lead to, and end the same for all.
	at, end int32
}

type trailStep struct{ slot, to int32 }

// stepsAhead is how many steps a trail is extended by.
const stepsAhead = 512

// NewTrail begins at an opened node, and takes over random. It returns nil unless the
// site is tidy and [adapters.InMemory].
func (g *Graph) NewTrail(start Node, random *rand.Rand) *Trail {
	if _, inMemory := g.ids.numbered.(adapters.InMemory); !inMemory || !g.Traits.Tidy {
		return nil
	}
	t := &Trail{graph: g, random: random, at: g.ids.key(start), end: g.ids.key(start)}
	g.trails = append(g.trails, t)
	return t
}

// Next returns the slot of the next step. If all of this node's slots have been read,
// it also returns where that leads, and whether all are read there. Else to is [NoNode].
func (t *Trail) Next() (slot int, to Node, allRead bool) {
	g := t.graph
	if t.taken == len(t.steps) {
		g.extendTrails()
	}
	from, step := t.at, t.steps[t.taken]
	t.taken, t.at = t.taken+1, step.to
	if !g.ids.allRead[from] {
		return int(step.slot), NoNode, false
	}
	return int(step.slot), g.ids.byNumber[step.to] - 1, g.ids.allRead[step.to]
}

func (g *Graph) extendTrails() {
	site, _ := g.ids.numbered.(adapters.InMemory)
	var short []*Trail
	for _, t := range g.trails {
		if len(t.steps)-t.taken < 2*stepsAhead {
			t.steps, t.taken, short = slices.Delete(t.steps, 0, t.taken), 0, append(short, t)
		}
	}
	lists, slots := make([][]int32, len(short)), make([]int, len(short))
	for range stepsAhead {
		for i, t := range short {
			lists[i] = site.Neighbors(t.end)
		}
		for i, t := range short {
			slots[i] = t.random.IntN(len(lists[i]))
		}
		for i, t := range short {
			t.end = lists[i][slots[i]]
		}
		for i, t := range short {
			t.steps = append(t.steps, trailStep{int32(slots[i]), t.end})
		}
	}
}
