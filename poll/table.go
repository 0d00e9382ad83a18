package poll

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/packed"
	"github.com/crawlsample/crawlsample/internal/question"
)

// table is a weighted set of accounts on which some expressions can be answered.
type table struct {
	// sample weighs the accounts that come from the crawl. With a sheet, the labelled
	// accounts come before those.
	sample *weights.Sample
	// account returns one of size accounts.
	account func(i int, withID bool) question.Account
	size    int
	// early holds the answers that were worked out as the nodes were seen.
	early []*earlyAnswers
	// sheet is set when the accounts begin with labelled rows.
	sheet *sheetLayout
	// stage is the prefix of its weights in a [DataFrame].
	stage string
	// troubles say why its weights are not what was asked for.
	troubles []Warning

	// ends says whose each row is: for posts one list, with each post's author, and for
	// links two, with the accounts at either end. It is nil for accounts.
	ends [][]int
	// imputed marks the posts that stand in for unread ones.
	imputed []bool
}

// sheetLayout describes a table that starts with the labelled accounts and their labels.
// If predicted is set, the same accounts follow with the classifier's answers, and then
// the accounts of the subsample.
type sheetLayout struct {
	weights   []float64
	predicted bool
	// partial is set if the sheet was drawn from a sub-population. Its weights then do not
	// add up to the population's size.
	partial bool
}

func listTable(w *weights.Sample, accounts []question.Account) *table {
	return &table{sample: w, size: len(accounts), account: func(i int, _ bool) question.Account { return accounts[i] }}
}

func (t *table) earlyAnswers(q *query) *earlyAnswers {
	if at := slices.IndexFunc(t.early, func(e *earlyAnswers) bool { return e.query == q }); at >= 0 {
		return t.early[at]
	}
	return nil
}

// numbers gives each account's answer to a query. A nil query gives 1 for all.
func (t *table) numbers(q *query) []float64 {
	values := slices.Repeat([]float64{1}, t.size)
	if early := t.earlyAnswers(q); early != nil {
		for i, v := range t.sample.Nodes {
			values[i] = early.of(v)
		}
	} else if q != nil {
		withID := q.namesID()
		for i := range values {
			values[i] = q.expr.Number(t.account(i, withID))
		}
	}
	return values
}

// numbersWhere is [table.numbers] for the accounts that meet a condition, and NaN for the others.
func (t *table) numbersWhere(q, where *query) []float64 {
	inside := t.numbers(where)
	return only(t.numbers(q), func(i int) bool { return inside[i] == 1 })
}

// groups names each account's cell of the cross-table of some queries.
func (t *table) groups(by []*query) []string {
	names := make([]string, t.size)
	for position, q := range by {
		early, withID := t.earlyAnswers(q), q.namesID()
		for i := range names {
			if position > 0 {
				names[i] += GroupJoint
			}
			if early != nil {
				names[i] += early.names.At(int(early.of(t.sample.Nodes[i])))
			} else {
				names[i] += q.group(t.account(i, withID))
			}
		}
	}
	return names
}

// countAnswers counts the accounts that were asked, with and without an answer.
func (t *table) countAnswers(values []float64, asked func(i int) bool) *Answers {
	values, own := t.own(values)
	missing := only(indicator(len(values), func(i int) bool { return math.IsNaN(values[i]) }), asked)
	return &Answers{
		Answered:     floats.Count(func(x float64) bool { return x == 0 }, missing),
		Missing:      floats.Count(func(x float64) bool { return x == 1 }, missing),
		MissingShare: Number(min(1, max(0, weights.Average(own, missing)))),
	}
}

// accountsAmong counts the distinct accounts that the passing rows belong to. For links it
// counts each end, and returns the smaller number.
func (t *table) accountsAmong(passes func(i int) bool) int {
	_, own := t.own(make([]float64, t.size))
	fewest := int(floats.Sum(indicator(len(own), passes)))
	for _, owners := range t.ends {
		var seen packed.Array[bool]
		distinct := 0
		for i, owner := range owners {
			if passes(i) && !seen.Get(owner) {
				*seen.Reach(owner) = true
				distinct++
			}
		}
		fewest = min(fewest, distinct)
	}
	return fewest
}

// count is the series whose total is the number of rows that pass.
func (t *table) count(passes func(i int) bool) series {
	return t.weighDescribing(indicator(t.size, passes), passes)
}

// describe sets a series' accounts, few and imputed from the posts or links that pass.
func (t *table) describe(s *series, passes func(i int) bool) {
	if t.ends != nil {
		s.accounts = t.accountsAmong(passes)
		s.few = !t.sample.Exact && s.accounts > 0 && min(float64(s.accounts), t.sample.Owners(t.ends[0], passes)) < weights.FewestAccounts
	}
	if t.imputed != nil {
		s.imputed = weights.Average(t.sample.Full, only(indicator(t.size, func(i int) bool { return t.imputed[i] }), passes))
	}
}

// weigh turns a value for each account into a series.
func (t *table) weigh(values []float64) series {
	return t.weighDescribing(values, func(i int) bool { return isAnswer(values[i]) })
}

func (t *table) weighDescribing(values []float64, counts func(i int) bool) series {
	s := series{sample: t.sample, values: values, from: t}
	if t.ends != nil {
		s.sample, s.values = t.sample.Merge(t.ends[0], values)
		t.describe(&s, counts)
	}
	if t.sheet == nil {
		return s
	}
	labels, own := t.labels(values)
	sample := labels.Weigh(t.sample)
	sample.Sized = sample.Sized && !t.sheet.partial
	return series{sample: sample, values: own}
}

// labels splits the values of a table with a sheet into the predictions and the rows' own.
func (t *table) labels(values []float64) (labels weights.Labels, own []float64) {
	rows := len(t.sheet.weights)
	if labels.Weights = t.sheet.weights; t.sheet.predicted {
		labels.Predicted, labels.Crowd = values[rows:2*rows], values[2*rows:]
	}
	return labels, values[:rows]
}

// own returns the values and the weights of the rows that were observed directly: the
// labelled accounts if there is a sheet, and else all rows.
func (t *table) own(values []float64) (own, plain []float64) {
	if t.sheet != nil {
		return values[:len(t.sheet.weights)], t.sheet.weights
	}
	return values, t.sample.Full
}
