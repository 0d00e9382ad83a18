package lab

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

// speed is how fast one chain converges.
type speed struct {
	slem float64
	convergence
}

func measureSpeed(ctx context.Context, c *graph.Chain, seed uint64) (speed, error) {
	spectrum, err := c.Spectrum(ctx)
	return speed{spectrum.SLEM, chainConvergence(ctx, c, seed)}, err
}

// settingsTables vary the quantum and rho on one small graph.
func (o RWDOptions) settingsTables(ctx context.Context) ([]*Table, error) {
	g := PaperGraph(o.Nodes/10, paperAlpha, o.LeastDegree, o.Seed)
	rivals := []overlay.Chain{overlay.Metropolis, overlay.MaxDegree}
	rivalSpeeds, err := InParallel(ctx, len(rivals), func(ctx context.Context, i int) (speed, error) {
		return measureSpeed(ctx, overlay.DegreeChain(g, rivals[i]), o.Seed)
	})
	if err != nil {
		return nil, err
	}
	var tables []*Table
	for _, sweep := range []struct {
		key    string
		values []float64
		config func(value float64) overlay.Config
	}{
		{"quantum", []float64{0.001, 0.005, 0.01, 0.05, 0.1}, func(v float64) overlay.Config { return overlay.Config{Rho: o.Rho, Quantum: v} }},
		{"rho", []float64{150, 170, 200, 250, 300}, func(v float64) overlay.Config { return overlay.Config{Rho: int(v), Quantum: o.Quantum} }},
	} {
		rows, err := InParallel(ctx, len(sweep.values), func(ctx context.Context, i int) ([]Cell, error) {
			return settingRow(ctx, g, sweep.values[i], sweep.config(sweep.values[i]), rivalSpeeds, o.Seed)
		})
		if err != nil {
			return nil, err
		}
		table := &Table{Key: sweep.key, Title: fmt.Sprintf("By %s, on %d nodes", sweep.key, g.Nodes()), Rows: rows, Columns: []Column{
			{Key: "chain", Title: "chain"}, {Key: sweep.key, Title: sweep.key, Format: "%g"},
			{Key: "slem", Title: "SLEM", Format: "%.4f"}, {Key: "steps", Title: "steps", Format: "%.1f"},
			{Key: "setup_messages", Title: "set-up/node", Format: "%.0f"},
			{Key: "beats_both", Title: "beats both"}, {Key: "paper_beats_both", Title: "paper"},
		}}
		addRivals(table, sweep.key, sweep.values, rivals, rivalSpeeds)
		tables = append(tables, table)
	}
	return tables, nil
}

func settingRow(ctx context.Context, g *graph.Graph, value float64, config overlay.Config, rivals []speed, seed uint64) ([]Cell, error) {
	chain, traffic, err := rwdChain(ctx, g, config, seed)
	if err != nil {
		return nil, err
	}
	s, err := measureSpeed(ctx, chain, seed)
	bySLEM := !slices.ContainsFunc(rivals, func(rival speed) bool { return rival.slem <= s.slem })
	bySteps := !math.IsNaN(s.steps) && !slices.ContainsFunc(rivals, func(rival speed) bool { return rival.steps <= s.steps })
	ours := map[[2]bool]string{{true, true}: "yes", {true, false}: "in SLEM only", {false, true}: "in steps only", {false, false}: "no"}[[2]bool{bySLEM, bySteps}]
	paper := "yes"
	if config.Quantum == 0.1 {
		paper = "no"
	}
	return []Cell{
		Text("rwd"), Number(value), Number(s.slem), Number(s.steps), Number(float64(traffic.Total()) / float64(g.Nodes())), Text(ours), Text(paper),
	}, err
}

