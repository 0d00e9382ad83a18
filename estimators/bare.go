package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// bareLists is what the walkers have noted of lists that hold ids only.
type bareLists struct {
	listings []listing
	// unlisted is a running mean of the share of slots that lead to unlisted nodes.
	unlisted float64
}

// mostListers is how many of a node's listers are kept.
const mostListers = 3

// listing says which visited nodes list a node.
type listing struct {
	// first holds the ranks of the earliest, and then zeros.
	first [mostListers]int32
	count int32
}

// listersAt counts the listers among the first visited nodes, up to mostListers.
func (l *listing) listersAt(visited int32) int {
	n := 0
	for n < mostListers && l.first[n] > 0 && l.first[n] <= visited {
		n++
	}
	return n
}

// visit adds v to the visited set, and credits it to its entries.
func (s *survey) visit(v known.Node) {
	if s.visited.rankOf(v) > 0 {
		return
	}
	s.join(&s.visited, v)
	s.bare.listings = known.GrowTo(s.bare.listings, known.Node(s.paid.Len()-1))
	for _, u := range s.paid.Slots(v).To {
		l := &s.bare.listings[u]
		if l.count++; l.count <= mostListers {
			l.first[l.count-1] = s.visited.rank[v]
		}
	}
}

func (s *survey) isUnlisted(v known.Node, m epoch) bool {
	return s.bare.listings[v].listersAt(m.visited) == 0 && !s.visited.had(v, m.visited)
}

// boost is γ: an unlisted node is read 1+γ times as often as the walk alone would
// read it. The fewer slots lead to such nodes, the more each of them stands for.
func (b *bareLists) boost() float64 {
	const rarest = 0.003
	return 1/math.Sqrt(max(b.unlisted, rarest)) - 1
}

// readBareList logs the node under the walker, and picks some of its unlisted
// entries to be read beside the walk.
func (r *roamer) readBareList() {
	v, t := r.at, r.newTick()
	r.visit(v)
	to := r.graph.Slots(v).To
	degree, boost := float64(len(to)), r.bare.boost()
	hits, unlisted := r.bare.listings[v].count, r.leaves[:0]
	if r.mark != r.now() || !r.visited.had(v, r.mark.visited) {
		hits = 0
		for _, u := range to {
			if r.visited.had(u, r.mark.visited) {
				hits++
			} else if r.isUnlisted(u, r.mark) {
				unlisted = append(unlisted, u)
			}
		}
	}
	share := float64(len(unlisted)) / degree
	t.steps, t.hits, t.unlisted = 1, float32(float64(hits)/degree), float32(share)
	switch {
	case r.isUnlisted(v, r.mark):
		t.own = float32(1 / degree / (1 + boost))
	case !r.visited.had(v, r.mark.visited):
		t.own = float32(1 / (degree + r.extraSlots()))
	}
	r.log(t)

	const memory = 100
	r.bare.unlisted += (share - r.bare.unlisted) / memory
	r.leaves, r.leafTick = unlisted, tick{walker: r.number, mark: r.mark, own: float32(1 / (1 + boost))}
	r.leavesDue = int(boost*share + r.coins.Float64())
}

// visitLeaves reads the entries that [roamer.readBareList] has picked.
func (r *roamer) visitLeaves() bool {
	if r.leavesDue > 0 {
		r.coins.Shuffle(len(r.leaves), func(i, j int) { r.leaves[i], r.leaves[j] = r.leaves[j], r.leaves[i] })
	}
	for i := range r.leavesDue {
		t := r.leafTick
		if t.node = r.leaves[i%len(r.leaves)]; !r.open(t.node) {
			return false
		}
		r.visit(t.node)
		t.own /= float32(r.graph.Degree(t.node))
		r.log(t)
	}
	return true
}

// extraSlots is κ: a listed node is read as often as if it had κ more slots. That
// evens out the weights, and pays where the lists read hold most nodes many times.
func (s *survey) extraSlots() float64 {
	const perListing, fewListings = 0.3, 1.5
	listings := sumOfFirst(s.visited.volume, s.now().visited) / float64(len(s.bare.listings))
	return perListing * max(0, listings-fewListings)
}

// visitListed follows a return home, and reads a uniformly drawn listed node with
// the chance that gives each its extra slots.
func (r *roamer) visitListed() bool {
	extra, t := r.extraSlots(), tick{walker: r.number, mark: r.now()}
	if r.coins.Float64()*sumOfFirst(r.visited.volume, t.mark.visited) >= extra*float64(len(r.bare.listings)) {
		return true
	}
	t.node = known.Node(r.coins.IntN(len(r.bare.listings)))
	if r.visited.rankOf(t.node) > 0 || r.isUnlisted(t.node, t.mark) {
		return true
	}
	if !r.open(t.node) {
		return false
	}
	r.visit(t.node)
	t.own = float32(1 / (float64(r.graph.Degree(t.node)) + extra))
	r.log(t)
	return true
}
