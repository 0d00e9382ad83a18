package table

import (
	"bytes"
	"regexp"
	"strings"
)

var excelRounded = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)

// ReadEdges calls add with the two ids of each row of an edge list. The slices
// are valid only during the call. An error from add ends the reading.
//
// The two sides of a KONECT file that declares itself bipartite are numbered
// apart, so their ids get the prefixes "left:" and "right:".
func ReadEdges(path string, add func(from, to []byte) error) error {
	s, err := openSource(path)
	if err != nil {
		return err
	}
	defer s.close()
	layout, err := findEdgeLayout(s)
	if err != nil {
		return err
	}
	if len(s.head) > 0 && bytes.HasPrefix(s.head[0], []byte("% bip ")) {
		add = withSides(add)
	}
	r := s.from(layout.firstLine, layout.separator)
	for r.scan() {
		if !layout.usual(r) {
			skip, err := layout.examine(r)
			if err != nil {
				return err
			}
			if skip {
				continue
			}
		}
		if err := add(r.cells[layout.from], r.cells[layout.to]); err != nil {
			return err
		}
	}
	return s.err
}

func withSides(add func(from, to []byte) error) func(from, to []byte) error {
	left, right := []byte("left:"), []byte("right:")
	return func(from, to []byte) error {
		left, right = append(left[:len("left:")], from...), append(right[:len("right:")], to...)
		return add(left, right)
	}
}

// usual reports whether a row is an edge beyond doubt.
func (l *edgeLayout) usual(r *rows) bool {
	if len(r.cells) != l.width || r.marked {
		return false
	}
	from, to := r.cells[l.from], r.cells[l.to]
	if l.numbered {
		return isDigits(from) && isDigits(to)
	}
	return len(from) > 0 && len(to) > 0 && !r.repeats(l.header)
}

// examine decides whether an unusual row is an edge, a line to skip or a fault.
func (l *edgeLayout) examine(r *rows) (skip bool, err error) {
	if r.repeats(l.header) || r.marked && (l.numbered || len(r.cells) != l.width) {
		return true, nil
	}
	row := r.copy()
	for _, id := range []string{row.cell(l.from), row.cell(l.to)} {
		switch {
		case id == "":
			return false, r.errorAt(r.start, "an edge needs two ids, but the row is %.80q; complete or remove it", strings.Join(row.cells, string(rune(l.separator))))
		case l.numbered && isMissing(id):
			return false, r.errorAt(r.start, "%q stands for a missing value where the other ids are numbers; complete or remove the row", id)
		case l.numbered && excelRounded.MatchString(id):
			return false, r.errorAt(r.start, "%q is how a spreadsheet rounds a long number, so the id is lost; format the column as text and save it again", id)
		case l.numbered && strings.ContainsAny(id, " \t,;\u00a0\u202f") && isDigits(id[:1]):
			return false, r.errorAt(r.start, "%.80q is not one number, as the other ids are; use one separator throughout, and none within numbers", id)
		}
	}
	if extra := row.cell(l.width); !l.numbered && extra != "" && !isNumber(extra) && !strings.ContainsAny(extra[:1], "{#%") && l.width == max(l.from, l.to)+1 {
		return false, r.errorAt(r.start, "the row has %d cells where the others have %d; put quotes around an id that holds the separator", len(row.cells), l.width)
	}
	return false, nil
}
