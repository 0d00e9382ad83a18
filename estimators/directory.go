package estimators

import (
	"math/rand/v2"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// directory is an index that holds only some accounts, each of whose profiles says
// so. Its members are counted from its windows, and the walk covers the rest. They
// all belong to K, so a tour ends on reaching one. Those that have been sampled
// stand for all as places to begin the next.
type directory struct {
	*windowRun
	terrain *terrain
	// urn holds the places of the first pooled clusters.
	urn    urn
	pooled int
	// all lists its rows, once they have all been read.
	all []known.Node
}

// represents is the number of members that each one in the urn stands for.
func (d *directory) represents() float64 { return float64(d.size()) / float64(max(1, d.pooled)) }

// jumpWeight estimates the highest jump weight of all members together.
func (d *directory) jumpWeight() float64 {
	if d == nil {
		return 0
	}
	for ; d.pooled < d.settled; d.pooled++ {
		for _, v := range d.clusters[d.pooled].members {
			if d.graph.WallOf(v) != known.NoWall {
				continue
			}
			if !d.terrain.inDirectory(v) {
				d.terrain.frontier.advance()
				d.terrain.admit(v)
				continue
			}
			for p := range d.terrain.places(v) {
				d.urn.add(p, d.terrain.highestJump(p))
			}
		}
	}
	return d.urn.total() * d.represents()
}

// draw proposes a member's place. One that is rejected stands for many members that were
// not sampled, nearly all still unread, so usually another is drawn.
func (d *directory) draw(random *rand.Rand, keep func(place) bool) (p place, kept bool) {
	for {
		p = d.urn.draw(random)
		if kept = keep(p); kept || random.Float64()*d.represents() < 1 {
			return p, kept
		}
	}
}

// sample weighs the members, with a replicate for each of the walk's.
func (d *directory) sample() *weights.Sample {
	return d.weighRows(blockCount).WithReplicates().Filter(func(v known.Node) bool {
		return d.graph.WallOf(v) == known.NoWall && d.terrain.inDirectory(v)
	})
}
