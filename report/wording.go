package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/poll"
)

// This file words what the terminal and the page both say.

// line is one estimate as a table shows it.
type line struct {
	Label, Value, Interval, EffectiveN string
	// Caveat says why the row is not to be taken as it stands, if it is not.
	Caveat string
	Thin   bool
}

func lineOf(r *poll.Result, row poll.Row) line {
	s := scaleOf(row.Kind, row.Interval)
	l := line{Label: label(r, row), Value: s.number(row.Value), Interval: s.interval(row.Interval), Thin: row.Thin}
	if row.EffectiveN.Known() && row.EffectiveN > 0 {
		l.EffectiveN = whole(row.EffectiveN)
	}
	switch {
	case row.Thin:
		l.Caveat = "too thin to trust"
	case row.Verdict == poll.Unreliable:
		l.Caveat = "unreliable"
	case row.Whole != nil && row.Verdict == poll.Partial:
		l.Caveat = "whole site: " + s.number(row.Whole.Low) + " to " + s.number(row.Whole.High)
	}
	return l
}

// partialNote is the first line of a result that speaks for part of the site.
func partialNote(r *poll.Result) string {
	part := "part"
	for _, c := range r.Coverage {
		if c.Share.Value.Known() && (part == "part" || c.Inferred) {
			part = "about " + percent(c.Share.Value)
		}
	}
	return "Partial: these figures speak for " + part + " of the site's " + unit(r) + " only."
}

// differenceLine gives a difference of shares in percentage points.
func differenceLine(d poll.Difference) line {
	s := scaleOf(d.Kind, d.Interval)
	s.unit = ""
	l := line{Label: d.Group + " minus " + d.Versus, Value: s.number(d.Value), Interval: s.interval(d.Interval)}
	if d.Kind == poll.KindFraction && d.Value.Known() {
		l.Value += " points"
	}
	return l
}

func label(r *poll.Result, row poll.Row) string {
	switch {
	case row.Kind == poll.KindFraction:
		return row.Expr
	case row.Kind == poll.KindMean:
		return "mean of " + row.Expr
	case row.Kind == poll.KindAvgDegree:
		return "average degree"
	case row.Where != "" && row.Group == "":
		return "size where " + row.Where
	}
	return "size (" + unit(r) + ")"
}

func unit(r *poll.Result) string { return cmp.Or(r.Unit, "accounts") }

// overall returns the rows that are about no group.
func overall(r *poll.Result) []poll.Row {
	return slices.DeleteFunc(slices.Clone(r.Estimates), func(row poll.Row) bool { return row.Group != "" })
}

// breakdown is one quantity in each group, with the differences between groups.
type breakdown struct {
	Kind        poll.Kind
	Title       string
	Rows        []poll.Row
	Differences []poll.Difference
}

func breakdowns(r *poll.Result) []breakdown {
	type quantity struct {
		kind poll.Kind
		expr string
	}
	var all []breakdown
	place := map[quantity]int{}
	for _, row := range r.Estimates {
		if row.Group == "" {
			continue
		}
		i, seen := place[quantity{row.Kind, row.Expr}]
		if !seen {
			i = len(all)
			place[quantity{row.Kind, row.Expr}] = i
			all = append(all, breakdown{Kind: row.Kind, Title: label(r, row)})
		}
		all[i].Rows = append(all[i].Rows, row)
	}
	for _, d := range r.Differences {
		if i, ok := place[quantity{d.Kind, d.Expr}]; ok {
			all[i].Differences = append(all[i].Differences, d)
		}
	}
	return all
}

func (b breakdown) lines(r *poll.Result) []line {
	lines := make([]line, len(b.Rows))
	for i, row := range b.Rows {
		lines[i] = lineOf(r, row)
		lines[i].Label = row.Group
	}
	return lines
}

func (b breakdown) differenceLines() []line {
	lines := make([]line, len(b.Differences))
	for i, d := range b.Differences {
		lines[i] = differenceLine(d)
	}
	return lines
}

var stopReasons = map[poll.Stopped]string{
	poll.StoppedBudget:      "stopped at the budget",
	poll.StoppedMargin:      "stopped on reaching the margin",
	poll.StoppedTime:        "stopped at the time limit",
	poll.StoppedSamples:     "stopped with all samples drawn",
	poll.StoppedExhausted:   "read everything within reach",
	poll.StoppedInterrupted: "was interrupted; the same command goes on from here",
}

