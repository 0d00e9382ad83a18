package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/internal/lab"
)

func (r *Results) forecastTable() *lab.Table {
	t := &lab.Table{Key: "forecasts", Title: "Forecast of the requests for half the margin, over those that it took", Columns: []lab.Column{
		accessColumn, budgetColumn, ratioColumn("ratio", "median"), shareColumn("within_2", "runs within 2×"),
		{Key: "worst_graph", Title: "worst graph"}, ratioColumn("worst_ratio", "its median"),
	}, Notes: []string{fmt.Sprintf("The first %d runs of each cell went on until the margin of their first estimate had halved.", min(r.Options.Seeds, r.Options.ForecastSeeds))}}
	for _, group := range groupBy(r.Forecasts, func(f Forecast) Key { return Key{Access: f.Access, Budget: f.Budget} }) {
		var ratios []float64
		for _, f := range group {
			ratios = append(ratios, f.Ratios()...)
		}
		off := func(f Forecast) float64 { return math.Abs(math.Log(f.Ratio())) }
		worst := slices.MaxFunc(group, func(a, b Forecast) int { return cmp.Compare(off(a), off(b)) })
		t.Add(lab.Text(string(worst.Access)), lab.Number(worst.Budget), lab.Number(median(ratios)), lab.Number(withinTwo(ratios)),
			lab.Text(worst.Graph), lab.Number(worst.Ratio()))
	}
	return t
}

func withinTwo(ratios []float64) float64 {
	share, _ := stats.Mean(each(ratios, func(ratio float64) float64 { return indicator(ratio >= 0.5 && ratio <= 2) }))
	return share
}

func (r *Results) graphForecastTable() *lab.Table {
	t := &lab.Table{Key: "forecasts_by_graph", Title: "Forecast by graph", Columns: []lab.Column{
		graphColumn, accessColumn, budgetColumn, taskColumn, {Key: "forecast", Title: "forecast"}, {Key: "took", Title: "took"},
		ratioColumn("ratio", "ratio"), shareColumn("within_2", "runs within 2×"),
	}, Notes: []string{"Each figure is a median over the runs."}}
	for _, f := range r.Forecasts {
		t.Add(append(f.cells(), lab.Number(median(f.Said)), lab.Number(median(f.Took)), lab.Number(f.Ratio()), lab.Number(withinTwo(f.Ratios())))...)
	}
	return t
}

func (r *Results) sampleTables() []*lab.Table {
	o := r.Options
	t := &lab.Table{Key: "samples", Title: fmt.Sprintf("%d uniform samples under %s access", o.Samples, o.SampleAccess), Columns: []lab.Column{
		graphColumn, methodColumn, {Key: "downloads", Title: "downloads"}, {Key: "requests", Title: "requests"},
		ratioColumn("label_error", "label"), ratioColumn("label_noise", "± noise"), errorColumn("label_bias", "bias"),
		ratioColumn("degree_1_error", "degree 1"), ratioColumn("degree_1_noise", "± noise"), errorColumn("degree_1_bias", "bias"),
	}, Notes: []string{
		"Downloads and requests are medians, and include each sample's own page.",
		"Under label and degree 1 stands the squared error of that share in the sample, over that of independent draws.",
	}}
	savings := &lab.Table{Key: "sample_savings", Title: "The reference's downloads over ours", Columns: []lab.Column{
		graphColumn, methodColumn, ratioColumn("saving", "factor saved"),
	}}
	for _, s := range r.Samplings {
		t.Add(slices.Concat([]lab.Cell{lab.Text(s.Graph), lab.Text(s.Method), lab.Number(s.Downloads), lab.Number(s.Requests)}, s.Label.cells(), s.Leaves.cells())...)
		if saving := r.saving(s); !math.IsNaN(saving) {
			savings.Add(lab.Text(s.Graph), lab.Text(s.Method), lab.Number(saving))
		}
	}
	if savings.Rows == nil {
		return []*lab.Table{t}
	}
	for _, sampler := range o.Samplers {
		savings.Add(lab.Text("geometric mean"), lab.Text(sampler), lab.Number(r.Saving(sampler)))
	}
	return []*lab.Table{t, savings}
}

func (e Excess) cells() []lab.Cell {
	return []lab.Cell{lab.Number(e.Ratio), lab.Number(z95 * e.Noise), lab.Number(e.Bias)}
}
