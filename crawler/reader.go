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
}

// reader reads pages in the background.
type reader struct {
	site    adapters.Site
	instant adapters.Instant
	// ctx outlives each call of Run, so that requests stay in flight between them.
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newReader(site adapters.Site) *reader {
	r := &reader{site: site}
	r.instant, _ = site.(adapters.Instant)
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

// readNow reads the page if that takes no request.
func (r *reader) readNow(p *pending) (ok bool) {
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
	r.running.Go(func() {
		p.page, p.err = r.site.Read(r.ctx, p.request)
		close(p.done)
		if arrived != nil {
			select {
			case arrived <- p:
			case <-r.ctx.Done():
			}
		}
	})
}

func (r *reader) close() {
	r.cancel()
	r.running.Wait()
}
