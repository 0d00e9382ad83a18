package bench

import (
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
)

// farthestForecast is how many times the largest budget a run may spend on
// halving its margin.
const farthestForecast = 16

// Forecast sets the requests that runs forecast for half their margin beside
// those that it then took them. It is about a graph's first task.
type Forecast struct {
	Key
	// Said and Took have an entry for each run with a margin to halve. Took is
	// infinite where the run was given up.
	Said, Took []float64
}

// Ratios are the runs' forecasts over what it took.
func (f Forecast) Ratios() []float64 {
	ratios := make([]float64, len(f.Said))
	for i, said := range f.Said {
		ratios[i] = said / f.Took[i]
	}
	return ratios
}

// Ratio is the median of [Forecast.Ratios].
func (f Forecast) Ratio() float64 { return median(f.Ratios()) }

// awaitsHalving reports whether a run should go on for its forecasts' sake.
func (s *Subject) awaitsHalving(answers []answer, o Options) bool {
	if answers[len(answers)-1].pages >= farthestForecast*slices.Max(o.Budgets) {
		return false
	}
	for i, cut := range o.cuts() {
		if slices.Contains(o.Budgets, cut) && math.IsInf(pagesToHalve(s.tasks()[0], answers[i:]), 1) {
			return true
		}
	}
	return false
}

// pagesToHalve is where a run's margin first falls to half that of its first
// answer: infinite if it never does, and NaN if there is none to halve. Between
// two answers the margin is taken to be linear in 1/√pages.
func pagesToHalve(task Task, answers []answer) float64 {
	margin := func(i int) float64 { return task.halfWidth(answers[i].byTask[task]) }
	scale := func(i int) float64 { return 1 / math.Sqrt(float64(answers[i].pages)) }
	target := margin(0) / 2
	if target == 0 || math.IsInf(target, 1) {
		return math.NaN()
	}
	for i := 1; i < len(answers); i++ {
		if margin(i) <= target {
			back := (target - margin(i)) / (margin(i-1) - margin(i))
			return math.Pow(scale(i)+back*(scale(i-1)-scale(i)), -2)
		}
	}
	return math.Inf(1)
}

func (s *Subject) scoreForecasts(access edgelist.Access, budget int, runs [][]answer, cut int) Forecast {
	f := Forecast{Key: Key{s.Name, access, budget, s.tasks()[0]}}
	for _, answers := range runs {
		if took := pagesToHalve(f.Task, answers[cut:]); !math.IsNaN(took) {
			f.Said, f.Took = append(f.Said, float64(answers[cut].forecast)), append(f.Took, took)
		}
	}
	return f
}
