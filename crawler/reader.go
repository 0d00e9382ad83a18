package crawler

import (
	"context"
	"sync"

	"github.com/crawlsample/crawlsample/adapters"
)

// pending is a page that has been asked for and not yet committed.
type pending struct {
	ask     ask
	request adapters.Request
	waiting []*task

	// done is nil until the request is started. Its closing publishes page and err.
	done chan struct{}
	page adapters.Page
	err  error
	// batch may have the page, at a place.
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
	// idle leads to the goroutines that have read a page and wait for another. A
	// new one would spend a tenth of its time on growing its stack.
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

// start reads the page unless that has begun, and then sends it to arrived, if any.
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
