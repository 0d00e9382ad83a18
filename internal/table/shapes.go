package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// This file refuses the tables that would load as another graph.

// refuseOtherShapes looks at a table whose ends nobody has named.
func (l *edgeLayout) refuseOtherShapes(s *source, body []row) error {
	if isMatrix(body) {
		return s.ErrorAt(body[0].line, "this is an adjacency matrix or an incidence matrix; export a list with one edge on each line, or if it is one, give --columns")
	}
	l.fit(body)
	for _, r := range body {
		if err := l.checkWidth(s, r); err != nil {
			return err
		}
	}
	return nil
}

// isMatrix reports whether, beside a first column that may hold labels, there
// are only numbers: mostly 0 and 1 in each column, or in a square with zeros on
// its diagonal.
func isMatrix(body []row) bool {
	if isTitle(row{cells: body[0].cells[1:]}) { // the labels of the columns
		body = body[1:]
	}
	width := usualWidth(body)
	is := func(values ...float64) func(string) bool {
		return func(cell string) bool {
			number, ok := textvalue.Number(cell, textvalue.Point)
			return cell == "" || ok && slices.Contains(values, number)
		}
	}
	binary, labels := true, width-len(body)
	hollow := labels == 0 || labels == 1
	for i, r := range body {
		if isTitle(row{cells: r.cells[1:]}) {
			return false
		}
		hollow = hollow && is(0)(r.cell(labels+i))
	}
	for column := 1; column < width && binary; column++ {
		binary = mostly(body, column, is(0, 1))
	}
	return width > 2 && len(body) > 1 && (binary || hollow)
}

// checkWidth refuses a row in which an id may be cut in two, or further ids follow.
func (l *edgeLayout) checkWidth(s *source, r row) error {
	endsLast := l.most == max(l.ends[0], l.ends[1])+1
	long := l.couldBeID(r.cell(l.most)) && (!l.stated || endsLast && !l.numbered)
	if !long && (len(r.cells) >= l.fewest || len(r.cells) < 2) {
		return nil
	}
	return s.ErrorAt(r.line, "the row has %d cells where the others have %d. Put quotes around an id that holds the separator; "+
		"end the name of an adjacency list in .adjlist; or if the further cells are no ids, give --columns", len(r.cells), l.most)
}

var asFloat = regexp.MustCompile(`^\d+(\.0+|(\.\d+)?[eE][-+]\d+)$`)

// checkIDs looks at the head for ids that an export has spoilt.
func (l *edgeLayout) checkIDs(s *source, body []row, given bool) error {
	var ids []string
	for _, r := range body {
		ids = append(ids, r.cell(l.ends[0]), r.cell(l.ends[1]))
	}
	// A few long ids may end in zeros by chance.
	if long := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !IsLong(id) }); ArePadded(slices.Values(long)) &&
		len(slices.Compact(slices.Sorted(slices.Values(long)))) > 3 {
		return s.roundedError(body[slices.Index(ids, long[0])/2].line, long[0])
	}
	for _, e := range []ends{l.ends, {l.ends[1], l.ends[0]}} {
		if every(body, e[0], isDigits) && mostly(body, e[1], asFloat.MatchString) {
			return s.ErrorAt(body[0].line, "one column writes ids as %q and the other as %q; ids are text, so save both columns as whole numbers, or if one is no end, give --columns",
				body[0].cell(e[0]), body[0].cell(e[1]))
		}
		if r, found := findLists(body, e, ids, given); found {
			return s.ErrorAt(r.line, "%.80q seems to be several ids in one cell; give each edge a row of its own, or if it is one id, give --columns %s", r.cell(e[1]), l.flag(l.ends))
		}
	}
	return l.checkPandasHeader(s, body, given)
}

// findLists finds cells of several ids in the second of two columns: that column
// alone has a separator in it, and the parts are ids elsewhere. Unless the user
// has given the columns, what ids seldom have is enough: a bracket, a semicolon, a
// bar, or two commas.
func findLists(body []row, e ends, ids []string, given bool) (first row, found bool) {
	for _, sign := range []string{"[", ";", "|", ",", " "} {
		has := func(column int) func(row) bool {
			return func(r row) bool { return strings.Contains(r.cell(column), sign) }
		}
		lists := count(body, has(e[1]))
		if lists == 0 || count(body, has(e[0])) > 0 {
			continue
		}
		ofIDs := count(body, func(r row) bool {
			parts := strings.Split(r.cell(e[1]), sign)
			known := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !slices.Contains(ids, strings.Trim(part, ` []'"`)) })
			// One word of a name may be an id by chance.
			return len(parts) > 1 && len(known) > 0 && (sign != " " && sign != "," || 2*len(known) > len(parts) || lists > 2 && !given)
		})
		unusual := count(body, func(r row) bool { return sign != " " && strings.Count(r.cell(e[1]), sign) > strings.Count(sign, ",") })
		if 2*ofIDs > lists || !given && 5*unusual > len(body) {
			return body[slices.IndexFunc(body, has(e[1]))], true
		}
	}
	return row{}, false
}

// checkPandasHeader decides on a first line of 0,1: an edge, or what pandas
// writes above columns without names.
func (l *edgeLayout) checkPandasHeader(s *source, body []row, given bool) error {
	first, rest := body[0], body[1:]
	if given || l.names != nil || first.line != 1 || len(rest) == 0 || l.separator == blanks {
		return nil
	}
	for i, cell := range first.cells {
		if cell != strconv.Itoa(i) {
			return nil
		}
	}
	joins := func(r row, id string) bool { return r.cell(l.ends[0]) == id || r.cell(l.ends[1]) == id }
	switch {
	case !l.numbered, count(rest, func(r row) bool { return joins(r, "0") && joins(r, "1") }) > 0:
		return nil // Either reading gives the same graph.
	case (joins(rest[0], "0") || joins(rest[0], "1")) && count(rest, func(r row) bool { return joins(r, "0") }) > 0:
		l.note = s.Path + ": the first row is read as an edge between 0 and 1, as the next ones go on from it; if it is pandas' header, give --columns 0,1."
		return nil
	}
	return s.ErrorAt(1, "this row may be an edge between 0 and 1, or the header that pandas writes; give --columns 1,2 if it is an edge, and --columns 0,1 if it is the header")
}
