package table

import (
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// splitEdgeHead parts the rows of edges from the header and what is above it.
// Unknown names above ids that are text stay an edge, apart from the rest.
func splitEdgeHead(head []row, separator byte, namesEnds func(i int) bool) (header row, body []row) {
	for i := range min(len(head), maxPreamble) {
		if namesEnds(i) {
			_, body = dropWordRows(head[i+1:], separator)
			return head[i], body
		}
	}
	return dropWordRows(head, separator)
}

// isTitle tells a title from a broken row of numbers.
func isTitle(r row) bool { return slices.ContainsFunc(r.cells, isWord) }

// isTyped reports whether a cell is a number or a date, in any notation.
func isTyped(cell string) bool {
	for _, order := range []textvalue.Order{textvalue.DayFirst, textvalue.MonthFirst} {
		if kind := (textvalue.Notation{Mark: textvalue.Point, Order: order}).TypeOf(cell); kind == adapters.Number || kind == adapters.Time {
			return true
		}
	}
	return isDigits(cell)
}

func isWord(cell string) bool { return !isTyped(cell) && !textvalue.IsMissing(cell) }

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

// isApart reports whether none of a row's words is found in other rows.
func isApart(r row, others []row) bool {
	all := append([]row{r}, others...)
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return isWord(cell) && recurs(cell, all, 0) })
}

// dropWordRows removes the first rows for as long as they are unlike the data,
// and returns the one among them that is most like a header.
func dropWordRows(head []row, separator byte) (header row, body []row) {
	if len(head) < 2 {
		return row{}, head
	}
	width, data := usualWidth(head), head[len(head)/2:]
	typed := make([]bool, min(width, maxCandidates))
	for column := range typed {
		typed[column] = mostly(data, column, isTyped)
	}
	for body = head; len(body) > 1 && len(head)-len(body) < maxPreamble; body = body[1:] {
		r, next := body[0], body[1]
		aboveValues := false
		for column, isValue := range typed {
			aboveValues = aboveValues || isValue && isWord(r.cell(column))
		}
		// "ann,1" right above "1,2" is an edge, but "Network 2024" is a title.
		if len(r.cells) == width && separator != blanks && r.line+1 == next.line && slices.ContainsFunc(r.cells, isTyped) {
			aboveValues = false
		}
		title := strings.HasSuffix(r.cells[0], ":") || width > 1 && r.filled() < 2 && isTitle(r)
		overIndex := r.cells[0] == "" && width > 2 && every(data, 0, func(cell string) bool { return cell != "" }) ||
			r.quoted && len(alignHeader(r, body[1:])) > len(r.cells)
		if unlike := overIndex || (title || aboveValues) && isApart(r, body[max(1, len(body)-len(data)):]); !unlike {
			break
		}
		if !title && width-1 <= len(r.cells) && (len(r.cells) <= width || separator != blanks) && r.filled() >= header.filled() {
			header = r
		}
	}
	return header, body
}
