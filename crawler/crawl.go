// Package crawler runs a sampling method against a site, within a budget of pages. The
// method says what it needs to know, and the crawler reads the pages that tell it. All the
// concurrency of a crawl is here.
//
// Invariants:
//   - One goroutine owns the method's tasks and what they know; others only read pages.
//   - Pages are committed in the order in which they were asked for, whenever they
//     arrive. So the result depends on the seed, the starts, the method and the
//     pages' contents alone, and the budget only decides where it is cut.
//   - No page is asked for twice.
//   - A failure that may pass stops the crawl. It never becomes a wall here.
package crawler

import (
	"cmp"
	"context"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Options describe a crawl.
type Options struct {
	// Method is the sampling method, such as one of [estimators.Methods].
	Method estimators.Method
	// If the plan has no Starts, the site's default starts are used.
	estimators.Plan
	// Budget is the most pages that the method may ask for; 0 for no limit.
	Budget int
	// MaxList and Observe are as in [known.Options].
	MaxList int
	Observe func(known.Node, *adapters.Profile)
}

// Limit says how far one call of [Crawl.Run] goes. A field that is 0 sets no limit.
type Limit struct {
	Pages, Samples int
	// Requested stands in for the budget as the limit on pages that are requested before
	// their turn. Set it when part of the budget is kept for something else.
	Requested int
}

// Stop says why a run ended, in the words of the result's `stopped`.
type Stop string

// The reasons to stop.
const (
	StopBudget      Stop = "budget"
	StopSamples     Stop = "samples"
	StopExhausted   Stop = "exhausted"
	StopInterrupted Stop = "interrupted"
)

// Crawl is one crawl in progress. Its methods are for one goroutine.
type Crawl struct {
	options    Options
	scheduler  *scheduler
	reader     *reader
	prefetcher *prefetcher
	extraPages int
}

// New prepares a crawl, and sends no request. Call [Crawl.Close] when it is done.
func New(site adapters.Site, o Options) (*Crawl, error) {
	if starter, ok := site.(adapters.Starter); ok && len(o.Starts) == 0 {
		o.Starts = starter.DefaultStarts()
	}
	if o.Budget < 0 || o.MaxList < 0 {
		return nil, badinput.Errorf("the budget and the longest list cannot be negative")
	}
	g := known.New(site, known.Options{MaxList: o.MaxList, Observe: o.Observe})
	run, err := o.Method.Begin(g, o.Plan)
	if err != nil {
		return nil, err
	}
	c := &Crawl{options: o, scheduler: newScheduler(g, run), reader: newReader(site)}
	c.prefetcher = c.newPrefetcher()
	return c, nil
}

// Run goes on until the limit, the budget or the end of the population is reached. It may
// be called again with a larger limit; requests stay in flight between the calls. When ctx
// ends it returns [StopInterrupted], and what has been read can still be analyzed.
func (c *Crawl) Run(ctx context.Context, limit Limit) (Stop, error) {
	if c.options.Budget > 0 && (limit.Pages == 0 || limit.Pages > c.options.Budget) {
		limit.Pages = c.options.Budget
	}
	s := c.scheduler
	s.run.Draws().Want(limit.Samples)
	sampled := func() bool { return limit.Samples > 0 && len(c.Samples()) >= limit.Samples }
	for {
		s.wake()
		for len(s.ready) > 0 && s.failure == nil && ctx.Err() == nil && !sampled() {
			s.advanceNext()
		}
		switch {
		case s.failure != nil:
			return "", s.failure
		case sampled():
			return StopSamples, nil
		case ctx.Err() != nil:
			return StopInterrupted, nil //nolint:nilerr // an interrupted crawl has a result
		case s.run.Done():
			return StopExhausted, nil
		case len(s.queue) == 0:
			continue
		case limit.Pages > 0 && c.Pages() >= limit.Pages:
			return StopBudget, nil
		}
		if head := s.queue[0]; c.await(ctx, head, cmp.Or(limit.Requested, c.options.Budget)) {
			s.commit(head)
		}
	}
}

// await waits for the page at the head of the queue. The queue's requests are sent only
// when that page is not in the cache, so a replay sends none.
func (c *Crawl) await(ctx context.Context, head *pending, requested int) bool {
	if head.done == nil && c.reader.readNow(head) {
		if fromCache := !head.page.Fetched.IsZero(); fromCache {
			c.reader.lookAhead(c.scheduler.queue)
		}
		return true
	}
	for i, p := range c.scheduler.queue {
		if requested > 0 && c.Pages()+i >= requested {
			break
		}
		c.reader.start(p, nil)
	}
	if c.prefetcher != nil {
		return c.prefetcher.runUntil(ctx, head)
	}
	select {
	case <-head.done:
		return true
	case <-ctx.Done():
		return false
	}
}

// Close cancels the requests in flight, and waits until those that were answered
// are stored.
func (c *Crawl) Close() {
	c.reader.close()
	c.scheduler.stopTasks()
	if c.prefetcher != nil {
		c.prefetcher.stopTasks()
	}
}

// Analyze has the method weigh the pages committed so far.
func (c *Crawl) Analyze() *estimators.Analysis { return c.scheduler.run.Analyze() }

// Samples returns the samples drawn so far, in order. The slice is read-only.
func (c *Crawl) Samples() []known.Node { return c.scheduler.run.Draws().Nodes() }

// Graph returns what the pages have shown.
func (c *Crawl) Graph() *known.Graph { return c.scheduler.graph }

// Pages counts the pages committed.
func (c *Crawl) Pages() int { return c.Graph().Pages() }

// Starts returns the starts as they were given, or the site's default.
func (c *Crawl) Starts() []string { return c.options.Starts }
