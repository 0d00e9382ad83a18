package table

import (
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 20_000

// Sheet is a table of fields with one row for each id.
type Sheet struct {
	// IDName is the header of the column of ids; empty if it has none.
	IDName string
	// Columns are all others, apart from an index of row numbers.
	Columns []*Column
	// Unknown counts the rows that were left out because of their id.
	Unknown int
	// FirstUnknown is the first of those ids.
	FirstUnknown string
	// Notes say why a column that nearly holds numbers was read as text.
	Notes []string

	ids     packed.Set
	lines   []int32
	repeats []int32
}

// Rows is the number of distinct ids.
func (s *Sheet) Rows() int { return s.ids.Len() }

// ID returns the id of a row.
func (s *Sheet) ID(row int) string { return s.ids.At(row) }

// Line returns the line of the file on which a row's id first stands.
func (s *Sheet) Line(row int) int { return int(s.lines[row]) }

// Repeats is the number of the file's rows that were merged into a row; at least 1.
func (s *Sheet) Repeats(row int) int { return int(s.repeats[row]) }

// ReadSheet reads a table of fields by id. The ids are in the column named id,
// or else in the first that is not an index of row numbers. Rows with the same
// id are merged, and refused if they disagree.
//
// If known is not nil, it helps to find the header and the column of ids, and
// rows whose id it does not know are left out.
func ReadSheet(path string, known func(id string) bool) (*Sheet, error) {
	s, err := openSource(path)
	if err != nil {
		return nil, err
	}
	defer s.close()
	layout, err := findSheetLayout(s, blanks, known)
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{IDName: layout.name(layout.id)}
	positions := layout.fieldPositions()
	for _, position := range positions {
		sheet.Columns = append(sheet.Columns, &Column{Name: fieldName(layout.name(position), position, sheet.Columns)})
	}
	err = layout.eachRow(s, func(r *rows, id []byte) error {
		if known != nil && !known(string(id)) {
			if sheet.Unknown++; sheet.Unknown == 1 {
				sheet.FirstUnknown = string(id)
			}
			return nil
		}
		return sheet.add(r, id, positions, layout.width)
	})
	if err != nil {
		return nil, err
	}
	sheet.settleTypes(path, layout.quotedHeader)
	return sheet, nil
}

func (s *Sheet) add(r *rows, id []byte, positions []int, width int) error {
	if len(r.cells) > width {
		return r.errorAt(r.start, "the row has %d cells but the table has %d columns; put quotes around a cell that holds the separator", len(r.cells), width)
	}
	row := s.ids.Add(id)
	fresh := row == len(s.lines)
	if fresh {
		s.lines, s.repeats = append(s.lines, int32(r.start)), append(s.repeats, 0)
	}
	s.repeats[row]++
	for i, c := range s.Columns {
		var cell []byte
		if positions[i] < len(r.cells) {
			cell = r.cells[positions[i]]
		}
		switch {
		case fresh:
			c.rows = append(c.rows, int32(c.cells.Len()))
		case len(cell) == 0 || c.Text(row) == string(cell):
			continue
		case c.Text(row) == "":
			c.rows[row] = int32(c.cells.Len())
		default:
			return r.errorAt(r.start, "the id %.80q has %s = %.40q here but %.40q in an earlier row (first on line %d); keep one of them", id, c.Name, cell, c.Text(row), s.lines[row])
		}
		c.cells.Append(cell)
	}
	return nil
}

func (s *Sheet) settleTypes(path string, fromR bool) {
	for _, c := range s.Columns {
		if row := c.settleType(fromR); row >= 0 {
			s.Notes = append(s.Notes, fmt.Sprintf(
				"%s, line %d: %.40q is not a plain number or date, so the column %s is text. To compute with it, write numbers as 1234.5 and dates as 2024-01-31.",
				path, s.lines[row], c.Text(row), c.Name))
		}
	}
}

// ReadIDs reads a list of ids: one on each line, or a table's column of ids as
// [ReadSheet] finds it. Each id is returned once, in the file's order.
func ReadIDs(path string) ([]string, error) {
	s, err := openSource(path)
	if err != nil {
		return nil, err
	}
	defer s.close()
	layout, err := findSheetLayout(s, wholeLine, nil)
	if err != nil {
		return nil, err
	}
	var seen packed.Set
	err = layout.eachRow(s, func(_ *rows, id []byte) error {
		seen.Add(id)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if seen.Len() == 0 {
		return nil, badinput.Errorf("%s holds no ids; write one on each line", path)
	}
	ids := slices.Grow([]string(nil), seen.Len())
	for i := range seen.Len() {
		ids = append(ids, seen.At(i))
	}
	return ids, nil
}
