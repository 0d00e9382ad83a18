package estimators

import "math"

// sampleForever draws one node after another. An estimate by the same
// method walks alike, and uses every move.
func (w *walker) sampleForever() {
	step, draw := w.simpleStep, w.drawByRejection
	switch w.run.plan.Method {
	case MaxDegree, Auto:
		draw = w.drawByMaxDegree
	case Metropolis:
		step, draw = w.metropolisStep, w.drawByMetropolis
	default:
	}
	if !w.run.plan.Sampling {
		forever(step)
		return
	}
	if w.run.SamplesByRounds() {
		w.sampleByRounds()
		return
	}
	if !w.pilot(step) {
		return
	}
	forever(func() bool {
		ticket, wanted := w.run.draws.begin()
		if !wanted {
			return w.yield(Need{Kind: Rest})
		}
		if !draw() {
			return false
		}
		w.run.draws.finish(ticket, w.at, w.run.plan.Distinct)
		return true
	})
}

// pilot walks until the mixing time is known. The first walkers take turns, since
// the estimate compares their paths.
func (w *walker) pilot(step func() bool) bool {
	for !w.run.mixingKnown() {
		ahead := len(w.walk.Nodes) > w.run.mixing.due
		if ahead && !w.yield(Need{Kind: Rest}) || !ahead && !step() {
			return false
		}
	}
	return true
}

// aperiodic adds one step by the toss of a coin. That cancels the eigenvalue -1
// of a bipartite graph, on which a fixed length would reach one side only.
func (w *walker) aperiodic(steps int) int { return steps + w.coins.IntN(2) }

func (w *walker) mix(step func() bool) bool {
	for range w.aperiodic(w.run.currentMixingTime()) {
		if !step() {
			return false
		}
	}
	return true
}

// highestPower bounds |A|: the cost of a sample grows with a power of the degrees.
const highestPower = 3

// target is the weight d^A in proportion to which nodes are drawn.
func (p *Plan) target(degree int) float64 { return math.Pow(float64(degree), p.Power) }

// perSlot is the target's weight over the simple walk's, d^(A−1).
func (p *Plan) perSlot(degree int) float64 {
	if p.Power == 0 {
		return 1 / float64(degree)
	}
	return math.Pow(float64(degree), p.Power-1)
}

// drawByRejection walks T steps, accepts with probability 1/degree and else goes
// on: about T·d_avg steps a sample (Chierichetti, Dasgupta, Kumar, Lattanzi and
// Sarlós 2016, WWW). For a power A it accepts in proportion to d^(A−1).
func (w *walker) drawByRejection() bool {
	plan := &w.run.plan
	for w.mix(w.simpleStep) {
		highest := max(1, plan.perSlot(max(plan.MaxDegree, w.run.largestDegree())))
		if w.coins.Float64()*highest < plan.perSlot(w.known.Degree(w.at)) {
			return true
		}
	}
	return false
}

func (w *walker) drawByMetropolis() bool { return w.mix(w.metropolisStep) }

// drawByMaxDegree pads every node with self-loops up to D and walks D·T steps
// (the same paper), so that it stays on a node for h = D/d steps on average. A stay
// lasts at least one step, so accepting with probability min(1, h) is uniform even
// where a degree exceeds D. For a power A, h is in proportion to d^(A−1).
func (w *walker) drawByMaxDegree() bool {
	plan := &w.run.plan
	for {
		padded := plan.MaxDegree
		if padded == 0 {
			padded = w.run.largestDegree()
		}
		lightest, heaviest := min(1, plan.perSlot(padded)), max(1, plan.perSlot(padded))
		stay := func() float64 { return plan.perSlot(w.known.Degree(w.at)) / lightest }
		left := math.Round(heaviest/lightest)*float64(w.run.currentMixingTime()) + float64(w.aperiodic(0))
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

// stepsUntilMove draws a whole stay at once: it is geometric, with the given mean.
func (w *walker) stepsUntilMove(mean float64) float64 {
	if mean <= 1 {
		return 1
	}
	return 1 + math.Floor(w.coins.ExpFloat64()/-math.Log1p(-1/mean))
}

// largestDegree returns the largest degree among the opened nodes.
func (r *Run) largestDegree() int {
	opened := r.Known.Opened()
	for _, v := range opened[r.largest.scanned:] {
		r.largest.degree = max(r.largest.degree, r.Known.Degree(v))
	}
	r.largest.scanned = len(opened)
	return r.largest.degree
}
