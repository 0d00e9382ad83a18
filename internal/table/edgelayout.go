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
	fromName = regexp.MustCompile(`^(source|src|from|start|follower|(node|id|vertex|user|v|numericid)[1a])(node|vertex|user)?(id)?$`)
	toName   = regexp.MustCompile(`^(target|dst|dest|destination|to|end|followee|followed|(node|id|vertex|user|v|numericid)[2b])(node|vertex|user)?(id)?$`)
	asFloat  = regexp.MustCompile(`^\d+(\.0+|(\.\d+)?[eE][-+]\d+)$`)
)

func findEdgeLayout(s *source) (*edgeLayout, error) {
	l := &edgeLayout{separator: s.separator(blanks), firstLine: 1, to: 1, width: 2}
	head := s.headRows(l.separator)
	if len(head) == 0 {
		return l, nil
	}
	header, body, named := splitEdgeHead(head, l.separator)
	if len(body) == 0 {
		return nil, s.noRows(l.separator, "a header but no edges")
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
	if isMatrix(names, body) {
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

// isMatrix reports whether the rows are as many as the columns, and either are
// named as those are or have zeros on the diagonal.
func isMatrix(names []string, body []row) bool {
	size, labelled := usualWidth(body), len(names) > 0 && names[0] == ""
	if labelled {
		size--
	}
	if size < 3 || len(body) > size || len(body) < min(size, headLines/2) {
		return false
	}
	for i, r := range body {
		diagonal := parseNumber(r.cell(i))
		if labelled && r.cell(0) != (row{cells: names}).cell(i+1) || !labelled && (size < 4 || diagonal.Type == adapters.Missing || diagonal.Number != 0) {
			return false
		}
	}
	return true
}

// checkSpelling refuses a file in which 12 and 12.0 would be different nodes
// only because one of the two columns was stored as floats.
func (l *edgeLayout) checkSpelling(s *source, body []row) error {
	for _, pair := range [][2]int{{l.from, l.to}, {l.to, l.from}} {
		if every(body, pair[0], isDigits) && mostly(body, pair[1], asFloat.MatchString) {
			return s.errorAt(body[0].line, "one column writes ids as %q and the other as %q; ids are text, so save both columns as whole numbers, or name the two columns of ids source and target",
				body[0].cell(pair[0]), body[0].cell(pair[1]))
		}
	}
	return nil
}