var wallNames = map[string]string{
	"gone": "deleted or suspended", "hidden": "hidden", "opted_out": "opted out", "out_of_scope": "out of scope",
	"unreachable": "unreachable", "unlisted": "counted but not listed", "long_list": "in a list too long to read",
	"one_way": "not returned", "duplicate": "duplicate",
}

// wall is the share of slots that the walk could not pass for one reason.
type wall struct{ Name, Share string }

// walls lists the largest share first.
func walls(r *poll.Result) []wall {
	kinds := slices.Sorted(maps.Keys(r.Walls))
	slices.SortStableFunc(kinds, func(a, b string) int { return cmp.Compare(r.Walls[b], r.Walls[a]) })
	var list []wall
	for _, kind := range kinds {
		if share := r.Walls[kind]; share > 0 {
			list = append(list, wall{cmp.Or(wallNames[kind], kind), percent(poll.Number(share))})
		}
	}
	return list
}

// coverageNotes set the population beside what lies outside it.
func coverageNotes(r *poll.Result) []string {
	var notes []string
	for _, c := range r.Coverage {
		if !c.Share.Value.Known() {
			notes = append(notes, "There are more "+c.Of+".")
			continue
		}
		notes = append(notes, sprintf("The site %s %d %s; the population holds %s of that.",
			map[bool]string{false: "declares", true: "has"}[c.Inferred], c.Declared, c.Of, figure(poll.KindFraction, c.Share)))
	}
	if n := len(r.DeadHosts); n > 0 {
		notes = append(notes, sprintf("Hosts that kept failing, and count as walls: %d (%s).", n, firstFew(r.DeadHosts)))
	}
	return notes
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return strings.Join(names[:few], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

// answerNotes say who is behind the fractions and means.
func answerNotes(r *poll.Result) []string {
	var notes []string
	for _, row := range overall(r) {
		if row.Answers != nil && row.Missing > 0 {
			note := sprintf("%s is about %s: %d of those seen had an answer and %d had none",
				label(r, row), row.Denominator, row.Answered, row.Missing)
			if row.MissingShare.Known() {
				note += " (" + percent(row.MissingShare) + " of the population)"
			}
			notes = append(notes, note+".")
		}
	}
	if p := r.Posts; p != nil {
		window := "each one's latest page"
		if !p.Since.IsZero() {
			window = "since " + p.Since.Format("2 January 2006")
		}
		notes = append(notes, sprintf("Posts were read for %d %s (%s), on %d pages; %d feeds were cut short and %d closed.",
			p.Accounts, unit(r), window, p.Pages, p.CutShort, p.Closed))
	}
	if c := r.Classifier; c != nil {
		notes = append(notes, sprintf("A classifier gave %s. Answers used: %d, of which new: %d.",
			cmp.Or(strings.Join(c.Fields, ", "), "no field"), c.Accounts, c.Calls))
	}
	if l := r.Labels; l != nil {
		note := sprintf("A sheet gave %s for %d rows, and left %d blank.", strings.Join(l.Fields, ", "), l.Rows, l.Blank)
		if l.Corrected {
			note += " These labels correct the classifier's errors, and the intervals include them."
		}
		notes = append(notes, note)
	}
	return notes
}

// fact is a name with a value.
type fact struct{ Name, Value string }

func costFacts(r *poll.Result) []fact {
	c := r.Cost
	facts := []fact{
		{"pages", sprintf("%d", c.Pages)},
		{"requests sent", sprintf("%d", c.Requests)},
		{"nodes downloaded", sprintf("%d", c.NodesDownloaded)},
	}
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
	return sprintf("This run downloaded %d nodes. For the same errors, the hardest graph may need (up to a constant):",
		r.Cost.NodesDownloaded)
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

func forecastNote(r *poll.Result) string {
	f := r.Forecast
	if f == nil || !f.Margin.Known() {
		return ""
	}
	margin := scaleOf(f.Kind, poll.Interval{Low: -f.Margin, High: f.Margin}).number(f.Margin)
	note := sprintf("Half the margin on %s (±%s) would take about %d pages in all",
		label(r, poll.Row{Kind: f.Kind, Expr: f.Expr}), margin, f.Requests)
	if f.Hours.Known() && f.Hours > 0 {
		note += ", or " + span(hours(float64(f.Hours))) + " at the site's rate"
	}
	if f.Flag != "" {
		note += ": " + f.Flag
	}
	return note + "."
}
