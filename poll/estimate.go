package poll

import (
	"cmp"
	"context"
	"time"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

// estimate crawls from checkpoint to checkpoint, until a budget or the margin is reached.
func (s *study) estimate(ctx context.Context) (*Result, error) {
	crawling, cancel := s.crawlTime(ctx)
	defer cancel()
	var rule estimators.MarginRule
	for checkpoint := estimators.FirstCheckpoint; ; checkpoint = estimators.NextCheckpoint(checkpoint) {
		stopped, err := s.advance(crawling, crawler.Limit{Pages: checkpoint})
		if err != nil {
			return nil, err
		}
		pages := s.crawl.Pages()
		affordable := s.enricher.affordsCheck(pages)
		// A crawl without a budget ends once the second stage's is what bounds the margin.
		if stopped != StoppedBudget || s.budgetSpent() || s.options.Budget == 0 && pages >= rule.Earliest(true) && !affordable {
			return s.conclude(ctx, stopped)
		}
		if s.options.Detail && s.curves.pointIsDue(pages, s.options.Budget) {
			s.curves.add(pages, s.preview())
		}
		if s.options.Margin.Width == 0 || pages < rule.Earliest(s.options.Frame == "") || !affordable {
			continue
		}
		t, err := s.tabulate(ctx, allowance{posts: pages, calls: pages})
		if err != nil {
			return nil, err
		}
		if s.meter.show(t.rows); rule.Stops(t.withinMargin) {
			return s.result(ctx, t, StoppedMargin), nil
		}
	}
}

// advance crawls up to a limit, a page at a time if somebody is watching.
func (s *study) advance(ctx context.Context, limit crawler.Limit) (Stopped, error) {
	for {
		step := limit
		if s.options.Progress != nil && (limit.Pages == 0 || s.crawl.Pages() < limit.Pages) {
			step.Pages = s.crawl.Pages() + 1
		}
		stop, err := s.crawl.Run(ctx, step)
		if err = unlessEnded(ctx, err); err != nil {
			return "", err
		}
		if s.meter.previewIsDue() {
			s.preview()
		}
		if limit.Samples > 0 {
			s.meter.report(StageCrawl, min(len(s.crawl.Samples()), limit.Samples), limit.Samples)
		} else {
			s.meter.report(StageCrawl, s.crawl.Pages(), s.options.Budget)
		}
		switch {
		case stop == crawler.StopInterrupted || stop == "":
			return whyEnded(ctx), nil
		case stop != crawler.StopBudget || step == limit || s.budgetSpent():
			return Stopped(stop), nil
		}
	}
}

func (s *study) budgetSpent() bool {
	return s.options.Budget > 0 && s.crawl.Pages() >= s.options.Budget
}

// crawlTime leaves half of --max-time to the second stage, if there is one.
func (s *study) crawlTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.options.MaxTime > 0 && (s.options.Sheet && s.queries.traits.Posts || s.queries.needs().any(needSubsample)) {
		return context.WithTimeoutCause(ctx, s.options.MaxTime/2, errTimeUp)
	}
	return context.WithCancel(ctx)
}

// newDataset weighs the crawl so far.
func (s *study) newDataset() *dataset {
	return &dataset{queries: s.queries, accounts: s.accounts, analysis: s.crawl.Analyze(), seed: s.options.Seed}
}

// preview shows and returns the estimates that need no second stage.
func (s *study) preview() []Row {
	began := time.Now()
	rows := newTabulator(s.newDataset(), s.options).headlines()
	s.meter.show(rows)
	s.meter.previewed(time.Since(began))
	return rows
}

// tabulate runs the second stages, and fills in all rows.
func (s *study) tabulate(ctx context.Context, may allowance) (*tabulator, error) {
	data := s.newDataset()
	if err := s.enricher.complete(ctx, data, may); err != nil {
		return nil, err
	}
	t := newTabulator(data, s.options)
	t.tabulate()
	return t, nil
}

// lastAllowance is the stated budgets, or else as much again as the crawl had.
func (s *study) lastAllowance(stopped Stopped) allowance {
	pages := s.crawl.Pages()
	if stopped == StoppedExhausted {
		pages = max(pages, cmp.Or(s.options.Budget, DefaultBudget))
	}
	if s.options.N > 0 { // A sample needs it only for the size under --where, which is a by-product.
		pages = min(pages, max(s.options.N, 2*estimators.FirstCheckpoint))
	}
	return allowance{posts: cmp.Or(s.options.PostsBudget, pages), calls: cmp.Or(s.options.ClassifyBudget, pages)}
}

func (s *study) conclude(ctx context.Context, stopped Stopped) (*Result, error) {
	t, err := s.tabulate(ctx, s.lastAllowance(stopped))
	if err != nil {
		return nil, err
	}
	if stopped == StoppedBudget && s.options.Margin.Width > 0 && t.withinMargin(1) {
		stopped = StoppedMargin
	}
	return s.result(ctx, t, stopped), nil
}
