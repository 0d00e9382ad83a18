package table

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/datafile"
	"github.com/crawlsample/crawlsample/internal/packed"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 20_000

// Sheet is a table of fields by id. The zero value is an empty one, to be filled
// by [Sheet.Row] and [Sheet.Set], and finished by [Sheet.Settle].
type Sheet struct {
	// Columns leave out the ids, and an index of row numbers.
	Columns []*Column
	// Unknown counts the rows that were left out because of their id.
	Unknown int
	// FirstUnknown is the first of those ids.
	FirstUnknown string
	// HasSiblings is set if the table is one of several in its workbook or archive.
	HasSiblings bool
	// Notes are what the user should know, such as why a column of numbers is text.
	Notes []string

	ids packed.Set
	// idOf gives each row's number in ids. It is nil if the rows are the ids.
	idOf     []int32
	lines    []int32
	byHeader map[string]*Column
}

// Rows is the number of rows.
func (s *Sheet) Rows() int { return max(s.ids.Len(), len(s.idOf)) }

// ID returns the id of a row.
func (s *Sheet) ID(row int) string {
	if s.idOf != nil {
		row = int(s.idOf[row])
	}
	return s.ids.At(row)
}

// Line returns the line of a table on which a row first stands.
func (s *Sheet) Line(row int) int { return int(s.lines[row]) }

// Row returns the row of an id, and adds it if it is new.
func (s *Sheet) Row(id string) int { return s.ids.Add(norm.NFC.Bytes([]byte(id))) }

// Set fills a cell, and adds its column if it is new.
func (s *Sheet) Set(row int, header, cell string) error {
	if s.byHeader[header] == nil {
		if len(s.Columns) == MaxColumns {
			return fmt.Errorf("its nodes have over %d attributes", MaxColumns)
		}
		if s.byHeader == nil {
			s.byHeader = map[string]*Column{}
		}
		s.byHeader[header] = s.addColumn(norm.NFC.String(header), len(s.Columns))
	}
	s.byHeader[header].set(row, norm.NFC.Bytes([]byte(cell)))
	return nil
}

func (s *Sheet) addColumn(header string, position int) *Column {
	c := &Column{Name: fieldName(header, position, s.Columns)}
	s.Columns = append(s.Columns, c)
	return c
}

// UseAsIDs makes a column that was given to [Sheet.Set] the ids, if it tells all rows apart.
func (s *Sheet) UseAsIDs(header string) bool {
	var ids packed.Set
	for row := range s.Rows() {
		if c := s.byHeader[header]; c == nil || c.Text(row) == "" || ids.Add([]byte(c.Text(row))) != row {
			return false
		}
	}
	s.ids = ids
	return true
}

// Settle gives each column its type. A column that does not show its decimal mark
// gets the given one, or if the columns share a notation, that of the others.
func (s *Sheet) Settle(path string, mark textvalue.Mark, shared bool) {
	shown := map[textvalue.Mark]bool{}
	for _, c := range s.Columns {
		c.Notation = textvalue.NotationOf(c.answers())
		shown[c.Notation.Mark] = shared
	}
	if shown[textvalue.Point] != shown[textvalue.Comma] {
		if mark = textvalue.Point; shown[textvalue.Comma] {
			mark = textvalue.Comma
		}
	}
	for _, c := range s.Columns {
		c.Notation.Mark = cmp.Or(c.Notation.Mark, mark)
		c.settleType()
		if a, b, found := c.twoSpellings(); found {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: the column %s has both %.40q and %.40q. They count as two values; if they are one, spell them alike.", path, c.Name, a, b))
		}
		if row := c.spoiler(); row >= 0 && s.lines != nil {
			s.Notes = append(s.Notes, fmt.Sprintf(
				"%s, line %d: %.40q is no number or date, or could be two, so the column %s is text. To compute with it, write numbers as 1234.5 and dates as 2024-01-31.",
				path, s.lines[row], c.Text(row), c.Name))
		}
	}
}

// ReadSheet reads a table of fields by id. The ids are in the column named id,
// or else in the first that is not an index of row numbers. Rows with the same
// id are merged, and refused if they disagree.
//
// If known is not nil, it helps to find the header and the column of ids, and
// rows whose id it does not know are left out.
func ReadSheet(path string, known func(id string) bool) (*Sheet, error) {
	return new(Sheet).read(path, known)
}

// ReadRows is [ReadSheet] for a table in which an id may have several rows.
func ReadRows(path string) (*Sheet, error) { return (&Sheet{idOf: []int32{}}).read(path, nil) }

func (s *Sheet) read(path string, known func(id string) bool) (*Sheet, error) {
	err := withTable(path, blanks, known, func(source *source, layout *sheetLayout) error {
		positions := layout.fieldPositions()
		s.HasSiblings = source.Chosen
		for _, position := range positions {
			s.addColumn(layout.name(position), position).fromR = layout.quotedHeader
		}
		err := layout.eachRow(source, func(r *rows, id []byte) error {
			if known != nil && !known(string(id)) {
				if s.Unknown++; s.Unknown == 1 {
					s.FirstUnknown = string(id)
				}
				return nil
			}
			return s.add(r, id, positions, layout.width)
		})
		mark := textvalue.Plain
		if layout.separator == ';' { // as spreadsheets write where the comma is decimal
			mark = textvalue.UnknownMark
		}
		s.Settle(source.Path, mark, source.grid == nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func withTable(path string, fallback byte, known func(string) bool, use func(*source, *sheetLayout) error) error {
	f, err := datafile.Open(path, datafile.Table)
	if err != nil {
		return err
	}
	defer f.Close()
	s, err := openSource(f)
	if err != nil {
		return err
	}
	defer s.stop()
	layout, err := findSheetLayout(s, fallback, known)
	if err != nil {
		return err
	}
	return use(s, layout)
}

func (s *Sheet) add(r *rows, id []byte, positions []int, width int) error {
	if len(r.cells) > width {
		return r.ErrorAt(r.start, "the row has %d cells but the table has %d columns; put quotes around a cell that holds the separator", len(r.cells), width)
	}
	row := s.ids.Add(id)
	if s.idOf != nil {
		row, s.idOf = len(s.idOf), append(s.idOf, int32(row))
	}
	if row == len(s.lines) {
		s.lines = append(s.lines, int32(r.start))
	}
	for i, c := range s.Columns {
		if positions[i] >= len(r.cells) {
			break
		}
		switch cell, earlier := r.cells[positions[i]], c.Text(row); {
		case len(cell) == 0 || earlier == string(cell):
		case earlier == "":
			c.set(row, cell)
		default:
			return r.ErrorAt(r.start, "the id %.80q has %s = %.40q here but %.40q in an earlier row (first on line %d); keep one of them", id, c.Name, cell, earlier, s.lines[row])
		}
	}
	return nil
}

// ReadIDs reads a list of ids: one on each line, or a table's column of ids as
// [ReadSheet] finds it. Each id is returned once, in the file's order.
func ReadIDs(path string) ([]string, error) {
	var seen packed.Set
	err := withTable(path, wholeLine, nil, func(s *source, layout *sheetLayout) error {
		return layout.eachRow(s, func(r *rows, id []byte) error {
			if seen.Add(id); IsRounded(string(id)) {
				return r.roundedError(r.start, string(id))
			}
			return nil
		})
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
