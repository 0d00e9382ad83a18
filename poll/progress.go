package poll

import (
	"context"
	"time"

	"github.com/crawlsample/crawlsample/crawler"
)

const (
	// progressEvery is the shortest time between two calls of [Options.Progress].
	progressEvery = 50 * time.Millisecond
	// A fresh estimate for the display is made at most every glimpseEvery, and
	// takes at most one part in glimpseShare of the time.
	glimpseEvery = time.Second
	glimpseShare = 50
)

// meter paces the reports of progress. Nothing in a result depends on it.
type meter struct {
	nextReport, nextGlimpse time.Time
	current                 *Row
}

func (s *survey) report(stage Stage, done, total int) {
	if s.options.Progress == nil {
		return
	}
	if now := time.Now(); done == total || now.After(s.meter.nextReport) {
		s.meter.nextReport = now.Add(progressEvery)
		s.options.Progress(Progress{Stage: stage, Done: done, Total: total, Pages: s.crawl.Pages() + s.feeds.spent, Current: s.meter.current})
	}
}

// advance crawls up to a limit, a page at a time if somebody is watching.
func (s *survey) advance(ctx context.Context, limit crawler.Limit) (Stopped, error) {
	for {
		step := limit
		if s.options.Progress != nil && (limit.Pages == 0 || s.crawl.Pages() < limit.Pages) {
			step.Pages = s.crawl.Pages() + 1
		}
		stop, err := s.crawl.Run(ctx, step)
		if err = unlessEnded(ctx, err); err != nil {
			return "", err
		}
		s.reportCrawl(limit)
		switch {
		case stop == crawler.StopInterrupted || stop == "":
			return whyEnded(ctx), nil
		case stop != crawler.StopBudget || step == limit || s.budgetSpent():
			return Stopped(stop), nil
		}
	}
}

func (s *survey) budgetSpent() bool {
	return s.options.Budget > 0 && s.crawl.Pages() >= s.options.Budget
}

func (s *survey) reportCrawl(limit crawler.Limit) {
	if s.options.Progress == nil {
		return
	}
	if began := time.Now(); s.meter.nextGlimpse.IsZero() {
		s.meter.nextGlimpse = began.Add(glimpseEvery)
	} else if began.After(s.meter.nextGlimpse) {
		s.glimpse()
	}
	if limit.Samples > 0 {
		s.report(StageCrawl, min(len(s.crawl.Samples()), limit.Samples), limit.Samples)
	} else {
		s.report(StageCrawl, s.crawl.Pages(), s.options.Budget)
	}
}

// glimpse analyzes the crawl so far, and shows the result.
func (s *survey) glimpse() []Row {
	began := time.Now()
	rows := s.newTally().headlines()
	s.show(rows)
	s.meter.nextGlimpse = time.Now().Add(max(glimpseEvery, glimpseShare*time.Since(began)))
	return rows
}

// show makes the first known estimate the one that progress reports carry.
func (s *survey) show(rows []Row) {
	for _, row := range rows {
		if row.Value.Known() {
			s.meter.current = &row
			return
		}
	}
}
