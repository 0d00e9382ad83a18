package estimators

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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

var tPNW, tPLW, tLL, tSh, tHK float64 = .5, 1, .4, 1, 1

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
		return math.Pow(unknownShare(visited, size), -tPNW) * math.Pow(unknownShare(visited+st.listed(m), size), -tPLW)
	})
	_, o := st.scale(true)

	w, rows := newWeights(slices.Clone(s.visited.nodes))
	st.credit(rows, func(t *tick, h, r int) float64 { return st.scales[h][r] })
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
		l, visitedAt, value := &s.bare.listings[v], s.visited.rankOf(Node(v)), 0.0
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
	if thorough && tHK > 0 && !(total.logVariance() < preciseScale*preciseScale) {
		shared, meetings := st.scaleBySharedEntries()
		// Where hits are few the jackknife sees too little, and Poisson counts set a floor.
		expected := floats.Sum(o.volume[:]) / shared[0]
		total = blend(total, shared, max(total.logVariance(), usualHit/expected), shared.logVariance()+1/float64(meetings))
		o.met += meetings
	}
	perStep := st.perStep(total)

	// The listed nodes are one more set of known size that the steps fall into.
	listed, hit := st.mean(st.listed), listedSampled.replicate()
	share := tLL * listed[0] / (listed[0] + perStep[0]*sampled[0].replicate()[0]) * 2
	for r := range perStep {
		perStep[r] = 1 / ((1-share)/perStep[r] + share*hit[r]/max(listed[r], 1))
	}

	// Whole lists tell the unlisted nodes' share of the slots better than the steps do.
	slots, stood := unlistedSlots.replicate(), unlistedSteps.replicate()
	for r := range perStep {
		st.scales[0][r] = perStep[r] * (slots[r] + usual/4) / (stood[r] + usual/4)
	}
	size = st.mean(func(m epoch) float64 { return float64(m.visited) })[0] + st.scales[0][0]*sampled[0].replicate()[0]
	st.scaleListed(&sampled, &perStep, tSh*usual)
	return size + listed[0], o
}

// preciseScale is the relative error of the scale below which shared entries add little.
var preciseScale = 0.03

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

// tune calibrates the weights to one more known total: over the listed nodes, the
// mean value of their listers. That helps as far as neighbors are alike (Deville
// and Särndal 1992, JASA 87).
func (st *strata) tune(w *Weights, values []float64) *Weights {
	mean := weightedMean(w.Full, values)
	deviations := make([]float64, len(values))
	for i, x := range values {
		if !math.IsNaN(x) {
			deviations[i] = x - mean
		}
	}
	ofListers := func(l *listing, listers int) (sum float64) {
		for _, rank := range l.first[:listers] {
			sum += deviations[rank-1]
		}
		return sum / float64(listers+1)
	}
	of := func(t *tick, h int) float64 { return ofListers(&st.bare.listings[t.node], h) }
	totals := st.overTime(ofListers)
	wanted, listed := st.mean(func(m epoch) float64 { return totals[m.visited] }), st.mean(st.listed)

	var weights, sums, squares replicated
	for t, m := range st.all {
		if h := st.stratumOf(t); t.own > 0 && h > 0 {
			x := of(t, h)
			for r := range sums {
				if weight := m.weight * float64(t.own) * st.scales[h][r]; r != 1+int(m.block) {
					weights[r], sums[r], squares[r] = weights[r]+weight, sums[r]+weight*x, squares[r]+weight*x*x
				}
			}
		}
	}
	var centre, slope replicated
	for r := range slope {
		centre[r] = sums[r] / weights[r]
		spread := squares[r]/weights[r] - centre[r]*centre[r]
		gap := wanted[r]/listed[r] - centre[r]
		// Too few listed steps vary to show the slope.
		if !(gap*gap < spread*tGap) {
			return w
		}
		slope[r] = gap / spread
	}

	tuned, rows := newWeights(w.Nodes)
	st.credit(rows, func(t *tick, h, r int) float64 {
		if h == 0 {
			return st.scales[h][r]
		}
		return st.scales[h][r] * (1 + slope[r]*(of(t, h)-centre[r]))
	})
	st.countKnown(rows, func(m epoch) int32 { return m.visited })
	tuned.scaleLike(w)
	return tuned
}
