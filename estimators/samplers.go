package estimators

import "math"

// sampleForever draws one uniform node after another. An estimate by the same
// method walks alike, and uses every move.
func (w *walker) sampleForever() {
	step, draw := w.simpleStep, w.drawByRejection
	switch w.run.plan.Method {
	case MaxDegree:
		draw = w.drawByMaxDegree
	case Metropolis:
		step, draw = w.metropolisStep, w.drawByMetropolis
	default:
	}
	if !w.run.plan.Sampling {
		forever(step)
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
		alive := true
		if len(w.walk.Nodes) > w.run.mixing.due {
			alive = w.yield(Need{Kind: Rest})
		} else {
			alive = step()
		}
		if !alive {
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

// drawByRejection walks T steps, accepts with probability 1/degree and else goes
// on: about T·d_avg steps a sample (Chierichetti, Dasgupta, Kumar, Lattanzi and
// Sarlós 2016, WWW).
func (w *walker) drawByRejection() bool {
	for w.mix(w.simpleStep) {
		if w.coins.IntN(w.known.Degree(w.at)) == 0 {
			return true
		}
	}
	return false
}

func (w *walker) drawByMetropolis() bool { return w.mix(w.metropolisStep) }

// drawByMaxDegree pads every node with self-loops up to D and walks D·T steps
// (the same paper). The stationary weight is then max(d, D), so accepting with
// probability D/max(d, D) is uniform even where a degree exceeds D.
func (w *walker) drawByMaxDegree() bool {
	for {
		padded := w.run.maxDegree()
		for left := float64(w.aperiodic(padded * w.run.currentMixingTime())); ; {
			if left -= w.stepsUntilMove(padded); left < 0 {
				break
			}
			if !w.simpleStep() {
				return false
			}
		}
		if w.coins.IntN(max(w.known.Degree(w.at), padded)) < padded {
			return true
		}
	}
}

// stepsUntilMove draws a whole stay at once: it is geometric, with success d/D.
func (w *walker) stepsUntilMove(padded int) float64 {
	degree := w.known.Degree(w.at)
	if degree >= padded {
		return 1
	}
	return 1 + math.Floor(w.coins.ExpFloat64()/-math.Log1p(-float64(degree)/float64(padded)))
}

// maxDegree returns the D that was given, or else the largest degree opened.
func (r *Run) maxDegree() int {
	if r.plan.MaxDegree > 0 {
		return r.plan.MaxDegree
	}
	opened := r.Known.Opened()
	for _, v := range opened[r.largest.scanned:] {
		r.largest.degree = max(r.largest.degree, r.Known.Degree(v))
	}
	r.largest.scanned = len(opened)
	return r.largest.degree
}
