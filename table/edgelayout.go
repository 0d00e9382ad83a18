package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// edgeLayout says where an edge list keeps its ids.
type edgeLayout struct {
	separator byte
	firstLine int
	header    []string
	from, to  int
	width     int
	// numbered is set when the ids in the head are whole numbers.
	numbered bool
}

// The names of the two columns of ids, as [key] gives them.
var (
	fromName     = regexp.MustCompile(`^(source|src|from|start|follower|(node|id|vertex|user|v|numericid)[1a])(node|vertex|user)?(id)?$`)
	toName       = regexp.MustCompile(`^(target|dst|dest|destination|to|end|followee|followed|(node|id|vertex|user|v|numericid)[2b])(node|vertex|user)?(id)?$`)
	wholeAsFloat = regexp.MustCompile(`^\d+\.0$`)
)

func findEdgeLayout(s *source) (*edgeLayout, error) {
	l := &edgeLayout{separator: s.separator(blanks), firstLine: 1, to: 1, width: 2}
	head := s.headRows(l.separator)
	if len(head) == 0 {
		return l, nil
	}
	header, body, named := splitEdgeHead(head)
	if len(body) == 0 {
		return nil, adapters.BadInput("%s has a header but no edges", s.path)
	}
	if dropped := len(head) - len(body); dropped > 0 {
		l.firstLine = head[dropped-1].line + 1
	}
	body = unmarked(body)
	l.header = header.cells
	names := header.cells
	if names != nil {
		names = alignHeader(header, body)
	}
	if named {
		l.from, l.to = namedEnds(names)
	} else if err := l.guessEnds(s, names, body); err != nil {
		return nil, err
	}
	l.width = max(usualWidth(body), l.from+1, l.to+1)
	l.numbered = mostly(body, l.from, isDigits) && mostly(body, l.to, isDigits) && !marksIDs(body, l.to)
	return l, l.checkSpelling(s, body)
}

// marksIDs reports whether ids in a column begin as comments do.
func marksIDs(body []row, column int) bool {
	return slices.ContainsFunc(body, func(r row) bool {
		id := r.cell(column)
		return id != "" && strings.ContainsAny(id[:1], "#%") && !isMissing(id)
	})
}

// namedEnds finds the columns named as an edge's two ends, or gives -1.
func namedEnds(names []string) (from, to int) {
	find := func(pattern *regexp.Regexp) int {
		found := -1
		for i, name := range names {
			// "start" and "end" are as often times, so they yield to other names.
			if pattern.MatchString(key(name)) && (found < 0 || slices.Contains([]string{"start", "end"}, key(names[found]))) {
				found = i
			}
		}
		return found
	}
	from, to = find(fromName), find(toName)
	if from > 1 && key(names[from]) == "start" {
		return -1, -1
	}
	return from, to
}

// splitEdgeHead parts the rows of edges from the header and what is above it.
// An unknown header above ids that are text stays an edge, apart from the rest.
func splitEdgeHead(head []row) (header row, body []row, named bool) {
	top := head[:min(len(head), maxPreamble)]
	for i, r := range top {
		if from, to := namedEnds(r.cells); from >= 0 && to >= 0 && !recurs(r.cells[from], head, i) && !recurs(r.cells[to], head, i) {
			_, body = dropWordRows(head[i+1:])
			return r, body, true
		}
	}
	for len(head) > 1 && head[0].filled() < 2 && head[0].line <= top[len(top)-1].line && isTitle(head[0]) {
		head = head[1:]
	}
	if first := head[0]; len(head) > 1 && len(first.cells) > 2 && indexName.MatchString(first.cells[0]) && head[1].cell(0) != "" ||
		len(head) > 1 && first.quoted && len(alignHeader(first, head[1:])) > len(first.cells) {
		return first, head[1:], false
	}
	header, body = dropWordRows(head)
	return header, body, false
}

// isTitle tells a title from a broken row of numbers.
func isTitle(r row) bool { return !isNumber(strings.Join(r.cells, "")) }

