package table

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// maxPreamble is the most rows of titles and export details above a header.
const maxPreamble = 20

var (
	// spacedNumbers begins a row of numbers with a space among their separators.
	spacedNumbers = regexp.MustCompile(`^\d+(\t\d+)* +\d+(\s|$)`)
	// networkxRow is two ids and a dictionary of attributes.
	networkxRow = regexp.MustCompile(`^[^\s,;]+ [^\s,;]+ \{.*\}$`)
	// indexName is what pandas and R call a column of row numbers, also after
	// reading their own export back.
	indexName = regexp.MustCompile(`^(|Unnamed: \d+(\.\d+)?|index|level_0|X|\.\.\.1)$`)
)

// declaredSeparator reads Excel's "sep=;" line.
func declaredSeparator(line []byte) byte {
	if rest, ok := bytes.CutPrefix(bytes.Trim(line, `"`), []byte("sep=")); ok && len(rest) == 1 {
		return rest[0]
	}
	return 0
}

// separator picks the character that splits most of the head into equally many
// cells, or else the fallback.
func (s *source) separator(fallback byte) byte {
	if s.grid != nil {
		return unitSeparator
	}
	if len(s.head) > 0 && declaredSeparator(s.head[0]) != 0 {
		return declaredSeparator(s.head[0])
	}
	var last []byte
	for _, line := range s.head {
		if len(bytes.Trim(line, " \t,;|")) > 0 && !plainComment(line) {
			last = line
		}
	}
	if networkxRow.Match(last) || fallback == blanks && spacedNumbers.Match(last) {
		return blanks
	}
	best, bestCount := fallback, 0
	for _, candidate := range []byte("\t;,|") {
		count := s.agreement(candidate)
		if count > bestCount || count > 0 && count == bestCount && winsTie(last, candidate, best) {
			best, bestCount = candidate, count
		}
	}
	return best
}

// agreement counts the lines of the rows that a separator splits. It is 0
// unless those are most of the head, or of its later half, which has no titles.
func (s *source) agreement(separator byte) int {
	head := s.headRows(separator)
	split := func(r row) bool {
		return len(r.cells) > 1 || bytes.HasSuffix(s.head[r.line-1], []byte{separator})
	}
	if later := head[len(head)/2:]; 2*count(later, split) <= len(later) && 2*count(head, split) <= len(head) {
		return 0
	}
	lines := 0
	for _, r := range head {
		if split(r) {
			lines += 1 + r.lastLine - r.line
		}
	}
	return lines
}

// winsTie settles "1,2,a;b" against "1;2;0,5" by which separator comes first.
// A tab is never part of a cell, a bar often is, and ", " is prose.
func winsTie(line []byte, candidate, holder byte) bool {
	at := bytes.IndexByte(line, candidate)
	return holder != '\t' && candidate != '|' && at >= 0 && at < bytes.IndexByte(line, holder) && !bytes.HasPrefix(line[at+1:], []byte(" "))
}

func count(head []row, is func(row) bool) int {
	n := 0
	for _, r := range head {
		if is(r) {
			n++
		}
	}
	return n
}

// usualWidth is the commonest number of cells in the later half of the rows.
func usualWidth(head []row) int {
	seen, usual := map[int]int{}, 0
	for _, r := range head[len(head)/2:] {
		width := len(r.cells)
		if seen[width]++; seen[width] > seen[usual] || seen[width] == seen[usual] && width > usual {
			usual = width
		}
	}
	return usual
}

// filled is the number of cells that are not empty.
func (r row) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// key reduces a column's name to its letters and digits, in lower case.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func isDigits[Text string | []byte](cell Text) bool { return textvalue.IsDigits(cell) }

// every reports whether there are rows, and a column passes the test in each.
func every(body []row, column int, is func(string) bool) bool {
	return len(body) > 0 && !slices.ContainsFunc(body, func(r row) bool { return !is(r.cell(column)) })
}

// mostly reports whether a column passes the test in over half of the rows.
func mostly(body []row, column int, is func(string) bool) bool {
	return 2*count(body, func(r row) bool { return is(r.cell(column)) }) > len(body)
}

// countsRows reports whether a column runs 0, 1, 2… or 1, 2, 3….
func countsRows(body []row, column int) bool {
	if len(body) == 0 {
		return false
	}
	first := 0
	if body[0].cell(column) == "1" {
		first = 1
	}
	for i, r := range body {
		if r.cell(column) != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// alignHeader adds the name that R's write.table leaves out above its row names.
// R quotes its header by default, and numbers its rows unless they have names.
func alignHeader(header row, body []row) []string {
	if len(body) > 0 && usualWidth(body) == len(header.cells)+1 && header.cells[0] != "" &&
		(countsRows(body, 0) || header.quoted && body[0].quoted) {
		return append([]string{""}, header.cells...)
	}
	return header.cells
}

// unmarked leaves out the rows that may be comments, unless that is all of them.
func unmarked(head []row) []row {
	if plain := slices.DeleteFunc(slices.Clone(head), func(r row) bool { return r.marked }); len(plain) > 0 {
		return plain
	}
	return head
}