// addRivals plots RWD's rows against the chains that have no settings, and
// gives those a row each.
func addRivals(table *Table, key string, values []float64, rivals []overlay.Chain, speeds []speed) {
	x := chart.Axis{Label: key, Log: key == "quantum"}
	slem := chart.Plot{Title: "SLEM", X: x, Y: chart.Axis{Label: "SLEM"}, Series: table.Series("chain", key, "slem", chart.LinePoints)}
	steps := chart.Plot{Title: "Steps to converge", X: x, Y: chart.Axis{Label: "steps", Include: []float64{0}}, Series: table.Series("chain", key, "steps", chart.LinePoints)}
	for i, s := range speeds {
		name, first, last := rivals[i].String(), values[0], values[len(values)-1]
		slem.Series, steps.Series = append(slem.Series, chart.Level(name, s.slem, first, last)), append(steps.Series, chart.Level(name, s.steps, first, last))
		table.Add(Text(name), Number(math.NaN()), Number(s.slem), Number(s.steps), Number(math.NaN()), Text(""), Text(""))
	}
	table.Plots = []chart.Plot{slem, steps}
}

// shapeTables vary α and C on small graphs.
func (o RWDOptions) shapeTables(ctx context.Context) ([]*Table, error) {
	n := o.Nodes / 10
	byAlpha, err := o.shapeTable(ctx, Column{Key: "alpha", Title: "α", Format: "%g"}, []float64{0.7, 0.8, 0.9, 1.1, 1.2},
		func(alpha float64) *graph.Graph { return PaperGraph(n, alpha, o.LeastDegree, o.Seed) })
	if err != nil {
		return nil, err
	}
	leasts := slices.Compact(slices.Sorted(slices.Values([]float64{1, 2, 3, 5, 20, o.LeastDegree})))
	byC, err := o.shapeTable(ctx, Column{Key: "least_degree", Title: "C/n^α", Format: "%g"}, leasts,
		func(least float64) *graph.Graph { return PaperGraph(n, paperAlpha, least, o.Seed) })
	return []*Table{byAlpha, byC}, err
}

func (o RWDOptions) shapeTable(ctx context.Context, varied Column, values []float64, draw func(float64) *graph.Graph) (*Table, error) {
	rows, err := InParallel(ctx, len(values), func(ctx context.Context, i int) ([]Cell, error) {
		g := draw(values[i])
		chains, _, err := fourChains(ctx, g, o.Config, o.Seed)
		if err != nil {
			return nil, err
		}
		var slems, steps []Cell
		for _, c := range chains[1:] {
			s, err := measureSpeed(ctx, c.Chain, o.Seed)
			if err != nil {
				return nil, err
			}
			slems, steps = append(slems, Number(s.slem)), append(steps, Number(s.steps))
		}
		levelled := levelledConvergence(ctx, g, overlay.NewLevelled(g, o.Rounds), o.Seed)
		return slices.Concat([]Cell{Number(values[i]), Number(g.Nodes()), Number(g.AvgDegree())}, slems, steps, []Cell{Number(levelled.steps)}), nil
	})
	if err != nil {
		return nil, err
	}
	table := &Table{Key: varied.Key, Title: "By " + varied.Title, Rows: rows, Columns: []Column{
		varied, {Key: "nodes", Title: "nodes"}, {Key: "avg_degree", Title: "d_avg", Format: "%.1f"},
		{Key: "slem_max_degree", Title: "SLEM: max-degree", Format: "%.4f"}, {Key: "slem_metropolis", Title: "metropolis", Format: "%.4f"},
		{Key: "slem_rwd", Title: "rwd", Format: "%.4f"},
		{Key: "steps_max_degree", Title: "steps: max-degree", Format: "%.1f"}, {Key: "steps_metropolis", Title: "metropolis", Format: "%.1f"},
		{Key: "steps_rwd", Title: "rwd", Format: "%.1f"}, {Key: "steps_levelled", Title: "levelled", Format: "%.1f"},
	}}
	plot := chart.Plot{Title: "Steps to converge", X: chart.Axis{Label: varied.Title}, Y: chart.Axis{Label: "steps", Log: true}}
	for k, name := range []string{"max-degree", "metropolis", "rwd", "levelled"} {
		series := chart.Series{Name: name, X: values, Style: chart.LinePoints}
		for _, row := range rows {
			series.Y = append(series.Y, row[table.position("steps_max_degree")+k].number)
		}
		plot.Series = append(plot.Series, series)
	}
	table.Plots = []chart.Plot{plot}
	return table, nil
}
