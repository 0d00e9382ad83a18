package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/internal/wait"
)

// session is a worker's part in one crawl. It is the [fetch.Pacer] of its site.
type session struct {
	shift       *shift
	id, subject string
	tickets     atomic.Uint64
	// ctx ends with the session, and stops its fetches.
	ctx    context.Context
	cancel context.CancelFunc

	// Closing opened publishes site, or why this worker cannot read it.
	opened chan struct{}
	site   catalog.Live
	unfit  error
}

func newSession(ctx context.Context, shift *shift, crawl string) *session {
	s := &session{shift: shift, id: rand.Text(), subject: crawlSubject + crawl, opened: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s
}

// run joins the crawl, and keeps the lease until either side ends it.
func (s *session) run() {
	defer s.tell(call{Op: opLeave})
	defer s.cancel()
	joined, err := s.ask(s.ctx, call{Op: opJoin})
	if err != nil || joined.Description == nil {
		return
	}
	if s.site, s.unfit = s.open(joined.Description); s.unfit == nil {
		s.shift.Notice("Fetching from " + s.site.Base().Host + " for a new crawl.")
		defer s.site.Close()
	}
	close(s.opened)
	for err == nil && wait.For(s.ctx, s.shift.pulse) == nil {
		_, err = s.ask(s.ctx, call{Op: opPulse})
	}
}

// tell sends a call whose loss does no harm.
func (s *session) tell(c call) {
	c.Session = s.id
	if data, err := c.encode(); err == nil {
		_ = s.shift.conn.Publish(s.subject, data)
	}
}

var errOver = errors.New("the crawl is over")

// ask repeats a call until it is answered. It ends the session if the
// coordinator has done so, or is not there.
func (s *session) ask(ctx context.Context, c call) (a answer, err error) {
	c.Session = s.id
	data, err := c.encode()
	// After a restart of the server, the coordinator may be the last to reconnect.
	absences := 4 * leasePulses
	if c.Op == opJoin {
		absences = 1
	}
	for err == nil {
		attempt, cancel := context.WithTimeout(ctx, s.shift.pulse)
		reply, failure := s.shift.conn.RequestWithContext(attempt, s.subject, data)
		cancel()
		switch {
		case failure == nil:
			if err = json.Unmarshal(reply.Data, &a); err == nil && !a.Over {
				return a, nil
			}
			err = errOver
		case ctx.Err() != nil:
			return a, ctx.Err()
		case errors.Is(failure, context.DeadlineExceeded):
		case errors.Is(failure, nats.ErrMaxPayload):
			return a, failure
		default:
			if absences--; absences == 0 || wait.For(ctx, s.shift.pulse/4) != nil {
				err = errOver
			}
		}
	}
	s.cancel()
	return a, err
}

func (s *session) claim(job uint64) bool {
	select {
	case <-s.opened:
	case <-s.ctx.Done():
		return false
	}
	a, err := s.ask(s.ctx, call{Op: opClaim, Job: job, Ticket: s.tickets.Add(1)})
	return err == nil && !a.Refused
}

// fetch reads a page and sends it back, in as many parts as NATS needs.
func (s *session) fetch(j job) {
	page, err := adapters.Page{}, s.unfit
	if ctx := s.ctx; err == nil {
		if j.Afresh {
			ctx = adapters.Afresh(ctx)
		}
		page, err = s.site.Read(ctx, j.Request)
	}
	if s.ctx.Err() != nil {
		return
	}
	const envelope = 256
	room := int(s.shift.conn.MaxPayload()) - envelope
	if err != nil {
		text := "on the worker " + workerName() + ": " + err.Error()
		_, _ = s.ask(s.ctx, call{Op: opResult, Job: j.ID, Text: text[:min(len(text), room/6)], BadInput: adapters.IsBadInput(err)})
		return
	}
	data := cache.AppendPage(nil, &page)
	for offset := 0; offset < len(data); offset += room {
		a, err := s.ask(s.ctx, call{Op: opResult, Job: j.ID, Offset: offset, Size: len(data), part: data[offset:min(offset+room, len(data))]})
		if err != nil {
			s.cancel() // so that the coordinator takes the job back
		}
		if err != nil || a.Refused {
			return
		}
	}
}

// Acquire implements [fetch.Pacer].
func (s *session) Acquire(ctx context.Context, claim fetch.Claim) (fetch.Permit, error) {
	p := &remotePermit{session: s, ticket: s.tickets.Add(1)}
	if _, err := s.ask(ctx, call{Op: opAcquire, Ticket: p.ticket, Claim: &claim}); err != nil {
		s.tell(call{Op: opDone, Ticket: p.ticket, Report: &fetch.Report{}})
		return nil, err
	}
	return p, nil
}

type remotePermit struct {
	session *session
	ticket  uint64
	sent    atomic.Bool
}

// Sent may be lost: the coordinator then takes the request to have left at Done.
func (p *remotePermit) Sent() {
	p.sent.Store(true)
	p.session.tell(call{Op: opSent, Ticket: p.ticket, Sent: true})
}

// Done waits to be heard, so that a page never arrives before its requests are counted.
func (p *remotePermit) Done(report fetch.Report) {
	_, _ = p.session.ask(p.session.ctx, call{Op: opDone, Ticket: p.ticket, Sent: p.sent.Load(), Report: &report})
}
