package poll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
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

// doWithout makes a note of a failure in a part that a result can lack. That includes an
// idle folder, whose pages still answer the questions. Pages in doubt spoil the whole
// result, so that error is passed on, for the run to be repeated.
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

var leftOut = map[adapters.Wall]string{
	adapters.Gone:        "are deleted or suspended",
	adapters.Hidden:      "are hidden",
	adapters.OptedOut:    "ask not to be crawled",
	adapters.OutOfScope:  "are out of scope",
	adapters.Unreachable: "could not be reached",
	adapters.LongList:    "are linked only through lists longer than --max-list",
	adapters.OneWay:      "are linked in one direction only",
}

// population says who is counted and who is not.
func population(traits adapters.Traits, o Options, starts []string, a *estimators.Analysis) string {
	if o.Panel != nil {
		return o.Panel.population(traits.Unit)
	}
	var lists []string
	for _, list := range traits.Lists {
		lists = append(lists, list.Name)
	}
	index := "in the site's own index"
	if traits.Index.PostCount != "" {
		index = "with a post in the site's own index"
	}
	if covers := traits.Index.Covers; covers != "" {
		index += " (" + strings.TrimSuffix(covers, ".") + ")"
	}
	reached := func(from ...string) string {
		return fmt.Sprintf("that can be reached from %s through %s", joinWords(from, "or"), joinWords(lists, "and"))
	}
	counted, others, walls := reached(starts...), []string{"have no such path"}, a.Walls
	switch {
	case o.hasAudience():
		counted, others = "that follow "+o.FollowersOf, []string{"its list does not show"}
		if o.FollowingOf != "" {
			counted = "that " + o.FollowingOf + " follows"
		}
		if a.HeadOnly {
			counted, others = counted+" and stand at the head of that list, which on most sites holds the newest", []string{"stand further down"}
		}
	case a.Route == estimators.ByBoth:
		counted = index + ", and those " + reached(append([]string{"them"}, starts...)...)
	case a.Route == estimators.ByWalk:
	case o.FrameFile() != "":
		counted, others = "listed in "+filepath.Base(o.Frame), []string{"are not listed"}
	default:
		counted, others = index, []string{"are not in it"}
	}
	if traits.Scope != "" {
		counted += ", " + traits.Scope
	}
	for _, wall := range slices.Sorted(maps.Keys(walls)) {
		if phrase, ok := leftOut[wall]; ok && walls[wall] > 0 {
			others = append(others, phrase)
		}
	}
	return fmt.Sprintf("The %s %s; not those that %s.", traits.Unit, counted, joinWords(others, "or"))
}

func joinWords(words []string, conjunction string) string {
	const mostNamed = 8
	if len(words) > mostNamed {
		words = append(slices.Clone(words[:mostNamed]), fmt.Sprint(len(words)-mostNamed, " more"))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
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

// declared sets the size beside the total of the site, or of the start's host.
func (s *study) declared(ctx context.Context, a *estimators.Analysis) ([]estimators.Coverage, error) {
	traits, home := s.queries.traits, s.accounts.home
	size, on, of := a.Size, known.NoNode, ""
	if !traits.Totals || !s.options.ofWholeSite() || !Number(size.Value).Known() {
		return nil, nil
	}
	if nodes := a.Sample.Nodes; traits.ManyHosts {
		size = a.Sample.Total(indicator(len(nodes), func(i int) bool { return home.has[nodes[i]] }))
		on, of = home.first, "on "+home.name
	}
	totals, err := s.crawl.Totals(ctx, on)
	if err != nil || totals.Accounts <= 0 {
		return nil, err
	}
	coverage := a.Declared(size, totals.Accounts)
	coverage.Of = of
	return []estimators.Coverage{coverage}, nil
}

func describeCoverage(all []estimators.Coverage, unit string) (described []Coverage) {
	for _, c := range all {
		one := Coverage{Of: strings.TrimSpace(unit + " " + c.Of), Share: interval(c.Share), Missing: interval(c.Missing), Inferred: c.Inferred}
		if !math.IsNaN(c.Accounts) {
			one.Declared = int(math.Round(c.Accounts))
		}
		described = append(described, one)
	}
	return described
}
