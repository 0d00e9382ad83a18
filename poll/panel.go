package poll

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Panel describes a second poll of an earlier study's accounts.
type Panel struct {
	// Of is the earlier study's [ArchivedSamples.Listed], and First is when it read them.
	Of    string `json:"of"`
	First Period `json:"first"`
	// Accounts counts those that were looked up again, and Gone those of them that could no
	// longer be read.
	Accounts int `json:"accounts"`
	Gone     int `json:"gone"`
	// Left is the share of the earlier population that can no longer be read.
	Left Interval `json:"left"`
	// Leavers are the first answers of those who have left.
	Leavers []Row `json:"leavers,omitempty"`
	// Changes are among the accounts that could be read both times.
	Changes []Change `json:"changes"`
}

// Wave is an earlier study, whose accounts [Options.Panel] polls again.
type Wave struct {
	// Result needs its Archived keys.
	Result *Result
	// ReadSample returns what the [Archive] keeps under a key.
	ReadSample func(key string) (*weights.Table, error)
}

// sampleFor returns the largest of the wave's samples that can answer what is asked.
func (w *Wave) sampleFor(n needs) (*weights.Table, error) {
	switch keys := w.Result.Archived; {
	case n.any(needSubsample) && keys.Answered != "":
		return w.ReadSample(keys.Answered)
	case n.any(needProfile | needDegree):
		return w.ReadSample(keys.Visited)
	default:
		return w.ReadSample(keys.Listed)
	}
}

// answerField names the field in which an archived sample keeps this query's answer. The
// archive has no posts, so the answer could not be worked out again.
func (q *query) answerField() string { return "answer to " + q.source }

// archiveAnswers keeps the second stage with its answers, for a later panel.
func (s *study) archiveAnswers(ctx context.Context, d *dataset) (key string, err error) {
	if d.stage == nil || s.queries.per != PerAccount {
		return "", nil
	}
	from := d.stage.table(d.seed)
	if from == nil {
		return "", nil
	}
	answers := make([]adapters.Fields, from.size)
	var w adapters.FieldWriter
	for _, q := range append(slices.Clone(s.queries.asked), s.queries.where) {
		if q == nil || !q.isAverage() || q.needs&needLabels != 0 || !q.needs.any(needSubsample) {
			continue
		}
		for i, x := range from.numbers(q) {
			answers[i] += w.Set(q.answerField(), numberValue(x)).Fields()
		}
	}
	return s.accounts.archive(ctx, s.options.Archive, from.sample, answers)
}

// firstAnswers gives each account's answer to a query in the first wave. A nil query gives
// 1 for all.
func firstAnswers(q *query, accounts []weights.Account) []float64 {
	values := slices.Repeat([]float64{1}, len(accounts))
	for i, a := range accounts {
		switch {
		case q == nil:
		case !q.needs.any(needSubsample | needLabels):
			values[i] = q.expr.Number(accountOf(a))
		case a.Fields.Get(q.answerField()).Type == adapters.Number:
			values[i] = a.Fields.Get(q.answerField()).Number
		default:
			values[i] = math.NaN()
		}
	}
	return values
}

// panel says who has left, and how the others have changed.
func (t *tabulator) panel() *Panel {
	revisited, first := t.data.analysis.Revisited, t.options.Panel.Result
	p := &Panel{Of: first.Archived.Listed, First: first.Crawled, Left: interval(weights.Unknown()), Changes: []Change{}}
	if revisited == nil {
		return p
	}
	g, positions := t.data.accounts.crawl.Graph(), map[known.Node]int{}
	left := indicator(len(revisited.Nodes), func(i int) bool { return g.WallOf(revisited.Nodes[i]) != known.NoWall })
	for i, v := range revisited.Nodes {
		positions[v], p.Gone = i, p.Gone+int(left[i])
	}
	p.Accounts, p.Left = len(left), interval(revisited.Share(left))
	wasInside := firstAnswers(t.queries.where, revisited.First)
	for _, q := range t.queries.averages() {
		before := only(firstAnswers(q, revisited.First), func(i int) bool { return wasInside[i] == 1 })
		if !slices.ContainsFunc(before, isAnswer) {
			t.warnings.warn("The first study has no answers to "+q.source+" that could be paired.", "Its change is not given.",
				"Ask the same question, without --labels, in the first study's folder, and then here again.")
			continue
		}
		if gone := only(before, func(i int) bool { return left[i] == 1 }); slices.ContainsFunc(gone, isAnswer) {
			s := series{sample: revisited.Sample, values: gone}
			p.Leavers = append(p.Leavers, t.filled(Row{Kind: q.kind(), Expr: q.source, Name: q.name, Where: t.options.Where}, s, s.estimate(q.kind())))
		}
		from := t.data.tableFor(q, t.queries.where)
		paired := make([]float64, from.size)
		for i, v := range from.sample.Nodes {
			paired[i] = before[positions[v]]
		}
		now := from.numbersWhere(q, t.queries.where)
		e := from.sample.Change(paired, now, q.kind() == KindFraction)
		change := Change{
			Kind: q.kind(), Expr: q.source, Name: q.name, Where: t.options.Where, Interval: interval(e), Paired: true, Verdict: OK,
			First: Number(weights.Average(from.sample.Full, paired)), Second: Number(weights.Average(from.sample.Full, now)),
		}
		if e.Doubt != weights.NoDoubt || !change.Value.Known() || len(from.troubles) > 0 {
			change.Verdict = Unreliable
		}
		p.Changes = append(p.Changes, change)
	}
	return p
}

// checkPanel returns the verdict that the first study's population had.
func (r *review) checkPanel() Verdict {
	if r.options.Panel == nil {
		return OK
	}
	if left := r.result.Panel.Left; left.Low > 0.5 {
		r.warnings.warn(fmt.Sprintf("%.0f%% of the panel's %s cannot be read.", 100*left.Value, r.result.Unit),
			"The figures speak for the others only.", "Check that the folder of --panel is of the same site.")
	}
	first, verdict := r.options.Panel.Result, OK
	if at := slices.IndexFunc(first.Estimates, func(row Row) bool { return row.Kind == KindSize }); at >= 0 {
		verdict = verdict.worse(first.Estimates[at].Verdict)
	}
	if r.result.Crawled.From.Before(first.Crawled.From) {
		r.warnings.warn("Some pages in this crawl folder are older than the first study.", "They cannot show a change since then.", "Give a new --dir.")
		return Unreliable
	}
	if verdict != OK {
		r.warnings.warn("The first study's sample was "+string(verdict)+".", "A panel of its accounts is no better.", "See that study's warnings.")
	}
	return verdict
}

func (w *Wave) population(unit string) string {
	return fmt.Sprintf("The %s of the study of %s that can still be read; not those that have joined or left since. That study counted: %s",
		unit, w.Result.Crawled.From.Format(time.DateOnly), w.Result.Population)
}
