package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/lab"
)

// Report lays the results out as tables and plots.
func (r *Results) Report() *lab.Report {
	o := r.Options
	report := &lab.Report{Title: "Benchmark", Tables: []*lab.Table{r.graphTable()}}
	report.Notes = []string{fmt.Sprintf("%d runs a cell, on the seeds %d to %d.", o.Seeds, o.FirstSeed, o.FirstSeed+uint64(o.Seeds-1))}
	if r.Skipped != nil {
		report.Notes = append(report.Notes, "Left out, because the largest budget could read them whole: "+strings.Join(r.Skipped, ", ")+".")
	}
	if len(r.Cells) > 0 {
		report.Notes = append(report.Notes, r.sourceNote())
		report.Tables = append(report.Tables, r.gainTable(), r.graphGainTable(), r.intervalTable(), r.graphIntervalTable())
	}
	if len(r.Forecasts) > 0 {
		report.Tables = append(report.Tables, r.forecastTable(), r.graphForecastTable())
	}
	if len(r.Samplings) > 0 {
		report.Tables = append(report.Tables, r.sampleTables()...)
	}
	if o.Compare && len(r.Agreements()) > 0 {
		report.Tables = append(report.Tables, r.agreementTable())
	}
	if len(r.Cells) > 0 {
		report.Tables = append(report.Tables, r.cellTable(), r.errorTable())
	}
	return report
}

func (r *Results) sourceNote() string {
	note := fmt.Sprintf("The method %s is set against the published methods", r.Options.Method)
	switch here := len(r.Cells.Where(func(c *Cell) bool { return c.RunHere })); here {
	case 0:
		return note + ", whose errors come from the file of baselines."
	case len(r.Cells):
		return note + ", which were run here on the same seeds."
	default:
		return note + fmt.Sprintf(": from the file of baselines where it has them, and run here in the other %d cells.", here)
	}
}

// The columns that several tables share.
var (
	graphColumn  = lab.Column{Key: "graph", Title: "graph"}
	accessColumn = lab.Column{Key: "access", Title: "access"}
	budgetColumn = lab.Column{Key: "budget", Title: "requests"}
	taskColumn   = lab.Column{Key: "task", Title: "task"}
	methodColumn = lab.Column{Key: "method", Title: "method"}
)

func ratioColumn(key, title string) lab.Column {
	return lab.Column{Key: key, Title: title, Format: "%.2f"}
}

func shareColumn(key, title string) lab.Column {
	return lab.Column{Key: key, Title: title, Format: "%.3f"}
}

func errorColumn(key, title string) lab.Column {
	return lab.Column{Key: key, Title: title, Format: "%.4f"}
}

func (k Key) cells() []lab.Cell {
	return []lab.Cell{lab.Text(k.Graph), lab.Text(string(k.Access)), lab.Number(k.Budget), lab.Text(k.Task.String())}
}

func (r *Results) graphTable() *lab.Table {
	t := &lab.Table{Key: "graphs", Title: "Graphs", Columns: []lab.Column{
		graphColumn, {Key: "size", Title: "nodes"}, ratioColumn("avg_degree", "average degree"),
		errorColumn("fraction", "label"), errorColumn("degree_1", "degree 1"),
	}}
	for _, s := range r.Subjects {
		t.Add(lab.Text(s.Name), lab.Number(s.Truth.Size), lab.Number(s.Truth.AvgDegree), lab.Number(s.Truth.Fraction), lab.Number(s.Truth.Leaves))
	}
	t.Notes = []string{"The truth is that of the largest component. A graph without a table of nodes has no label, and no fraction."}
	return t
}

// byTask splits the cells by task, in the tasks' order.
func (cs Cells) byTask() []Cells {
	tasks := cs.By(func(k Key) Key { return Key{Task: k.Task} })
	slices.SortFunc(tasks, func(a, b Cells) int { return int(a[0].Task - b[0].Task) })
	return tasks
}

func (r *Results) gainTable() *lab.Table {
	t := &lab.Table{Key: "gains", Title: "Gain over the best published method of each cell", Columns: []lab.Column{
		taskColumn, accessColumn, ratioColumn("gain", "gain"), ratioColumn("noise", "± noise"),
		{Key: "worst_graph", Title: "worst graph"}, ratioColumn("worst_gain", "its gain"),
	}, Notes: []string{
		"A gain is (the lowest published error / ours)², as a geometric mean over graphs and budgets. Below 1 it is a loss.",
		"The noise is what the number of our runs leaves open, at 95%.",
	}}
	for _, task := range r.Cells.compared().byTask() {
		for _, cs := range task.By(func(k Key) Key { return Key{Access: k.Access} }) {
			worst := cs.Worst()
			t.Add(lab.Text(cs[0].Task.String()), lab.Text(string(cs[0].Access)), lab.Number(cs.Gain()),
				lab.Number(z95*cs.GainNoise()*cs.Gain()), lab.Text(worst[0].Graph), lab.Number(worst.Gain()))
		}
	}
	return t
}

