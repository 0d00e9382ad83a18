package poll

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// review looks a result over for what would mislead its reader.
type review struct {
	warnings *warnings
	data     *dataset
	result   *Result
	options  Options
	feeds    *crawler.Feeds
	// blankFeeds is set when some row rests on feeds that were all empty.
	blankFeeds bool
	// halved keeps what [review.withHalvedFeeds] has worked out.
	halved map[*query][]Row
}

// setVerdicts sets the warnings, each row's verdict and the result's.
func (r *review) setVerdicts(coverage []estimators.Coverage) {
	covered := r.checkCoverage(coverage).worse(r.checkPanel())
	for i := range r.result.Estimates {
		row := &r.result.Estimates[i]
		if r.isHeadline(i) && row.Answers != nil {
			r.checkRow(row)
		}
		r.checkCutFeeds(row)
		if low, high, ok := estimators.WholeSite(row.estimate(), row.among, coverage); ok && row.Kind == KindFraction && row.Per == "" && row.Value.Known() {
			row.Whole = &Bounds{Number(low), Number(high)}
		}
	}
	r.checkBlankFeeds()
	r.checkExpressions()
	r.checkSecondStages()
	r.checkFrame()
	r.checkLists()
	if count := r.data.accounts.crawl.Graph().Tally().Unreachable; count > 0 {
		r.warnings.warn(fmt.Sprintf("%d of the %s could not be read: their pages kept failing while others answered, or passed a limit of size.", count, r.result.Unit),
			"They are left out of the population.", "They are not asked for again in this crawl folder; to try them again, give a new --dir.")
	}
	if r.options.Margin.Width > 0 && r.result.Stopped == StoppedBudget {
		r.warnings.warn("The budget ran out before --margin was reached.", "The intervals are wider than asked.",
			"Run again with larger budgets; the pages read so far are reused.")
	}
	r.result.Verdict, r.result.Warnings = OK, append([]Warning{}, r.warnings.list...)
	if r.blankFeeds {
		r.result.Verdict = Unreliable
	}
	settle := func(verdict *Verdict, doubted bool) {
		if *verdict = covered.worse(cmp.Or(*verdict, OK)); r.warnings.unreliable || doubted {
			*verdict = Unreliable
		}
	}
	for i := range r.result.Estimates {
		row := &r.result.Estimates[i]
		settle(&row.Verdict, row.Thin || row.flawed)
		if r.isHeadline(i) && row.Kind != KindAvgDegree && (row.Kind != KindSize || row.Where == "" && row.Per == "") {
			r.result.Verdict = r.result.Verdict.worse(row.Verdict)
		}
	}
	for i := range r.result.Differences {
		settle(&r.result.Differences[i].Verdict, r.blankFeeds)
	}
	if p := r.result.Panel; p != nil {
		for i := range p.Changes {
			settle(&p.Changes[i].Verdict, r.blankFeeds)
		}
		for i := range p.Leavers {
			settle(&p.Leavers[i].Verdict, p.Leavers[i].Thin)
		}
	}
}

// isHeadline reports whether a row is a main result: one outside the groups of --by, or
// the first of a question's commonest values.
func (r *review) isHeadline(i int) bool {
	rows := r.result.Estimates
	return rows[i].Group == "" || rows[i].Kind == KindTop && (i == 0 || rows[i-1].Kind != KindTop || rows[i-1].Expr != rows[i].Expr)
}

// checkCoverage returns the best verdict that the population allows.
func (r *review) checkCoverage(coverage []estimators.Coverage) Verdict {
	at := slices.IndexFunc(coverage, func(c estimators.Coverage) bool { return c.Partial })
	if at < 0 {
		return OK
	}
	c, unit := r.result.Coverage[at], r.result.Unit
	found := "There are more " + c.Of + "."
	if c.Share.Value.Known() {
		found = fmt.Sprintf("The population holds about %.0f%% of the site's %d %s.", 100*c.Share.Value, c.Declared, c.Of)
	}
	do := "Give a --start among the others, or a file of ids with --frame."
	if unread := r.data.accounts.crawl.Graph().Tally().LongestUnread; unread.Entries > 0 && !unread.EndedEarly && r.result.Route != estimators.ByFrame {
		do = fmt.Sprintf("To read the longest list too, give --max-list %d and a --budget that pays for its pages.", unread.Entries)
	}
	if r.options.hasAudience() {
		if c.Share.Value.Known() {
			found = fmt.Sprintf("The population holds about %.0f%% of the %d %s.", 100*c.Share.Value, c.Declared, c.Of)
		}
		if do = "The site does not show the others, or they are out of --scope."; r.data.analysis.HeadOnly {
			do = "This site's lists can be read in order only: give a --budget that pays for all its pages."
		}
	}
	r.warnings.warn(found, "The figures speak for those "+unit+" only; the others may differ.", do)
	return Partial
}

