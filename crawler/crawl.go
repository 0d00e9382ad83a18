// Package crawler runs walkers against a site under a budget. It owns all the
// concurrency of a crawl.
//
// Invariants:
//   - One goroutine owns the walkers and what they know; others only read pages.
//   - Pages are committed in the order in which they were asked for, whenever they
//     arrive. So the result depends on the seed, the starts, the method and the
//     pages' contents alone, and the budget only decides where it is cut.
//   - No page is asked for twice.
//   - A failure that may pass stops the crawl. It never becomes a wall here.
package crawler

import (
	"context"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Options describe a crawl. The zero value walks by `auto` from the site's default
// start, without a budget.
type Options struct {
	Method estimators.Method
	Seed   uint64
	// Starts are ids, handles or profile URLs.
	Starts []string
	// Budget is the most pages that the crawl may ask for; 0 for no limit.
	Budget int
	// MaxList is the longest list worth reading; 0 for the site's default.
	MaxList int
	// MixingTime and MaxDegree are estimated where they are 0.
	MixingTime, MaxDegree int
	// Sampling is set when the crawl is for [Crawl.Samples]. Distinct and Power
	// are as in [estimators.Plan].
	Sampling, Distinct bool
	Power              float64
	// Baseline, if set, walks as a published study does, for [estimators.Run.Published].
	Baseline estimators.Baseline
	// Frame, if set, is drawn from in place of a walk.
	Frame *Frame
	// Observe is called when a node's fields are first seen, and again when its
	// own profile is read. It must not keep the profile.
	Observe func(estimators.Node, *adapters.Profile)
	// Note receives remarks for the user.
	Note func(string)
}

// Limit says how far one call of [Crawl.Run] goes. A field that is 0 sets no limit.
type Limit struct{ Pages, Samples int }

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
	*engine
	reader *reader
	scout  *scout
}

