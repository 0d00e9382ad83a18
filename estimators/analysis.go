package estimators

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// SizeMethod names an estimator of the population's size.
type SizeMethod string

// The size methods.
const (
	SizeAuto   SizeMethod = "auto"
	SizeKatzir SizeMethod = "katzir"
)

// Finding is a diagnostic: what was found, what follows from it and what to do.
type Finding struct {
	Found, Means, Do string
	// Unreliable is set when the intervals cannot be trusted.
	Unreliable bool
}

// Analysis is all that a run tells without a question.
type Analysis struct {
	// Weights cover nodes whose fields are known.
	Weights *Weights
	// Visited covers opened nodes only, whose degree and whole profile are known.
	Visited         *Weights
	Size, AvgDegree Estimate
	MixingTime      int
	Steps           int
	// EffectiveN is the number of independent uniform draws that the run is worth.
	EffectiveN float64
	// PiNorm is ‖π‖₂ for the simple walk's stationary distribution π.
	PiNorm float64
	// Walls is the share of the population's slots behind each kind of wall.
	Walls    map[Wall]float64
	Findings []Finding

	run *Run
	// strata is set where the weights can be tuned to a question.
	strata *strata
	// counted is the number of members that the weights count exactly. One that
	// is listed without its fields counts half.
	counted float64
}

// Analyze estimates what it can from the run so far. It changes nothing, so the
// walk does not depend on when or how often it is called.
func (r *Run) Analyze(sizeMethod SizeMethod) *Analysis {
	a := &Analysis{
		Weights: &Weights{}, Size: Unknown(), AvgDegree: Unknown(), Steps: r.Steps(),
		EffectiveN: math.NaN(), PiNorm: math.NaN(), Walls: map[Wall]float64{}, run: r,
	}
	if a.Steps > 0 {
		a.MixingTime = r.mixingTime()
	}
	population := r.Population
	if population == nil && r.plan.Sampling {
		population = r.readWhole()
	}
	switch {
	case population != nil:
		a.census(population)
	case r.Frame != nil:
		a.weighDraws()
	case a.Steps < 2*blockCount:
		a.Findings = append(a.Findings, tooFewSteps(a.Steps, "to estimate anything"))
	case r.SamplesByRounds():
		a.reweight(sizeMethod)
		a.weighRounds(sizeMethod)
	case r.survey != nil && r.survey.view != viewCandidates:
		a.weighSurvey(sizeMethod)
	default:
		a.reweight(sizeMethod)
	}
	if a.Visited == nil {
		a.Visited = a.Weights
	}
	return a
}

// Tuned returns weights for the same nodes as [Analysis.Weights] that may be
// sharper for one question's values.
func (a *Analysis) Tuned(values []float64) *Weights {
	if a.strata == nil {
		return a.Weights
	}
	return a.strata.tune(a.Weights, values)
}

// Walkers returns plain 1/W weights from each of the first walks alone, on opened
// nodes, for setting the walkers side by side.
func (a *Analysis) Walkers() []*Weights {
	var all []*Weights
	for _, walk := range a.run.firstWalks() {
		if len(walk.Nodes) > 2*blockCount {
			alone := &Run{Known: a.run.Known, Walks: []*Walk{walk}, plan: a.run.plan, survey: a.run.survey}
			all = append(all, alone.countVisits(alone.blocks(a.MixingTime)).jackknife())
		}
	}
	return all
}

// readWhole returns the population if the walks happen to have read all of it, as a
// sampler's do on a small graph, and else nil.
func (r *Run) readWhole() (nodes []Node) {
	reached := make([]bool, r.Known.Len())
	reach := func(v Node) {
		if !reached[v] {
			reached[v], nodes = true, append(nodes, v)
		}
	}
	for _, walk := range r.Walks {
		reach(walk.Nodes[0])
	}
	for read := 0; read < len(nodes); {
		slots := r.Known.Slots(nodes[read])
		if read++; slots == nil {
			return nil
		}
		for slot, u := range slots.To {
			if state := slots.State(slot); state == Open {
				reach(u)
			} else if !IsWall(state) {
				return nil
			}
		}
	}
	return nodes
}

// census counts a population that has been read whole.
func (a *Analysis) census(nodes []Node) {
	known := a.run.Known
	a.Weights = &Weights{Nodes: nodes, Full: slices.Repeat([]float64{1}, len(nodes)), Sized: true, Exact: true}
	a.Size, a.EffectiveN = exactly(float64(len(nodes))), float64(len(nodes))
	a.describeDegrees(a.Weights)
	slots := 0.0
	for _, v := range nodes {
		slots += float64(known.Degree(v))
		for _, state := range known.Slots(v).States {
			if IsWall(state) {
				a.Walls[state]++
			}
		}
	}
	for wall := range a.Walls {
		a.Walls[wall] /= slots
	}
}

// describeDegrees sets the average degree, and ‖π‖₂ = √(Σd²)/Σd.
func (a *Analysis) describeDegrees(w *Weights) {
	degrees := a.degrees(w)
	if slices.ContainsFunc(degrees, func(degree float64) bool { return degree < 0 }) {
		return
	}
	a.AvgDegree = w.positive(w.replicate(w.means(degrees)))
	// What a walk has missed is poorly linked.
	a.AvgDegree.Low *= math.Exp(-w.Unseen / 2)
	floats.Mul(degrees, degrees)
	a.PiNorm = math.Sqrt(weightedMean(w.Full, degrees)/a.Size.Value) / a.AvgDegree.Value
}

func (a *Analysis) degrees(w *Weights) []float64 {
	degrees := make([]float64, len(w.Nodes))
	for i, v := range w.Nodes {
		degrees[i] = float64(a.run.Known.Degree(v))
	}
	return degrees
}
