package poll

import (
	"cmp"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/question"
)

// panel is a weighted set of accounts on which some expressions can be answered.
type panel struct {
	// weights are those of the crawl's nodes, which come last among the accounts.
	weights *estimators.Weights
	// account returns one of size accounts.
	account func(i int, withID bool) question.Account
	size    int
	// sheet is set when the accounts begin with labelled rows.
	sheet *sheetLayout
}

// sheetLayout describes a panel that starts with the labelled accounts. With a
// classifier, the same accounts follow as it sees them, and then the crawl's.
type sheetLayout struct {
	weights   []float64
	predicted bool
	// partial marks rows from a sub-population, whose weights add up to no size.
	partial bool
}

func (s *survey) crawledPanel(w *estimators.Weights) *panel {
	return &panel{weights: w, size: len(w.Nodes), account: func(i int, withID bool) question.Account {
		return s.account(w.Nodes[i], withID)
	}}
}

func listPanel(w *estimators.Weights, accounts []question.Account) *panel {
	return &panel{weights: w, size: len(accounts), account: func(i int, _ bool) question.Account { return accounts[i] }}
}

// numbers answers a query for each account; with 1 throughout if there is none.
func (p *panel) numbers(q *query) []float64 {
	values := slices.Repeat([]float64{1}, p.size)
	if q != nil && q.early != nil {
		for i, v := range p.weights.Nodes {
			values[i] = q.early.of(v)
		}
	} else if q != nil {
		withID := q.expr.Uses(question.FieldID)
		for i := range values {
			values[i] = q.expr.Number(p.account(i, withID))
		}
	}
	return values
}

func (p *panel) groups(q *query) []string {
	names, withID := make([]string, p.size), q.expr.Uses(question.FieldID)
	for i := range names {
		if q.early != nil {
			names[i] = q.early.names.At(int(q.early.of(p.weights.Nodes[i])))
		} else {
			names[i] = cmp.Or(q.expr.Group(p.account(i, withID)), GroupMissing)
		}
	}
	return names
}

// series is values with the weights under which they give an estimate.
type series struct {
	weights *estimators.Weights
	values  []float64
}

// weigh turns a value for each account into a series.
func (p *panel) weigh(values []float64) series {
	if p.sheet == nil {
		return series{p.weights, values}
	}
	rows, labels := len(p.sheet.weights), estimators.Labels{Weights: p.sheet.weights}
	if p.sheet.predicted {
		labels.Predicted, labels.Crowd = values[rows:2*rows], values[2*rows:]
	}
	weights := labels.Weigh(p.weights)
	weights.Sized = weights.Sized && !p.sheet.partial
	return series{weights, values[:rows]}
}

// own returns the values and plain weights of the accounts that an estimate is
// made of: the labelled ones, if there are any.
func (p *panel) own(values []float64) (own, weights []float64) {
	if p.sheet != nil {
		return values[:len(p.sheet.weights)], p.sheet.weights
	}
	return values, p.weights.Full
}

// only keeps the values that pass, and makes the others NaN.
func only(values []float64, passes func(i int) bool) []float64 {
	kept := slices.Clone(values)
	for i := range kept {
		if !passes(i) {
			kept[i] = math.NaN()
		}
	}
	return kept
}

func indicator(size int, is func(i int) bool) []float64 {
	values := make([]float64, size)
	for i := range values {
		if is(i) {
			values[i] = 1
		}
	}
	return values
}

func (s series) estimate(kind Kind) estimators.Estimate {
	switch {
	case len(s.values) == 0:
		return estimators.Unknown()
	case kind == KindFraction:
		return s.weights.Share(s.values)
	case kind == KindSize:
		return s.weights.Total(s.values)
	}
	return s.weights.Mean(s.values)
}

// exceptions counts the values that differ from one that most accounts have. If
// there is no such value, it is at least half of them.
func (s series) exceptions() (count int) {
	var usual float64
	lead := 0
	for _, x := range s.values { // Boyer and Moore's majority vote
		switch {
		case math.IsNaN(x):
		case lead == 0 || x == usual:
			usual, lead = x, lead+1
		default:
			lead--
		}
	}
	for _, x := range s.values {
		if x != usual && !math.IsNaN(x) {
			count++
		}
	}
	return count
}

func (s series) minus(other series) estimators.Estimate {
	if s.weights == other.weights {
		return s.weights.Difference(s.values, other.values)
	}
	blank := slices.Repeat([]float64{math.NaN()}, len(s.values))
	return s.weights.Beside(other.weights).Difference(slices.Concat(s.values, blank), slices.Concat(blank, other.values))
}

func interval(e estimators.Estimate) Interval {
	return Interval{Number(e.Value), Number(e.Low), Number(e.High)}
}
