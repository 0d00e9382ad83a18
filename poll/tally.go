package poll

import (
	"context"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
)

// fewestAccounts is the number of accounts, real or effective, below which an
// estimate is thin.
const fewestAccounts = 30

// fewestExceptions is how many accounts must differ from the usual value for the
// spread of a mean to be known.
const fewestExceptions = 10

// tally turns the crawl so far into estimates.
type tally struct {
	*survey
	analysis *estimators.Analysis
	// stage and sheet are nil until they have been read, if they are needed at all.
	stage *secondStage
	sheet *labelled

	rows        []Row
	differences []Difference
	findings    []estimators.Finding
	deposit     []DepositTable
	// depositing is set while the rows are those of a result.
	depositing bool
}

func (s *survey) newTally() *tally { return &tally{survey: s, analysis: s.analyze()} }

// rowNeeds lists what each kind of row needs.
func (s *survey) rowNeeds() []needs {
	all := []needs{needsOfAll(s.where), needsOfAll(s.where, s.by)}
	for _, q := range s.asked {
		all = append(all, needsOfAll(q, s.where), needsOfAll(q, s.where, s.by))
	}
	return all
}

// complete runs the second stages, and fills in all rows.
func (t *tally) complete(ctx context.Context, may allowance) (err error) {
	var ofSheet, ofSubsample needs
	for _, n := range t.rowNeeds() {
		if n.any(needLabels) {
			ofSheet |= n
		}
		if n.any(needClassifier) || n&(needPosts|needLabels) == needPosts {
			ofSubsample |= n
		}
	}
	if ofSheet != 0 {
		if t.sheet, err = t.readLabelled(ctx, ofSheet); err != nil {
			return err
		}
	}
	if ofSubsample != 0 {
		if t.stage, err = t.readSubsample(ctx, t.firstStage(ofSubsample), ofSubsample, may); err != nil {
			return err
		}
	}
	t.depositing = t.options.Deposit
	t.tabulate()
	t.depositing = false
	return nil
}

// firstStage returns weights over all nodes, or over the visited ones if some
// node lacks what is needed.
func (t *tally) firstStage(n needs) *estimators.Weights {
	all := t.analysis.Weights
	unknownDegree := func(v estimators.Node) bool { return t.crawl.Degree(v) < 0 }
	if n.any(needProfile) || n.any(needDegree) && slices.ContainsFunc(all.Nodes, unknownDegree) {
		return t.analysis.Visited
	}
	return all
}

// panelFor returns the accounts that can answer some queries. It is empty while
// their second stage is still to come.
func (t *tally) panelFor(queries ...*query) *panel {
	n := needsOfAll(queries...)
	var subsample *panel
	switch {
	case t.stage == nil:
	case n.any(needClassifier):
		subsample = t.subsamplePanel(t.stage, t.stage.classified)
	case n&(needPosts|needLabels) == needPosts:
		subsample = t.subsamplePanel(t.stage, t.stage.read)
	}
	if subsample != nil && subsample.size == 0 {
		subsample = nil
	}
	switch {
	case !n.any(needSubsample | needLabels):
		return t.crawledPanel(t.firstStage(n))
	case n.any(needLabels) && t.sheet != nil:
		return t.labelledPanel(t.sheet, t.analysis.Weights, subsample)
	case !n.any(needLabels) && subsample != nil:
		return subsample
	}
	return listPanel(&estimators.Weights{}, nil)
}

// headlines returns the rows outside the groups.
func (t *tally) headlines() []Row {
	var rows []Row
	for _, q := range t.asked {
		rows = append(rows, t.answer(q))
	}
	rows = append(rows, t.whole(KindSize, t.analysis.Size), t.whole(KindAvgDegree, t.analysis.AvgDegree))
	if t.where != nil {
		p := t.panelFor(t.where)
		inside := p.numbers(t.where)
		row := t.row(Row{Kind: KindSize, Where: t.where.source}, p.weigh(indicator(p.size, func(i int) bool { return inside[i] == 1 })))
		if answers := t.countAnswers(p, inside, func(int) bool { return true }); answers.Missing > 0 {
			answers.Denominator = "all " + t.traits.Unit + "; those with no answer are not counted in"
			row.Answers = answers
		}
		rows = append(rows, row)
	}
	return rows
}

func (t *tally) tabulate() {
	t.findings = slices.Clone(t.analysis.Findings)
	t.rows = t.headlines()
	if t.by != nil {
		t.tabulateGroups()
	}
}

func (t *tally) whole(kind Kind, e estimators.Estimate) Row {
	row := Row{Kind: kind, Interval: interval(e)}
	if t.depositing {
		t.depositWhole(row)
	}
	return row
}

