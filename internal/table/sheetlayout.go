package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// sheetLayout says where a table keeps its ids and what its columns are called.
type sheetLayout struct {
	separator    byte
	firstLine    int
	header       []string // as the file has it
	names        []string // by column
	quotedHeader bool
	id, width    int
	// index is the number of leading columns that only number the rows.
	index int
	// numbered is set when the ids in the head are whole numbers.
	numbered bool
}

// idName matches what people call a column of ids, as [key] gives it.
var idName = regexp.MustCompile(`^((node|vertex|user|account|page|actor)?ids?|nodes?|vertex|users?|accounts?|handles?|username|screenname|login|acct|did)$`)

func isIDName(name string) bool { return idName.MatchString(key(name)) }

// findSheetLayout takes the separator for a file that shows none: blanks for a
// table of fields, and wholeLine for a list of ids.
func findSheetLayout(s *source, fallback byte, known func(string) bool) (*sheetLayout, error) {
	separator := s.separator(fallback)
	head := s.headRows(separator)
	if len(head) == 0 {
		return nil, s.noRows(separator, "no rows")
	}
	l := &sheetLayout{separator: separator, firstLine: 1}
	header, body := splitSheetHead(head, known)
	if s.headed {
		header, body = head[0], head[1:]
	}
	if len(body) == 0 {
		return nil, s.noRows(separator, "a header but no rows")
	}
	if dropped := len(head) - len(body); dropped > 0 {
		l.firstLine = head[dropped-1].line + 1
	}
	body = unmarked(body)
	if header.cells == nil {
		header = commentedHeader(s, separator, body, func(names []string) bool { return slices.ContainsFunc(names, isIDName) })
	}
	if l.header, l.quotedHeader = header.cells, header.quoted; l.header != nil {
		l.names = alignHeader(header, body)
	}
	if l.width = len(slices.MaxFunc(body, func(a, b row) int { return len(a.cells) - len(b.cells) }).cells); l.header != nil {
		l.width = max(len(l.names), min(l.width, header.spanned))
	}
	if l.width > MaxColumns {
		return nil, s.ErrorAt(body[0].line, "the table has %d columns, and at most %d are read; keep those that you need", l.width, MaxColumns)
	}
	for l.index < min(len(l.names), l.width-1) && indexName.MatchString(l.names[l.index]) {
		l.index++
	}
	// A table has a field, so with only one beside the index, that holds the ids.
	if fallback != blanks || l.index == 0 || l.width > l.index+1 || isIDName(l.name(l.index)) {
		l.id = l.findIDs(body, known)
	} else {
		l.id = l.index - 1
	}
	l.numbered = mostly(body, l.id, isDigits)
	if l.header == nil && l.width == 2 {
		l.names = []string{"label", "label"}
		l.names[l.id] = ""
	}
	return l, nil
}

// splitSheetHead parts the rows of data from the header and what is above it.
func splitSheetHead(head []row, known func(string) bool) (header row, body []row) {
	width := usualWidth(head)
	top := head[:min(len(head), maxPreamble)]
	for i, r := range top {
		at := slices.IndexFunc(r.cells, isIDName)
		if at >= 0 && len(r.cells) >= width-1 && !slices.ContainsFunc(r.cells, isTyped) && (i == 0 || key(r.cells[at]) == "id" || isPreamble(head[:i], width)) &&
			(i == 0 || !recurs(r.cells[at], head, i)) && (known == nil || !known(r.cells[0])) {
			return r, head[i+1:]
		}
	}
	for len(head) > 1 && head[0].line <= top[len(top)-1].line && isPreamble(head[:1], width) && (known == nil || !known(head[0].cell(0))) {
		head = head[1:]
	}
	if width == 1 {
		return dropWordRows(head, wholeLine)
	}
	if isHeader(head[0], head[1:], known) {
		return head[0], head[1:]
	}
	return row{}, head
}

