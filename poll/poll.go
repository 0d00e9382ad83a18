// Package poll answers questions about a site from end to end: it has the site
// crawled, evaluates expressions on the weighted sample, consults a classifier and
// labels, and returns estimates with 95% intervals, their cost and a verdict. The
// statistics are those of package estimators.
//
// [Estimate] and [Sample] are the two ways in.
package poll

import (
	"context"
	"errors"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

// Estimate crawls a site and answers the questions in the options. When ctx is
// cancelled it returns the result so far, with [StoppedInterrupted] and no error.
//
// Wrap the site in a cache to make a second run, or a new question, free.
func Estimate(ctx context.Context, site adapters.Site, o Options) (*Result, error) {
	return runStudy(ctx, site, o, false, (*study).estimate)
}

// Sample draws [Options.N] random accounts. It is cancelled as [Estimate] is.
func Sample(ctx context.Context, site adapters.Site, o Options) (*Result, error) {
	return runStudy(ctx, site, o, true, func(s *study, ctx context.Context) (*Result, error) {
		return (&drawing{study: s, options: s.options, queries: s.queries}).sample(ctx)
	})
}

var errTimeUp = errors.New("--max-time is up")

// study is one run of [Estimate] or [Sample].
type study struct {
	options  Options
	method   estimators.Method
	queries  *queries
	crawl    *crawler.Crawl
	accounts *accounts
	enricher *enricher
	meter    *meter
	curves   curves
	began    time.Time
	// crawlBudget is the part of the budget that is not left to the posts.
	crawlBudget int
}

func runStudy(ctx context.Context, site adapters.Site, o Options, sampling bool, work func(*study, context.Context) (*Result, error)) (*Result, error) {
	s, err := newStudy(site, o, sampling)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if o.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, o.MaxTime, errTimeUp)
		defer cancel()
	}
	return work(s, ctx)
}

func newStudy(site adapters.Site, o Options, sampling bool) (s *study, err error) {
	o = o.withDefaults(sampling)
	if err := o.validate(site.Traits(), sampling); err != nil {
		return nil, err
	}
	s = &study{options: o, began: time.Now(), crawlBudget: o.Budget}
	if s.queries, err = newQueries(site.Traits(), o); err != nil {
		return nil, err
	}
	if s.queries.classifier != nil && !sampling && !s.queries.needs().any(needClassifier) {
		o.Note("No expression names a field that the site lacks, so the classifier is not run.")
	}
	if s.method, err = o.method(s.queries.needs(), s.leastCrawlBudget()); err != nil {
		return nil, err
	}
	if s.queries.indexed {
		// The posts must come from the index. A walk reads none, so it is no fallback.
		s.method = estimators.Frame(nil)
	}
	s.accounts = newAccounts(s.queries, sampling)
	s.crawl, err = crawler.New(site, crawler.Options{
		Method: s.method, Plan: o.plan(s.queries, sampling), Budget: o.Budget, MaxList: o.MaxList, Observe: s.accounts.observe,
	})
	if err != nil {
		return nil, err
	}
	s.accounts.crawl = s.crawl
	s.meter = &meter{progress: o.Progress, pages: s.pages}
	s.enricher = newEnricher(s.queries, s.accounts, s.meter, o)
	s.announceCalls(sampling)
	if sampling && s.sharesBudget() {
		s.crawlBudget = max((o.Budget+1)/2, o.Budget-o.N*s.enricher.feeds.Depth)
	}
	return s, nil
}

func (s *study) close() {
	s.crawl.Close()
	if s.queries.classifier != nil {
		s.queries.classifier.Close()
	}
}

// pages counts the pages used so far, those of posts included.
func (s *study) pages() int { return s.crawl.Pages() + s.enricher.feeds.Pages() }

// whyEnded tells the time limit from the caller's interruption, once ctx is done.
func whyEnded(ctx context.Context) Stopped {
	if errors.Is(context.Cause(ctx), errTimeUp) {
		return StoppedTime
	}
	return StoppedInterrupted
}

// unlessEnded drops an error that only says that ctx is done.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		return nil
	}
	return err
}
