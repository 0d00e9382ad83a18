package poll

import (
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/internal/question"
)

// This file reviews what rests on posts, on a classifier or on labels.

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

// checkCutFeeds marks a figure as unreliable if it depends on how far the feeds were read.
// It estimates the figure again from the first half of each feed that was cut short, and
// sees whether it moves. A fraction without --posts-since is exempt, as it is defined on
// each account's latest page.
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

// checkClassifier marks the rows that use a classifier's answers without labels to correct
// them, and warns of the classifier's failures.
func (r *review) checkClassifier() {
	c, qs := r.result.Classifier, r.data.queries
	if c == nil {
		return
	}
	unchecked := slices.DeleteFunc(slices.Clone(c.Fields), func(name string) bool {
		_, labelled := qs.labelTypes[name]
		isShown := r.options.N > 0 && !r.options.Sheet
		return labelled || !isShown && !slices.ContainsFunc(qs.all(), func(q *query) bool { return q != qs.stratify && q.expr.Uses(name) })
	})
	if len(unchecked) > 0 {
		do := "Write a sheet with estimate --sheet to-label.csv, label a few hundred rows, and pass it as --labels."
		if qs.per == PerPost {
			do = "Labels cannot correct answers about posts, so read a few hundred of them in the file of --rows."
		}
		r.warnings.warn(fmt.Sprintf("The answers for %s are model-labelled, and taken as true.", joinWords(unchecked, "and")),
			"The intervals do not include the model's errors.", do)
	}
	if c.Failed > 0 {
		r.warnings.warn(fmt.Sprintf("For %d of %d, the classifier gave an error in place of an answer.", c.Failed, c.Accounts),
			"They count as missing, and may differ from the others.", "Run the same command again, which asks about those alone. If they exceed a model's context, lower --llm-input.")
		// The cause may quote an account or a key, so it stays out of the result.
		r.options.Note("The classifier's first failure: " + qs.classifier.Tally().Failure.Error())
	}
	if float64(c.Shortened) >= notable*float64(c.Accounts) {
		r.warnings.warn(fmt.Sprintf("For %d of %d, the model was shown the newest posts only.", c.Shortened, c.Accounts),
			"What the others say is not counted.", "Raise --llm-input as far as the model's context allows.")
	}
	for i := range r.result.Estimates {
		row := &r.result.Estimates[i]
		row.ModelLabelled = r.restsOn(*row, unchecked)
		if float64(c.Failed) >= notable*float64(c.Accounts) && r.restsOn(*row, c.Fields) {
			row.Verdict = Unreliable
		}
	}
}

// restsOn reports whether any of some fields has a part in a row.
func (r *review) restsOn(row Row, fields []string) bool {
	sources := []string{row.Expr, row.Where}
	if row.Group != "" && row.Kind != KindTop {
		sources = append(sources, r.options.By...)
	}
	return slices.ContainsFunc(sources, func(source string) bool {
		return slices.ContainsFunc(question.NamesIn(source), func(name string) bool { return slices.Contains(fields, name) })
	})
}
