package lab

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/chart"
)

// longestSample bounds T·d_avg, the steps of one sample, on a user's graph.
const longestSample = 1e6

func newCostTable() *Table {
	return &Table{Key: "costs", Title: "Downloads for one uniform sample", Columns: []Column{
		{Key: "graph", Title: "graph"}, {Key: "nodes", Title: "nodes"}, {Key: "mixing_time", Title: "T"},
		{Key: "avg_degree", Title: "d_avg", Format: "%.1f"}, {Key: "bound", Title: "T·d_avg"}, {Key: "method", Title: "method"},
		{Key: "downloads", Title: "downloads"}, {Key: "ratio", Title: "ratio", Format: "%.2f"}, {Key: "in_stars", Title: "in stars", Format: "%.2f"},
	}, Notes: []string{
		"Each run draws one sample from a cold start, given T = 1/(1 − SLEM) and the largest degree; downloads are the mean.",
		"A node is downloaded once, so revisits put the ratio below 1. Of H's nodes, c/(1 + c) are in stars.",
	}}
}

// addCosts measures the two samplers that meet the bound.
func (m *measuredGraph) addCosts(ctx context.Context, t *Table, o LowerBoundOptions) error {
	mixingTime, largest := int(math.Ceil(m.Relaxation())), m.MaxDegree()
	bound := float64(mixingTime) * m.AvgDegree()
	for _, method := range []estimators.Method{estimators.Rejection, estimators.MaxDegree} {
		runs, err := InParallel(ctx, o.Runs, func(ctx context.Context, run int) (firstSample, error) {
			return m.drawFirst(ctx, crawler.Options{Method: method, Plan: estimators.Plan{
				Seed: o.Seed + uint64(run), Sampling: true, MixingTime: mixingTime, MaxDegree: largest,
			}})
		})
		if err != nil {
			return err
		}
		var downloads, inStars float64
		for _, run := range runs {
			if downloads += float64(run.downloads); run.inStar {
				inStars++
			}
		}
		if m.original == m.Nodes() {
			inStars = math.NaN()
		}
		n := float64(o.Runs)
		t.Add(Text(m.Name), Number(m.Nodes()), Number(mixingTime), Number(m.AvgDegree()), Number(bound), Text(method.Name),
			Number(downloads/n), Number(downloads/n/bound), Number(inStars/n))
	}
	return nil
}

type firstSample struct {
	downloads int
	inStar    bool
}

func (m *measuredGraph) drawFirst(ctx context.Context, o crawler.Options) (firstSample, error) {
	c, err := m.crawl(o)
	if err != nil {
		return firstSample{}, err
	}
	defer c.Close()
	if _, err := c.Run(ctx, crawler.Limit{Samples: 1}); err != nil {
		return firstSample{}, err
	}
	if err := ctx.Err(); err != nil {
		return firstSample{}, err
	}
	return firstSample{c.Graph().Tally().Downloaded, m.inStar(c, c.Samples()[0])}, nil
}

// addCostsOfOwn measures the largest component of each of the user's graphs.
func addCostsOfOwn(ctx context.Context, t *Table, o LowerBoundOptions) error {
	for _, own := range o.Graphs {
		o.Note(own.Name)
		g := own.Connected()
		m, err := measureGraph(ctx, NamedGraph{own.Name, g}, g.Nodes())
		switch {
		case err != nil:
			return err
		case m.SLEM == 1:
			t.Notes = append(t.Notes, own.Name+" is left out: it is bipartite, so the simple walk has no mixing time.")
		case m.Rough || m.Relaxation()*g.AvgDegree() > longestSample:
			t.Notes = append(t.Notes, fmt.Sprintf("%s is left out: one sample would take %.0f steps or more.", own.Name, m.Relaxation()*g.AvgDegree()))
		default:
			if err := m.addCosts(ctx, t, o); err != nil {
				return err
			}
		}
	}
	return nil
}

func plotCosts(t *Table) {
	series := t.Series("method", "bound", "downloads", chart.Points)
	ends := []float64{slices.Min(series[0].X), slices.Max(series[0].X)}
	t.Plots = []chart.Plot{{
		Title: "Downloads for one sample", Caption: "Each point is a graph of the table.",
		X: chart.Axis{Label: "T·d_avg", Log: true}, Y: chart.Axis{Label: "downloads", Log: true},
		Series: append(series, chart.Series{Name: "T·d_avg", X: ends, Y: ends, Style: chart.Dashed}),
	}}
}
