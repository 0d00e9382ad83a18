package poll

import (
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

	rows        []Row
	differences []Difference
	warnings    warnings
	deposit     []DepositTable
}

func newTabulator(data *dataset, o Options) *tabulator {
	t := &tabulator{data: data, queries: data.queries, options: o}
	t.warnings.unreliable = t.warnings.addFindings("", data.analysis.Findings)
	return t
}

func (t *tabulator) tabulate() {
	t.rows = t.headlines()
	if len(t.queries.by) > 0 {
		t.tabulateGroups()
	}
}

// headlines returns the rows outside the groups.
func (t *tabulator) headlines() (rows []Row) {
	for _, q := range t.queries.asked {
		rows = append(rows, t.answer(q))
	}
	a := t.data.analysis
	degrees := a.WithDegrees()
	rows = append(rows,
		t.deposited(Row{Kind: KindSize, Interval: interval(a.Size)}, series{a.Sample, slices.Repeat([]float64{1}, len(a.Sample.Nodes))}),
		t.deposited(Row{Kind: KindAvgDegree, Interval: interval(a.AvgDegree())}, series{degrees, a.Degrees(degrees)}))
	if where := t.queries.where; where != nil {
		from := t.data.tableFor(where)
		inside := from.numbers(where)
		row := t.row(Row{Kind: KindSize, Where: where.source}, from.weigh(indicator(from.size, func(i int) bool { return inside[i] == 1 })))
		if answers := from.countAnswers(inside, func(int) bool { return true }); answers.Missing > 0 {
			answers.Denominator = "all " + t.queries.traits.Unit + "; those with no answer are not counted in"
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
	isDegree := strings.TrimSpace(q.source) == question.FieldDegree && from.sheet == nil
	if isDegree {
		values = t.data.analysis.Degrees(from.sample)
	}
	if values = only(values, func(i int) bool { return inside[i] == 1 }); !isDegree {
		t.tune(from, values)
	}
	row := t.measure(q, from, values, func(i int) bool { return inside[i] != 0 }, "").Row
	if from.sheet == nil && t.warnings.addFindings("For "+q.source+": ", t.data.analysis.Check(from.sample, values)) {
		row.Verdict = Unreliable
	}
	return row
}

// tune lets the analysis sharpen the weights of a table that has all its nodes.
func (t *tabulator) tune(from *table, values []float64) {
	if from.sheet == nil && from.sample == t.data.analysis.Sample && from.size > 0 {
		from.sample = t.data.analysis.Tuned(values)
	}
}

// measured is a row with the series behind it.
type measured struct {
	Row
	series
}

// measure estimates from values that are NaN for all but the accounts that
// count. asked marks those that would count if they had an answer.
func (t *tabulator) measure(q *query, from *table, values []float64, asked func(i int) bool, group string) measured {
	answers := from.countAnswers(values, asked)
	answers.Denominator = t.denominator(group, answers.Missing > 0)
	s := from.weigh(values)
	row := Row{Kind: q.kind(), Expr: q.source, Where: t.options.Where, Group: group, Answers: answers, among: s.sample.Answered(s.values)}
	return measured{t.row(row, s), s}
}

// row fills in a row's estimate.
func (t *tabulator) row(row Row, s series) Row {
	e := s.estimate(row.Kind)
	if row.Interval, row.Thin, row.doubt = interval(e), e.Doubt != weights.NoDoubt, e.Doubt; row.Kind != KindSize {
		row.EffectiveN = Number(e.EffectiveN)
	}
	return t.deposited(row, s)
}

// deposited adds what reproduces a row to the deposit, if one is asked for.
func (t *tabulator) deposited(row Row, s series) Row {
	if t.options.Deposit && row.Value.Known() && len(s.values) > 0 {
		t.deposit = append(t.deposit, DepositTable{Estimate: row, Scale: s.sample.Scale, Unseen: s.sample.Unseen, Rows: s.sample.Pool(s.values)})
	}
	return row
}

func (t *tabulator) denominator(group string, someMissing bool) string {
	unit := t.queries.traits.Unit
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

// withinMargin reports whether the fractions are within so many times the margin,
// or the means and sizes where no fraction is asked. Walkers that disagree go on.
func (t *tabulator) withinMargin(times float64) bool {
	margin := t.options.Margin
	return !t.warnings.unreliable && !slices.ContainsFunc(t.rows, func(row Row) bool {
		if row.Verdict == Unreliable && row.Group == "" {
			return true
		}
		counts := row.Kind == KindFraction || len(t.options.Fractions) == 0 && row.Kind != KindAvgDegree
		target := Number(times * margin.Width)
		if margin.Relative {
			target *= max(row.Value, -row.Value)
		}
		within := row.High-row.Value <= target && row.Value-row.Low <= target
		return counts && !within && (!row.Thin || row.Group == "")
	})
}
