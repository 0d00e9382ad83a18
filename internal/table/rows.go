package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// Separators that are not a character of their own.
const (
	blanks    = ' '  // any run of spaces and tabs
	wholeLine = '\n' // a single column
)

// rows splits a source's lines into cells.
type rows struct {
	*source
	separator byte
	// cells is the current row, trimmed and without empty cells at its end. It
	// is valid until the next call of scan.
	cells [][]byte
	// text is the current row as it was written, unless it spans lines.
	text []byte
	// start is the line on which the current row begins.
	start int
	// spanned is the number of cells, with the empty ones at the end.
	spanned int
	// marked is set if the row begins with # or %, and so may be a comment.
	marked bool
	// quoted is set if the row has a cell in quotes.
	quoted bool

	csv      *csv.Reader
	feed     feed
	unquoted []byte
}

// row is a row of the head, kept for working out the layout.
type row struct {
	cells                   []string
	line, lastLine, spanned int
	marked, quoted          bool
}

func (r row) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// plainComment reports whether a line can be nothing but a comment. A line such
// as "#go,#rust" is left for the layout to decide.
func plainComment(line []byte) bool {
	if len(line) == 0 {
		return false
	}
	switch line[0] {
	case '#', '%':
		return len(line) == 1 || bytes.IndexByte([]byte(" \t#%"), line[1]) >= 0
	case '/':
		return bytes.HasPrefix(line, []byte("// "))
	case '`':
		return bytes.HasPrefix(line, []byte("```"))
	}
	return false
}

// scan moves to the next row that has a cell.
func (r *rows) scan() bool {
	for r.err == nil {
		line, ok := r.next()
		if !ok {
			break
		}
		if line = trimSpaces(line); len(line) == 0 || plainComment(line) || r.line == 1 && declaredSeparator(line) != 0 {
			continue
		}
		r.start, r.marked = r.line, line[0] == '#' || line[0] == '%'
		if r.split(line); r.quoted {
			r.splitQuoted(line)
		}
		if r.text = nil; r.line == r.start {
			r.text = line
		}
		for r.spanned = len(r.cells); len(r.cells) > 0 && len(r.cells[len(r.cells)-1]) == 0; {
			r.cells = r.cells[:len(r.cells)-1]
		}
		if len(r.cells) > 0 && r.err == nil {
			r.marked = r.marked && !textvalue.IsMissing(string(r.cells[0])) // Excel's #N/A
			return true
		}
	}
	return false
}

// split cuts a line at every separator, and notes whether a cell opens a quote.
func (r *rows) split(line []byte) {
	r.cells, r.quoted = r.cells[:0], false
	separator, other := r.separator, r.separator
	if separator == blanks || separator == '\t' && bytes.IndexByte(line, '\t') < 0 && spacedNumbers.Match(line) {
		separator, other = blanks, '\t'
	}
	for start := 0; start <= len(line); {
		end := start
		for end < len(line) && line[end] != separator && line[end] != other {
			end++
		}
		cell := trimSpaces(line[start:end])
		// networkx's attributes, or a remark, may follow an edge.
		if r.separator == blanks && len(r.cells) >= 2 && len(cell) > 0 && (cell[0] == '{' || string(cell) == "#") && !r.quoted {
			return
		}
		if len(cell) > 0 || separator != blanks {
			r.cells = append(r.cells, cell)
			r.quoted = r.quoted || len(cell) > 0 && cell[0] == '"' && separator != unitSeparator
		}
		start = end + 1
	}
}

func trimSpaces(b []byte) []byte {
	for len(b) > 0 && b[0] == ' ' {
		b = b[1:]
	}
	for len(b) > 0 && b[len(b)-1] == ' ' {
		b = b[:len(b)-1]
	}
	return b
}

// splitQuoted has encoding/csv read the row, with any further lines it spans.
func (r *rows) splitQuoted(line []byte) {
	if r.csv == nil {
		r.feed.source = r.source
		r.csv = csv.NewReader(&r.feed)
		r.csv.FieldsPerRecord, r.csv.ReuseRecord, r.csv.TrimLeadingSpace = -1, true, r.separator != '\t'
		if r.separator != wholeLine {
			r.csv.Comma = rune(r.separator)
		}
	}
	r.feed.size = 0
	r.feed.push(line)
	record, err := r.csv.Read()
	if err != nil && r.err == nil {
		r.err = r.ErrorAt(r.start, `a quote is not closed, or stands inside a cell; put the whole cell in quotes and write each quote in it as ""`)
	}
	r.cells, r.unquoted = r.cells[:0], r.unquoted[:0]
	for _, cell := range record {
		r.unquoted = append(r.unquoted, cell...)
		r.cells = append(r.cells, trimSpaces(r.unquoted[len(r.unquoted)-len(cell):]))
	}
}

// feed hands encoding/csv one line at a time, so that it never reads ahead.
type feed struct {
	source  *source
	pending bytes.Buffer
	size    int
}

func (f *feed) push(line []byte) {
	f.size += len(line) + 1
	f.pending.Write(line)
	f.pending.WriteByte('\n')
}

func (f *feed) Read(p []byte) (int, error) {
	if f.pending.Len() == 0 {
		line, ok := f.source.next()
		if !ok {
			return 0, io.EOF
		}
		if f.push(line); f.size > MaxLine {
			return 0, errors.New("row too long")
		}
	}
	return f.pending.Read(p)
}

// headRows splits the head at a separator. It passes over rows whose quotes do
// not parse, which the full reading reports if the separator is chosen.
func (s *source) headRows(separator byte) []row {
	defer s.rewind(true)
	var head []row
	for r := (&rows{source: s, separator: separator}); ; {
		if r.scan() {
			head = append(head, r.copy())
			continue
		}
		if s.err == nil {
			return head
		}
		s.err = nil
	}
}

func (r *rows) copy() row {
	cells := make([]string, len(r.cells))
	for i, cell := range r.cells {
		cells[i] = string(cell)
	}
	return row{cells: cells, line: r.start, lastLine: r.line, spanned: r.spanned, marked: r.marked, quoted: r.quoted}
}

// from starts the full reading at a line of the head.
func (s *source) from(line int, separator byte) *rows {
	s.rewind(false)
	s.line = line - 1
	return &rows{source: s, separator: separator}
}

// noRows explains a file without data, which may be due to a broken row that
// the head passed over.
func (s *source) noRows(separator byte, lack string) error {
	for r := s.from(1, separator); r.scan(); {
		continue
	}
	return cmp.Or(s.err, badinput.Errorf("%s has %s", s.Path, lack))
}

// repeats reports whether the current row is the header again, as where files
// were joined end to end.
func (r *rows) repeats(header []string) bool {
	return slices.EqualFunc(r.cells, header, func(cell []byte, name string) bool { return string(cell) == name })
}