// distrust warns of one row.
func (r *review) distrust(row *Row, found, means, do string) {
	r.warnings.warn(found, means, do)
	row.Verdict = Unreliable
}

func (r *review) checkRow(row *Row) {
	unit, what := r.data.queries.unit(), cmp.Or(row.Expr, row.Where)
	switch {
	case len(r.data.analysis.Sample.Nodes) == 0 && r.data.queries.labels == nil: // The analysis has said why.
		row.Verdict = Unreliable
	case row.Answered == 0 && row.Missing > 0:
		r.distrust(row, fmt.Sprintf("None of the %d %s seen has an answer to %s.", row.Missing, unit, what),
			"It cannot be estimated.", "See with `check` or `sample` which fields they have.")
	case row.Answered == 0 && r.data.analysis.Sample.Exact && r.data.stage == nil:
		r.warnings.warn(fmt.Sprintf("There are no %s where %s.", unit, row.Where), what+" has no value.", "Widen --where.")
	case row.Answered == 0:
		r.distrust(row, fmt.Sprintf("No %s that could answer %s have been read.", unit, what),
			"It cannot be estimated yet.", "Run again to go on, with larger budgets or a wider --where.")
	case row.doubt == weights.FewExceptions:
		r.distrust(row, fmt.Sprintf("%s is the same for all or nearly all of the %d %s seen.", what, row.Answered, unit),
			"A few that were not seen may decide the mean.", "Ask for the share that differs with --fraction, or run again with larger budgets.")
	case row.doubt == weights.HeavyTail:
		r.distrust(row, fmt.Sprintf("A few very large values decide the mean of %s.", what),
			"Larger ones that were not seen could move it far beyond its interval.", "Ask for its median with --quantiles, or for the share above a limit with --fraction.")
	case row.doubt == weights.FewBeyond:
		r.distrust(row, fmt.Sprintf("Too few %s were seen beyond the quantile %v of %s.", unit, row.Q, what),
			"Its interval may miss; the other quantiles are not affected.", "Run again with larger budgets.")
	case row.Thin && row.Kind != KindSize && row.Per != "":
		r.distrust(row, fmt.Sprintf("%s rests on too few %s: a few of the %d seen hold most of the %s.", what, r.result.Unit, row.Accounts, unit),
			"Its interval may miss.", "Run again with larger budgets or a wider --where.")
	case row.Thin && row.Kind != KindSize:
		r.distrust(row, fmt.Sprintf("%s rests on too few %s: the %d seen are worth fewer than %d independent draws.", what, unit, row.Answered, weights.FewestAccounts),
			"Its interval may miss.", "Run again with larger budgets or a wider --where.")
	case row.MissingShare >= notable:
		r.warnings.warn(fmt.Sprintf("About %.0f%% of the %s have no answer to %s (%d of those seen).", 100*row.MissingShare, unit, what, row.Missing),
			"They are left out, and may differ from the others.", "To count them, give a default, as in (field ?? 0) or has(field) && ….")
	}
}

// checkLists warns if lists seem to be cut off, as by wrong paging. A cut makes a list
// shorter than its count, and also leaves links without a way back. Hidden entries do only
// the first, so both signs are needed.
func (r *review) checkLists() {
	const suspect = 0.02
	walls := r.data.analysis.Walls
	if cut := min(walls[adapters.Unlisted], walls[adapters.OneWay]); cut >= suspect && !r.data.queries.traits.ManyHosts && !r.data.queries.traits.OneWay {
		r.warnings.warn(fmt.Sprintf("Lists end before their counts, and lack about %.0f%% of the links that their other ends show.", 100*cut),
			"The "+r.result.Unit+" behind those links may be left out.", "If a site file describes the site, see with `check` whether its paging and page size are right.")
	}
}

// checkFrame notices a file of ids that belongs to another site, or is spelt otherwise.
func (r *review) checkFrame() {
	gone := r.data.analysis.Walls[adapters.Gone]
	if r.options.FrameFile() == "" || gone < notable {
		return
	}
	r.warnings.warn(fmt.Sprintf("%.0f%% of the ids drawn from %s are not on the site.", 100*gone, filepath.Base(r.options.Frame)),
		"They are left out of the population.", "Unless they were deleted, compare their spelling with the ids that `sample` writes.")
	r.warnings.unreliable = r.warnings.unreliable || len(r.data.analysis.Sample.Nodes) == 0
}

func (r *review) checkExpressions() {
	for _, q := range r.data.queries.all() {
		if count, cause := q.expr.Failures(); count > 0 {
			r.warnings.warn(fmt.Sprintf("%s '%s' failed on some %s: %v.", q.flag, q.source, r.data.queries.unit(), cause),
				"They count as having no answer.", "Guard against that case, as in len(posts) > 0 && posts[0].reply.")
		}
	}
}
