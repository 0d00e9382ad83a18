package lab

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/chart"
)

// downloadScales are the downloads at which each crawl is read, in units of T·d.
var downloadScales = []float64{1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1, 2, 4, 8}

// ceiling is the most often that a walk can be right after scale·T·d downloads.
// Until it has downloaded a star's centre, which one download in T·d does, it can
// only guess.
func ceiling(scale float64) float64 { return 1 - math.Exp(-scale)/2 }

// reading is what one crawl shows after so many downloads. Each figure is 0 or 1,
// and means over runs are shares.
type reading struct {
	// saysH is ½ where there is no estimate to go by.
	saysH float64
	// blind is set while no star has been downloaded.
	blind float64
	// misled is set when the verdict is ok, and the size's interval lies below the truth.
	misled float64
}

// readings crawls one of the twins. It takes the graph for H when the estimated
// average degree is nearer to H's than to G's, as a ratio.
func (p twins) readings(ctx context.Context, m *measuredGraph, method estimators.Method, seed uint64) ([]reading, error) {
	c, err := m.crawl(crawler.Options{Method: method, Plan: estimators.Plan{Seed: seed}})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	seen := make([]reading, len(downloadScales))
	for i, scale := range downloadScales {
		if _, err := c.Run(ctx, crawler.Limit{Pages: p.downloads(scale)}); err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		a := c.Analyze()
		switch degree := a.AvgDegree().Value; {
		case math.IsNaN(degree):
			seen[i].saysH = 0.5
		case degree*degree < p.g.AvgDegree()*p.h.AvgDegree():
			seen[i].saysH = 1
		}
		if !slices.ContainsFunc(c.Graph().Opened(), func(v known.Node) bool { return m.inStar(c, v) }) {
			seen[i].blind = 1
		}
		if a.Size.High < float64(m.Nodes()) && !slices.ContainsFunc(a.Findings, func(f estimators.Finding) bool { return f.Unreliable }) {
			seen[i].misled = 1
		}
	}
	return seen, nil
}

func (p twins) downloads(scale float64) int {
	return int(math.Ceil(scale * float64(p.mixingTime*p.degree)))
}

// meanReadings averages the runs of one method on one graph.
func (p twins) meanReadings(ctx context.Context, m *measuredGraph, name string, o LowerBoundOptions) ([]reading, error) {
	method, err := estimators.Named(name)
	if err != nil {
		return nil, err
	}
	runs, err := InParallel(ctx, o.Runs, func(ctx context.Context, run int) ([]reading, error) {
		return p.readings(ctx, m, method, o.Seed+uint64(run))
	})
	if err != nil {
		return nil, err
	}
	means, n := make([]reading, len(downloadScales)), float64(o.Runs)
	for i := range means {
		var sum reading
		for _, run := range runs {
			sum = reading{sum.saysH + run[i].saysH, sum.blind + run[i].blind, sum.misled + run[i].misled}
		}
		means[i] = reading{sum.saysH / n, sum.blind / n, sum.misled / n}
	}
	return means, nil
}

// tellingTables hold the same runs twice: with a column for each number of
// downloads, to read, and with a row for each, for JSON and the plots.
type tellingTables struct{ right, misled, curves *Table }

func newTellingTables() tellingTables {
	named := slices.Concat(twinColumns, []Column{{Key: "method", Title: "method"}})
	wide := slices.Clone(named)
	for _, scale := range downloadScales {
		title := fmt.Sprint(scale)
		if scale < 1 {
			title = fmt.Sprintf("1/%g", 1/scale)
		}
		wide = append(wide, Column{Key: fmt.Sprint(scale), Title: title, Format: "%.2f"})
	}
	return tellingTables{
		right: &Table{Key: "told_apart", Title: "How often G is told from H, by downloads/(T·d)", Columns: wide, Notes: []string{
			"A run says H when its average degree is nearer to H's than to G's. Guessing is right half of the time.",
			"The ceiling is 1 − exp(−downloads/(T·d))/2: a walk can only guess until it downloads the centre of a star.",
		}},
		misled: &Table{Key: "misled", Title: "How often a run on H is ok and yet too low on the size, by downloads/(T·d)", Columns: wide, Notes: []string{
			"The whole interval then lies below the truth. A crawl that has met no star has seen nothing that G would not show.",
		}},
		curves: &Table{Key: "curves", Title: "Telling G from H", Long: true, Columns: append(named,
			Column{Key: "downloads"}, Column{Key: "scaled_downloads"}, Column{Key: "told_apart"}, Column{Key: "ceiling"},
			Column{Key: "met_no_star"}, Column{Key: "misled"}, Column{Key: "misled_on_g"})},
	}
}

func (t tellingTables) measure(ctx context.Context, p twins, o LowerBoundOptions) error {
	before := len(t.curves.Rows)
	for _, method := range o.Methods {
		onG, err := p.meanReadings(ctx, p.g, method, o)
		if err != nil {
			return err
		}
		onH, err := p.meanReadings(ctx, p.h, method, o)
		if err != nil {
			return err
		}
		name := []Cell{Number(p.mixingTime), Number(p.degree), Text(method)}
		rights, misleds := slices.Clone(name), slices.Clone(name)
		for i, scale := range downloadScales {
			right, misled := Number((1-onG[i].saysH+onH[i].saysH)/2), Number(onH[i].misled)
			rights, misleds = append(rights, right), append(misleds, misled)
			t.curves.Add(append(name[:3:3], Number(p.downloads(scale)), Number(scale), right, Number(ceiling(scale)), Number(onH[i].blind),
				misled, Number(onG[i].misled))...)
		}
		t.right.Add(rights...)
		t.misled.Add(misleds...)
	}
	added := Table{Columns: t.curves.Columns, Rows: t.curves.Rows[before:]}
	best := added.Series("t", "scaled_downloads", "ceiling", chart.Dashed)[0]
	best.Name, best.X, best.Y = "ceiling", best.X[:len(downloadScales)], best.Y[:len(downloadScales)]
	t.curves.Plots = append(t.curves.Plots, chart.Plot{
		Title: fmt.Sprintf("T = %d, d = %d", p.mixingTime, p.degree),
		X:     chart.Axis{Label: "downloads / (T·d)", Log: true}, Y: chart.Axis{Label: "told apart", Percent: true, Include: []float64{0.5, 1}},
		Series: append(added.Series("method", "scaled_downloads", "told_apart", chart.LinePoints), best),
	})
	return nil
}

// tables ends the first table with the ceiling.
func (t tellingTables) tables() []*Table {
	row := []Cell{Number(math.NaN()), Number(math.NaN()), Text("ceiling")}
	for _, scale := range downloadScales {
		row = append(row, Number(ceiling(scale)))
	}
	t.right.Add(row...)
	return []*Table{t.right, t.curves, t.misled}
}
