package bench

import (
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/internal/lab"
)

// errorTable holds every method's error at every cut, and plots them.
func (r *Results) errorTable() *lab.Table {
	t := &lab.Table{Key: "errors", Title: "Error against requests", Long: true, Columns: []lab.Column{
		graphColumn, accessColumn, budgetColumn, taskColumn, methodColumn, errorColumn("rmse", "error"), errorColumn("bias", "bias"),
	}}
	for _, c := range r.plotted {
		for _, s := range c.scores() {
			t.Add(append(c.cells(), lab.Text(s.Method), lab.Number(s.RMSE), lab.Number(s.Bias))...)
		}
	}
	for _, curve := range r.plotted.By(func(k Key) Key { k.Budget = 0; return k }) {
		t.Plots = append(t.Plots, errorPlot(curve))
	}
	return t
}

// scores lists ours first. It is marked, since a published method may have its name.
func (c *Cell) scores() []Score {
	ours := c.Ours
	ours.Method += " (ours)"
	return append([]Score{ours}, c.Published...)
}

func errorPlot(curve Cells) chart.Plot {
	first := curve[0]
	plot := chart.Plot{
		Title: fmt.Sprintf("%s, %s: %s", first.Graph, first.Access, first.Task),
		X:     chart.Axis{Label: "requests", Log: true}, Y: chart.Axis{Label: "root mean square error", Log: true},
	}
	for _, c := range curve {
		for k, s := range c.scores() {
			at := slices.IndexFunc(plot.Series, func(series chart.Series) bool { return series.Name == s.Method })
			if at < 0 {
				style := chart.Dashed
				if k == 0 || len(curve) == 1 {
					style = chart.LinePoints
				}
				at, plot.Series = len(plot.Series), append(plot.Series, chart.Series{Name: s.Method, Style: style})
			}
			series := &plot.Series[at]
			series.X, series.Y = append(series.X, float64(c.Budget)), append(series.Y, s.RMSE)
		}
	}
	return plot
}