// New prepares a crawl, and sends no request. Call [Crawl.Close] when it is done.
func New(site adapters.Site, o Options) (*Crawl, error) {
	if starter, ok := site.(adapters.Starter); ok && len(o.Starts) == 0 {
		o.Starts = starter.DefaultStarts()
	}
	if err := validate(site.Traits(), o); err != nil {
		return nil, err
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	return &Crawl{engine: newEngine(site, o), reader: newReader(site)}, nil
}

func (o Options) plan() estimators.Plan {
	return estimators.Plan{
		Method: o.Method, Seed: o.Seed, MixingTime: o.MixingTime, MaxDegree: o.MaxDegree,
		Sampling: o.Sampling, Distinct: o.Distinct, Power: o.Power, Baseline: o.Baseline,
	}
}

func validate(traits adapters.Traits, o Options) error {
	if err := o.plan().Validate(); err != nil {
		return &badinput.Error{Err: err}
	}
	switch {
	case o.Budget < 0 || o.MaxList < 0:
		return badinput.Errorf("the budget and the longest list cannot be negative")
	case o.Frame != nil:
		return o.Frame.validate(traits, o)
	case len(traits.Lists) == 0 || len(traits.Lists) > mostLists:
		return badinput.Errorf("a walk needs between 1 and %d lists of neighbors, and this site has %d", mostLists, len(traits.Lists))
	case len(o.Starts) == 0:
		return badinput.Errorf("there is nowhere to start: give an account with --start")
	}
	return nil
}

// Run goes on until the limit, the budget or the end of the population is reached.
// It may be called again with a larger limit, and keeps its requests in flight
// meanwhile. When ctx ends it returns [StopInterrupted], with the work so far whole.
func (c *Crawl) Run(ctx context.Context, limit Limit) (Stop, error) {
	if c.options.Budget > 0 && (limit.Pages == 0 || limit.Pages > c.options.Budget) {
		limit.Pages = c.options.Budget
	}
	c.run.Want(limit.Samples)
	for {
		c.wake()
		for len(c.ready) > 0 && c.failure == nil && ctx.Err() == nil && !c.sampled(limit) {
			c.advanceNext()
		}
		switch {
		case c.failure != nil:
			return "", c.failure
		case c.sampled(limit):
			return StopSamples, nil
		case ctx.Err() != nil:
			return StopInterrupted, nil //nolint:nilerr // an interrupted crawl has a result
		case c.finished():
			return StopExhausted, nil
		case len(c.queue) == 0:
			continue
		case limit.Pages > 0 && c.known.Pages >= limit.Pages:
			return StopBudget, nil
		}
		if head := c.queue[0]; c.await(ctx, head) {
			c.commit(head)
		}
	}
}

func (c *Crawl) sampled(limit Limit) bool {
	return limit.Samples > 0 && len(c.run.Samples()) >= limit.Samples
}

// await waits for the oldest request. Nothing is sent until that one is missing
// from the cache, so that a replay sends nothing at all.
func (c *Crawl) await(ctx context.Context, head *pending) bool {
	if head.done == nil && c.reader.readNow(head) {
		if fromCache := !head.page.Fetched.IsZero(); fromCache {
			c.reader.lookAhead(c.queue)
		}
		return true
	}
	for i, p := range c.queue {
		if c.options.Budget > 0 && c.known.Pages+i >= c.options.Budget {
			break
		}
		c.reader.start(p, nil)
	}
	if c.known.Access.Independent && c.reader.instant != nil && c.options.Frame == nil && !c.run.SamplesByRounds() {
		return c.awaitScouting(ctx, head)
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
	c.stopTasks()
	if c.scout != nil {
		c.scout.stopTasks()
	}
}

// Analyze estimates what it can from the pages committed so far.
func (c *Crawl) Analyze(sizeMethod estimators.SizeMethod) *estimators.Analysis {
	a := c.run.Analyze(sizeMethod)
	// Where an opt-out shows only on an account's own page, being listed is no consent.
	if slices.ContainsFunc(a.Weights.Nodes, func(v estimators.Node) bool { return c.known.Closed(v) == estimators.Wall(adapters.OptedOut) }) {
		a.Weights = a.Visited
	}
	// A second address of a neighbor holds a slot, but is no neighbor.
	if share := 1 - a.Walls[estimators.Wall(adapters.Duplicate)]; c.options.Frame == nil {
		a.AvgDegree.Value, a.AvgDegree.Low, a.AvgDegree.High = share*a.AvgDegree.Value, share*a.AvgDegree.Low, share*a.AvgDegree.High
	}
	return a
}

// Samples returns the samples drawn so far, in order. The slice is read-only.
func (c *Crawl) Samples() []estimators.Node { return c.run.Samples() }

// Walks returns the run itself, for estimators other than those of [Crawl.Analyze].
func (c *Crawl) Walks() *estimators.Run { return c.run }

// ID returns a node's canonical id.
func (c *Crawl) ID(v estimators.Node) string { return c.id(v) }

// Degree returns a node's number of slots, or -1 if no page has shown it.
func (c *Crawl) Degree(v estimators.Node) int { return c.known.Degree(v) }

// Request returns a request about a node, such as for its posts.
func (c *Crawl) Request(kind adapters.Kind, v estimators.Node) adapters.Request {
	return c.request(kind, v)
}

// Pages counts the pages committed.
func (c *Crawl) Pages() int { return c.known.Pages }

// Downloaded counts the nodes of which a page of their own was read.
func (c *Crawl) Downloaded() int { return c.downloaded }

// Unreachable counts the nodes that could not be read, wholly or in part.
func (c *Crawl) Unreachable() int { return c.unreachable }

// Starts returns the starts as they were given, or the site's default.
func (c *Crawl) Starts() []string { return c.options.Starts }

// Crawled returns when the oldest and the newest page were fetched. Both are zero
// for a site without a cache.
func (c *Crawl) Crawled() (from, to time.Time) { return c.oldest, c.newest }

// Hosts lists the hosts of the nodes seen, on a site with many.
func (c *Crawl) Hosts() []Host { return c.hostList() }
