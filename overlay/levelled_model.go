package overlay

import (
	"slices"

	"github.com/crawlsample/crawlsample/internal/graph"
)

// LevelledModel is the [Levelled] walk on a whole graph, computed exactly and without nodes.
type LevelledModel struct {
	graph       *graph.Graph
	pull, reach []float64
	rounds      int
	metropolis  *graph.Chain
	// back is the slot of each edge end's way back.
	back []uint32
}

// NewLevelled computes what the nodes would in that many rounds of messages.
func NewLevelled(g *graph.Graph, rounds int) *LevelledModel {
	n := g.Nodes()
	l := &LevelledModel{graph: g, pull: make([]float64, n), reach: make([]float64, n), rounds: rounds, metropolis: DegreeChain(g, Metropolis)}
	push := slices.Repeat([]float64{1}, n)
	for range rounds {
		for v := range int32(n) {
			l.pull[v] = 1 / sumAround(g, v, push)
		}
		for u := range int32(n) {
			l.reach[u] = sumAround(g, u, l.pull)
			push[u] = float64(g.Degree(u)) / l.reach[u]
		}
	}
	for u := range int32(n) {
		for _, v := range g.Neighbors(u) {
			k, _ := slices.BinarySearch(g.Neighbors(v), u)
			l.back = append(l.back, uint32(g.FirstSlot(v)+k))
		}
	}
	return l
}

func sumAround(g *graph.Graph, node int32, values []float64) float64 {
	sum := values[node]
	for _, neighbor := range g.Neighbors(node) {
		sum += values[neighbor]
	}
	return sum
}

// SetupMessages counts the messages of the rounds. In each, every node tells its
// neighbors its pull and then d/reach; the first pulls follow from the degrees
// in the greetings, and the last d/reach is not needed.
func (l *LevelledModel) SetupMessages() int { return 2 * (l.rounds - 1) * 2 * l.graph.Edges() }

// After returns where a walk of ttl ≥ 1 steps from a start ends, exactly, and
// how many of its steps are expected to be messages.
func (l *LevelledModel) After(start int32, ttl int) (distribution []float64, messages float64) {
	wearing := wearingSteps(ttl)
	mixing := ttl - 1 - wearing
	now, moved := l.level(l.mix(start, mixing))
	messages = float64(mixing) + moved
	next := make([]float64, len(now))
	for range wearing {
		messages += l.metropolis.Step(now, next)
		now, next = next, now
	}
	return now, messages
}

// mix follows a non-backtracking walk by the probability that its last step
// came in through each slot. Only a leaf sends it back.
func (l *LevelledModel) mix(start int32, steps int) []float64 {
	g := l.graph
	at, came, next := make([]float64, g.Nodes()), make([]float64, len(l.back)), make([]float64, len(l.back))
	at[start] = 1
	for step := range steps {
		for u, p := range at {
			first, degree := g.FirstSlot(int32(u)), g.Degree(int32(u))
			for slot := first; slot < first+degree; slot++ {
				if step == 0 || degree == 1 {
					next[l.back[slot]] = p / float64(degree)
				} else {
					next[l.back[slot]] = max(0, p-came[slot]) / float64(degree-1)
				}
			}
		}
		came, next = next, came
		for u := range int32(len(at)) {
			at[u] = 0
			for _, p := range came[g.FirstSlot(u):][:g.Degree(u)] {
				at[u] += p
			}
		}
	}
	return at
}

func (l *LevelledModel) level(at []float64) (after []float64, moved float64) {
	for u, p := range at {
		at[u] = p / l.reach[u]
		moved += p - at[u]*l.pull[u]
	}
	after = make([]float64, len(at))
	for v := range int32(len(at)) {
		after[v] = l.pull[v] * sumAround(l.graph, v, at)
	}
	return after, moved
}
