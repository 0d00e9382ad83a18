package poll

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Levels are the quantiles that [Options.Quantiles] gives.
var Levels = []float64{0.1, 0.25, 0.5, 0.75, 0.9, 0.99}

const (
	// mostValues is the number of commonest values that [Options.Tops] gives.
	mostValues = 20
	// A value that fewer than fewestHolders of the sampled accounts have may be among the
	// commonest by luck alone, so its row is doubted.
	fewestHolders = 10
)

// distribution returns the rows of a query's quantiles or commonest values.
func (t *tabulator) distribution(q *query) []Row {
	from := t.data.tableFor(q, t.queries.where)
	inside := from.numbers(t.queries.where)
	isInside, asked := func(i int) bool { return inside[i] == 1 }, func(i int) bool { return inside[i] != 0 }
	if q.kind() == KindTop {
		return t.commonest(q, from, isInside, asked)
	}
	return t.quantiles(q, from, only(from.numbers(q), isInside), asked, "")
}

// quantiles returns a row for each of [Levels]. Its arguments are those of
// [tabulator.measure].
func (t *tabulator) quantiles(q *query, from *table, values []float64, asked func(i int) bool, group string) (rows []Row) {
	s, row := from.weigh(values), t.asking(q, from, values, asked, group)
	for at, e := range s.sample.Quantiles(s.values, Levels) {
		row.Q = Levels[at]
		rows = append(rows, t.filled(row, s, e))
	}
	return rows
}

// commonest ranks the values by their shares, which add up to more than 1 for a list.
func (t *tabulator) commonest(q *query, from *table, inside, asked func(i int) bool) (rows []Row) {
	none, holders := slices.Repeat([]float64{math.NaN()}, from.size), map[string][]int{}
	for i := range from.size {
		if !inside(i) {
			continue
		}
		values, answered := q.expr.Values(from.account(i, q.namesID()))
		if answered {
			none[i] = 0
		}
		for _, value := range values {
			holders[value] = append(holders[value], i)
		}
	}
	_, own := from.own(none)
	sizes := make(map[string]float64, len(holders))
	for value, positions := range holders {
		for _, i := range positions {
			if i < len(own) {
				sizes[value] += own[i]
			}
		}
	}
	ranked, blank := largestFirst(sizes), t.asking(q, from, none, asked, "")
	if len(ranked) == 0 {
		return []Row{t.filled(blank, from.weigh(none), weights.Unknown())}
	}
	for _, value := range ranked[:min(mostValues, len(ranked))] {
		values, row := slices.Clone(none), blank
		for _, i := range holders[value] {
			values[i] = 1
		}
		s := from.weigh(values)
		row.Group, row.Accounts = value, from.accountsAmong(func(i int) bool { return values[i] == 1 })
		e := s.estimate(KindFraction)
		if len(ranked) > mostValues && row.Accounts < fewestHolders && !s.sample.Exact {
			e.Doubt = weights.FewAccounts
		}
		rows = append(rows, t.filled(row, s, e))
	}
	return rows
}

func largestFirst(sizes map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
}
