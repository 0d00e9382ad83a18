package estimators

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// weigh is the analysis of [Auto] where lists tell who is a member.
func (s *survey) weigh(r *walks, a *Analysis) {
	var st *strata
	var fit fit
	if s.view == viewProfiles {
		fit = s.fitStars()
	} else {
		fit, st = s.fitStrata()
	}
	if fit.weights == nil {
		a.Findings = append(a.Findings, r.tooFewSteps("to estimate anything"))
		return
	}
	w := fit.weights
	a.Sample, a.Visited, a.counted = w, fit.visited, (fit.counted+fit.listed)/2
	if st != nil {
		a.tune = func(values []float64) *weights.Sample { return st.tune(w, values) }
	}
	switch {
	case r.plan.Collisions:
		blocks := r.blocks(r.paths, a.MixingTime)
		a.setSize(r.countPairs(blocks, r.countVisits(blocks)), fit.seen)
	case fit.overlap.met < fewOverlaps:
		a.Size.Low = max(fit.seen, floats.Sum(w.Full)/lowerBoundFactor)
		a.Findings = append(a.Findings, r.noOverlap(fit.overlap.met))
	default:
		w.Sized = true
		a.checkLateGround(fit.overlap)
	}
	r.finish(a, fit.seen, unknownShare(fit.listed, floats.Sum(w.Full)))
	a.Visited = cmp.Or(a.Visited, w)
	scaleLike(a.Visited, w)
	// Where an opt-out shows only on an account's own page, being listed is no consent.
	if slices.ContainsFunc(w.Nodes, func(v known.Node) bool { return s.paid.WallOf(v) == adapters.OptedOut }) {
		a.Sample = a.Visited
	}
	slots := floats.Sum(s.walls[:])
	for state, count := range s.walls {
		if known.IsWall(known.Wall(state)) && count > 0 {
			a.Walls[known.Wall(state)] = count / slots
		}
	}
}

// lowerBoundFactor turns a size that rests on one hit more than were seen into a
// bound: at that size, up to 4 hits have a chance below 2.5%.
const lowerBoundFactor = 4

// fit is what an estimator makes of a survey.
type fit struct {
	weights *weights.Sample
	// visited is nil where weights cover visited nodes only.
	visited *weights.Sample
	overlap *overlap
	// seen counts the certain members, and counted those whose fields are known.
	seen, counted float64
	// listed counts the nodes that the estimate takes as found.
	listed float64
}

// scaleLike gives the weights, and each replicate, the sum of another's,
// and widens their intervals alike.
func scaleLike(w, other *weights.Sample) {
	w.ScaleTo(other.Sizes())
	w.Scale, w.Unseen, w.Sized = other.Scale, other.Unseen, other.Sized
}

// sharpnessPower is the power of the unknown share by which a step's variance falls.
const sharpnessPower = 1.3

// fitStars estimates any total, with K the marked set and S = Σ W(v), as the mean
// over the steps v of
//
//	Σ_{u∈K} f(u) + S/W(v) · Σ_{u∈N(v)∖K} f(u)/d(u)
//
// S comes from the other slots: Σ_{u∈K} d(u) = S · E[|N(v)∩K|/W(v)].
func (s *survey) fitStars() fit {
	end := s.firstUnanswered()
	pilot := s.newTimeline(end, func(epoch) float64 { return 1 })
	if !pilot.isLongEnough() {
		return fit{}
	}
	scales, _, sighted := pilot.tallyStars(nil)
	size := pilot.mean(func(m epoch) float64 { return float64(m.profiled) })[0] + scales[0]*sighted
	l := s.newTimeline(end, func(m epoch) float64 { return math.Pow(unknownShare(float64(m.profiled), size), -sharpnessPower) })

	// A walker may have learnt of nodes that are not in the set yet.
	nodes, rank := slices.Clip(s.profiled.nodes), known.GrowTo(slices.Clone(s.profiled.rank), known.Node(s.paid.Len()))
	for _, entry := range s.stars.sightings {
		if rank[entry.node] == 0 && s.judge(entry) == known.NoWall {
			nodes = append(nodes, entry.node)
			rank[entry.node] = int32(len(nodes))
		}
	}
	f := newFolded(len(s.stars.sightings))
	scales, o, _ := l.tallyStars(func(v known.Node, block uint8, weight float64) { f.credit(rank[v]-1, block, weight) })
	w := f.weights(nodes, &scales, l.knownShares(func(m epoch) int32 { return m.profiled }))
	seen := len(s.visited.nodes)
	if s.trusting {
		seen = len(nodes)
	}
	return fit{
		weights: w, visited: l.weighVisited(&scales), overlap: o,
		seen: float64(seen), counted: float64(len(nodes)), listed: float64(len(nodes)),
	}
}

// unknownShare is the share of a population that is not known. The error of a
// step's estimate falls with it.
func unknownShare(seen, size float64) float64 { return max(0.01, 1-seen/size) }

// isLongEnough reports whether most blocks have steps.
func (l *timeline) isLongEnough() bool {
	return floats.Count(func(steps float64) bool { return steps > 0 }, l.steps[:]) > blockCount/2
}

// firstUnanswered returns the first of the recent ticks that await a lookup.
func (s *survey) firstUnanswered() int {
	const recent = 200
	for i := max(1, len(s.ticks)*3/4, len(s.ticks)-recent); i < len(s.ticks); i++ {
		entries := s.stars.sightings[s.ticks[i-1].sightingsEnd:s.ticks[i].sightingsEnd]
		if slices.ContainsFunc(entries, func(entry sighting) bool { return s.judge(entry) == known.Unchecked }) {
			return i
		}
	}
	return len(s.ticks)
}

// tallyStars passes each sighting's share of a member to credit, and returns what
// one such share stands for, the overlap, and the sum of the shares.
func (l *timeline) tallyStars(credit func(v known.Node, block uint8, weight float64)) (scales replicated, o *overlap, sighted float64) {
	o = new(overlap)
	var from int32
	var inverse, steps float64
	for i, m := range l.moments {
		t := &l.ticks[i]
		entries, hits := l.stars.sightings[from:t.sightingsEnd], float64(t.hits)
		if from = t.sightingsEnd; m.weight == 0 {
			continue
		}
		for _, entry := range entries {
			v := entry.node
			if state := l.judge(entry); state == known.Unchecked {
				continue
			} else if state != known.NoWall {
				if v = t.node; l.profiled.had(v, t.mark.profiled) {
					hits += float64(entry.weight)
					continue
				}
			}
			weight := m.weight * float64(entry.weight) / float64(l.paid.Degree(v))
			if sighted += weight; credit != nil {
				credit(v, m.block, weight)
			}
		}
		o.add(m, hits, float64(t.steps)*sumOfFirst(l.profiled.volume, t.mark.profiled))
		inverse, steps = inverse+m.hitWeight*float64(t.own), steps+float64(t.steps)
	}
	return l.perStep(o.scale(inverse / steps)), o, sighted
}

// weighVisited counts the marked part of the visited set exactly, and weighs the
// steps outside it by S/W.
func (l *timeline) weighVisited(scales *replicated) *weights.Sample {
	f := newFolded(len(l.moments))
	for t, m := range l.all {
		if t.own > 0 {
			f.credit(l.visited.rank[t.node]-1, m.block, m.weight*float64(t.own))
		}
	}
	return f.weights(slices.Clip(l.visited.nodes), scales, l.knownShares(func(m epoch) int32 { return m.visited }))
}
