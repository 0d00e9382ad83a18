// Package textvalue holds the rules by which text becomes a number, a date, or
// true or false, whether it comes from a table, a sheet of labels or a site.
//
// Text with one reading gets it. Text with two, such as 1,234 or 01/02/2024, is
// read only in a [Notation] that something else has settled.
package textvalue

import (
	"iter"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// Notation settles the spellings that have two readings.
type Notation struct {
	Mark  Mark
	Order Order
}

// NotationOf returns what the cells of a column show of their notation.
func NotationOf(cells iter.Seq[string]) Notation {
	return Notation{Mark: markOf(cells), Order: orderOf(cells)}
}

// Parse reads text as a number, a date, or true or false. The value is missing
// if the text is none.
func (n Notation) Parse(text string, as adapters.Type) adapters.Value {
	value, ok := adapters.Value{Type: as}, false
	switch as {
	case adapters.Number:
		value.Number, ok = Number(text, n.Mark)
	case adapters.Bool:
		value.Bool, ok = Answer(text)
	case adapters.Time:
		value.Time, ok = Date(text, n.Order)
	default:
	}
	if !ok {
		return adapters.Value{}
	}
	return value
}

// TypeOf returns the type of text that nobody has given one. It is missing for
// a mark such as NA.
func (n Notation) TypeOf(text string) adapters.Type {
	if _, ok := Number(text, n.Mark); ok && !IsCode(text) {
		return adapters.Number
	}
	if IsMissing(text) {
		return adapters.Missing
	}
	if _, ok := Bool(text); ok {
		return adapters.Bool
	}
	if _, ok := Date(text, n.Order); ok {
		return adapters.Time
	}
	return adapters.Text
}

// missingMarks are how pandas, R, databases and spreadsheets write "no value".
var missingMarks = []string{
	"", "na", "n/a", "nan", "<na>", "nat", "null", "none", `\n`, "inf", "-inf", "infinity", "-infinity",
	"#n/a", "#nv", "#n/d", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
}

// IsMissing reports whether a cell among numbers or dates says that there is none.
func IsMissing(cell string) bool {
	return !IsDigits(cell) && slices.ContainsFunc(missingMarks, func(mark string) bool { return strings.EqualFold(mark, cell) })
}
