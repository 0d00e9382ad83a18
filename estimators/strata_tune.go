package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/estimators/weights"
)

// tune calibrates the weights to one more known total: over the listed nodes, the
// mean value of their listers. That helps as far as neighbors are alike (Deville
// and Särndal 1992, JASA 87).
func (st *strata) tune(w *weights.Sample, values []float64) *weights.Sample {
	mean := weights.Average(w.Full, values)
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

	var mass, sums, squares replicated
	for t, m := range st.all {
		if h := st.stratumOf(t); t.own > 0 && h > 0 {
			x := of(t, h)
			for r := range sums {
				if weight := m.weight * float64(t.own) * st.scales[h][r]; r != 1+int(m.block) {
					mass[r], sums[r], squares[r] = mass[r]+weight, sums[r]+weight*x, squares[r]+weight*x*x
				}
			}
		}
	}
	var centre, slope replicated
	for r := range slope {
		centre[r] = sums[r] / mass[r]
		spread := squares[r]/mass[r] - centre[r]*centre[r]
		gap := wanted[r]/listed[r] - centre[r]
		// Too few listed steps vary to show the slope.
		if !(gap*gap < spread) {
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
	scaleLike(tuned, w)
	return tuned
}
