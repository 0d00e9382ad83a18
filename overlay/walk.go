package overlay

import (
	"iter"
	"math/rand/v2"
)

// MaxTTL is the most steps that a walk may be given.
const MaxTTL = 10_000_000

// Walk is a sample on its way.
//
// It carries its own randomness, so a walk that is sent again takes the same
// path. A fresh walk in place of a lost one would favor paths with few hops.
type Walk struct {
	Chain Chain
	// TTL falls by one at each step, self-loops included.
	TTL int
	// Hops counts the steps that crossed an edge, each of which was a message.
	Hops int
	Seed uint64
	// From is the node that a [Levelled] walk has just left.
	From string
}

// Edges yields each open neighbor with the probability of a step to it. The
// self-loop has the rest. For [Levelled], these are its last steps.
func (n *Node) Edges(chain Chain) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for _, l := range n.links {
			if l.open() && !yield(l.id, n.weight(chain, l)) {
				return
			}
		}
	}
}

func (n *Node) weight(chain Chain, l *link) float64 {
	return n.env.weight(chain, n.degree, int(l.theirDegree), l.quanta())
}

// Forward advances a walk until it leaves the node, and returns the neighbor to
// send it to. If its TTL reaches 0 first, the node is the sample.
func (n *Node) Forward(w *Walk) (next string, sampled bool) {
	source := rand.NewPCG(w.Seed, 0)
	rng := rand.New(source)
	if w.Chain == Levelled && w.TTL > 0 {
		if l := n.stepLevelled(w, rng); l != nil {
			w.Hops, w.Seed, w.From = w.Hops+1, source.Uint64(), n.id
			return l.id, false
		}
	}
	leave := 0.0
	for _, p := range n.Edges(w.Chain) {
		leave += p
	}
	for w.TTL > 0 {
		w.TTL--
		draw, sum := rng.Float64(), 0.0
		if draw >= leave {
			continue
		}
		for neighbor, p := range n.Edges(w.Chain) {
			if sum += p; draw < sum {
				w.Hops, w.Seed = w.Hops+1, source.Uint64()
				return neighbor, false
			}
		}
	}
	return "", true
}
