package crawler

import "github.com/crawlsample/crawlsample/adapters"

// shortestBatch is the fewest cached pages that are worth waking another core for.
const shortestBatch = 12

// batch is some queued pages that are looked up in the cache while earlier ones
// are committed. Closing done publishes them.
type batch struct {
	done  chan struct{}
	pages []adapters.Page
	found []bool
}

// lookAhead starts a batch for the end of the queue, once enough of that is in none.
func (r *reader) lookAhead(queue []*pending) {
	from := len(queue)
	for from > 1 && queue[from-1].batch == nil && queue[from-1].done == nil {
		from--
	}
	count := len(queue) - from
	if count < shortestBatch {
		return
	}
	b := &batch{done: make(chan struct{}), pages: make([]adapters.Page, count), found: make([]bool, count)}
	requests := make([]*adapters.Request, count)
	for i, p := range queue[from:] {
		p.batch, p.place, requests[i] = b, i, &p.request
	}
	r.running.Go(func() {
		defer close(b.done)
		for i, request := range requests {
			page, found, err := r.instant.ReadNow(*request)
			// An error is met again when the page's turn comes.
			b.pages[i], b.found[i] = page, found && err == nil
		}
	})
}

// takeFromBatch reports whether a batch has found the page.
func (p *pending) takeFromBatch() bool {
	if p.batch == nil {
		return false
	}
	<-p.batch.done
	p.page = p.batch.pages[p.place]
	return p.batch.found[p.place]
}