// recurs reports whether a cell of row i is also in a row that differs from it.
func recurs(cell string, head []row, i int) bool {
	return slices.ContainsFunc(head, func(r row) bool {
		return slices.Contains(r.cells, cell) && !slices.Equal(r.cells, head[i].cells)
	})
}

// dropWordRows removes the rows of words above rows that begin with numbers,
// and returns the last of them.
func dropWordRows(head []row) (last row, body []row) {
	numeric := func(r row) bool { return isNumber(r.cell(0)) }
	first := slices.IndexFunc(head, numeric)
	if first <= 0 || first > maxPreamble || !mostly(head[first:], 0, isNumber) {
		return row{}, head
	}
	last = head[first-1]
	if isNumber(last.cell(1)) && len(last.cells) == usualWidth(head) && !strings.HasSuffix(last.cells[0], ":") {
		return row{}, head
	}
	for _, r := range head[:first] {
		for _, cell := range r.cells[:min(2, len(r.cells))] {
			if cell != "" && !isNumber(cell) && slices.ContainsFunc(head[first:], func(below row) bool {
				return slices.Contains(below.cells, cell) && !slices.Equal(below.cells, r.cells)
			}) {
				return row{}, head
			}
		}
	}
	return last, head[first:]
}

// guessEnds takes the first two columns that are neither empty nor row numbers.
func (l *edgeLayout) guessEnds(s *source, names []string, body []row) error {
	if err := refuseOtherShapes(s, names, body); err != nil {
		return err
	}
	var columns []int
	for column := range usualWidth(body) {
		if !every(body, column, func(cell string) bool { return cell == "" }) {
			columns = append(columns, column)
		}
	}
	indexed := false
	for len(columns) > 2 && columns[0] < len(names) && indexName.MatchString(names[columns[0]]) {
		columns, indexed = columns[1:], true
	}
	if !indexed && len(columns) > 2 && len(body) > 3 && countsRows(body, columns[0]) {
		second, third := columns[1], columns[2]
		switch {
		case !mostly(body, second, isNumber) && !mostly(body, third, isNumber):
			columns = columns[1:]
		case every(body, third, isDigits) && !every(body, third, func(cell string) bool { return cell == body[0].cell(third) }) && !s.declaresColumns():
			return s.errorAt(body[0].line, "the first column counts the rows, so it may be an index or the edges' first ids; name the two columns of ids source and target in a header")
		}
	}
	if len(columns) >= 2 {
		l.from, l.to = columns[0], columns[1]
	}
	return nil
}

// declaresColumns reports whether the file opens as KONECT's and Matrix Market's
// do, whose ids always come first.
func (s *source) declaresColumns() bool { return strings.HasPrefix(string(s.head[0]), "%") }

// refuseOtherShapes catches tables that would load as a wrong graph.
func refuseOtherShapes(s *source, names []string, body []row) error {
	if len(names) > 3 && len(body) > 2 && names[0] == "" && names[1] == body[0].cell(0) && names[2] == body[1].cell(0) && names[3] == body[2].cell(0) && len(body) >= min(len(names)-1, headLines/2) && len(body) < len(names) {
		return s.errorAt(body[0].line, "this is an adjacency matrix; export a list with one edge on each line")
	}
	widths := map[int]bool{}
	for _, r := range body {
		if !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.ContainsAny(cell, "{#%.") }) {
			widths[len(r.cells)] = true
		}
		if len(widths) > 3 && names == nil {
			return s.errorAt(r.line, "the rows differ in length, as in an adjacency list; export a list with one edge on each line, or name its columns source and target in a header")
		}
	}
	return nil
}

// checkSpelling refuses a file in which 12 and 12.0 would be different nodes
// only because pandas stored one of the two columns as floats.
func (l *edgeLayout) checkSpelling(s *source, body []row) error {
	for _, pair := range [][2]int{{l.from, l.to}, {l.to, l.from}} {
		if every(body, pair[0], isDigits) && mostly(body, pair[1], wholeAsFloat.MatchString) {
			return s.errorAt(body[0].line, "one column writes ids as %q and the other as %q; ids are text, so save both columns as whole numbers, or name the two columns of ids source and target",
				body[0].cell(pair[0]), body[0].cell(pair[1]))
		}
	}
	return nil
}
