package poll

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

// tabulator turns a dataset into rows.
type tabulator struct {
	data    *dataset
	queries *queries
	options Options
	// cells keeps the names of each table's groups.
	cells map[*table][]string

	rows        []Row
	differences []Difference
	trend       bool
	warnings    warnings
	deposit     []DepositTable
}

func newTabulator(data *dataset, o Options) *tabulator {
	t := &tabulator{data: data, queries: data.queries, options: o, cells: map[*table][]string{}}
	t.warnings.unreliable = t.warnings.addFindings("", data.analysis.Findings)
	return t
}

func (t *tabulator) tabulate() {
	t.rows = t.headlines()
	var distributions []Row
	for _, q := range t.queries.asked {
		if !q.isAverage() {
			distributions = append(distributions, t.distribution(q)...)
		}
	}
	t.rows = slices.Insert(t.rows, len(t.queries.averages()), distributions...)
	if len(t.queries.by) > 0 {
		t.tabulateGroups()
	}
	// A walk gives shares of links, but not their number.
	t.rows = slices.DeleteFunc(t.rows, Row.isUncounted)
}

func (row Row) isUncounted() bool {
	return row.Kind == KindSize && row.Per == PerLink && !row.Value.Known()
}

// headlines returns the shares, means and sizes outside the groups.
func (t *tabulator) headlines() (rows []Row) {
	for _, q := range t.queries.averages() {
		rows = append(rows, t.answer(q))
	}
	a := t.data.analysis
	degrees := a.WithDegrees()
	rows = append(rows,
		t.deposited(Row{Kind: KindSize, Interval: interval(a.Size)}, series{sample: a.Sample, values: slices.Repeat([]float64{1}, len(a.Sample.Nodes))}),
		t.deposited(Row{Kind: KindAvgDegree, Interval: interval(a.AvgDegree())}, series{sample: degrees, values: a.Degrees(degrees)}))
	// The posts of the accounts that --where rules out are not read, so then there is no total.
	if per := t.queries.rowPer(); per != "" && t.queries.where == nil {
		rows = append(rows, t.row(Row{Kind: KindSize, Per: per}, t.data.tableFor().count(func(int) bool { return true })))
	}
	if where := t.queries.where; where != nil {
		from := t.data.tableFor(where)
		inside := from.numbers(where)
		row := t.row(Row{Kind: KindSize, Per: t.queries.rowPer(), Where: where.source}, from.count(func(i int) bool { return inside[i] == 1 }))
		if answers := from.countAnswers(inside, func(int) bool { return true }); answers.Missing > 0 {
			answers.Denominator = "all " + t.queries.unit() + "; those with no answer are not counted in"
			row.Answers = answers
		}
		rows = append(rows, row)
	}
	return rows
}

// answer estimates a fraction or a mean in the whole sub-population.
func (t *tabulator) answer(q *query) Row {
	from := t.data.tableFor(q, t.queries.where)
	values, inside := from.numbers(q), from.numbers(t.queries.where)
	if strings.TrimSpace(q.source) == question.FieldDegree && from.sheet == nil {
		values = t.data.analysis.Degrees(from.sample)
	}
	values = only(values, func(i int) bool { return inside[i] == 1 })
	row := t.measure(q, from, values, func(i int) bool { return inside[i] != 0 }, "").Row
	if from.sheet == nil && from.ends == nil && t.warnings.addFindings("For "+q.source+": ", t.data.analysis.Check(from.sample, values)) {
		row.Verdict = Unreliable
	}
	return row
}

// measured is a row with the series behind it.
type measured struct {
	Row
	series
}

// measure estimates a fraction or a mean. values is NaN for the accounts that are outside
// --where or the group, and for those without an answer. asked tells the two apart, for
// the count of missing answers.
func (t *tabulator) measure(q *query, from *table, values []float64, asked func(i int) bool, group string) measured {
	s, row := from.weigh(values), t.asking(q, from, values, asked, group)
	row.among = s.sample.Answered(s.values)
	if s = s.answered(); len(s.values) > 0 {
		row.SE = Number(s.sample.StandardError(s.values))
	}
	return measured{t.row(row, s), s}
}

