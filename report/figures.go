package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/poll"
)

// Figure is one drawing of the page. Like the page, it is fit to publish.
type Figure struct {
	// Name suits a file, and tells the figure from the page's others: "groups-2".
	Name string
	block
	// plot is nil for a figure that has a row for each line.
	plot *chart.Plot
	// undrawn are further numbers of its table.
	undrawn []line
	// source lets a saved figure stand alone.
	source string
}

// Figures returns the figures of a run's page, in its order.
func Figures(run Run) []Figure {
	r, _ := publishable(run.Result)
	var figures []Figure
	for _, b := range slices.Concat(answerBlocks(r), distributions(r), breakdowns(r), differences(r, false), changes(r)) {
		figures = append(figures, Figure{block: b, plot: trendPlot(b)})
	}
	figures = slices.Concat(figures, accuracyFigures(r), diagnosticFigures(r))
	counts := map[string]int{}
	for i := range figures {
		f := &figures[i]
		if counts[f.Sort]++; counts[f.Sort] == 1 {
			f.Name = f.Sort
		} else {
			f.Name = fmt.Sprint(f.Sort, "-", counts[f.Sort])
		}
		f.source = sourceNote(r, run.site(), f)
	}
	return figures
}

// answerBlocks puts the shares on one axis, and each mean on its own. Where nothing
// was asked, the size is the answer.
func answerBlocks(r *poll.Result) (all blocks) {
	for _, row := range overall(r) {
		b := block{Sort: sortAnswers, Title: label(r, row), Kind: row.Kind, Reference: 0}
		if row.Kind == poll.KindFraction {
			b.Title = "Share of the " + denominator(r, poll.Row{Per: row.Per, Where: row.Where})
		}
		if row.Kind == poll.KindFraction || row.Kind == poll.KindMean || len(all) == 0 {
			all.add(b, lineOf(r, row))
		}
	}
	return all
}

func sourceNote(r *poll.Result, site string, f *Figure) string {
	note := "With 95% intervals. A poll of " + site
	if when := dates(r.Crawled); when != "" {
		note += ", " + when
	}
	if note += "."; f.plot != nil && f.ModelLabelled() {
		note += " The answers are " + modelLabelled + "."
	}
	switch r.Verdict {
	case poll.Partial:
		note += " " + partialNote(r)
	case poll.Unreliable:
		note += " The poll is unreliable."
	default:
	}
	return note
}

type series chart.Series

func (s *series) add(x float64, in poll.Interval) {
	s.X, s.Y = append(s.X, x), append(s.Y, float64(in.Value))
	s.Low, s.High = append(s.Low, float64(in.Low)), append(s.High, float64(in.High))
}

// trendPlot is nil for a block that is no trend. Periods that cannot be trusted are
// left out of it, and stay in its table.
func trendPlot(b block) *chart.Plot {
	if b.Sort != sortTrend {
		return nil
	}
	plot, s := &chart.Plot{Y: chart.Axis{Percent: isShare(b.Kind), Include: []float64{0}}}, series{Style: chart.LinePoints}
	for _, l := range b.Lines {
		if l.Label == poll.GroupMissing || l.Label == poll.GroupOther {
			continue
		}
		if !l.Doubtful {
			s.add(float64(len(plot.X.Names)), l.estimate)
		}
		plot.X.Names = append(plot.X.Names, l.Label)
	}
	if len(s.X) < 2 {
		return nil
	}
	plot.Series = []chart.Series{chart.Series(s)}
	return plot
}

func accuracyFigures(r *poll.Result) (figures []Figure) {
	for _, a := range cmp.Or(r.Labels, &poll.Labelled{}).Accuracy {
		f := Figure{block: block{Sort: sortAccuracy, Title: "Precision and recall of the model on " + fieldInWords(r, a.Field), Kind: poll.KindFraction, Reference: 1}}
		for _, class := range a.Classes {
			if class.Name == poll.GroupMissing {
				continue
			}
			f.Lines = append(f.Lines, plainLine(class.Name+": precision", f.Kind, class.Precision), plainLine(class.Name+": recall", f.Kind, class.Recall))
			for i, share := range class.Confusion {
				cell := poll.Interval{Value: share, Low: poll.Unknown(), High: poll.Unknown()}
				f.undrawn = append(f.undrawn, plainLine("label "+class.Name+", model "+a.Classes[i].Name, f.Kind, cell))
			}
		}
		figures = append(figures, f)
	}
	return figures
}

// SVG writes the figure as a drawing, with its title and its source.
func (f Figure) SVG(w io.Writer) (err error) {
	if f.plot != nil {
		plot := *f.plot
		plot.Title, plot.Caption = f.Title, f.source
		_, err = io.WriteString(w, plot.SVG())
		return err
	}
	ranges := chart.Ranges{Title: f.Title, Caption: f.source, X: chart.Axis{Percent: isShare(f.Kind), Include: []float64{float64(f.Reference)}}}
	for _, l := range f.Lines {
		text, e := l.Value+" ("+l.Interval+")", l.estimate
		if l.Caveat != "" {
			text += ", " + l.Caveat
		}
		ranges.Rows = append(ranges.Rows, chart.Range{Label: l.Label, Text: text, Value: float64(e.Value), Low: float64(e.Low), High: float64(e.High)})
	}
	_, err = io.WriteString(w, ranges.SVG())
	return err
}

// CSV writes the figure's numbers.
func (f Figure) CSV(w io.Writer) error { return Numbers(w, []Figure{f}) }

// Numbers writes the numbers of some figures as one CSV table, with all their
// digits. Shares are fractions of 1, and what is unknown is empty.
func Numbers(w io.Writer, figures []Figure) error {
	number := func(n poll.Number) string {
		if !n.Known() {
			return ""
		}
		return strconv.FormatFloat(float64(n), 'g', -1, 64)
	}
	rows := [][]string{{"figure", "title", "label", "value", "low", "high", "note"}}
	for _, f := range figures {
		for _, l := range slices.Concat(f.Lines, f.undrawn) {
			e := l.estimate
			rows = append(rows, []string{f.Name, safetext.Cell(f.Title), safetext.Cell(l.Label), number(e.Value), number(e.Low), number(e.High), l.Caveat})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
