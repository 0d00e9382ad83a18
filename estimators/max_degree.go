package estimators

import "math"

// MaxDegree pads every node with self-loops up to the largest degree D, which
// makes the stationary distribution uniform, and takes a sample every D·T steps.
// The walk stays on a node for
//
//	h = D/d
//
// steps on average, and each stay is drawn in one go. A stay lasts at least one
// step, so accepting with probability min(1, h) is uniform even where a degree
// exceeds D. For a power A, h is in proportion to d^(A−1). An estimate is the
// plain mean over the samples.
var MaxDegree = Method{
	Name: "max-degree",
	Summary: "max-degree walks, on which self-loops give every node the same degree " +
		"(Chierichetti, Dasgupta, Kumar, Lattanzi and Sarlós 2016), with equal weights on the nodes drawn",
	estimate: independent(maxDegree), sample: independent(maxDegree),
}

func maxDegree(Plan) design { return simpleSampling((*walker).drawByMaxDegree) }

func (w *walker) drawByMaxDegree() bool {
	plan := &w.run.plan
	for {
		padded := plan.MaxDegree
		if padded == 0 {
			padded = w.run.largestDegree()
		}
		stay := func() float64 { return plan.meanStay(w.graph.Degree(w.at), padded) }
		longestStay := max(plan.meanStay(1, padded), plan.meanStay(padded, padded))
		left := math.Round(longestStay)*float64(w.run.currentMixingTime()) + float64(w.aperiodic(0))
		for left -= w.stepsUntilMove(stay()); left >= 0; left -= w.stepsUntilMove(stay()) {
			if !w.simpleStep() {
				return false
			}
		}
		if w.coins.Float64() < stay() {
			return true
		}
	}
}

// meanStay is h, scaled so that it is at least 1 up to the padded degree.
func (p *Plan) meanStay(degree, padded int) float64 {
	return p.perSlot(degree) / min(1, p.perSlot(padded))
}

// stepsUntilMove draws a whole stay at once: it is geometric, with the given mean.
func (w *walker) stepsUntilMove(mean float64) float64 {
	if mean <= 1 {
		return 1
	}
	return 1 + math.Floor(w.coins.ExpFloat64()/-math.Log1p(-1/mean))
}
