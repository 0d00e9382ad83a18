package overlay

import (
	"math/rand/v2"
	"slices"
)

// The levelled walk ends near uniform in fewer steps than RWD, from neighbors'
// information alone.
//
// A chain that is uniform at every step must shun the hubs, which are what
// mixes a walk fast. This one is uniform only at its end. Of its TTL of t steps,
//
//  1. all but those below are non-backtracking steps, which tend to visit a
//     node in proportion to its degree;
//  2. one levelling step goes from u to v, which may be u itself, in proportion
//     to v's pull, chosen so that degree-proportional comes out uniform;
//  3. the last (t−8)/2, if any, are Metropolis steps, which wear down the bias
//     that the pulls have left, so that a long walk is uniform on any graph.
//
// The pulls solve Σ over u of d_u·pull_v/reach_u = constant, with reach_u the sum
// of the pulls around u, by Sinkhorn's (1967) scaling. The constant is the
// average degree, but no node needs to know it.

// Rounds is how many rounds of Sinkhorn's scaling the nodes compute.
const Rounds = 4

// Levels are a node's pull and its d/reach in turn, round by round, and end in the pull
// that walks use. Each follows from the one before it at the node and its neighbors, and
// is 0 until those are known. So from any state, levels that are told whenever they
// change settle on the same values.
type Levels [2*Rounds - 1]float64

func wearingSteps(ttl int) int { return max(0, ttl-8) / 2 }

// at is 0 for what has not been told.
func (l *Levels) at(i int) float64 {
	if l == nil || !(l[i] > 0) {
		return 0
	}
	return l[i]
}

func (l *Levels) pull() float64 { return l.at(len(l) - 1) }

// dueLevels follow from what the neighbors have told.
func (n *Node) dueLevels() (due Levels) {
	due[0] = 1 / float64(n.degree+1)
	for i := 1; i < len(due); i++ {
		sum := due[i-1]
		for _, l := range n.links {
			if l.open() && l.theirLevels.at(i-1) == 0 {
				return due
			}
			sum += l.theirLevels.at(i - 1)
		}
		if due[i] = 1 / sum; i%2 == 1 {
			due[i] *= float64(n.degree)
		}
	}
	return due
}

// IsLevel reports whether the neighbors have been sent the levels that are due.
func (n *Node) IsLevel() bool { return n.degree == 0 || n.levels != nil && *n.levels == n.dueLevels() }

// Level tells the neighbors of an idle node's new levels. Before [Levelled] walks, a
// transport calls it on all nodes until all are idle and level. Other chains need no call.
func (n *Node) Level() {
	if !n.Idle() || n.IsLevel() {
		return
	}
	n.levels = new(n.dueLevels())
	for _, l := range n.links {
		if !l.down {
			n.request(l, Hello, l.wanted)
		}
	}
}

// stepLevelled takes a non-backtracking step or the levelling one, after which the walk
// is a Metropolis walk. It returns nil if the walk stays.
func (n *Node) stepLevelled(w *Walk, rng *rand.Rand) *link {
	open := n.env.open[:0]
	for _, l := range n.links {
		if l.open() {
			open = append(open, l)
		}
	}
	n.env.open = open
	// Every step so far was a hop.
	mixing := w.TTL-1 > wearingSteps(w.TTL+w.Hops)
	w.TTL--
	if mixing && len(open) > 0 {
		if len(open) > 1 {
			open = slices.DeleteFunc(open, func(l *link) bool { return l.id == w.From })
		}
		return open[rng.IntN(len(open))]
	}
	w.Chain = Metropolis
	reach := n.levels.pull()
	for _, l := range open {
		reach += l.theirLevels.pull()
	}
	draw := rng.Float64() * reach
	for _, l := range open {
		if draw -= l.theirLevels.pull(); draw < 0 {
			return l
		}
	}
	return nil
}
