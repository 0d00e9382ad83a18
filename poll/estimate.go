package poll

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/crawler"
)

const (
	// Checkpoints are page counts that do not depend on the run, from
	// firstCheckpoint on and each checkpointGrowth times the last.
	firstCheckpoint  = 50
	checkpointGrowth = 1.25
	// shortestForMargin is the fewest pages at which --margin is checked on a walk.
	// Earlier, an interval is most likely to look narrow when it is wrong.
	shortestForMargin = 450
)

func (s *survey) estimate(ctx context.Context) (*Result, error) {
	crawling, cancel := s.crawlTime(ctx)
	defer cancel()
	foreseen := false
	for checkpoint := firstCheckpoint; ; checkpoint = int(float64(checkpoint) * checkpointGrowth) {
		stopped, err := s.advance(crawling, crawler.Limit{Pages: checkpoint})
		if err != nil {
			return nil, err
		}
		if stopped != StoppedBudget || s.budgetSpent() || s.secondStageIsDue() {
			return s.conclude(ctx, stopped)
		}
		if s.options.Detail && s.pointIsDue() {
			s.addPoints(s.crawl.Pages(), s.glimpse())
		}
		if !s.checksMargin() {
			continue
		}
		t := s.newTally()
		if err := t.complete(ctx, allowance{posts: s.crawl.Pages(), calls: s.crawl.Pages()}); err != nil {
			return nil, err
		}
		if s.show(t.rows); foreseen && t.withinMargin(1) {
			return t.result(ctx, StoppedMargin), nil
		}
		// Stopping at the first narrow interval would pick out the variances that
		// came out too low. So the check before must have been on course for it.
		foreseen = t.withinMargin(math.Sqrt(checkpointGrowth))
	}
}

// pointIsDue thins out the curves of a long crawl, as each point costs an analysis.
func (s *survey) pointIsDue() bool {
	const growth = 3
	pages := s.crawl.Pages()
	nearTheEnd := s.options.Budget > 0 && 2*pages > s.options.Budget
	if pages > DefaultBudget && (pages < growth*s.lastPoint || nearTheEnd) {
		return false
	}
	s.lastPoint = pages
	return true
}

// crawlTime leaves half of --max-time to the second stage, if there is one.
func (s *survey) crawlTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.options.MaxTime > 0 && (s.options.Sheet && s.traits.Posts || needsOfAll(s.all()...).any(needSubsample)) {
		return context.WithTimeoutCause(ctx, s.options.MaxTime/2, errTimeUp)
	}
	return context.WithCancel(ctx)
}

func (s *survey) checksMargin() bool {
	shortest := shortestForMargin
	if s.options.Frame != "" { // Independent draws need no time to mix.
		shortest = 2 * firstCheckpoint
	}
	return s.options.Margin.Width > 0 && s.crawl.Pages() >= shortest && s.affordsCheck()
}

// affordsCheck reports whether a second stage now would leave the stated budgets
// enough for a last one that is as large.
func (s *survey) affordsCheck() bool {
	n, cost := needsOfAll(s.all()...), 2*s.crawl.Pages()
	posts, calls := s.limits()
	return (!n.any(needPosts) || s.feeds.spent+cost <= posts) && (!n.any(needClassifier) || s.classifier.Answered()+cost <= calls)
}

// secondStageIsDue ends a crawl that has no budget of its own once the second
// stage's budget is what bounds the margin.
func (s *survey) secondStageIsDue() bool {
	return s.options.Budget == 0 && s.crawl.Pages() >= shortestForMargin && !s.affordsCheck()
}

// limits returns the most pages of posts and the most answers in the whole run.
func (s *survey) limits() (posts, calls int) {
	posts, calls = math.MaxInt32, math.MaxInt32
	if s.options.PostsBudget != 0 {
		posts = max(0, s.options.PostsBudget)
	}
	if s.options.ClassifyBudget > 0 {
		calls = s.options.ClassifyBudget
	}
	return posts, calls
}

// allowance is what one second stage may use, paid for earlier or not.
type allowance struct{ posts, calls int }

// lastAllowance is the stated budgets, or else as much again as the crawl had.
func (s *survey) lastAllowance(stopped Stopped) allowance {
	pages := s.crawl.Pages()
	if stopped == StoppedExhausted {
		pages = max(pages, cmp.Or(s.options.Budget, DefaultBudget))
	}
	if s.options.N > 0 { // A sample needs it only for the size under --where, which is a by-product.
		pages = min(pages, max(s.options.N, 2*firstCheckpoint))
	}
	return allowance{posts: cmp.Or(s.options.PostsBudget, pages), calls: cmp.Or(s.options.ClassifyBudget, pages)}
}

func (s *survey) conclude(ctx context.Context, stopped Stopped) (*Result, error) {
	t := s.newTally()
	if err := t.complete(ctx, s.lastAllowance(stopped)); err != nil {
		return nil, err
	}
	if stopped == StoppedBudget && s.options.Margin.Width > 0 && t.withinMargin(1) {
		stopped = StoppedMargin
	}
	return t.result(ctx, stopped), nil
}

// withinMargin reports whether the fractions are within slack times the margin, or
// the means and sizes where no fraction is asked. Walkers that disagree go on.
func (t *tally) withinMargin(slack float64) bool {
	margin := t.options.Margin
	return !t.unreliable() && !slices.ContainsFunc(t.rows, func(row Row) bool {
		counts := row.Kind == KindFraction || len(t.options.Fractions) == 0 && row.Kind != KindAvgDegree
		target := Number(slack * margin.Width)
		if margin.Relative {
			target *= max(row.Value, -row.Value)
		}
		within := row.High-row.Value <= target && row.Value-row.Low <= target
		return counts && !within && (!row.Thin || row.Group == "")
	})
}
