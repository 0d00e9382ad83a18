package lab

import (
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/internal/chart"
)

// Table is one result of an experiment.
type Table struct {
	// Key names the table in JSON, where it is an array with an object for each row.
	Key   string
	Title string
	// Notes follow the rows, in text and HTML.
	Notes   []string
	Columns []Column
	Rows    [][]Cell
	// Plots follow the rows, in HTML.
	Plots []chart.Plot
	// Long leaves the rows to JSON, where only the plots are fit for reading.
	Long bool
}

// Column is one column of a [Table].
type Column struct {
	// Key names the column in JSON.
	Key   string
	Title string
	// Format prints the column's numbers for reading, such as "%.3f"; the
	// default is "%.0f". JSON keeps every digit.
	Format string
}

// Cell is a text or a number.
type Cell struct {
	text     string
	number   float64
	isNumber bool
}

// Text makes a cell of text.
func Text(text string) Cell { return Cell{text: text} }

// Number makes a cell of a number. NaN and infinities print as a dash, and are
// null in JSON.
func Number[N int | int64 | float64](number N) Cell {
	return Cell{number: float64(number), isNumber: true}
}

// Add appends a row, with a cell for each column.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Series plots one column against another, with a series for each value of a
// third. The columns are named by their keys.
func (t *Table) Series(by, x, y string, style chart.Style) []chart.Series {
	var series []chart.Series
	group, across, up := t.position(by), t.position(x), t.position(y)
	for _, row := range t.Rows {
		name := row[group].show(t.Columns[group])
		i := slices.IndexFunc(series, func(s chart.Series) bool { return s.Name == name })
		if i < 0 {
			i, series = len(series), append(series, chart.Series{Name: name, Style: style})
		}
		series[i].X, series[i].Y = append(series[i].X, row[across].number), append(series[i].Y, row[up].number)
	}
	return series
}

func (t *Table) position(key string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Key == key })
}

// numeric reports whether a column holds numbers, which are set to the right.
func (t *Table) numeric(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[column].isNumber })
}

func (c Cell) unknown() bool { return math.IsNaN(c.number) || math.IsInf(c.number, 0) }

func (c Cell) show(column Column) string {
	switch {
	case !c.isNumber:
		return c.text
	case c.unknown():
		return "–"
	case column.Format == "":
		return fmt.Sprintf("%.0f", c.number)
	}
	return fmt.Sprintf(column.Format, c.number)
}
