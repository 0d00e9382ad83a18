package table

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/packed"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// Column is one field of a [Sheet].
type Column struct {
	// Name is the header's name, with _ for whatever an expression cannot spell.
	Name string
	// Type is the one type that fits all of the column's cells.
	Type adapters.Type
	// Notation is what the column, or else its table, shows.
	Notation textvalue.Notation

	cells packed.List
	// rows are the positions in cells of the sheet's rows, from 1; 0 for an empty cell.
	rows []int32
	// fromR is set if NA is missing in a column of text, and not Namibia.
	fromR bool
}

// Value returns the field of a row, which is missing for an empty cell.
func (c *Column) Value(row int) adapters.Value {
	switch cell := c.Text(row); {
	case c.Type != adapters.Text:
		return c.Notation.Parse(cell, c.Type)
	case cell == "" || cell == "#N/A" || c.fromR && cell == "NA":
		return adapters.Value{}
	default:
		return adapters.Value{Type: adapters.Text, Text: cell}
	}
}

// Text returns a cell as the file has it.
func (c *Column) Text(row int) string {
	if row >= len(c.rows) || c.rows[row] == 0 {
		return ""
	}
	return c.cells.At(int(c.rows[row]) - 1)
}

func (c *Column) set(row int, cell []byte) {
	if row >= len(c.rows) {
		c.rows = append(c.rows, make([]int32, row+1-len(c.rows))...)
	}
	c.cells.Append(cell)
	c.rows[row] = int32(c.cells.Len())
}

// answers yields the cells, but for the question marks of those who fill in sheets.
func (c *Column) answers() iter.Seq[string] {
	return func(yield func(string) bool) {
		for row := range c.rows {
			if cell := c.Text(row); cell != "?" && !yield(cell) {
				return
			}
		}
	}
}

// settleType gives the column the type that all its cells have, or else text.
func (c *Column) settleType() {
	c.Type = adapters.Missing
	for row := range c.rows {
		kind := c.Notation.TypeOf(c.Text(row))
		if c.Type = cmp.Or(c.Type, kind); kind == adapters.Text || kind != adapters.Missing && kind != c.Type {
			c.Type = adapters.Text
			return
		}
	}
	c.Type = cmp.Or(c.Type, adapters.Number)
}

var numberLike = regexp.MustCompile(`^[-($€£]?\d[-\d.,/:' \x{a0}\x{202f}]*[)%$€£]?$`)

// spoiler returns the first row that makes text of a column that mostly holds
// numbers or dates; -1 if there is none.
func (c *Column) spoiler() int {
	first, numbers, others := -1, 0, 0
	for row := 0; c.Type == adapters.Text && row < len(c.rows) && others <= max(headLines, numbers); row++ {
		switch cell := c.Text(row); c.Notation.TypeOf(cell) {
		case adapters.Missing:
		case adapters.Number, adapters.Time:
			numbers++
		default:
			if textvalue.IsCode(cell) {
				continue
			}
			if first < 0 {
				first = row
			}
			if numberLike.MatchString(cell) {
				numbers++
			} else {
				others++
			}
		}
	}
	if numbers <= others {
		return -1
	}
	return first
}

// Likeness is the same for texts that differ only as careless typing makes them:
// in case, in the width of their letters, or by a full stop.
func Likeness(text string) string {
	return strings.ToLower(strings.TrimSuffix(norm.NFKC.String(text), "."))
}

// twoSpellings finds one category that is spelt in two ways, in a column that has few.
func (c *Column) twoSpellings() (a, b string, found bool) {
	const mostCategories = 200
	seen, spellings := map[string]bool{}, map[string]string{}
	for row := 0; c.Type == adapters.Text && row < len(c.rows); row++ {
		if cell := c.Text(row); !seen[cell] {
			if seen[cell] = true; len(seen) > mostCategories {
				return "", "", false
			}
			if other, ok := spellings[Likeness(cell)]; ok && other != "" && cell != "" {
				a, b, found = other, cell, true
			}
			spellings[Likeness(cell)] = cell
		}
	}
	return a, b, found
}

var unspellable = regexp.MustCompile(`[^\pL\pN_]+`)

// fieldName turns a header's cell into a name that no earlier column has.
func fieldName(cell string, position int, taken []*Column) string {
	name := strings.Trim(unspellable.ReplaceAllString(cell, "_"), "_")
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
