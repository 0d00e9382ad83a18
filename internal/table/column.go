package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// Column is one field of a [Sheet].
type Column struct {
	// Name is the header's name, with _ for whatever an expression cannot spell.
	Name string
	// Type is the one type that fits all of the column's cells.
	Type adapters.Type

	cells packed.List
	// rows are the positions in cells of the sheet's rows.
	rows  []int32
	parse func(string) adapters.Value
}

// Value returns the field of a row, which is missing for an empty cell.
func (c *Column) Value(row int) adapters.Value { return c.parse(c.Text(row)) }

// Text returns a cell as the file has it.
func (c *Column) Text(row int) string { return c.cells.At(int(c.rows[row])) }

// missingMarks are how pandas, R, Excel and databases write "no value".
var missingMarks = []string{
	"", "na", "n/a", "nan", "<na>", "nat", "null", "none", `\n`, "inf", "-inf", "infinity", "-infinity",
	"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
}

func isMissing(cell string) bool {
	return !isDigits(cell) && slices.ContainsFunc(missingMarks, func(mark string) bool { return strings.EqualFold(mark, cell) })
}

func isNumber(cell string) bool { return parseNumber(cell).Type != adapters.Missing }

// parseNumber takes decimal numbers, except whole ones too long for a float64,
// which are ids.
func parseNumber(cell string) adapters.Value {
	if cell == "" || len(cell) > 15 && isDigits(cell) || strings.Contains(cell, "_") || strings.Contains(cell, "x") || strings.Contains(cell, "X") {
		return adapters.Value{}
	}
	number, err := strconv.ParseFloat(strings.Replace(cell, "−", "-", 1), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return adapters.Value{}
	}
	return adapters.Value{Type: adapters.Number, Number: number}
}

func parseDecimalComma(cell string) adapters.Value {
	if strings.Contains(cell, ".") {
		return adapters.Value{}
	}
	return parseNumber(strings.Replace(cell, ",", ".", 1))
}

func parseBool(cell string) adapters.Value {
	if yes := strings.EqualFold(cell, "true"); yes || strings.EqualFold(cell, "false") {
		return adapters.Value{Type: adapters.Bool, Bool: yes}
	}
	return adapters.Value{}
}

// timeLayouts are the spellings that cannot confuse day and month.
var timeLayouts = []string{
	time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04",
	"2006/01/02", "2 Jan 2006",
}

func parseTime(cell string) adapters.Value { return adapters.ParseTime(cell, timeLayouts) }

var (
	// thousandsOrDecimal is a number such as 1,234, which has two readings.
	thousandsOrDecimal = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
	numberLike         = regexp.MustCompile(`^[-(]?\d[\d.,/ \x{a0}\x{202f}]*[-)%]?$`)
)

// settleType picks the column's type. If the column nearly holds numbers or
// dates, it returns the row that made it text, else -1. R writes NA in columns
// of text too, where other files may mean Namibia.
func (c *Column) settleType(fromR bool) (spoiler int) {
	types := []struct {
		kind  adapters.Type
		parse func(string) adapters.Value
	}{{adapters.Number, parseNumber}, {adapters.Bool, parseBool}, {adapters.Time, parseTime}, {adapters.Number, parseDecimalComma}}
	if !c.has(func(cell string) bool { return strings.Contains(cell, ",") && !thousandsOrDecimal.MatchString(cell) }) {
		types = types[:3]
	}
	for _, t := range types {
		if !c.has(func(cell string) bool { return t.parse(cell).Type == adapters.Missing && !isMissing(cell) }) {
			c.Type, c.parse = t.kind, t.parse
			return -1
		}
	}
	c.Type = adapters.Text
	c.parse = func(cell string) adapters.Value {
		if cell == "" || cell == "#N/A" || fromR && cell == "NA" {
			return adapters.Value{}
		}
		return adapters.Value{Type: adapters.Text, Text: norm.NFC.String(cell)}
	}
	return c.spoiler()
}

func (c *Column) has(is func(cell string) bool) bool {
	for row := range c.rows {
		if is(c.Text(row)) {
			return true
		}
	}
	return false
}

func (c *Column) spoiler() int {
	first, numbers, others := -1, 0, 0
	for row := range c.rows {
		switch cell := c.Text(row); {
		case isMissing(cell), len(cell) > 15 && isDigits(cell):
		case isNumber(cell):
			numbers++
		default:
			if first < 0 {
				first = row
			}
			if numberLike.MatchString(cell) {
				numbers++
			} else {
				others++
			}
		}
		if others > headLines && others > numbers {
			break
		}
	}
	if numbers <= others {
		return -1
	}
	return first
}

var unspellable = regexp.MustCompile(`[^\pL\pN_]+`)

// fieldName turns a header's cell into a name that no earlier column has.
func fieldName(cell string, position int, taken []*Column) string {
	name := strings.Trim(unspellable.ReplaceAllString(norm.NFC.String(cell), "_"), "_")
	switch {
	case name == "":
		name = fmt.Sprint("column", position+1)
	case isDigits(name[:1]):
		name = "_" + name
	}
	for slices.ContainsFunc(taken, func(c *Column) bool { return c.Name == name }) {
		name = fmt.Sprint(name, "_", position+1)
	}
	return name
}
