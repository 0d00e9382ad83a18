// Package texttable aligns rows of text for a terminal.
package texttable

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/crawlsample/crawlsample/internal/safetext"
)

// WidestCell keeps a long question or a site's text from pushing a table apart.
const WidestCell = 52

// Lines lays out rows, with the listed columns, counted from 0, set to the right.
// Cells lose their control codes, and a long one goes on in the next line.
func Lines(rows [][]string, right ...int) []string {
	var w table.Table // Through table.Writer, the program would hold its other formats too.
	w.SetStyle(table.Style{Box: table.BoxStyle{PaddingLeft: "  "}})
	w.SuppressTrailingSpaces()
	var columns []table.ColumnConfig
	for _, row := range rows {
		cells := make(table.Row, len(row))
		for i, cell := range row {
			if cells[i] = safetext.Line(cell); i == len(columns) {
				columns = append(columns, table.ColumnConfig{Number: i + 1, Align: text.AlignLeft, WidthMax: WidestCell, WidthMaxEnforcer: text.WrapSoft})
			}
			if slices.Contains(right, i) {
				columns[i].Align = text.AlignRight
			}
		}
		w.AppendRow(cells)
	}
	w.SetColumnConfigs(columns)
	return strings.Split(w.Render(), "\n")
}
