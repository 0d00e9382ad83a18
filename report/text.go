package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/poll"
)

// Text writes a result for a terminal.
func Text(w io.Writer, r *poll.Result) error { return Summary{}.Text(w, r) }

// Summary says how to write a result for a terminal.
type Summary struct {
	// Verbose adds the diagnostics and the worst-case bounds.
	Verbose bool
	// Command repeats the run but for its budgets, to which the forecast adds larger
	// ones. It may be empty.
	Command string
}

// Text leads with the answer, whom it speaks for, whether to trust it and what would
// improve it. Groups and the cost follow.
func (s Summary) Text(w io.Writer, r *poll.Result) error {
	var t terminal
	t.heading(r)
	var lines []line
	for _, row := range overall(r) {
		lines = append(lines, lineOf(r, row))
	}
	t.gap()
	t.lines(lines, s.Verbose)
	t.blocks(distributions(r), s.Verbose)
	s.afterAnswer(&t, r)
	return t.flush(w)
}

func (s Summary) afterAnswer(t *terminal, r *poll.Result) {
	t.gap()
	t.paragraph("Covers:   ", strings.Join(slices.Concat([]string{r.Population}, coverageNotes(r), missingNotes(r)), " "))
	t.paragraph("Verdict:  ", string(r.Verdict)+". "+verdictNote(r))
	for _, w := range r.Warnings {
		t.paragraph("        ! ", w.Found+" "+w.Means+" "+w.Do)
	}
	s.improvement(t, r)
	t.blocks(slices.Concat(breakdowns(r), differences(r, s.Verbose), changes(r)), s.Verbose)
	if note := panelNote(r); note != "" {
		t.gap()
		t.paragraph("", note)
	}
	for _, m := range matrices(r) {
		t.gap()
		t.paragraph("", m.Title)
		var shares []int
		for column := 1; column < m.Width; column++ {
			shares = append(shares, column)
		}
		t.table(m.Rows, shares...)
	}
	t.gap()
	t.paragraph("Cost:     ", costLine(r))
	if s.Verbose {
		t.diagnostics(r)
	}
}

func (s Summary) improvement(t *terminal, r *poll.Result) {
	note := advice(r)
	switch {
	case note == "":
	case r.Forecast == nil || r.Forecast.Flag == "":
		t.paragraph("Improve:  ", note)
	case s.Command == "":
		t.paragraph("Improve:  ", note+" Run the same command with "+r.Forecast.Flag)
	default:
		t.paragraph("Improve:  ", note+" The pages read so far count:")
		// It stays on one line, so that it can be pasted.
		t.WriteString("          " + safetext.Line(s.Command+" "+r.Forecast.Flag) + "\n")
	}
}

func (t *terminal) heading(r *poll.Result) {
	if r.Verdict == poll.Partial {
		t.paragraph("", partialNote(r))
	}
	t.paragraph("", cmp.Or(r.Title, "A poll of "+r.Site))
	if r.Stopped == poll.StoppedInterrupted || r.Stopped == poll.StoppedTime {
		t.paragraph("", "The run "+stopReasons[r.Stopped]+".")
	}
	if r.Where != "" || counted(r, r.Per) != unit(r) {
		t.paragraph("", "The questions are about the "+denominator(r, poll.Row{Per: r.Per, Where: r.Where})+".")
	}
}

func (t *terminal) blocks(all blocks, verbose bool) {
	for _, b := range all {
		t.gap()
		t.paragraph("", b.Title)
		t.lines(b.Lines, verbose)
	}
}

func (t *terminal) lines(lines []line, verbose bool) {
	rows := [][]string{{"", "estimate", "95% interval", "effective n", ""}}
	for _, l := range lines {
		rows = append(rows, []string{l.Label, l.Value, l.Interval, l.EffectiveN, l.Caveat})
	}
	if verbose {
		t.table(rows, 1, 3)
		return
	}
	for i, row := range rows {
		rows[i] = slices.Delete(row, 3, 4)
	}
	t.table(rows, 1)
}

func costLine(r *poll.Result) string {
	c := r.Cost
	text := sprintf("%d pages (%d requests now)", pagesInAll(r), c.Requests)
	if r.Classifier != nil {
		text += sprintf(", %d calls", r.Classifier.Calls)
	}
	if c.DownloadsPerSample.Known() && c.Bound.Known() {
		text += "; " + rough(c.DownloadsPerSample) + " downloads a sample (T·d_avg = " + rough(c.Bound) + ")"
	}
	return text + "."
}

func (t *terminal) diagnostics(r *poll.Result) {
	t.paragraph("Method:   ", fmt.Sprintf("%s, seed %d: %s. The run %s.", r.Method, r.Seed, cmp.Or(r.Design, "no description"), stopReasons[r.Stopped]))
	if notes := stageNotes(r); len(notes) > 0 {
		t.paragraph("Stages:   ", strings.Join(notes, " "))
	}
	var shares []string
	for _, w := range walls(r) {
		shares = append(shares, w.Share+" "+w.Name)
	}
	if len(shares) > 0 {
		t.paragraph("Walls:    ", "of all links, "+strings.Join(shares, ", ")+".")
	}
	t.gap()
	t.facts(append(studyCost(r), theoryFacts(r.Cost)...))
	var rows [][]string
	for _, w := range worstCases(r) {
		rows = append(rows, []string{w.Label, w.Error, w.Downloads, w.Formula})
	}
	if len(rows) > 0 {
		t.gap()
		t.paragraph("", worstCaseNote(r))
		t.table(rows, 2)
	}
	t.blocks(walkers(r), false)
}
