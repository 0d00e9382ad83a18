package poll

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

// DataFrame is the weighted sample, a row for each member. It holds personal data.
type DataFrame struct {
	Rows    int
	Columns []Column
}

// Column is one column of a [DataFrame]. At is not safe for concurrent use.
type Column struct {
	Name string
	At   func(row int) adapters.Value
}

// The prefixes of the weights of a [DataFrame]'s further stages.
const (
	stageProfile    = "profile_"
	stagePosts      = "posts_"
	stageClassifier = "classifier_"
	stagePanel      = "panel_"
)

// stage is one set of weights.
type stage struct {
	prefix string
	sample *weights.Sample
}

// add appends a column. One whose name is taken gets underscores after it.
func (f *DataFrame) add(name string, at func(row int) adapters.Value) {
	for f.has(name) {
		name += "_"
	}
	f.Columns = append(f.Columns, Column{name, at})
}

func (f *DataFrame) has(name string) bool {
	return slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Name == name })
}

// dataFrame lays out a tabulated study.
func (s *study) dataFrame(ctx context.Context, d *dataset) (*DataFrame, *Replication, error) {
	first := d.tableFor()
	stages := []stage{{"", first.sample}}
	if s.queries.per == PerAccount {
		stages = append(stages, d.furtherStages(first)...)
	}
	nodes, rowOf := []known.Node{}, map[known.Node]int{}
	for _, stage := range stages {
		for _, v := range stage.sample.Nodes {
			if _, seen := rowOf[v]; !seen {
				rowOf[v], nodes = len(nodes), append(nodes, v)
			}
		}
	}
	member, fields := func(row int) question.Account { return first.account(row, true) }, s.queries.shown
	if s.queries.per == PerAccount {
		accounts, err := d.wholeAccounts(ctx, nodes)
		if err != nil {
			return nil, nil, err
		}
		member, fields = func(row int) question.Account { return accounts[row] }, slices.Concat(s.queries.siteColumns(), s.queries.classifierFields())
	}

	// The weights are named first, so that no field can take their names.
	f := &DataFrame{Rows: len(nodes)}
	replication := f.addWeights(stages, rowOf)
	weightColumns := len(f.Columns)
	f.add(question.FieldID, func(row int) adapters.Value { return textValue(member(row).ID) })
	if s.queries.per == PerAccount {
		f.add(question.FieldDegree, func(row int) adapters.Value {
			if degree := member(row).Degree; degree != question.UnknownDegree {
				return numberValue(float64(degree))
			}
			return adapters.Value{}
		})
	}
	for _, name := range fields {
		f.add(name, func(row int) adapters.Value { return member(row).Fields.Get(name) })
	}
	if first.imputed != nil {
		f.add("imputed", func(row int) adapters.Value { return adapters.Value{Type: adapters.Bool, Bool: first.imputed[row]} })
	}
	if d.analysis.Revisited != nil {
		g := s.crawl.Graph()
		f.add("left", func(row int) adapters.Value {
			return adapters.Value{Type: adapters.Bool, Bool: g.WallOf(nodes[row]) != known.NoWall}
		})
	}
	for _, q := range s.queries.all() {
		if !q.needs.any(needLabels) && !f.has(q.source) {
			f.add(q.source, func(row int) adapters.Value { return q.value(member(row)) })
		}
	}
	f.Columns = slices.Concat(f.Columns[weightColumns:], f.Columns[:weightColumns])
	return f, replication, nil
}

// furtherStages lists the weights that some questions need in place of the first.
func (d *dataset) furtherStages(first *table) (stages []stage) {
	for _, n := range d.queries.rowNeeds() {
		from := d.accountsFor(n &^ needLabels)
		if from.stage != first.stage && !slices.ContainsFunc(stages, func(s stage) bool { return s.prefix == from.stage }) {
			stages = append(stages, stage{from.stage, from.sample})
		}
	}
	if revisited := d.analysis.Revisited; revisited != nil {
		stages = append(stages, stage{stagePanel, revisited.Sample})
	}
	return stages
}

// addWeights gives a row the weight 0 in a stage that it is not part of.
func (f *DataFrame) addWeights(stages []stage, rowOf map[known.Node]int) *Replication {
	var samples []*weights.Sample
	for _, stage := range stages {
		samples = append(samples, stage.sample)
	}
	samples = weights.Align(samples...)
	for at, sample := range samples {
		for r, byNode := range append([][]float64{sample.Full}, sample.Replicates()...) {
			byRow, name := make([]float64, f.Rows), fmt.Sprint("rep_", r)
			for i, v := range sample.Nodes {
				byRow[rowOf[v]] += byNode[i]
			}
			if r == 0 {
				name = question.FieldWeight
			}
			f.add(stages[at].prefix+name, func(row int) adapters.Value { return numberValue(byRow[row]) })
		}
	}
	return &Replication{Replicates: samples[0].ReplicateCount(), Scale: samples[0].Scale}
}

// wholeAccounts returns nodes with all their fields, and what the second stage has added.
func (d *dataset) wholeAccounts(ctx context.Context, nodes []known.Node) ([]question.Account, error) {
	accounts, err := d.accounts.whole(ctx, nodes)
	if err != nil || d.stage == nil {
		return accounts, err
	}
	enriched := make(map[string]question.Account, len(d.stage.accounts))
	for _, account := range d.stage.accounts {
		enriched[account.ID] = account
	}
	for i, account := range accounts {
		more := enriched[account.ID]
		accounts[i].Posts = more.Posts
		accounts[i].Fields += filterFields(more.Fields, func(name string) bool { return !d.queries.site.Has(name) })
	}
	return accounts, nil
}

// siteColumns names the site's fields, in its order.
func (qs *queries) siteColumns() (names []string) {
	for _, field := range qs.traits.Fields {
		if field.Name != question.FieldID && field.Name != question.FieldDegree {
			names = append(names, field.Name)
		}
	}
	return names
}

// value is an account's answer, with 1 and 0 for true and false.
func (q *query) value(account question.Account) adapters.Value {
	switch q.want {
	case question.Category:
		return textValue(q.group(account))
	case question.List:
		if values, answered := q.expr.Values(account); answered {
			return adapters.Value{Type: adapters.TextList, List: values}
		}
		return adapters.Value{}
	default:
		return numberValue(q.expr.Number(account))
	}
}

func textValue(text string) adapters.Value { return adapters.Value{Type: adapters.Text, Text: text} }

func numberValue(x float64) adapters.Value {
	if math.IsNaN(x) {
		return adapters.Value{}
	}
	return adapters.Value{Type: adapters.Number, Number: x}
}