// isPreamble reports whether rows are titles or details such as "Exported:,today".
func isPreamble(above []row, width int) bool {
	return !slices.ContainsFunc(above, func(r row) bool {
		if strings.HasSuffix(r.cells[0], ":") {
			return false
		}
		// R's write.table leaves a header one cell short, and quotes it.
		fits := len(r.cells) >= width-1 && (r.filled() > 1 || r.quoted && r.spanned == 1 && !strings.Contains(r.cells[0], " "))
		return fits || width == 1 || r.cells[0] == "" || !isTitle(r)
	})
}

// isHeader decides on a first row that has no usual name for ids.
func isHeader(first row, body []row, known func(string) bool) bool {
	if first.cell(0) == "" {
		return len(body) > 0 && body[0].cell(0) != ""
	}
	if known != nil && known(first.cell(0)) {
		return false
	}
	allText := true
	for column, cell := range first.cells {
		typed := func(cell string) bool { _, isBool := textvalue.Bool(cell); return isBool || isTyped(cell) }
		if mostly(body, column, typed) && !typed(cell) && !textvalue.IsMissing(cell) {
			return true
		}
		allText = allText && !typed(cell) && !slices.ContainsFunc(body, func(r row) bool { return r.cell(column) == cell })
	}
	return allText
}

// commentedHeader reads a header such as "# id label" right above the data.
func commentedHeader(s *source, separator byte, body []row, namesIDs func([]string) bool) row {
	above := body[0].line - 2
	if above < 0 || !plainComment(s.head[above]) {
		return row{}
	}
	r := rows{source: s, separator: separator}
	r.split(bytes.TrimLeft(s.head[above], "#% \t"))
	if header := r.copy(); len(header.cells) == usualWidth(body) && namesIDs(header.cells) {
		return header
	}
	return row{}
}

// findIDs picks the likeliest column that tells the rows apart about as well as
// any. An index comes last: pandas and R put ids there if told to.
func (l *sheetLayout) findIDs(body []row, known func(string) bool) int {
	var candidates []int
	if isIDName(l.name(l.index)) {
		candidates = append(candidates, l.index)
	}
	for _, is := range []func(string) bool{func(name string) bool { return key(name) == "id" }, isIDName} {
		if at := slices.IndexFunc(l.names, is); at >= 0 {
			candidates = append(candidates, at)
		}
	}
	if len(candidates) > 0 && known == nil {
		return candidates[0]
	}
	first := l.index
	for first < l.width-1 && every(body, first, func(cell string) bool { return cell == "" }) {
		first++
	}
	candidates = append(candidates, first)
	if len(candidates) == 1 || !countsRows(body, 0) {
		candidates = append(candidates, 0)
	}
	scores := make([]int, len(candidates))
	for i, column := range candidates {
		distinct := map[string]bool{}
		for _, r := range body {
			if id := r.cell(column); id != "" && (known == nil || known(id)) {
				distinct[id] = true
			}
		}
		scores[i] = len(distinct)
	}
	best := slices.Max(scores)
	return candidates[slices.IndexFunc(scores, func(score int) bool { return 2*score > best || best == 0 })]
}

func (l *sheetLayout) name(column int) string { return row{cells: l.names}.cell(column) }

// fieldPositions lists the columns that hold fields.
func (l *sheetLayout) fieldPositions() []int {
	var positions []int
	for column := l.index; column < l.width; column++ {
		if column != l.id {
			positions = append(positions, column)
		}
	}
	return positions
}

// eachRow calls use with each row of data.
func (l *sheetLayout) eachRow(s *source, use func(r *rows, id []byte) error) error {
	r := s.from(l.firstLine, l.separator)
	for r.scan() {
		if r.repeats(l.header) || r.marked && (l.numbered && l.id == 0 || len(r.cells) != l.width) {
			continue
		}
		if l.id >= len(r.cells) || len(r.cells[l.id]) == 0 {
			return r.ErrorAt(r.start, "the row has no id in column %d; complete or remove it", l.id+1)
		}
		if err := use(r, r.cells[l.id]); err != nil {
			return err
		}
	}
	return s.err
}
