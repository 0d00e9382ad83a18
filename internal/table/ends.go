package table

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// ends are the two columns that hold an edge's ids.
type ends [2]int

// maxCandidates is the most columns that are compared with each other.
const maxCandidates = 64

// The names of columns, as [key] gives them.
var (
	// The groups of an end's name make up a stem, which the other end shares.
	endNames = [2]*regexp.Regexp{
		regexp.MustCompile(`^(?:(?:source|src|from|start|follower)` + idStem + `|(node|id|vertex|user|v|numericid)[1a](id)?)$`),
		regexp.MustCompile(`^(?:(?:target|dst|dest|destination|to|end|followee|followed)` + idStem + `|(node|id|vertex|user|v|numericid)[2b](id)?)$`),
	}
	measureName = regexp.MustCompile(`^(weight|count|freq|value|score|rating|sign|time|timestamp|date|year|indexlevel0)$`)
)

const idStem = `(node|vertex|user)?(id)?`

// namedEnds finds the columns that are named as an edge's two ends.
func namedEnds(names []string) (found ends, ok bool) {
	stems := [2]map[string]int{{}, {}}
	for column, name := range names {
		for side, pattern := range endNames {
			parts := pattern.FindStringSubmatch(key(name))
			if parts == nil {
				continue
			}
			stem := strings.Join(parts[1:], "")
			if stems[side][stem] = column; ok && !isSpanName(names[found[0]]) {
				continue
			}
			if other, paired := stems[1-side][stem]; paired {
				found[side], found[1-side], ok = column, other, true
			}
		}
	}
	return found, ok
}

// isSpanName reports whether a column's name may as well open a span of time.
func isSpanName(name string) bool { return key(name) == "start" || key(name) == "from" }

// givenEnds finds the columns that the user has given by name, or by number from 1.
func givenEnds(columns, names []string) (found ends, ok bool) {
	byNumber := !slices.Contains(columns, "0") // which only pandas' header has
	for side, column := range columns {
		if number, err := strconv.Atoi(column); err == nil && number > 0 && byNumber {
			found[side] = number - 1
		} else if found[side] = slices.Index(names, column); found[side] < 0 {
			found[side] = slices.IndexFunc(names, func(name string) bool { return key(name) == key(column) && key(name) != "" })
		}
	}
	return found, min(found[0], found[1]) >= 0
}

// candidates lists the columns that may hold ids.
func candidates(names []string, body []row) []int {
	var columns []int
	for column := range max(usualWidth(body), len(names)) {
		if !every(body, column, func(cell string) bool { return cell == "" }) {
			columns = append(columns, column)
		}
	}
	for len(columns) > 2 && columns[0] < len(names) && indexName.MatchString(names[columns[0]]) {
		columns = columns[1:]
	}
	ids := slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		return measureName.MatchString(key(row{cells: names}.cell(column))) || holdsMeasures(body, column)
	})
	// Ids may look like measures, as arXiv's 0704.0001 does, but then both do.
	if len(ids) < 2 || ids[0] > columns[1] && holdsMeasures(body, columns[1]) && holdsMeasures(body, columns[0]) {
		return columns
	}
	return ids
}

// holdsMeasures reports whether a column has dates, or numbers of which some are
// fractions or negative.
func holdsMeasures(body []row, column int) bool {
	return !slices.ContainsFunc(body, func(r row) bool { return isWord(r.cell(column)) }) &&
		slices.ContainsFunc(body, func(r row) bool { return isMeasure(r.cell(column)) })
}

func isMeasure(cell string) bool {
	number, isNumber := textvalue.Number(cell, textvalue.Point)
	return isNumber && (number != math.Trunc(number) || -smallNumber < number && number < 0) || !isNumber && isTyped(cell)
}

// sharedEnds picks the two columns that share their ids. The usual ones, which
// are the first two unless others are named, keep their place more easily.
func (l *edgeLayout) sharedEnds(s *source, columns []int, usual ends, body []row) (ends, error) {
	if len(columns) > maxCandidates {
		return usual, l.unclear(s, usual)
	}
	pairs, err := l.overlaps(s, columns, usual)
	if err != nil {
		return usual, err
	}
	if len(pairs) == 1 {
		return usual, nil
	}
	equalRows := func(e ends) int {
		return count(body, func(r row) bool { return r.cell(e[0]) == r.cell(e[1]) && r.cell(e[0]) != "" })
	}
	// A column and its copy are not two ends.
	pairs = slices.DeleteFunc(pairs, func(p overlap) bool { return p.score == 0 || 2*equalRows(p.ends) > len(body) })
	if len(pairs) == 0 {
		return usual, l.unclear(s, usual)
	}
	best := slices.MaxFunc(pairs, func(a, b overlap) int { return cmp.Compare(a.score, b.score) })
	rivals := slices.DeleteFunc(slices.Clone(pairs), func(p overlap) bool {
		return p.score < best.score/3 || p.byChance && p.score < 0.9*best.score
	})
	// A name beside each id makes a second pair.
	if ids := slices.DeleteFunc(slices.Clone(rivals), func(p overlap) bool { return !l.namedID(p.ends[0]) || !l.namedID(p.ends[1]) }); len(ids) == 1 && len(rivals) == 2 {
		best, rivals = ids[0], ids
	}
	// Attributes of the two ends, such as their countries, are often equal, and
	// the words of names with blanks line up too.
	doubtful := best.byChance || 10*equalRows(best.ends) > len(body) || l.separator == blanks && l.header == nil && !mostly(body, best.ends[0], isDigits)
	usualShares := slices.ContainsFunc(pairs, func(p overlap) bool { return p.ends == usual })
	if len(rivals) > 1 || best.ends != usual && (doubtful || usualShares) {
		return usual, l.unclear(s, best.ends)
	}
	return best.ends, nil
}

func (l *edgeLayout) namedID(column int) bool { return strings.HasSuffix(key(l.name(column)), "id") }

func (l *edgeLayout) name(column int) string { return row{cells: l.names}.cell(column) }

// flag gives the value of --columns for two columns.
func (l *edgeLayout) flag(e ends) string {
	if a, b := l.name(e[0]), l.name(e[1]); a != b && plainName.MatchString(a) && plainName.MatchString(b) {
		return a + "," + b
	}
	return fmt.Sprintf("%d,%d", e[0]+1, e[1]+1)
}

var plainName = regexp.MustCompile(`^\pL[\pL\pN_.]{0,39}$`)

func (l *edgeLayout) unclear(s *source, likely ends) error {
	advice := ""
	if l.separator == blanks {
		advice = " If ids have blanks in them, put quotes around them or tabs between them."
	}
	return badinput.Errorf("%s: no two columns stand out by sharing their ids, so it is not clear which are an edge's ends; the first row is %.200q. "+
		"Name them or count them from 1, as in --columns %s, or call them source and target.%s", s.Path, l.firstRow, l.flag(likely), advice)
}
