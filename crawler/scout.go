package crawler

import (
	"context"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// farthestLead is how many steps a scout's walker may be ahead of the real one.
const farthestLead = 32

// scout is a second copy of the walkers that takes pages in the order in which
// they arrive. It follows the same paths, so its only effect is to fill the cache
// while the real walkers wait for a slow host.
type scout struct {
	*engine
	arrived chan *pending
}

// awaitScouting lets the scout run ahead until the oldest request is answered.
func (c *Crawl) awaitScouting(ctx context.Context, head *pending) bool {
	if c.scout == nil {
		o := c.options
		o.Starts, o.Observe = nil, nil
		c.scout = &scout{engine: newEngine(c.reader.site, o), arrived: make(chan *pending)}
		c.scout.follows = true
		c.scout.run.Want(math.MaxInt)
	}
	for {
		c.runScout()
		select {
		case <-head.done:
			return true
		case <-ctx.Done():
			return false
		case p := <-c.scout.arrived:
			c.scout.commit(p)
		}
	}
}

func (c *Crawl) runScout() {
	s := c.scout
	for _, origin := range c.origins[len(s.origins):] {
		v := s.node(c.id(origin))
		if !s.accounts[v].profiled {
			s.setRef(v, c.request(adapters.KindProfile, origin).Ref)
		}
		s.addWalker(v)
	}
	// The lead shrinks towards the end of the budget, so that few pages are fetched in vain.
	lead := farthestLead
	if c.options.Budget > 0 {
		stepsLeft := (c.options.Budget - c.known.Pages) * (c.run.Steps() + 1) / (c.known.Pages + 1)
		lead = min(lead, stepsLeft*2/3/max(1, len(c.origins)))
	}
	behind := func(t *task) bool { return len(s.run.Walks[t.walk].Nodes) < len(c.run.Walks[t.walk].Nodes)+lead }
	// A failure ends the scouting. If it matters, the real walkers will meet it too.
	for s.wake(); len(s.ready) > 0 && s.failure == nil; {
		if t := s.ready[0]; !behind(t) {
			s.ready, s.resting = slices.Delete(s.ready, 0, 1), append(s.resting, t)
			continue
		}
		asked := len(s.queue)
		s.advanceNext()
		for _, p := range slices.Clone(s.queue[asked:]) {
			if c.reader.readNow(p) {
				s.commit(p)
			} else {
				c.reader.start(p, s.arrived)
			}
		}
	}
}
