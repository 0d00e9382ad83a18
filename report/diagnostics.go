package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/poll"
)

// This file holds what only a reviewer needs: the last part of the page, and --verbose.

func diagnosticFigures(r *poll.Result) (figures []Figure) {
	if r.Detail == nil {
		return nil
	}
	for _, curve := range r.Detail.Curves {
		row, s := poll.Row{Kind: curve.Kind, Expr: curve.Expr}, series{}
		b := block{Sort: sortSettling, Title: label(r, row), Kind: curve.Kind}
		for _, point := range settled(curve.Points) {
			s.add(float64(point.Pages), point.Interval)
			b.Lines = append(b.Lines, partOf(r, row, fmt.Sprint(point.Pages, " pages"), point.Interval))
		}
		figures = append(figures, Figure{block: b, plot: &chart.Plot{
			X: chart.Axis{Label: "pages read"}, Y: chart.Axis{Percent: isShare(curve.Kind)}, Series: []chart.Series{chart.Series(s)},
		}})
	}
	for _, b := range walkers(r) {
		figures = append(figures, Figure{block: b})
	}
	if len(r.Detail.Degrees) > 0 {
		figures = append(figures, degreeFigure(r))
	}
	return figures
}

// partOf is an estimate from part of the data behind a row.
func partOf(r *poll.Result, row poll.Row, name string, in poll.Interval) line {
	all := pooled(r, row)
	l := scaleOf(row.Kind, all.Interval).line(name, in)
	if all.ModelLabelled {
		l.markModelLabelled()
	}
	return l
}

// settled leaves out the first points, up to half of them, where a band is so
// wide that the rest of the curve would look flat beside it.
func settled(points []poll.Point) []poll.Point {
	const widest = 4 // times the band at the middle point
	middle := len(points) / 2
	for i := middle - 1; i >= 0; i-- {
		if points[i].High-points[i].Low > widest*(points[middle].High-points[middle].Low) {
			return points[i+1:]
		}
	}
	return points
}

func walkers(r *poll.Result) (all blocks) {
	for _, c := range cmp.Or(r.Detail, &poll.Detail{}).Walkers {
		if !slices.ContainsFunc(c.Walkers, func(in poll.Interval) bool { return in.Value.Known() }) {
			continue
		}
		row := poll.Row{Kind: c.Kind, Expr: c.Expr}
		for i, in := range c.Walkers {
			b := block{Sort: sortWalkers, Title: label(r, row) + " · by walker", Kind: c.Kind, Reference: pooled(r, row).Value}
			all.add(b, partOf(r, row, fmt.Sprint("walker ", i+1), in))
		}
	}
	return all
}

func degreeFigure(r *poll.Result) Figure {
	b, s := block{Sort: sortDegrees, Title: "Share of " + unit(r) + " by degree, in bins that double", Kind: poll.KindFraction}, series{Style: chart.LinePoints}
	for _, bin := range r.Detail.Degrees {
		s.add(math.Sqrt(float64(bin.From)*float64(bin.To)), bin.Share)
		b.Lines = append(b.Lines, plainLine(fmt.Sprintf("degree %d to %d", bin.From, bin.To), b.Kind, bin.Share))
	}
	return Figure{block: b, plot: &chart.Plot{
		X: chart.Axis{Label: "degree", Log: true}, Y: chart.Axis{Percent: true, Include: []float64{0}}, Series: []chart.Series{chart.Series(s)},
	}}
}

// fact is a name with a value.
type fact struct{ Name, Value string }

// studyCost counts all that is behind a result, whichever run paid for it.
func studyCost(r *poll.Result) []fact {
	facts := []fact{{"pages in all", sprintf("%d", pagesInAll(r))}}
	if r.Posts != nil {
		facts = append(facts, fact{"of those, pages of posts", sprintf("%d", r.Posts.Pages)})
	}
	if r.Labels != nil && r.Labels.Pages > 0 {
		facts = append(facts, fact{"of those, for the labels", sprintf("%d", r.Labels.Pages)})
	}
	if r.Classifier != nil {
		facts = append(facts, fact{"answers of the model", sprintf("%d", r.Classifier.Accounts*max(1, len(r.Classifier.Prompts)))})
	}
	if r.Labels != nil {
		facts = append(facts, fact{"labels", sprintf("%d", r.Labels.Rows)})
	}
	return facts
}

func pagesInAll(r *poll.Result) int {
	return r.Cost.Pages + cmp.Or(r.Posts, &poll.PostsRead{}).Pages + cmp.Or(r.Labels, &poll.Labelled{}).Pages
}

// theoryFacts set the crawl beside its bound.
func theoryFacts(c poll.Cost) []fact {
	facts := []fact{{"nodes downloaded", sprintf("%d", c.NodesDownloaded)}}
	if c.Steps > 0 {
		facts = append(facts, fact{"steps", sprintf("%d", c.Steps)})
	}
	if c.MixingTime.Known() {
		facts = append(facts, fact{"mixing time T", whole(c.MixingTime) + " (" + c.MixingTimeSource + ")"})
	}
	if c.DownloadsPerSample.Known() {
		facts = append(facts, fact{"downloads per sample", rough(c.DownloadsPerSample)})
	}
	if c.Bound.Known() {
		facts = append(facts, fact{"bound T·d_avg", rough(c.Bound)})
	}
	if c.Ratio.Known() {
		facts = append(facts, fact{"ratio to the bound", rough(c.Ratio)})
	}
	return facts
}

// worstCaseNote introduces the rows of [worstCases].
func worstCaseNote(r *poll.Result) string {
	return sprintf("This sample took %d downloads, and its intervals stand as given. For comparison, "+
		"the same errors on the hardest possible graph may take (up to a constant):", r.Cost.NodesDownloaded)
}

type worstCase struct{ Label, Error, Downloads, Formula string }

func worstCases(r *poll.Result) []worstCase {
	var cases []worstCase
	for _, w := range r.Cost.WorstCase {
		if w.Downloads.Known() {
			name := label(r, poll.Row{Kind: w.Kind, Expr: w.Expr})
			cases = append(cases, worstCase{name, "ε = " + rough(w.Error), whole(w.Downloads), w.Formula})
		}
	}
	return cases
}
