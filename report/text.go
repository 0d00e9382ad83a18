package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/poll"
)

// Text writes a result for a terminal.
func Text(w io.Writer, r *poll.Result) error {
	var t terminal
	t.heading(r)
	t.estimates(r)
	t.groups(r)
	t.population(r)
	t.cost(r)
	t.verdict(r)
	return t.flush(w)
}

// JSON writes a result for a program, without the data behind the page's plots.
func JSON(w io.Writer, r *poll.Result) error {
	brief := *r
	brief.Detail = nil
	return writeJSON(w, &brief, "  ")
}

// writeJSON also escapes the control codes that encoding/json lets through, since
// JSON is often printed.
func writeJSON(w io.Writer, value any, indent string) error {
	var raw, safe strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	safe.Grow(raw.Len())
	for _, r := range raw.String() {
		if r >= unicode.MaxASCII && safetext.IsControl(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}

func (t *terminal) heading(r *poll.Result) {
	if r.Verdict == poll.Partial {
		t.paragraph("", partialNote(r))
	}
	t.paragraph("", fmt.Sprintf("%s, method %s, seed %d: the run %s.", r.Site, r.Method, r.Seed, stopReasons[r.Stopped]))
	if r.Where != "" {
		t.paragraph("", "Fractions, means and groups are among the "+unit(r)+" where "+r.Where+".")
	}
}

func (t *terminal) estimates(r *poll.Result) {
	var lines []line
	for _, row := range overall(r) {
		lines = append(lines, lineOf(r, row))
	}
	t.lines("", lines)
	for _, note := range answerNotes(r) {
		t.gap()
		t.paragraph("", note)
	}
}

func (t *terminal) groups(r *poll.Result) {
	for _, b := range breakdowns(r) {
		t.gap()
		t.paragraph("", b.Title+", by "+r.By+":")
		t.lines("group", append(b.lines(r), b.differenceLines()...))
	}
}

func (t *terminal) lines(heading string, lines []line) {
	rows := [][]string{{heading, "estimate", "95% interval", ""}}
	for _, l := range lines {
		row := []string{l.Label, l.Value, l.Interval, l.EffectiveN}
		if l.EffectiveN != "" {
			rows[0][3] = "effective n"
		}
		if l.Caveat != "" {
			row = append(row, l.Caveat)
		}
		rows = append(rows, row)
	}
	if heading == "" {
		t.gap()
	}
	t.table(rows, 1, 3)
}

func (t *terminal) population(r *poll.Result) {
	t.gap()
	t.paragraph("Population: ", r.Population)
	var shares []string
	for _, w := range walls(r) {
		shares = append(shares, w.Share+" "+w.Name)
	}
	if len(shares) > 0 {
		t.paragraph("Walls:      ", "of all links, "+strings.Join(shares, ", ")+".")
	}
	for _, note := range coverageNotes(r) {
		t.paragraph("Coverage:   ", note)
	}
}

func (t *terminal) cost(r *poll.Result) {
	t.gap()
	t.paragraph("", "Cost:")
	t.facts(costFacts(r))
	var rows [][]string
	for _, w := range worstCases(r) {
		rows = append(rows, []string{w.Label, w.Error, w.Downloads, w.Formula})
	}
	if len(rows) > 0 {
		t.gap()
		t.paragraph("", worstCaseNote(r))
		t.table(rows, 2)
	}
	if note := forecastNote(r); note != "" {
		t.gap()
		t.paragraph("", note)
	}
}

func (t *terminal) verdict(r *poll.Result) {
	t.gap()
	t.paragraph("Verdict: ", string(r.Verdict))
	for _, w := range r.Warnings {
		t.paragraph("  ! ", w.Found+" "+w.Means+" "+w.Do)
	}
}
