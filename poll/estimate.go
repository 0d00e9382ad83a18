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
		s.splitBudget()
		stopped, err := s.advance(crawling, crawler.Limit{Pages: checkpoint})
		if err != nil {
			return nil, err
		}
		pages := s.crawl.Pages()
		affordable := s.enricher.affordsCheck(pages)
		if s.budgetSpent() {
			// The new pages may have changed the split, and given the crawl more of the budget.
			s.splitBudget()
		}
		// Without a budget, the crawl ends once the second stage's budget is too small to keep
		// up with it. More pages would then not narrow the margin.
		if stopped != StoppedBudget || s.budgetSpent() || s.options.Budget == 0 && pages >= rule.Earliest(true) && !affordable {
			return s.conclude(ctx, stopped)
		}
		if s.options.Detail && s.curves.pointIsDue(pages, s.options.Budget) {
			s.curves.add(pages, s.preview())
		}
		if s.options.Margin.Width == 0 || pages < rule.Earliest(s.crawl.Graph().Tally().Downloaded > 0 && !s.options.framed() && s.options.ofWholeSite()) || !affordable {
			continue
		}
		t, err := s.tabulate(ctx, allowance{posts: int(s.postsPerPage() * float64(pages)), calls: pages})
		if err != nil {
			return nil, err
		}
		if s.meter.show(t.rows); rule.Stops(t.withinMargin) {
			return s.result(ctx, t, StoppedMargin)
		}
	}
}

// sharesBudget reports whether posts are paid for from the one budget.
func (s *study) sharesBudget() bool {
	return s.options.Budget > 0 && s.options.PostsBudget == 0 && (s.options.Sheet && s.queries.traits.Posts || s.queries.needs().any(needPosts))
}

// splitBudget divides a shared budget between the crawl and the posts, by what the crawl
// has shown so far.
func (s *study) splitBudget() {
	// The crawl gets its least budget first, and only then is there enough to go by.
	if budget := s.options.Budget; s.sharesBudget() {
		if s.crawlBudget = s.leastCrawlBudget(); s.crawl.Pages() >= s.crawlBudget {
			s.crawlBudget = max(s.crawlBudget, int(float64(budget)/(1+s.postsPerPage())))
		}
	}
}

// leastCrawlBudget is what the crawl gets at least of a budget that it shares with the
// posts: a fifth. One account's list gets half, since it must be read to its end.
func (s *study) leastCrawlBudget() int {
	switch budget := s.options.Budget; {
	case !s.sharesBudget():
		return budget
	case s.options.hasAudience():
		return (budget + 1) / 2
	default:
		return (budget + 4) / 5
	}
}

func (s *study) postsPerPage() float64 {
	if !s.queries.needs().any(needPosts) {
		return 1
	}
	data := s.newDataset()
	first := data.firstStage(s.queries.needs())
	return data.analysis.PostsPerPage(first, s.enricher.importances(first, needPosts), s.queries.postShare())
}

// advance crawls up to a limit. It goes a page at a time if progress is to be reported.
func (s *study) advance(ctx context.Context, limit crawler.Limit) (Stopped, error) {
	if limit.Requested = s.crawlBudget; s.crawlBudget > 0 {
		limit.Pages = min(cmp.Or(limit.Pages, s.crawlBudget), s.crawlBudget)
	}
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
	return s.crawlBudget > 0 && s.crawl.Pages() >= s.crawlBudget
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
	return &dataset{queries: s.queries, accounts: s.accounts, analysis: s.crawl.Analyze(), feeds: s.enricher.feeds, seed: s.options.Seed, tables: map[tableKey]*table{}}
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

// lastAllowance is what the second stage may spend once the crawl has ended: the budget
// that the user gave it, or else what is left of a shared one, or else an amount in
// proportion to the crawl's pages.
func (s *study) lastAllowance(stopped Stopped) allowance {
	pages := s.crawl.Pages()
	if stopped == StoppedExhausted {
		pages = max(pages, cmp.Or(s.options.Budget, DefaultBudget))
	}
	// [Sample] needs a second stage only for the size under --where, so that gets little.
	if s.options.N > 0 {
		pages = min(pages, max(s.options.N, 2*estimators.FirstCheckpoint))
	}
	may := allowance{posts: s.options.PostsBudget, calls: cmp.Or(s.options.ClassifyBudget, pages)}
	switch {
	case may.posts != 0:
	case s.sharesBudget() && s.options.N == 0:
		may.posts = s.options.Budget - s.crawl.Pages()
		may.calls = cmp.Or(s.options.ClassifyBudget, s.options.Budget)
	case s.options.N > 0 || stopped == StoppedExhausted:
		may.posts = pages
	default:
		may.posts = int(s.postsPerPage() * float64(pages))
	}
	return may
}

func (s *study) conclude(ctx context.Context, stopped Stopped) (*Result, error) {
	t, err := s.tabulate(ctx, s.lastAllowance(stopped))
	if err != nil {
		return nil, err
	}
	if stopped == StoppedBudget && s.options.Margin.Width > 0 && t.withinMargin(1) {
		stopped = StoppedMargin
	}
	return s.result(ctx, t, stopped)
}
