package question

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/table"
)

// Any run of rows in the order of drawing is a random sample. The rows that a
// sort or a filter brings to the top are not.

const (
	// mostSkipped is the share of a run's rows that may lack a label.
	mostSkipped = 0.1
	// mostRankScore is passed by chance in one column of 5,000.
	mostRankScore = 3.7
)

// randomSample tells which rows the labels speak for, and refuses a sheet whose
// labelled rows were picked. A question mark shows that a row was not passed over.
func (l *Labels) randomSample(accounts []LabelRow, labels []string) (sampled func(row int) bool, err error) {
	done := make([]bool, l.sheet.Rows())
	for _, account := range accounts {
		isDone := slices.ContainsFunc(account.rows, func(row int) bool {
			return slices.ContainsFunc(labels, func(name string) bool { return l.columns[name].Text(row) != "" })
		})
		for _, row := range account.rows {
			done[row] = isDone
		}
	}
	sampled = func(int) bool { return true }
	if l.columns[FieldDrawOrder] != nil && slices.Contains(done, true) {
		if sampled, err = l.labelledRun(accounts, done); err != nil {
			return nil, err
		}
	}
	var rows []int
	for _, account := range accounts {
		if at := slices.IndexFunc(account.rows, sampled); at >= 0 {
			rows = append(rows, account.rows[at])
		}
	}
	if name := l.pickedBy(rows, done); name != "" {
		return nil, badinput.Errorf("%s: the rows with a label differ in %s from those without, as after a sort or a filter, so they are no random sample; "+
			"label the other rows too, with ? where you cannot tell", l.path, name)
	}
	return sampled, nil
}

// labelledRun finds the stretch of the order of drawing that has been labelled.
// It adds to l.Blank the rows of that stretch that were deleted.
func (l *Labels) labelledRun(accounts []LabelRow, done []bool) (inRun func(row int) bool, err error) {
	draws, doneAt := make([]int, len(done)), map[int]bool{}
	for row := range draws {
		number, _ := l.value(FieldDrawOrder, row, adapters.Number)
		if number.Number < 1 || number.Number > math.MaxInt32 {
			return nil, l.errorAt(row, "the row has no number in %s; keep that column as `sample` wrote it", FieldDrawOrder)
		}
		draws[row] = int(number.Number)
		others, seen := doneAt[draws[row]] // Several sheets may have been joined.
		doneAt[draws[row]] = done[row] && (others || !seen)
	}
	first, last := math.MaxInt32, 0
	for _, account := range accounts {
		// A label also fills the account's later draws, far beyond the run.
		if row := slices.MinFunc(account.rows, func(a, b int) int { return draws[a] - draws[b] }); done[row] {
			first, last = min(first, draws[row]), max(last, draws[row])
		}
	}
	for doneAt[last+1] {
		last++
	}
	maps.DeleteFunc(doneAt, func(draw int, _ bool) bool { return draw < first || draw > last })
	length := last - first + 1
	l.Blank = length - len(doneAt)
	maps.DeleteFunc(doneAt, func(_ int, isDone bool) bool { return !isDone })
	if skipped := length - len(doneAt); float64(skipped) > max(1, mostSkipped*float64(length)) {
		gap := first
		for doneAt[gap] {
			gap++
		}
		return nil, badinput.Errorf("%s: %d of the rows %d to %d in %s are blank or deleted, as after a sort or a filter, so the labelled ones are no random sample; "+
			"sort by %[5]s and fill the gaps from %d on, with ? where you cannot tell", l.path, skipped, first, last, FieldDrawOrder, gap)
	}
	return func(row int) bool { return first <= draws[row] && draws[row] <= last }, nil
}

// pickedBy names a column in which the rows that are done rank above or below
// the others, beyond chance.
func (l *Labels) pickedBy(rows []int, done []bool) string {
	byID := func(a, b int) int { return compareText(l.sheet.ID(a), l.sheet.ID(b)) }
	byNumericID := func(a, b int) int { return cmp.Or(len(l.sheet.ID(a))-len(l.sheet.ID(b)), byID(a, b)) }
	if max(rankScore(rows, done, byID), rankScore(rows, done, byNumericID)) > mostRankScore {
		return FieldID
	}
	for _, column := range l.shown {
		if rankScore(rows, done, orderOf(column, len(done))) > mostRankScore {
			return column.Name
		}
	}
	return ""
}

func compareText(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }

// orderOf compares rows as a spreadsheet sorts them by a column.
func orderOf(column *table.Column, rows int) func(a, b int) int {
	values := make([]adapters.Value, rows)
	for row := range values {
		values[row] = column.Value(row)
		values[row].Text = strings.ToLower(column.Text(row))
	}
	return func(a, b int) int {
		x, y := values[a], values[b]
		return cmp.Or(cmp.Compare(y.Type, x.Type), cmp.Compare(x.Number, y.Number), x.Time.Compare(y.Time), strings.Compare(x.Text, y.Text))
	}
}

// rankScore is |z| in Wilcoxon's rank-sum test, with ties at their mean rank:
//
//	z = Σ_done r / √(m(n−m) / (n(n−1)) · Σ r²)
//
// for m of n rows done, and ranks r that are centred on 0.
func rankScore(rows []int, done []bool, compare func(a, b int) int) float64 {
	if !slices.ContainsFunc(rows, func(row int) bool { return !done[row] }) {
		return 0
	}
	rows = slices.SortedFunc(slices.Values(rows), compare)
	var sum, squares, m float64
	n := float64(len(rows))
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && compare(rows[from], rows[to]) == 0 {
			to++
		}
		rank := (float64(from+to) - n) / 2
		for _, row := range rows[from:to] {
			if squares += rank * rank; done[row] {
				sum, m = sum+rank, m+1
			}
		}
	}
	if squares == 0 || m == 0 {
		return 0
	}
	return math.Abs(sum) / math.Sqrt(m*(n-m)/(n*(n-1))*squares)
}
