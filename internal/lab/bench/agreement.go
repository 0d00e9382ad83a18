package bench

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/internal/lab"
)

// Agreement sets a published method's error in one cell, as run here, beside
// that of the baselines.
type Agreement struct {
	Key
	Here Score
	// Ratio is the error here over the baselines', and NaN if the method was not run.
	Ratio float64
}

// Deviations is ln Ratio in standard errors, if the baselines had as many runs.
func (a Agreement) Deviations() float64 { return math.Log(a.Ratio) / (math.Sqrt2 * a.Here.Noise) }

// Agreements has an entry for each baseline of the cells that were run here.
func (r *Results) Agreements() []Agreement {
	var all []Agreement
	for _, c := range r.Cells.Where(func(c *Cell) bool { return c.RunHere }) {
		for _, theirs := range r.Options.Baselines[c.Key] {
			here := Score{Method: theirs.Method, RMSE: math.NaN()}
			if at := slices.IndexFunc(c.Published, func(s Score) bool { return s.Method == theirs.Method }); at >= 0 {
				here = c.Published[at]
			}
			all = append(all, Agreement{c.Key, here, here.RMSE / theirs.RMSE})
		}
	}
	return all
}

func (r *Results) agreementTable() *lab.Table {
	t := &lab.Table{Key: "agreement", Title: "The published methods' errors as run here, over those of the baselines", Columns: []lab.Column{
		methodColumn, taskColumn, {Key: "cells", Title: "cells"}, shareColumn("ratio", "ratio"),
		ratioColumn("lowest", "lowest"), ratioColumn("highest", "highest"), {Key: "beyond_noise", Title: "cells beyond noise"},
	}, Notes: []string{"The ratio is a geometric mean over the cells. A cell is beyond noise if it is more than 3 standard errors off."}}
	type kind struct {
		method string
		task   Task
	}
	for _, group := range groupBy(r.Agreements(), func(a Agreement) kind { return kind{a.Here.Method, a.Task} }) {
		ratios, beyond := each(group, func(a Agreement) float64 { return a.Ratio }), 0
		for _, a := range group {
			beyond += int(indicator(math.Abs(a.Deviations()) > 3))
		}
		mean, _ := stats.GeometricMean(ratios)
		t.Add(lab.Text(group[0].Here.Method), lab.Text(group[0].Task.String()), lab.Number(len(group)),
			lab.Number(mean), lab.Number(slices.Min(ratios)), lab.Number(slices.Max(ratios)), lab.Number(beyond))
	}
	return t
}
