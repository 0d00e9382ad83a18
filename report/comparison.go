package report

import (
	"io"

	"github.com/crawlsample/crawlsample/poll"
)

// Comparison sets a result beside the truth, and beside what a breadth-first
// crawl of the same cost claims. Both lists follow the order of the estimates.
type Comparison struct {
	*poll.Result
	Truth        []poll.Number `json:"truth"`
	BreadthFirst []poll.Number `json:"breadth_first"`
}

// Compare makes a [Comparison].
func Compare(r *poll.Result, truth, breadthFirst []float64) Comparison {
	brief := *r
	brief.Detail = nil
	c := Comparison{Result: &brief}
	for i := range min(len(truth), len(breadthFirst), len(r.Estimates)) {
		c.Truth, c.BreadthFirst = append(c.Truth, poll.Number(truth[i])), append(c.BreadthFirst, poll.Number(breadthFirst[i]))
	}
	return c
}

// JSON writes the result as [JSON] does, with the two lists added.
func (c Comparison) JSON(w io.Writer) error { return writeJSON(w, c, "  ") }

// Text writes the result as [Text] does, with the two lists as columns.
func (c Comparison) Text(w io.Writer, summary Summary) error {
	rows := [][]string{{"", "estimate", "95% interval", "truth", "breadth-first"}}
	for i, truth := range c.Truth {
		row := c.Estimates[i]
		l, s := lineOf(c.Result, row), scaleOf(row.Kind, row.Interval)
		rows = append(rows, []string{l.Label, l.Value, l.Interval, s.number(truth), s.number(c.BreadthFirst[i])})
	}
	var t terminal
	t.heading(c.Result)
	t.gap()
	t.table(rows, 1, 3, 4)
	t.gap()
	t.paragraph("", "The last column is what a naive crawl would claim: it reads as many pages outwards "+
		"from the same start, and counts the accounts that it meets.")
	summary.afterAnswer(&t, c.Result)
	return t.flush(w)
}
