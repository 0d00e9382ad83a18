package estimators

// Rejection walks T steps, accepts the node v where it stands with probability
//
//	1/d(v)
//
// and else goes on. The walk stands on v in proportion to d(v), so the samples are
// uniform, at about T·d_avg steps each. For a power A it accepts in proportion to
// d^(A−1). An estimate is the plain mean over the samples.
var Rejection = Method{
	Name: "rejection",
	Summary: "rejection sampling, in which a random walk keeps a node with probability one over its degree " +
		"(Chierichetti, Dasgupta, Kumar, Lattanzi and Sarlós 2016), with equal weights on the nodes kept",
	estimate: independent(rejection), sample: independent(rejection),
}

func rejection(Plan) design { return simpleSampling((*walker).drawByRejection) }

func (w *walker) drawByRejection() bool {
	plan := &w.run.plan
	for w.mix(w.simpleStep) {
		// Steps alternate between accounts and threads, so an even number could always end on a thread.
		if w.graph.Traits.Threads && w.coins.IntN(2) == 0 && !w.simpleStep() {
			return false
		}
		if w.coins.Float64() < plan.acceptance(w.graph.Degree(w.at), max(plan.MaxDegree, w.run.largestDegree())) {
			return true
		}
	}
	return false
}

// acceptance is d^(A−1), scaled so that it is at most 1 up to the largest degree.
func (p *Plan) acceptance(degree, largest int) float64 {
	return p.perSlot(degree) / max(1, p.perSlot(largest))
}
