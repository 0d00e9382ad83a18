package crawler

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// pending is a page that has been asked for and not yet committed.
type pending struct {
	ask     known.Ask
	request adapters.Request
	waiting []*task

	// done is nil until the request is started. It is closed once page and err are set.
	done chan struct{}
	page adapters.Page
	err  error
	// batch is set if the page is being looked up in the cache, and place is its position
	// there.
	batch *batch
	place int
}

// reader reads pages in the background.
type reader struct {
	site    adapters.Site
	instant adapters.Instant
	// ctx outlives each call of Run, so that requests stay in flight between them.
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	// idle hands a job to a goroutine that has finished its last one. A new goroutine would
	// spend a tenth of its time on growing its stack.
	idle chan job
}

type job struct {
	*pending
	arrived chan<- *pending
}

func newReader(site adapters.Site) *reader {
	r := &reader{site: site, idle: make(chan job)}
	r.instant, _ = site.(adapters.Instant)
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

// readNow reads the page if that takes no request.
func (r *reader) readNow(p *pending) (ok bool) {
	if p.takeFromBatch() {
		return true
	}
	if r.instant != nil {
		p.page, ok, p.err = r.instant.ReadNow(p.request)
	}
	return ok || p.err != nil
}

// start reads the page in the background, unless that has begun already. If arrived is not
// nil, it receives p once the page is there.
func (r *reader) start(p *pending, arrived chan<- *pending) {
	if p.done != nil {
		return
	}
	p.done = make(chan struct{})
	select {
	case r.idle <- job{p, arrived}:
	default:
		r.running.Go(func() { r.work(job{p, arrived}) })
	}
}

func (r *reader) work(j job) {
	for {
		j.page, j.err = r.site.Read(r.ctx, j.request)
		close(j.done)
		if j.arrived != nil {
			select {
			case j.arrived <- j.pending:
			case <-r.ctx.Done():
			}
		}
		select {
		case j = <-r.idle:
		case <-r.ctx.Done():
			return
		}
	}
}

func (r *reader) close() {
	r.cancel()
	r.running.Wait()
}

// read waits for a page. A cached page is returned even after ctx is done, so that an
// interrupted run still uses what an earlier one has read.
func (r *reader) read(ctx context.Context, request adapters.Request) (adapters.Page, error) {
	if r.instant != nil {
		if page, ok, err := r.instant.ReadNow(request); ok || err != nil {
			return page, err
		}
	}
	if err := ctx.Err(); err != nil {
		return adapters.Page{}, err
	}
	return r.site.Read(ctx, request)
}

// inFlight is the most requests that are under way for a second stage.
const inFlight = 32

// inParallel starts the jobs in order, and no more of them once one has failed.
func inParallel(ctx context.Context, jobs int, job func(context.Context, int) error) error {
	var failed atomic.Bool
	var group errgroup.Group
	group.SetLimit(inFlight)
	for i := 0; i < jobs && !failed.Load(); i++ {
		group.Go(func() error {
			err := job(ctx, i)
			if err != nil {
				failed.Store(true)
			}
			return err
		})
	}
	return group.Wait()
}

// shortestBatch is the fewest cached pages that are worth waking another core for.
const shortestBatch = 12

// batch is a run of queued pages that are looked up in the cache while earlier ones are
// committed. done is closed once pages and found are filled.
type batch struct {
	done  chan struct{}
	pages []adapters.Page
	found []bool
}

// lookAhead makes a batch of the pages at the end of the queue that are in no batch yet,
// if there are at least shortestBatch of them.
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
