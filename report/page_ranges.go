package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/poll"
)

// ranges is a table whose rows draw their intervals on one axis. Places on the
// axis are percentages of its width, and empty where unknown.
type ranges struct {
	Title     string
	Reference string
	Rows      []rangeRow
}

type rangeRow struct {
	line
	From, At, To string
}

func rangesOf(title string, lines []line, intervals []poll.Interval, reference poll.Number) ranges {
	low, high := math.Inf(1), math.Inf(-1)
	for _, in := range intervals {
		for _, n := range []poll.Number{in.Low, in.Value, in.High, reference} {
			if n.Known() {
				low, high = min(low, float64(n)), max(high, float64(n))
			}
		}
	}
	if low == high {
		low, high = low-1, high+1
	}
	place := func(n poll.Number) string { return along((float64(n) - low) / (high - low)) }
	table := ranges{Title: title, Reference: place(reference)}
	for i, in := range intervals {
		if lines[i].Interval == unknown {
			lines[i].Interval = ""
		}
		table.Rows = append(table.Rows, rangeRow{lines[i], place(in.Low), place(in.Value), place(in.High)})
	}
	return table
}

func along(share float64) string {
	if !poll.Number(share).Known() {
		return ""
	}
	return fmt.Sprintf("%.2f%%", 100*share)
}

// pooled finds the estimate that is about no group.
func pooled(r *poll.Result, kind poll.Kind, expr string) poll.Interval {
	i := slices.IndexFunc(r.Estimates, func(row poll.Row) bool { return row.Kind == kind && row.Expr == expr && row.Group == "" })
	if i < 0 {
		return poll.Interval{Value: poll.Unknown(), Low: poll.Unknown(), High: poll.Unknown()}
	}
	return r.Estimates[i].Interval
}

func groupRanges(r *poll.Result) []ranges {
	var tables, differences []ranges
	for _, b := range breakdowns(r) {
		reference := poll.Number(0)
		if b.Kind != poll.KindSize {
			reference = pooled(r, b.Kind, b.Rows[0].Expr).Value
		}
		var groups, gaps []poll.Interval
		for _, row := range b.Rows {
			groups = append(groups, row.Interval)
		}
		for _, d := range b.Differences {
			gaps = append(gaps, d.Interval)
		}
		tables = append(tables, rangesOf(b.Title, b.lines(r), groups, reference))
		if len(gaps) > 0 {
			differences = append(differences, rangesOf("differences in "+b.Title, b.differenceLines(), gaps, 0))
		}
	}
	return append(tables, differences...)
}

func walkerRanges(r *poll.Result) []ranges {
	var tables []ranges
	for _, c := range r.Detail.Walkers {
		all := pooled(r, c.Kind, c.Expr)
		s := scaleOf(c.Kind, all)
		var lines []line
		for i, in := range c.Walkers {
			lines = append(lines, line{Label: fmt.Sprintf("walker %d", i+1), Value: s.number(in.Value), Interval: s.interval(in)})
		}
		if slices.ContainsFunc(c.Walkers, func(in poll.Interval) bool { return in.Value.Known() }) {
			tables = append(tables, rangesOf(label(r, poll.Row{Kind: c.Kind, Expr: c.Expr}), lines, c.Walkers, all.Value))
		}
	}
	return tables
}

// costBars sets the downloads per sample beside their bound, to scale.
func costBars(c poll.Cost) []rangeRow {
	longest := max(c.DownloadsPerSample, c.Bound)
	if !longest.Known() || longest <= 0 {
		return nil
	}
	bar := func(name string, n poll.Number) rangeRow {
		const thinnest = 0.004
		return rangeRow{line: line{Label: name, Value: rough(n)}, At: along(max(float64(n/longest), thinnest))}
	}
	return []rangeRow{bar("this run, per sample", c.DownloadsPerSample), bar("worst case, T·d_avg", c.Bound)}
}
