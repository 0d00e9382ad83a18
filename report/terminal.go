package report

import (
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crawlsample/crawlsample/internal/safetext"
)

const (
	terminalWidth = 100
	// widestCell keeps a long expression or a site's text from pushing a table apart.
	widestCell = 52
)

// terminal lays out text. Whatever passes through it loses its control codes.
type terminal struct{ strings.Builder }

func (t *terminal) gap() { t.WriteByte('\n') }

// paragraph wraps text, with lead before its first line and as much indent after.
func (t *terminal) paragraph(lead, text string) {
	indent := runewidth.StringWidth(lead)
	column := indent
	t.WriteString(lead)
	for i, word := range strings.Fields(safetext.Line(text)) {
		width := runewidth.StringWidth(word)
		switch {
		case i == 0:
		case column+1+width > terminalWidth:
			t.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		default:
			t.WriteByte(' ')
			column++
		}
		t.WriteString(word)
		column += width
	}
	t.gap()
}

// table aligns rows, the listed columns to the right. A first cell too wide for
// its column gets a line of its own.
func (t *terminal) table(rows [][]string, right ...int) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if row[i] = safetext.Line(cell); runewidth.StringWidth(row[i]) <= widestCell {
				widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
			}
		}
	}
	for _, row := range rows {
		if runewidth.StringWidth(row[0]) > widestCell {
			t.paragraph("  ", row[0])
			row[0] = ""
		}
		for i, cell := range row {
			if slices.Contains(right, i) {
				row[i] = runewidth.FillLeft(cell, widths[i])
			} else {
				row[i] = runewidth.FillRight(cell, widths[i])
			}
		}
		t.WriteString(strings.TrimRight("  "+strings.Join(row, "   "), " ") + "\n")
	}
}

func (t *terminal) facts(facts []fact) {
	rows := make([][]string, len(facts))
	for i, f := range facts {
		rows[i] = []string{f.Name, f.Value}
	}
	t.table(rows)
}

func (t *terminal) flush(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}
