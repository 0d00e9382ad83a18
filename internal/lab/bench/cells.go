package bench

import (
	"cmp"
	"math"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Task is one of the things that every run estimates.
type Task int

// The tasks.
const (
	Fraction Task = iota
	Size
	AvgDegree
	// Mean has no published error to be set against, and tests the intervals only.
	Mean
	taskCount
)

var taskNames = [taskCount]string{"fraction", "size", "avg_degree", "mean"}

func (t Task) String() string { return taskNames[t] }

// errorOf is the difference for a fraction, and else the logarithm of the ratio.
func (t Task) errorOf(estimate, truth float64) float64 {
	if t == Fraction {
		return estimate - truth
	}
	return math.Log(estimate / truth)
}

// halfWidth is half an interval's length on the scale of the errors. An interval
// that lacks an end is infinitely wide.
func (t Task) halfWidth(e weights.Estimate) float64 {
	if half := t.errorOf(e.High, e.Low) / 2; !math.IsNaN(half) {
		return half
	}
	return math.Inf(1)
}

func (t Truth) of(task Task) float64 {
	return [taskCount]float64{t.Fraction, t.Size, t.AvgDegree, t.Mean}[task]
}

// Key names a cell.
type Key struct {
	Graph  string
	Access edgelist.Access
	Budget int
	Task   Task
}

// Score is one method's error in one cell.
type Score struct {
	Method     string
	RMSE, Bias float64
	// Noise is the standard error of ln RMSE, for the number of runs.
	Noise float64
}

// score leaves out the runs that gave nothing at all.
func score(method string, errs []float64) Score {
	errs = slices.DeleteFunc(errs, math.IsNaN)
	squares := make([]float64, len(errs))
	for i, e := range errs {
		squares[i] = e * e
	}
	mean, _ := stats.Mean(squares)
	spread, _ := stats.StandardDeviationSample(squares)
	bias, _ := stats.Mean(errs)
	return Score{method, math.Sqrt(mean), bias, spread / mean / math.Sqrt(float64(len(errs))) / 2}
}

// Cell is what all runs say of one task, at one budget, on one graph and access model.
type Cell struct {
	Key
	Ours      Score
	Published []Score
	// RunHere is set when Published was measured, and not read from [Baselines].
	RunHere bool
	Tally
	// HalfWidth is the median over our intervals.
	HalfWidth float64
}

// Tally counts our rows: all, those marked sound (ok or partial), those whose
// interval excludes the truth, those that are both, and those that give no value.
type Tally struct{ Runs, OK, Misses, SilentMisses, Unanswered int }

// Share is a count's share of the runs.
func (t Tally) Share(count int) float64 { return float64(count) / float64(t.Runs) }

// MissRate is the share of wrong intervals among the rows marked sound.
func (t Tally) MissRate() float64 { return float64(t.SilentMisses) / float64(t.OK) }

// Best is the published method with the lowest error.
func (c *Cell) Best() Score {
	if len(c.Published) == 0 {
		return Score{RMSE: math.NaN()}
	}
	return slices.MinFunc(c.Published, func(a, b Score) int { return cmp.Compare(a.RMSE, b.RMSE) })
}

// Gain is (the lowest published error / ours)². Where the error falls as
// 1/√requests, that is the factor of requests saved.
func (c *Cell) Gain() float64 { return math.Pow(c.Best().RMSE/c.Ours.RMSE, 2) }

// Width is our median interval over the one that the true error calls for.
func (c *Cell) Width() float64 { return c.HalfWidth / (z95 * c.Ours.RMSE) }

const z95 = 1.96

// Cells are summed up together.
type Cells []*Cell

// Where returns the cells that pass.
func (cs Cells) Where(passes func(*Cell) bool) Cells {
	return slices.DeleteFunc(slices.Clone(cs), func(c *Cell) bool { return !passes(c) })
}

// compared returns the cells of the tasks that published methods have.
func (cs Cells) compared() Cells { return cs.Where(func(c *Cell) bool { return c.Task != Mean }) }

// By splits the cells by the parts of their keys that part keeps, in order of
// first appearance.
func (cs Cells) By(part func(Key) Key) []Cells {
	return groupBy(cs, func(c *Cell) Key { return part(c.Key) })
}

// Gain is the geometric mean of the cells' gains.
func (cs Cells) Gain() float64 {
	gain, _ := stats.GeometricMean(each(cs, (*Cell).Gain))
	return gain
}

// GainNoise is the standard error of ln Gain that the number of our runs leaves.
// One crawl serves all budgets, so their errors are taken to move together.
func (cs Cells) GainNoise() float64 {
	variance := 0.0
	for _, shared := range cs.By(func(k Key) Key { return Key{Graph: k.Graph, Access: k.Access} }) {
		sum := 0.0
		for _, c := range shared {
			sum += 2 * c.Ours.Noise
		}
		variance += sum * sum
	}
	return math.Sqrt(variance) / float64(len(cs))
}

// Worst returns the cells of the graph with the lowest gain.
func (cs Cells) Worst() Cells {
	return slices.MinFunc(cs.By(byGraph), func(a, b Cells) int { return cmp.Compare(a.Gain(), b.Gain()) })
}

// Tally adds up the cells' runs.
func (cs Cells) Tally() Tally {
	var t Tally
	for _, c := range cs {
		t = Tally{t.Runs + c.Runs, t.OK + c.OK, t.Misses + c.Misses, t.SilentMisses + c.SilentMisses, t.Unanswered + c.Unanswered}
	}
	return t
}

// Width is the median of the cells' widths.
func (cs Cells) Width() float64 { return median(each(cs, (*Cell).Width)) }

func byGraph(k Key) Key { return Key{Graph: k.Graph} }

func groupBy[S ~[]T, T any, K comparable](items S, key func(T) K) []S {
	var groups []S
	position := map[K]int{}
	for _, item := range items {
		at, seen := position[key(item)]
		if !seen {
			at, groups = len(groups), append(groups, nil)
			position[key(item)] = at
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

func each[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// median leaves out NaN, and is NaN if nothing else remains.
func median(values []float64) float64 {
	values = slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	if len(values) == 0 {
		return math.NaN()
	}
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
