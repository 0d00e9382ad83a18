package crawler

import (
	"context"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// farthestLead is how many steps a prefetcher's walker may be ahead of the real one.
const farthestLead = 32

// prefetcher runs a second copy of the walkers, which takes each page as soon as it
// arrives and so gets ahead of the real ones. It follows the same paths, so its only
// effect is to fill the cache while the real walkers wait for a slow host.
type prefetcher struct {
	*scheduler
	reader  *reader
	arrived chan *pending
}

// newPrefetcher returns nil unless the site has many hosts and a cache, and the
// run's paths can be foreseen.
func (c *Crawl) newPrefetcher() *prefetcher {
	run, foreseeable := c.scheduler.run.(estimators.Foreseeable)
	if !foreseeable || !c.Graph().Traits.ManyHosts || c.reader.instant == nil {
		return nil
	}
	g := known.New(c.reader.site, known.Options{MaxList: c.options.MaxList})
	forerunner := run.Forerunner(g, c.lead)
	if forerunner == nil {
		return nil
	}
	return &prefetcher{scheduler: newScheduler(g, forerunner), reader: c.reader, arrived: make(chan *pending)}
}

// lead is how many steps the prefetcher may be ahead now. It shrinks towards the end of
// the budget, so that few pages are fetched in vain.
func (c *Crawl) lead(walkers, steps int) int {
	if c.options.Budget == 0 {
		return farthestLead
	}
	stepsLeft := (c.options.Budget - c.Pages()) * (steps + 1) / (c.Pages() + 1)
	return min(farthestLead, stepsLeft*2/3/max(1, walkers))
}

// runUntil runs ahead until a page has arrived.
func (f *prefetcher) runUntil(ctx context.Context, head *pending) bool {
	for {
		f.runAhead()
		select {
		case <-head.done:
			return true
		case <-ctx.Done():
			return false
		case p := <-f.arrived:
			f.commit(p)
		}
	}
}

func (f *prefetcher) runAhead() {
	f.addNewTasks()
	// A failure ends the prefetching. If it matters, the real walkers will meet it too.
	for f.wake(); len(f.ready) > 0 && f.failure == nil; {
		asked := len(f.queue)
		f.advanceNext()
		for _, p := range slices.Clone(f.queue[asked:]) {
			if f.reader.readNow(p) {
				f.commit(p)
			} else {
				f.reader.start(p, f.arrived)
			}
		}
	}
}
