package poll

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/outage"
	"github.com/crawlsample/crawlsample/internal/version"
)

// result describes a tabulated study.
func (s *study) result(ctx context.Context, t *tabulator, stopped Stopped) (*Result, error) {
	if ctx.Err() != nil && (stopped == StoppedTime || s.queries.needs().any(needSubsample|needLabels)) {
		stopped = whyEnded(ctx)
	}
	g, a, o := s.crawl.Graph(), t.data.analysis, s.options
	r := &Result{
		Title: o.Title, Site: g.Traits.Name, Method: s.method.Name, Design: cmp.Or(a.Summary, s.method.Summary), Route: a.Route, Seed: o.Seed, Stopped: stopped, Version: version.Number,
		Starts: []string{}, Crawled: period(g.Tally(), s.began), Unit: g.Traits.Unit, Walls: map[string]float64{},
		Population: population(g.Traits, o, s.crawl.Starts(), a),
		Where:      o.Where, By: strings.Join(o.By, GroupJoint), Estimates: t.rows, Differences: t.differences, Deposit: t.deposit,
		Per: o.Per, Versus: o.Versus, Trend: t.trend, Raked: s.queries.rakedFields(),
	}
	if o.Panel != nil {
		r.Panel = t.panel()
	}
	if a.Route == estimators.ByWalk || a.Route == estimators.ByBoth {
		r.Starts = append(r.Starts, s.crawl.Starts()...)
	}
	for wall, share := range a.Walls {
		r.Walls[wall.String()] = share
	}
	for _, host := range g.Hosts() {
		if host.Unreachable {
			r.DeadHosts = append(r.DeadHosts, host.Name)
		}
	}
	describeSecondStages(r, t.data, s.enricher.feeds)
	coverage, err := s.declared(ctx, a)
	if err := s.doWithout("The site's own total could not be read, so the result has no coverage", unlessEnded(ctx, err)); err != nil {
		return nil, err
	}
	coverage = append(coverage, a.Gaps...)
	r.Coverage = describeCoverage(coverage, r.Unit)
	r.Cost, r.Forecast = s.cost(t), s.forecast(t, r.Posts)
	(&review{warnings: &t.warnings, data: t.data, result: r, options: o, feeds: s.enricher.feeds, halved: map[*query][]Row{}}).setVerdicts(coverage)
	if o.Detail {
		r.Detail = s.curves.detail(t, s.enricher.feeds)
	}
	if o.Archive != nil && len(a.Sample.Nodes) > 0 {
		if err := s.doWithout("The weighted sample could not be kept", s.archive(ctx, t.data, &r.Archived)); err != nil {
			return nil, err
		}
	}
	if o.Rows {
		if r.DataFrame, r.Rows, err = s.dataFrame(ctx, t.data); err != nil {
			return nil, err
		}
	}
	if o.SheetSize > 0 {
		if r.Sheet, err = s.drawSheet(ctx, t.data); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// doWithout turns a failure in an optional part of the result into a note. That covers a
// crawl folder too old to be extended, whose pages still answer the questions. Only
// [outage.ErrRevised] is returned: it puts the whole result in doubt, so the run must be
// repeated.
func (s *study) doWithout(lacking string, err error) error {
	if err == nil || errors.Is(err, outage.ErrRevised) {
		return err
	}
	s.options.Note(lacking + ": " + err.Error())
	return nil
}

func (s *study) archive(ctx context.Context, d *dataset, keys *ArchivedSamples) (err error) {
	if keys.Listed, err = s.accounts.archive(ctx, s.options.Archive, d.analysis.Sample, nil); err != nil {
		return err
	}
	if keys.Visited = keys.Listed; d.analysis.Visited != d.analysis.Sample {
		if keys.Visited, err = s.accounts.archive(ctx, s.options.Archive, d.analysis.Visited, nil); err != nil {
			return err
		}
	}
	keys.Answered, err = s.archiveAnswers(ctx, d)
	return err
}

// period is when the pages were fetched, or else the time since the run began.
func period(read known.Tally, began time.Time) Period {
	if read.From.IsZero() {
		read.From, read.To = began, time.Now()
	}
	return Period{read.From.UTC().Truncate(time.Second), read.To.UTC().Truncate(time.Second)}
}

func describeSecondStages(r *Result, data *dataset, feeds *crawler.Feeds) {
	if len(feeds.All()) > 0 {
		r.Posts = &PostsRead{Accounts: len(feeds.All()), Pages: feeds.Pages(), Since: feeds.Since, Until: feeds.Until}
		if data.queries.per == PerPost && data.tableFor().size > 0 {
			r.Posts.Imputed = Number(data.tableFor().count(func(int) bool { return true }).imputed)
		}
	}
	for _, feed := range feeds.All() {
		if feed.CutShort {
			r.Posts.CutShort++
		} else if feed.Posts == nil {
			r.Posts.Closed++
		}
	}
	r.Classifier, r.Labels = data.queries.describeClassifier(), data.describeLabels()
}
