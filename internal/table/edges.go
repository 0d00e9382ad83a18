package table

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/datafile"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// AddEdge takes the two ids of an edge. The slices are valid only during the
// call. An error ends the reading.
type AddEdge func(from, to []byte) error

// ReadEdges calls add for each row of an edge list. columns is nil, or gives the
// two ends by name or by number from 1. The note, if any, tells the user which
// columns were read.
func ReadEdges(f *datafile.File, columns []string, add AddEdge) (note string, err error) {
	s, err := openSource(f)
	if err != nil {
		return "", err
	}
	defer s.stop()
	layout, err := findEdgeLayout(s, columns)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(f.Start, "% bip ") { // KONECT
		add = WithSides(add)
	}
	r := &edgeRows{rows: s.from(layout.firstLine, layout.separator), layout: layout, wordLines: map[string][2]int{}}
	for r.scan() {
		if !r.isUsual() {
			skip, err := r.examine()
			if err != nil {
				return "", err
			}
			if skip {
				continue
			}
		}
		if err := add(r.cells[layout.ends[0]], r.cells[layout.ends[1]]); err != nil {
			return "", err
		}
	}
	if s.err != nil {
		return "", s.err
	}
	return layout.note, r.checkWords()
}

// WithSides keeps apart the two sides of a bipartite graph that are numbered
// apart, by the prefixes "left:" and "right:".
func WithSides(add AddEdge) AddEdge {
	left, right := []byte("left:"), []byte("right:")
	return func(from, to []byte) error {
		left, right = append(left[:len("left:")], from...), append(right[:len("right:")], to...)
		return add(left, right)
	}
}

// edgeRows holds each row to an edge list's layout.
type edgeRows struct {
	*rows
	layout *edgeLayout
	// wordLines has, for each [missingWord], a line on which it is at either end.
	wordLines map[string][2]int
}

// How sure it is that an id among texts stands for a missing one.
const (
	notMissing = iota
	// missingWord may also be a user's name or a page's title.
	missingWord
	missingMark
)

func missingID(id []byte) int {
	switch string(id) {
	case "NA", "N/A", "#N/A", "<NA>", `\N`, "NULL":
		return missingMark
	case "None", "nan", "NaN", "null":
		return missingWord
	}
	return notMissing
}

// isUsual reports whether a row is an edge beyond doubt.
func (r *edgeRows) isUsual() bool {
	l := r.layout
	if len(r.cells) < l.fewest || len(r.cells) > l.most || r.marked {
		return false
	}
	from, to := r.cells[l.ends[0]], r.cells[l.ends[1]]
	if l.numbered {
		return isDigits(from) && isDigits(to)
	}
	return isPlainID(from) && isPlainID(to) && !r.repeats(l.header)
}

func isPlainID(id []byte) bool {
	return len(id) > 0 && missingID(id) == notMissing && (!isDigits(id[:1]) || bytes.IndexByte(id, '+') < 0)
}

// examine decides whether an unusual row is an edge, a line to skip or a fault.
func (r *edgeRows) examine() (skip bool, err error) {
	l := r.layout
	if r.repeats(l.header) || r.marked && (l.numbered || len(r.cells) < l.fewest || len(r.cells) > l.most) {
		return true, nil
	}
	row := r.copy()
	for side, column := range l.ends {
		id, missing := row.cell(column), notMissing
		// R quotes the text NA, and Parquet has missing values of its own.
		if inQuotes := r.quoted && bytes.Contains(r.text, []byte(`"`+id+`"`)); !inQuotes && !l.codes && !r.headed {
			missing = missingID([]byte(id))
		}
		switch {
		case id == "":
			return false, r.ErrorAt(r.start, "an edge needs two ids, but the row is %.80q; complete or remove it", strings.Join(row.cells, ", "))
		case missing == missingMark, l.numbered && textvalue.IsMissing(id):
			return false, r.missingError(r.start, id)
		case missing == missingWord:
			lines := r.wordLines[id]
			lines[side] = r.start
			r.wordLines[id] = lines
		case IsRounded(id):
			return false, r.roundedError(r.start, id)
		case l.numbered && strings.ContainsAny(id, " \t,;|\u00a0\u202f") && isDigits(id[:1]):
			return false, r.ErrorAt(r.start, "%.80q is not one number, as the other ids are; give each edge a row, with one separator throughout and none within numbers", id)
		}
	}
	return false, l.checkWidth(r.source, row)
}

// checkWords refuses a word such as None that only ever stands at one end.
func (r *edgeRows) checkWords() error {
	for _, word := range slices.Sorted(maps.Keys(r.wordLines)) {
		if lines := r.wordLines[word]; min(lines[0], lines[1]) == 0 {
			return r.missingError(max(lines[0], lines[1]), word)
		}
	}
	return nil
}

func (s *source) missingError(line int, id string) error {
	return s.ErrorAt(line, "%q stands for a missing value; complete or remove the row, or if it is an id among texts, put it in quotes", id)
}