// asking returns a query's row without its estimate.
func (t *tabulator) asking(q *query, from *table, values []float64, asked func(i int) bool, group string) Row {
	answers := from.countAnswers(values, asked)
	answers.Denominator = t.denominator(group, answers.Missing > 0)
	return Row{Kind: q.kind(), Expr: q.source, Name: q.name, Per: t.queries.rowPer(), Where: t.options.Where, Group: group, Answers: answers}
}

// row fills in a row's estimate.
func (t *tabulator) row(row Row, s series) Row {
	return t.deposited(t.filled(row, s, s.estimate(row.Kind)), s)
}

// filled puts an estimate into a row, and marks the row if its series cannot be trusted.
func (t *tabulator) filled(row Row, s series, e weights.Estimate) Row {
	if row.Accounts = cmp.Or(row.Accounts, s.accounts); s.few {
		e.Doubt = weights.FewAccounts
	}
	if row.Interval, row.Thin, row.doubt = interval(e), e.Doubt != weights.NoDoubt, e.Doubt; row.Kind != KindSize {
		row.EffectiveN = Number(e.EffectiveN)
	}
	if s.imputed > mostImputed || s.imputed > 0 && s.sample.Exact {
		row.flawed = true
		t.warnings.warn("The keenest posters' feeds were cut short, and the posts that were read stand in for the others.",
			"The rows that rest much on those are unreliable.", "Give a later --posts-since, or a larger --budget, which reads feeds further.")
	}
	if s.from == nil {
		return row
	}
	for _, trouble := range s.from.troubles {
		row.flawed = true
		t.warnings.warn(trouble.Found, trouble.Means, trouble.Do)
	}
	if t.options.Rows {
		row.Weights = s.from.stage + question.FieldWeight
	}
	return row
}

// deposited adds what reproduces a row to the deposit, if one is asked for.
func (t *tabulator) deposited(row Row, s series) Row {
	if t.options.Deposit && row.Value.Known() && len(s.values) > 0 {
		table := DepositTable{Estimate: row, Scale: s.sample.Scale, Unseen: s.sample.Unseen, Rows: s.sample.Pool(s.values)}
		if row.Kind == KindSize && row.Where == "" && row.Group == "" && row.Per == "" {
			table.Seen = t.data.analysis.Seen
		}
		t.deposit = append(t.deposit, table)
	}
	return row
}

func (t *tabulator) denominator(group string, someMissing bool) string {
	unit := t.queries.unit()
	if t.queries.per == PerPost {
		unit += t.options.window()
	}
	who := unit
	if t.queries.where != nil {
		who += " where " + t.queries.where.source
	}
	if group != "" {
		who += " in the group " + group
	}
	switch {
	case someMissing && who == unit:
		return who + " that have an answer"
	case someMissing:
		return who + ", if they have an answer"
	}
	return "all " + who
}

// withinMargin reports whether each fraction's margin is at most so many times the one
// asked for. Without a fraction, it judges the means and the sizes. An unreliable result
// is never within the margin, so the crawl goes on.
func (t *tabulator) withinMargin(times float64) bool {
	margin := t.options.Margin
	// If only the head of a list was read, its margin is 0 but says nothing about the rest.
	headOnly := t.data.analysis.HeadOnly && t.data.analysis.Sample.Exact
	return !t.warnings.unreliable && !headOnly && !slices.ContainsFunc(t.rows, func(row Row) bool {
		if row.Verdict == Unreliable && row.Group == "" {
			return true
		}
		counts := row.Kind == KindFraction || len(t.options.Fractions) == 0 && (row.Kind == KindMean || row.Kind == KindSize)
		target := Number(times * margin.Width)
		if margin.Relative {
			target *= max(row.Value, -row.Value)
		}
		within := row.High-row.Value <= target && row.Value-row.Low <= target
		return counts && !within && (!row.Thin || row.Group == "")
	})
}
