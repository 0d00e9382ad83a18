package estimators

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// strata sorts the nodes outside the marked set by how many of its lists hold
// them: none, one, two or more. The sizes of all but the first are known, so the
// steps need to tell only what their members are like.
type strata struct {
	*timeline
	// sizes[h][n] is the size of stratum h when n nodes had been visited.
	sizes [1 + mostListers][]float64
	// scales is what a unit of weight stands for in each stratum.
	scales [1 + mostListers]replicated
}

// fitStrata estimates any total, with F the marked set, as the mean over the steps of
//
//	Σ_{u∈F} f(u) + Σ_h (the size of stratum h) · (the weighted mean of f in h)
func (s *survey) fitStrata() (fit, *strata) {
	st := &strata{timeline: s.newTimeline(len(s.ticks), func(epoch) float64 { return 1 })}
	if !st.isLongEnough() {
		return fit{}, nil
	}
	for h := 1; h <= mostListers; h++ {
		st.sizes[h] = s.overTime(func(_ *listing, listers int) float64 { return indicator(listers == h) })
	}
	size, _ := st.scale(false)
	st.timeline = s.newTimeline(len(s.ticks), func(m epoch) float64 {
		visited := float64(m.visited)
		return 1 / math.Sqrt(unknownShare(visited, size)) / unknownShare(visited+st.listed(m), size)
	})
	_, o := st.scale(true)

	w, rows := newWeights(slices.Clone(s.visited.nodes))
	st.credit(rows, func(_ *tick, h, r int) float64 { return st.scales[h][r] })
	st.countKnown(rows, func(m epoch) int32 { return m.visited })
	now := s.now()
	return fit{
		weights: w, overlap: o,
		seen: float64(now.visited) + st.listed(now), counted: float64(now.visited), listed: float64(now.visited) + st.listed(now),
	}, st
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// overTime sums a function over the listed nodes that are not visited, for each
// length that the visited set has had.
func (s *survey) overTime(of func(l *listing, listers int) float64) []float64 {
	changes := make([]float64, len(s.visited.nodes)+1)
	for v := range s.bare.listings {
		l, visitedAt, value := &s.bare.listings[v], s.visited.rankOf(known.Node(v)), 0.0
		for n, at := range l.first {
			if at == 0 || visitedAt > 0 && at > visitedAt {
				break
			}
			next := of(l, n+1)
			changes[at], value = changes[at]+next-value, next
		}
		if visitedAt > 0 {
			changes[visitedAt] -= value
		}
	}
	return floats.CumSum(changes, changes)
}

func (st *strata) listed(m epoch) (count float64) {
	for _, sizes := range st.sizes[1:] {
		count += sizes[m.visited]
	}
	return count
}

func (st *strata) stratumOf(t *tick) int { return st.bare.listings[t.node].listersAt(t.mark.visited) }

// credit adds each tick's weight, times a factor, to its node in the rows that keep it.
func (st *strata) credit(rows [][]float64, factor func(t *tick, stratum, row int) float64) {
	for t, m := range st.all {
		if t.own == 0 {
			continue
		}
		at, h := st.visited.rank[t.node]-1, st.stratumOf(t)
		for r, row := range rows {
			if r != 1+int(m.block) {
				row[at] += m.weight * float64(t.own) * factor(t, h, r)
			}
		}
	}
}

// scale sets the strata's scales, and returns the size and the overlap.
func (st *strata) scale(thorough bool) (size float64, o *overlap) {
	o = new(overlap)
	var sampled [1 + mostListers]byBlock
	var listedSampled, unlistedSlots, unlistedSteps byBlock
	var inverse, steps, weights float64
	for t, m := range st.all {
		o.add(m, float64(t.hits), float64(t.steps)*sumOfFirst(st.visited.volume, t.mark.visited))
		unlistedSlots[m.block] += m.weight * float64(t.unlisted)
		if t.own == 0 {
			continue
		}
		h, own := st.stratumOf(t), m.weight*float64(t.own)
		sampled[h][m.block] += own
		inverse, weights, steps = inverse+m.hitWeight*float64(t.own), weights+m.weight, steps+1
		if h == 0 {
			unlistedSteps[m.block] += own * float64(st.paid.Degree(t.node))
		} else {
			listedSampled[m.block] += own
		}
	}
	usual := weights / max(steps, 1)
	usualHit := inverse / max(steps, 1)
	total := o.scale(usualHit)
	if thorough && !(total.logVariance() < preciseScale*preciseScale) {
		shared, meetings := st.scaleBySharedEntries()
		// Where hits are few the jackknife sees too little, and Poisson counts set a floor.
		expected := floats.Sum(o.volume[:]) / shared[0]
		total = blend(total, shared, max(total.logVariance(), usualHit/expected), shared.logVariance()+1/float64(meetings))
		o.met += meetings
	}
	perStep := st.perStep(total)

	// The listed nodes are one more set of known size that the steps fall into.
	listed, hit := st.mean(st.listed), listedSampled.replicate()
	const mostForListed = 0.8
	share := mostForListed * listed[0] / (listed[0] + perStep[0]*sampled[0].replicate()[0])
	for r := range perStep {
		perStep[r] = 1 / ((1-share)/perStep[r] + share*hit[r]/max(listed[r], 1))
	}

	// Whole lists tell the unlisted nodes' share of the slots better than the steps do.
	slots, stood := unlistedSlots.replicate(), unlistedSteps.replicate()
	for r := range perStep {
		st.scales[0][r] = perStep[r] * (slots[r] + usual/4) / (stood[r] + usual/4)
	}
	size = st.mean(func(m epoch) float64 { return float64(m.visited) })[0] + st.scales[0][0]*sampled[0].replicate()[0]
	st.scaleListed(&sampled, &perStep, usual)
	return size + listed[0], o
}

// preciseScale is the relative error of the scale below which shared entries add little.
const preciseScale = 0.03

// scaleListed makes the listed strata add up to their known size. One with few
// steps leans on the common scale, as if it had prior more weight that fits it.
func (st *strata) scaleListed(sampled *[1 + mostListers]byBlock, common *replicated, prior float64) {
	var reached, wanted replicated
	for h := 1; h <= mostListers; h++ {
		size, weight := st.mean(func(m epoch) float64 { return st.sizes[h][m.visited] }), sampled[h].replicate()
		for r := range size {
			st.scales[h][r] = (size[r] + prior*common[r]) / (weight[r] + prior)
			reached[r], wanted[r] = reached[r]+st.scales[h][r]*weight[r], wanted[r]+size[r]
		}
	}
	for h := 1; h <= mostListers; h++ {
		for r := range reached {
			st.scales[h][r] *= (wanted[r] + prior*common[r]/10) / (reached[r] + prior*common[r]/10)
		}
	}
}
