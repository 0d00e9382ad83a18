// Package bench measures the published methods and ours on graphs whose truth is
// known. All of them run through the crawler, against an edge list that answers
// as a site does, so none sees more than it paid for.
//
// Invariants:
//   - A run depends on its graph, access model, method and seed alone: not on the
//     other runs, their order or the number of cores.
//   - Runs with the same seed have the same start.
package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/lab"
)

// Options say what to measure. [Defaults] gives the whole benchmark.
type Options struct {
	// Method is the one set against the published methods.
	Method string
	Access []edgelist.Access
	// Budgets are the cells' numbers of requests. Without any, no estimate is run.
	Budgets []int
	// PlotBudgets are further points of the plots, and count in no other figure.
	PlotBudgets []int
	// Seeds is the number of runs in each cell, from FirstSeed on.
	Seeds     int
	FirstSeed uint64
	// ForecastSeeds is how many of those runs go on until their margin has halved.
	ForecastSeeds int
	// Baselines stand in for the published methods in the cells that they have,
	// unless Compare is set: then those are run too, and set beside them.
	Baselines Baselines
	Compare   bool

	// Samplers each draw Samples nodes in a run, under SampleAccess.
	Samplers     []string
	Samples      int
	SampleAccess edgelist.Access
	// ReferenceDownloads are another sampler's downloads for as many samples, by graph.
	ReferenceDownloads map[string]int

	// Note, if set, is told what is being run.
	Note func(string)
}

// Defaults returns the options of the whole benchmark.
func Defaults() Options {
	return Options{
		Method: estimators.Auto.Name, Access: []edgelist.Access{edgelist.Rich, edgelist.Batched, edgelist.Plain},
		Budgets: []int{1000, 3000}, Seeds: 200, FirstSeed: 1, ForecastSeeds: 20,
		Samplers: []string{estimators.Auto.Name}, Samples: 1000, SampleAccess: edgelist.Plain,
	}
}

// The limits of [Options], far above what a benchmark needs.
const (
	mostSeeds   = 100_000
	mostSamples = 10_000_000
	leastBudget = 50
)

// Validate reports what is wrong with the options.
func (o Options) Validate() error {
	switch {
	case o.Seeds < 2 || o.Seeds > mostSeeds:
		return badinput.Errorf("--seeds must be between 2 and %d, not %d", mostSeeds, o.Seeds)
	case o.ForecastSeeds < 0:
		return badinput.Errorf("--forecast-seeds cannot be negative")
	case len(o.Budgets) > 0 && slices.Min(o.Budgets) < leastBudget:
		return badinput.Errorf("each of --budgets must be at least %d, not %d", leastBudget, slices.Min(o.Budgets))
	case len(o.Budgets) > 0 && len(o.Access) == 0:
		return badinput.Errorf("--access needs one or more of plain, batched and rich")
	case len(o.Samplers) > 0 && (o.Samples < 1 || o.Samples > mostSamples):
		return badinput.Errorf("--samples must be between 1 and %d, not %d", mostSamples, o.Samples)
	case len(o.Budgets) == 0 && len(o.Samplers) == 0:
		return badinput.Errorf("there is nothing to measure: give --budgets or --samplers")
	case o.Compare && o.Baselines == nil:
		return badinput.Errorf("--compare needs a file to compare with: give --baselines")
	}
	if _, err := estimators.Named(o.Method); err != nil {
		return err
	}
	for _, name := range o.Samplers {
		if sampler, err := estimators.Named(name); err != nil {
			return err
		} else if !sampler.Draws() {
			return badinput.Errorf("the method %s gives weights, not uniform samples", name)
		}
	}
	for name, downloads := range o.ReferenceDownloads {
		if downloads < 1 {
			return badinput.Errorf("--reference-downloads gives %s %d downloads; it must be at least 1", name, downloads)
		}
	}
	return nil
}

// cuts are all the budgets at which a crawl is read, in ascending order.
func (o Options) cuts() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Budgets, o.PlotBudgets))))
}

// Results are the figures of one benchmark.
type Results struct {
	Options  Options
	Subjects []*Subject
	// Cells are those of [Options.Budgets], and plotted those of every cut.
	Cells, plotted Cells
	Forecasts      []Forecast
	Samplings      []Sampling
	// Skipped names the graphs that the largest budget could read whole.
	Skipped []string
}

// Run measures every cell of every subject, on all cores.
func Run(ctx context.Context, subjects []*Subject, o Options) (*Results, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	r := &Results{Options: o}
	for _, s := range subjects {
		if len(o.Budgets) > 0 && s.Truth.Size <= float64(slices.Max(o.Budgets)) {
			r.Skipped = append(r.Skipped, s.Name)
		} else {
			r.Subjects = append(r.Subjects, s)
		}
	}
	if len(r.Subjects) == 0 {
		return nil, badinput.Errorf("no graph has more nodes than the largest budget, so a crawl could read each whole: give smaller --budgets")
	}
	for _, s := range r.Subjects {
		if err := r.measure(ctx, s); err != nil {
			return nil, err
		}
	}
	r.Cells = r.plotted.Where(func(c *Cell) bool { return slices.Contains(o.Budgets, c.Budget) })
	return r, nil
}

func (r *Results) measure(ctx context.Context, s *Subject) error {
	o := r.Options
	for _, access := range o.Access {
		if len(o.Budgets) == 0 {
			break
		}
		o.Note(fmt.Sprintf("%s, %s: %d runs", s.Name, access, o.Seeds))
		if err := r.measureEstimates(ctx, s, access); err != nil {
			return err
		}
	}
	for _, sampler := range o.Samplers {
		o.Note(fmt.Sprintf("%s, samples by %s: %d runs", s.Name, sampler, o.Seeds))
		if err := r.measureSampler(ctx, s, sampler); err != nil {
			return err
		}
	}
	return nil
}

// eachSeed runs every seed, as many at once as there are cores.
func eachSeed[T any](ctx context.Context, o Options, run func(ctx context.Context, seed uint64) (T, error)) ([]T, error) {
	return lab.InParallel(ctx, o.Seeds, func(ctx context.Context, i int) (T, error) { return run(ctx, o.FirstSeed+uint64(i)) })
}
