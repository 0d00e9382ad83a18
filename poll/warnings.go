package poll

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// notable is the share of missing answers or of feeds cut short that earns a warning.
const notable = 0.05

// judge sets the verdict and the warnings.
func (t *tally) judge(r *Result) {
	r.Verdict, r.Warnings = OK, []Warning{}
	for _, row := range t.rows {
		if row.Group == "" && row.Answers != nil {
			t.judgeRow(row)
		}
	}
	t.judgeExpressions()
	t.judgeSecondStage(r)
	t.judgeFrame()
	t.judgeLists()
	if count := t.crawl.Unreachable(); count > 0 {
		t.warn(fmt.Sprintf("%d of the %s could not be read: their pages kept failing while others answered, or passed a limit of size.", count, t.traits.Unit),
			"They are left out of the population.", "They are not asked for again in this crawl folder; to try them again, give a new --dir.")
	}
	if t.options.Margin.Width > 0 && r.Stopped == StoppedBudget {
		t.warn("The budget ran out before --margin was reached.", "The intervals are wider than asked.",
			"Run again with larger budgets; the pages read so far are reused.")
	}
	for _, f := range t.findings {
		r.add(f)
	}
}

func (r *Result) add(f estimators.Finding) {
	if f.Unreliable {
		r.Verdict = Unreliable
	}
	if w := (Warning{f.Found, f.Means, f.Do}); !slices.Contains(r.Warnings, w) {
		r.Warnings = append(r.Warnings, w)
	}
}

func (t *tally) warn(found, means, do string) {
	t.findings = append(t.findings, estimators.Finding{Found: found, Means: means, Do: do})
}

func (t *tally) distrust(found, means, do string) {
	t.findings = append(t.findings, estimators.Finding{Found: found, Means: means, Do: do, Unreliable: true})
}

func (t *tally) judgeRow(row Row) {
	unit, what := t.traits.Unit, cmp.Or(row.Expr, row.Where)
	switch {
	case len(t.analysis.Weights.Nodes) == 0 && t.labels == nil: // The analysis has said why.
	case row.Answered == 0 && row.Missing > 0:
		t.distrust(fmt.Sprintf("None of the %d %s seen has an answer to %s.", row.Missing, unit, what),
			"It cannot be estimated.", "See with `check` or `sample` which fields they have.")
	case row.Answered == 0 && t.analysis.Weights.Exact && t.stage == nil:
		t.warn(fmt.Sprintf("There are no %s where %s.", unit, row.Where), what+" has no value.", "Widen --where.")
	case row.Answered == 0:
		t.distrust(fmt.Sprintf("No %s that could answer %s have been read.", unit, what),
			"It cannot be estimated yet.", "Run again to go on, with larger budgets or a wider --where.")
	case row.Thin && row.Kind == KindMean && row.Answered >= fewestAccounts && !(row.EffectiveN < fewestAccounts):
		t.distrust(fmt.Sprintf("%s is the same for all or nearly all of the %d %s seen.", what, row.Answered, unit),
			"A few that were not seen may decide the mean.", "Ask for the share that differs with --fraction, or run again with larger budgets.")
	case row.Thin && row.Kind != KindSize:
		t.distrust(fmt.Sprintf("%s rests on too few %s: the %d seen are worth fewer than %d independent draws.", what, unit, row.Answered, fewestAccounts),
			"Its interval may miss.", "Run again with larger budgets or a wider --where.")
	case row.MissingShare >= notable:
		t.warn(fmt.Sprintf("About %.0f%% of the %s have no answer to %s (%d of those seen).", 100*row.MissingShare, unit, what, row.Missing),
			"They are left out, and may differ from the others.", "To count them, give a default, as in (field ?? 0) or has(field) && ….")
	}
}

// judgeLists notices lists that end early. Hidden entries only make a list
// shorter than its count; cut ones are also missed from the other end.
func (t *tally) judgeLists() {
	const suspect = 0.02
	walls := t.analysis.Walls
	if cut := min(walls[estimators.Wall(adapters.Unlisted)], walls[estimators.Wall(adapters.OneWay)]); cut >= suspect && !t.traits.ManyHosts && !t.traits.OneWay {
		t.warn(fmt.Sprintf("Lists end before their counts, and lack about %.0f%% of the links that their other ends show.", 100*cut),
			"The "+t.traits.Unit+" behind those links may be left out.", "If a site file describes the site, see with `check` whether its paging and page size are right.")
	}
}

// judgeFrame notices a file of ids that belongs to another site, or is spelt otherwise.
func (t *tally) judgeFrame() {
	gone := t.analysis.Walls[estimators.Wall(adapters.Gone)]
	if t.options.Frame == "" || t.options.Frame == FrameSite || gone < notable {
		return
	}
	t.findings = append(t.findings, estimators.Finding{
		Found: fmt.Sprintf("%.0f%% of the ids drawn from %s are not on the site.", 100*gone, filepath.Base(t.options.Frame)),
		Means: "They are left out of the population.", Do: "Unless they were deleted, compare their spelling with the ids that `sample` writes.",
		Unreliable: len(t.analysis.Weights.Nodes) == 0,
	})
}

func (t *tally) judgeExpressions() {
	for _, q := range t.all() {
		if count, cause := q.expr.Failures(); count > 0 {
			t.warn(fmt.Sprintf("%s '%s' failed on some %s: %v.", q.flag, q.source, t.traits.Unit, cause),
				"They count as having no answer.", "Guard against that case, as in len(posts) > 0 && posts[0].reply.")
		}
	}
}

func (t *tally) judgeSecondStage(r *Result) {
	if p := r.Posts; p != nil && !p.Since.IsZero() && float64(p.CutShort) >= notable*float64(p.Accounts) {
		t.warn(fmt.Sprintf("%d of %d feeds go on beyond the %d pages read from each.", p.CutShort, p.Accounts, t.feeds.depth),
			"The most active accounts are judged by part of the window only.", "Give a later --posts-since.")
	}
	if fields := t.uncorrected(); r.Classifier != nil && len(fields) > 0 {
		t.warn(fmt.Sprintf("The classifier's %s is taken as true.", joinWords(fields, "or")),
			"The intervals do not include its errors.", "Label a few hundred accounts from `sample -o to-label.csv`, and pass them with --labels.")
	}
	if r.Labels == nil {
		return
	}
	if !t.labels.Weighted {
		t.warn(t.options.Labels+" has no column of weights.", "Its rows are taken as a uniform random sample; if they were picked in any other way, the estimates are wrong.",
			"Label a sheet from `sample -o to-label.csv`, and keep its column weight.")
	}
	if r.Labels.Blank > 0 {
		t.warn(fmt.Sprintf("%d of the sheet's %d rows have no label.", r.Labels.Blank, r.Labels.Blank+r.Labels.Rows),
			"They are left out. That is harmless if they are the last rows, and biases the result if they are the hard cases or stand for \"no\".",
			"Label every row, or go from the top without skipping.")
	}
	if t.sheet.gone > 0 {
		t.warn(fmt.Sprintf("The site does not show %d of the labelled accounts.", t.sheet.gone),
			"Their labels count, but their other fields are missing.", "Use the crawl folder in which the sheet was made.")
	}
}

// uncorrected lists the classifier's fields on which an estimate rests without labels.
func (t *tally) uncorrected() []string {
	return slices.DeleteFunc(t.classifierFields(), func(name string) bool {
		_, labelled := t.labelTypes[name]
		return labelled || !slices.ContainsFunc(t.all(), func(q *query) bool { return q != t.stratify && q.expr.Uses(name) })
	})
}
