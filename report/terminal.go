package report

import (
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/texttable"
)

const terminalWidth = 100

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

// table aligns rows, the listed columns to the right.
func (t *terminal) table(rows [][]string, right ...int) {
	t.WriteString(strings.Join(texttable.Lines(rows, right...), "\n") + "\n")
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
