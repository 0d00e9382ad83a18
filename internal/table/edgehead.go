package table

import (
	"slices"
	"strings"
)

// splitEdgeHead parts the rows of edges from the header and what is above it.
// Two unknown names above ids that are text stay an edge, apart from the rest.
func splitEdgeHead(head []row, separator byte) (header row, body []row, named bool) {
	top := head[:min(len(head), maxPreamble)]
	for i, r := range top {
		if from, to := namedEnds(r.cells); from >= 0 && to >= 0 && !isAnID(head, i, from) && !isAnID(head, i, to) {
			_, body = dropWordRows(head[i+1:], separator)
			return r, body, true
		}
	}
	for len(head) > 1 && head[0].filled() < 2 && head[0].line <= top[len(top)-1].line && isTitle(head[0]) {
		head = head[1:]
	}
	if len(head) > 1 && isWideHeader(head) {
		return head[0], head[1:], false
	}
	header, body = dropWordRows(head, separator)
	return header, body, false
}

// isTitle tells a title from a broken row of numbers.
func isTitle(r row) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && !isNumber(cell) })
}

// isAnID reports whether a cell that could name a column is rather an id: it
// recurs, or it is numbered like the cell below, as in "user1" above "user7".
func isAnID(head []row, i, column int) bool {
	cell := head[i].cell(column)
	if stem := strings.TrimRight(cell, "0123456789"); stem != cell && i+1 < len(head) {
		if number, ok := strings.CutPrefix(head[i+1].cell(column), stem); ok && isDigits(number) {
			return true
		}
	}
	return recurs(cell, head, i)
}

// recurs reports whether a cell of row i is also in a row that differs from it.
func recurs(cell string, head []row, i int) bool {
	return slices.ContainsFunc(head, func(r row) bool {
		return slices.Contains(r.cells, cell) && !slices.Equal(r.cells, head[i].cells)
	})
}

// isWideHeader knows a header by a column beside the ids: an index that it names
// or leaves out, or a word above numbers.
func isWideHeader(head []row) bool {
	first, body := head[0], head[1:]
	switch {
	case first.quoted && len(alignHeader(first, body)) > len(first.cells):
		return true
	case len(first.cells) < 3 || len(first.cells) != usualWidth(body):
		return false
	case indexName.MatchString(first.cells[0]) && body[0].cell(0) != "":
		return first.cells[0] == "" || mostly(body, 0, isDigits)
	}
	return !isNumber(first.cells[2]) && !isMissing(first.cells[2]) && every(body, 2, isNumber) && !recurs(first.cells[0], head, 0) && !recurs(first.cells[1], head, 0)
}

// leading returns a row's first two cells that are not empty.
func (r row) leading() []string {
	cells := slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
	return cells[:min(2, len(cells))]
}

// dropWordRows removes the rows of words above rows that begin with numbers,
// and returns the last of them.
func dropWordRows(head []row, separator byte) (last row, body []row) {
	numeric := func(r row) bool { return !isTitle(row{cells: r.leading()}) }
	if 2*count(head, numeric) < len(head) {
		numeric = func(r row) bool { return isNumber(r.leading()[0]) }
	}
	first := slices.IndexFunc(head, numeric)
	if first <= 0 || first > maxPreamble || 2*count(head[first:], numeric) <= len(head[first:]) {
		return row{}, head
	}
	// "ann,1" right above "1,2" is an edge, but "Network 2024" is a title.
	last = head[first-1]
	if slices.ContainsFunc(last.leading(), isNumber) && len(last.cells) == usualWidth(head) &&
		separator != blanks && last.line+1 == head[first].line && !strings.HasSuffix(last.cells[0], ":") {
		return row{}, head
	}
	for i, r := range head[:first] {
		below := append([]row{head[i]}, head[first:]...)
		if slices.ContainsFunc(r.leading(), func(cell string) bool { return !isNumber(cell) && recurs(cell, below, 0) }) {
			return row{}, head
		}
	}
	return last, head[first:]
}