// perTask adds a column for each task to a table, and returns the function that
// fills those columns for some cells.
func (cs Cells) perTask(t *lab.Table, column func(task string) lab.Column, figure func(Cells) float64) func(Cells) []lab.Cell {
	tasks := cs.byTask()
	for _, task := range tasks {
		t.Columns = append(t.Columns, column(task[0].Task.String()))
	}
	return func(cs Cells) []lab.Cell {
		var row []lab.Cell
		for _, task := range tasks {
			value := math.NaN()
			if own := cs.Where(func(c *Cell) bool { return c.Task == task[0].Task }); len(own) > 0 {
				value = figure(own)
			}
			row = append(row, lab.Number(value))
		}
		return row
	}
}

func (r *Results) graphGainTable() *lab.Table {
	t := &lab.Table{Key: "gains_by_graph", Title: "Gain by graph", Columns: []lab.Column{graphColumn, accessColumn}}
	gains := r.Cells.compared().perTask(t, func(task string) lab.Column { return ratioColumn(task, task) }, Cells.Gain)
	for _, cs := range r.Cells.By(func(k Key) Key { return Key{Graph: k.Graph, Access: k.Access} }) {
		t.Add(append([]lab.Cell{lab.Text(cs[0].Graph), lab.Text(string(cs[0].Access))}, gains(cs)...)...)
	}
	return t
}

func (r *Results) intervalTable() *lab.Table {
	t := &lab.Table{Key: "intervals", Title: "Our 95% intervals", Columns: []lab.Column{
		taskColumn, budgetColumn, shareColumn("misses_when_sound", "misses when sound"), shareColumn("misses", "all misses"),
		shareColumn("sound", "sound"), shareColumn("no_value", "no value"), ratioColumn("width", "width"), ratioColumn("widest", "widest cell"),
	}, Notes: []string{
		"A row is sound when its verdict is ok or partial. The first misses are a share of those rows, and the other figures of all.",
		"A cell's width is its median interval over ±1.96 × its true error; the table gives the median cell and the widest.",
		"The rows without a number of requests cover all budgets.",
	}}
	add := func(budget float64, cs Cells) {
		n := cs.Tally()
		t.Add(lab.Text(cs[0].Task.String()), lab.Number(budget), lab.Number(n.MissRate()), lab.Number(n.Share(n.Misses)),
			lab.Number(n.Share(n.OK)), lab.Number(n.Share(n.Unanswered)), lab.Number(cs.Width()), lab.Number(slices.Max(each(cs, (*Cell).Width))))
	}
	for _, task := range r.Cells.byTask() {
		add(math.NaN(), task)
		for _, cs := range task.By(func(k Key) Key { return Key{Budget: k.Budget} }) {
			add(float64(cs[0].Budget), cs)
		}
	}
	return t
}

func (r *Results) graphIntervalTable() *lab.Table {
	largest := slices.Max(r.Options.Budgets)
	t := &lab.Table{Key: "intervals_by_graph", Title: "Misses among sound rows, and widths, by graph", Columns: []lab.Column{
		graphColumn, shareColumn("sound", fmt.Sprintf("sound at %d", largest)),
	}}
	silent := r.Cells.perTask(t, func(task string) lab.Column { return shareColumn(task+"_misses", "misses: "+task) },
		func(cs Cells) float64 { return cs.Tally().MissRate() })
	widths := r.Cells.perTask(t, func(task string) lab.Column { return ratioColumn(task+"_width", "width: "+task) }, Cells.Width)
	for _, cs := range r.Cells.By(byGraph) {
		n := cs.Where(func(c *Cell) bool { return c.Budget == largest }).Tally()
		t.Add(slices.Concat([]lab.Cell{lab.Text(cs[0].Graph), lab.Number(n.Share(n.OK))}, silent(cs), widths(cs))...)
	}
	return t
}

func (r *Results) cellTable() *lab.Table {
	t := &lab.Table{Key: "cells", Title: "Every cell", Columns: []lab.Column{
		graphColumn, accessColumn, budgetColumn, taskColumn, errorColumn("rmse", "our error"), errorColumn("bias", "bias"),
		{Key: "best_method", Title: "best published"}, errorColumn("best_rmse", "its error"), ratioColumn("gain", "gain"),
		shareColumn("misses_when_sound", "misses"), shareColumn("sound", "sound"), ratioColumn("width", "width"),
	}, Notes: []string{"An error is the root mean square of estimate − truth for a fraction, and else of ln(estimate / truth)."}}
	for _, c := range r.Cells {
		t.Add(append(c.cells(), lab.Number(c.Ours.RMSE), lab.Number(c.Ours.Bias), lab.Text(c.Best().Method), lab.Number(c.Best().RMSE),
			lab.Number(c.Gain()), lab.Number(c.MissRate()), lab.Number(c.Share(c.OK)), lab.Number(c.Width()))...)
	}
	return t
}
