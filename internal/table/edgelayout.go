package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// edgeLayout says where an edge list keeps its ids.
type edgeLayout struct {
	separator byte
	firstLine int
	// header is nil unless a row is skipped as one. names may also come from a
	// comment, or from a first row that is kept because it could be an edge.
	header, names []string
	firstRow      string
	ends          ends
	// stated is set if the user, the header or the format has named the ends.
	stated bool
	// A row of fewest to most cells is a usual one.
	fewest, most int
	// numbered is set when the ids in the head are whole numbers.
	numbered bool
	// codes is set when they are pairs of capitals, among which NA is Namibia.
	codes bool
	// note says which columns are read, unless the file has no others.
	note string
}

func findEdgeLayout(s *source, columns []string) (*edgeLayout, error) {
	l := &edgeLayout{separator: s.separator(blanks), firstLine: 1, ends: ends{0, 1}, fewest: 2, most: 2}
	head := s.headRows(l.separator)
	if len(head) == 0 {
		return l, nil
	}
	body := l.readHeader(s, head, columns)
	if len(body) == 0 {
		return nil, s.noRows(l.separator, "a header but no edges")
	}
	if err := l.findEnds(s, body, columns); err != nil {
		return nil, err
	}
	if l.fit(body); max(usualWidth(body), len(l.names)) > 2 {
		l.note = fmt.Sprintf("%s: the edges are read from the columns %s; to read others, give --columns.", s.Path, l.flag(l.ends))
	}
	return l, l.checkIDs(s, body, columns != nil)
}

// readHeader finds the names of the columns, and returns the rows of edges.
func (l *edgeLayout) readHeader(s *source, head []row, columns []string) []row {
	_, byNumber := givenEnds(columns, nil)
	header, body := splitEdgeHead(head, l.separator, func(i int) bool {
		if _, given := givenEnds(columns, head[i].cells); s.headed || given && !byNumber {
			return true
		}
		e, named := namedEnds(head[i].cells)
		return byNumber && named && !isAnID(head, i, e[0]) && !isAnID(head, i, e[1])
	})
	if len(body) == 0 {
		return nil
	}
	if dropped := len(head) - len(body); dropped > 0 {
		l.firstLine = head[dropped-1].line + 1
	}
	body = unmarked(body)
	switch l.header = header.cells; {
	case l.header != nil:
		l.names = alignHeader(header, body)
	case len(body) > 1 && len(body[0].cells) > 2 && !slices.ContainsFunc(body[0].cells, isTyped) && isApart(body[0], body[1:]):
		l.names = body[0].cells
	default:
		l.names = commentedHeader(s, l.separator, body, func(names []string) bool { _, ok := namedEnds(names); return ok }).cells
	}
	if l.firstRow = strings.Join(l.names, ", "); l.names == nil {
		l.firstRow = strings.Join(body[0].cells, ", ")
	}
	return body
}

// findEnds asks the user's columns, the format, the header and the ids, in that order.
func (l *edgeLayout) findEnds(s *source, body []row, columns []string) (err error) {
	if columns != nil {
		l.ends, l.stated = givenEnds(columns, l.names)
		if !l.stated || l.ends[0] == l.ends[1] || max(l.ends[0], l.ends[1]) >= max(usualWidth(body), len(l.names)) {
			return badinput.Errorf("--columns %s does not name two columns of %s, whose first row is %.200q", strings.Join(columns, ","), s.Path, l.firstRow)
		}
		return nil
	}
	// KONECT's files open with a comment after %, and their ids always come first.
	if l.stated = l.names == nil && strings.HasPrefix(s.Start, "%"); l.stated {
		return nil
	}
	others := candidates(l.names, body)
	named, isNamed := namedEnds(l.names)
	// After two other columns of ids, from and to may be times.
	if isNamed && (!isSpanName(l.names[named[0]]) || len(others) < 2 || others[1] >= min(named[0], named[1])) {
		l.ends, l.stated = named, true
		return nil
	}
	if len(others) < 2 {
		return nil
	}
	l.ends = ends{others[0], others[1]}
	if err := l.refuseOtherShapes(s, body); err != nil {
		return err
	}
	if len(others) == 2 {
		if holdsMeasures(body, others[0]) != holdsMeasures(body, others[1]) {
			return l.unclear(s, l.ends)
		}
		return nil
	}
	l.ends, err = l.sharedEnds(s, others, l.ends, body)
	return err
}

// fit learns from the head what a usual row is.
func (l *edgeLayout) fit(body []row) {
	from, to := l.ends[0], l.ends[1]
	l.numbered = mostly(body, from, isDigits) && mostly(body, to, isDigits) && !marksIDs(body, to)
	isCode := func(id string) bool { return len(id) == 2 && strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" }
	l.codes = mostly(body, from, isCode) || mostly(body, to, isCode)
	l.fewest, l.most = max(from, to)+1, usualWidth(body)
	if l.header != nil {
		l.most = len(l.names)
	}
	if l.most = max(l.most, l.fewest); !l.stated && l.header == nil && mostly(body, l.most-1, l.couldBeID) {
		l.fewest = l.most
	}
}

// couldBeID tells a further id from a weight or a remark.
func (l *edgeLayout) couldBeID(cell string) bool {
	if l.numbered {
		return isDigits(cell)
	}
	_, isNumber := textvalue.Number(cell, textvalue.Point)
	return cell != "" && !isNumber && !strings.ContainsAny(cell[:1], "{#%")
}

// marksIDs reports whether ids in a column begin as comments do.
func marksIDs(body []row, column int) bool {
	return slices.ContainsFunc(body, func(r row) bool {
		id := r.cell(column)
		return id != "" && strings.ContainsAny(id[:1], "#%") && !textvalue.IsMissing(id)
	})
}
