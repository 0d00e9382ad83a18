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
	"github.com/crawlsample/crawlsample/internal/question"
)

// notable is the share of missing answers or of feeds cut short that earns a warning.
const notable = 0.05

// warnings collects what a reader must be told.
type warnings struct {
	list []Warning
	// unreliable is set when no row can be trusted.
	unreliable bool
}

func (w *warnings) warn(found, means, do string) {
	if warning := (Warning{found, means, do}); !slices.Contains(w.list, warning) {
		w.list = append(w.list, warning)
	}
}

// addFindings words what to do about a method's findings, and reports whether any
// of them makes intervals unreliable.
func (w *warnings) addFindings(prefix string, findings []estimators.Finding) (unreliable bool) {
	for _, f := range findings {
		do := "Run again with a larger --budget; the pages read so far are reused."
		if f.Pages > 0 {
			do = fmt.Sprintf("Run again with --budget %d or more, or with starts in other parts of the network.", f.Pages)
		}
		w.warn(prefix+f.Found, f.Means, do)
		unreliable = unreliable || f.Unreliable
	}
	return unreliable
}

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

// isHeadline reports whether a row is outside the groups. Of the commonest values, the first is.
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

// checkCutFeeds asks whether a figure depends on where the feeds were cut: whether
// it moves when those feeds are halved. A share of latest pages is as defined.
func (r *review) checkCutFeeds(row *Row) {
	at := slices.IndexFunc(r.data.queries.asked, func(q *query) bool { return q.source == row.Expr && q.kind() == row.Kind })
	if at < 0 || r.data.stage == nil || r.result.Posts == nil || r.result.Posts.CutShort == 0 || row.Group != "" {
		return
	}
	q := r.data.queries.asked[at]
	if !q.expr.Uses(question.FieldPosts) || row.Kind == KindTop || row.Kind == KindFraction && r.feeds.Since.IsZero() {
		return
	}
	moved := r.withHalvedFeeds(q)[max(0, slices.Index(Levels, row.Q))].Value - row.Value
	if max(moved, -moved) <= row.margin()/2 {
		return
	}
	r.distrust(row, fmt.Sprintf("%s depends on how far feeds are read, and %d of them go on.", row.Expr, r.result.Posts.CutShort),
		"It describes only the posts that were read.", "Give --posts-since a date that is recent enough, or ask about a field such as the number of posts.")
	for i := range r.result.Estimates {
		if other := &r.result.Estimates[i]; other.Expr == row.Expr && other.Kind == row.Kind {
			if other.Verdict = Unreliable; other.Low == other.High {
				other.Low, other.High = Unknown(), Unknown()
			}
		}
	}
}

// withHalvedFeeds answers a query from the first half of each feed that was cut.
// It gives one row, or one for each of [Levels].
func (r *review) withHalvedFeeds(q *query) []Row {
	if rows, known := r.halved[q]; known {
		return rows
	}
	data := *r.data
	data.stage = &secondStage{r.data.stage.subsample, slices.Clone(r.data.stage.accounts)}
	for i, account := range data.stage.accounts {
		if r.feeds.All()[account.ID].CutShort {
			data.stage.accounts[i].Posts = account.Posts[:len(account.Posts)/2]
		}
	}
	if again := newTabulator(&data, Options{}); q.isAverage() {
		r.halved[q] = []Row{again.answer(q)}
	} else {
		r.halved[q] = again.distribution(q)
	}
	return r.halved[q]
}

// checkBlankFeeds doubts what rests on posts if no feed showed any: a site that withholds
// them, or a site file that misses them, looks the same as one where nobody posts.
func (r *review) checkBlankFeeds() {
	blank, qs := r.feeds.AllBlank(), r.data.queries
	if blank == 0 {
		return
	}
	r.warnings.warn(fmt.Sprintf("All %d feeds that were read are empty.", blank),
		"Unless nobody posts, the site is withholding posts or they are not being found, and what is said about posts is wrong.",
		"See with `check` whether an account that posts shows any. Once it does, run again with --retry-walls.")
	ofPosts := func(q *query) bool { return q != nil && q.needs.any(needPosts) }
	// A sample has no row for what it selected by.
	if r.options.N > 0 && (ofPosts(qs.where) || ofPosts(qs.stratify)) {
		r.warnings.unreliable = true
	}
	for i := range r.result.Estimates {
		row := &r.result.Estimates[i]
		asked := slices.ContainsFunc(qs.asked, func(q *query) bool { return q.source == row.Expr && ofPosts(q) })
		grouped := row.Group != "" && row.Kind != KindTop && slices.ContainsFunc(qs.by, ofPosts)
		if asked || grouped || row.Where != "" && ofPosts(qs.where) || row.Per == PerPost {
			row.Verdict = Unreliable
			r.blankFeeds = true
		}
	}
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

// checkLists notices lists that end early. Hidden entries only make a list
// shorter than its count; cut ones are also missed from the other end.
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

func (r *review) checkSecondStages() {
	if p := r.result.Posts; p != nil && !p.Since.IsZero() && r.options.Per != PerPost && float64(p.CutShort) >= notable*float64(p.Accounts) {
		r.warnings.warn(fmt.Sprintf("%d of %d feeds go on beyond the %d pages read from each.", p.CutShort, p.Accounts, r.feeds.Depth),
			"The most active accounts are judged by part of the window only.", "Give a later --posts-since.")
	}
	r.checkClassifier()
	if r.result.Labels == nil {
		return
	}
	if !r.data.queries.labels.Weighted {
		r.warnings.warn(r.options.Labels+" has no column of weights.", "Its rows are taken as a uniform random sample; if they were picked in any other way, the estimates are wrong.",
			"Label a sheet from `--sheet to-label.csv`, and keep its column weight.")
	}
	if r.result.Labels.Blank > 0 {
		r.warnings.warn(fmt.Sprintf("%d of the sheet's %d rows have no label.", r.result.Labels.Blank, r.result.Labels.Blank+r.result.Labels.Rows),
			"They are left out. That is harmless if they are the last rows, and biases the result if they are the hard cases or stand for \"no\".",
			"Label every row, or go from the top without skipping.")
	}
	if r.data.sheet.gone > 0 {
		r.warnings.warn(fmt.Sprintf("The site does not show %d of the labelled accounts.", r.data.sheet.gone),
			"Their labels count, but their other fields are missing.", "Use the crawl folder in which the sheet was made.")
	}
}
