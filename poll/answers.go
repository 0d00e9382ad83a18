package poll

import (
	"cmp"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/packed"
	"github.com/crawlsample/crawlsample/internal/question"
)

// earlyAnswers holds a query's answer for each node, worked out when the node is
// seen. That takes 8 bytes, where its fields could take hundreds.
type earlyAnswers struct {
	// byNode holds numbers, or for a category the positions of its names.
	byNode []float64
	names  packed.Set
	// blank is the answer for a node whose fields no page has shown.
	blank float64
}

// answerEarly picks the queries that need the site's fields alone, and returns
// the fields that the others name. A second stage asks about accounts of its own,
// and so needs all the fields.
func (qs *queries) answerEarly(sampling bool) (names []string) {
	oneStage := !sampling && !needsOfAll(qs.all()...).any(needSubsample|needLabels)
	for _, q := range qs.all() {
		if oneStage && !q.needs.any(needDegree) && !q.expr.Uses(question.FieldID) {
			q.early = new(earlyAnswers)
			q.early.blank = q.answerOf(question.Account{})
			q.expr.ForgetFailures()
			qs.early = append(qs.early, q)
		} else {
			names = append(names, q.expr.Names()...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { _, ok := qs.site.Fields[name]; return !ok })
}

func (q *query) answerOf(account question.Account) float64 {
	if q.want == question.Category {
		return float64(q.early.names.Add([]byte(cmp.Or(q.expr.Group(account), GroupMissing))))
	}
	return q.expr.Number(account)
}

func (q *query) note(v estimators.Node, account question.Account) {
	for len(q.early.byNode) <= int(v) {
		q.early.byNode = append(q.early.byNode, q.early.blank)
	}
	q.early.byNode[v] = q.answerOf(account)
}

func (a *earlyAnswers) of(v estimators.Node) float64 {
	if int(v) < len(a.byNode) {
		return a.byNode[v]
	}
	return a.blank
}