// answer estimates a fraction or a mean in the whole sub-population.
func (t *tally) answer(q *query) Row {
	p := t.panelFor(q, t.where)
	values, asked := p.numbers(q), func(int) bool { return true }
	if t.where != nil {
		inside := p.numbers(t.where)
		values, asked = only(values, func(i int) bool { return inside[i] == 1 }), func(i int) bool { return inside[i] != 0 }
	}
	t.tune(p, values)
	row := t.measure(q, p, values, asked, "")
	if p.sheet == nil {
		t.findings = append(t.findings, t.check(q, p, values)...)
	}
	return row.Row
}

// tune lets the analysis sharpen the weights of a panel that has all its nodes.
func (t *tally) tune(p *panel, values []float64) {
	if p.sheet == nil && p.weights == t.analysis.Weights && p.size > 0 {
		p.weights = t.analysis.Tuned(values)
	}
}

// measured is a row with the series behind it.
type measured struct {
	Row
	series
}

// measure estimates from values that are NaN for all but the accounts that
// count. asked marks those that would count if they had an answer.
func (t *tally) measure(q *query, p *panel, values []float64, asked func(i int) bool, group string) measured {
	answers := t.countAnswers(p, values, asked)
	answers.Denominator = t.denominator(group, answers.Missing > 0)
	s := p.weigh(values)
	return measured{t.row(Row{Kind: q.kind(), Expr: q.source, Where: t.options.Where, Group: group, Answers: answers}, s), s}
}

// row fills in a row's estimate.
func (t *tally) row(row Row, s series) Row {
	e := s.estimate(row.Kind)
	if row.Interval = interval(e); row.Kind != KindSize {
		row.EffectiveN = Number(e.EffectiveN)
	}
	accounts := 0
	for _, x := range s.values {
		if x > 0 || row.Kind != KindSize && !math.IsNaN(x) {
			accounts++
		}
	}
	row.Thin = len(s.values) > 0 && !s.weights.Exact && (accounts < fewestAccounts || e.EffectiveN < fewestAccounts)
	if row.Kind == KindMean && accounts > 0 && !s.weights.Exact {
		exceptions := s.exceptions()
		if row.Thin = row.Thin || exceptions < fewestExceptions; exceptions == 0 {
			unknown := Number(math.NaN())
			row.Low, row.High, row.EffectiveN = unknown, unknown, unknown
		}
	}
	if t.depositing && row.Value.Known() {
		t.deposit = append(t.deposit, depositTable(row, s))
	}
	return row
}

func (t *tally) countAnswers(p *panel, values []float64, asked func(i int) bool) *Answers {
	answers := &Answers{}
	var missing, total float64
	values, weights := p.own(values)
	for i, x := range values {
		switch {
		case !asked(i):
			continue
		case math.IsNaN(x):
			answers.Missing++
			missing += weights[i]
		default:
			answers.Answered++
		}
		total += weights[i]
	}
	answers.MissingShare = Number(min(1, max(0, missing/total)))
	return answers
}

func (t *tally) denominator(group string, someMissing bool) string {
	who := t.traits.Unit
	if t.where != nil {
		who += " where " + t.where.source
	}
	if group != "" {
		who += " in the group " + group
	}
	switch {
	case someMissing && who == t.traits.Unit:
		return who + " that have an answer"
	case someMissing:
		return who + ", if they have an answer"
	}
	return "all " + who
}

// check asks whether the walkers agree on a query.
func (t *tally) check(q *query, p *panel, values []float64) []estimators.Finding {
	if p.size == 0 {
		return nil
	}
	if nodes := t.analysis.Weights.Nodes; !slices.Equal(p.weights.Nodes, nodes) {
		values = spread(p.weights.Nodes, values, nodes)
	}
	findings := t.analysis.Check(values)
	for i := range findings {
		findings[i].Found = "For " + q.source + ": " + findings[i].Found
	}
	return findings
}

// spread carries values over to other nodes, with NaN for those that have none.
func spread(from []estimators.Node, values []float64, to []estimators.Node) []float64 {
	byNode := make(map[estimators.Node]float64, len(from))
	for i, v := range from {
		byNode[v] = values[i]
	}
	carried := make([]float64, len(to))
	for i, v := range to {
		var ok bool
		if carried[i], ok = byNode[v]; !ok {
			carried[i] = math.NaN()
		}
	}
	return carried
}

func (t *tally) unreliable() bool {
	return slices.ContainsFunc(t.findings, func(f estimators.Finding) bool { return f.Unreliable })
}
