package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// maxPage bounds the encoded page that a worker may send.
const maxPage = 4 * fetch.MaxBody

// lease is the coordinator's side of one worker's session.
type lease struct {
	id      string
	heard   time.Time
	permits map[uint64]*grant
}

// grant is a permit that a worker holds or waits for.
type grant struct {
	// permit is nil until it is granted, and asked is the latest call for it.
	permit fetch.Permit
	asked  *nats.Msg
	cancel context.CancelFunc
	sent   bool
}

func respond(to *nats.Msg, a answer) {
	// A worker that gets no answer calls again.
	if data, err := json.Marshal(a); err == nil && to.Reply != "" {
		_ = to.Respond(data)
	}
}

// serve handles one call, and never waits.
func (c *Coordinator) serve(message *nats.Msg) {
	call, err := decodeCall(message.Data)
	if err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	session := c.sessions[call.Session]
	if session == nil && call.Op == opJoin {
		session = &lease{id: call.Session, permits: map[uint64]*grant{}}
		c.sessions[session.id] = session
	}
	if session == nil {
		respond(message, answer{Over: true})
		return
	}
	session.heard = time.Now()
	var a answer
	switch call.Op {
	case opJoin:
		a.Description = &c.description
	case opLeave:
		c.end(session)
	case opClaim:
		a.Refused = !c.claim(session, &call)
	case opResult:
		a.Refused = !c.takeResult(session, &call)
	case opAcquire:
		if !c.acquire(session, &call, message) {
			return
		}
	case opSent, opDone:
		c.settle(session, &call)
	case opNotice:
		c.options.Notify(call.Text)
	default:
	}
	respond(message, a)
}

// end takes back a session's permits and jobs. Each permit counts as spent.
func (c *Coordinator) end(session *lease) {
	delete(c.sessions, session.id)
	for ticket := range session.permits {
		session.release(ticket, fetch.Report{})
	}
	for _, open := range c.jobs {
		if open.owner == session {
			open.again(time.Now())
		}
	}
}

func (c *Coordinator) claim(session *lease, call *call) bool {
	open := c.jobs[call.Job]
	if open != nil && open.owner == nil {
		open.owner, open.ticket = session, call.Ticket
	}
	return open != nil && open.owner == session && open.ticket == call.Ticket
}

// takeResult takes an error, or one part of a page.
func (c *Coordinator) takeResult(session *lease, call *call) bool {
	open := c.jobs[call.Job]
	if open == nil || open.owner != session {
		return false
	}
	var result outcome
	switch {
	case call.BadInput:
		result.err = badinput.Errorf("%s", call.Text)
	case call.Text != "":
		result.err = errors.New(call.Text)
	case call.Size > maxPage:
		result.page.Profile.Wall = adapters.Unreachable
	case call.Offset != len(open.page):
		return true // a repeated part
	default:
		if open.page = append(open.page, call.part...); len(open.page) < call.Size {
			return true
		}
		result.page, result.err = cache.DecodePage(open.page)
	}
	delete(c.jobs, call.Job)
	open.done <- result
	return true
}

// acquire reports whether the permit is granted. If not, the answer comes later.
func (c *Coordinator) acquire(session *lease, call *call, message *nats.Msg) bool {
	if g := session.permits[call.Ticket]; g != nil {
		g.asked = message
		return g.permit != nil
	}
	if call.Claim == nil {
		return false
	}
	ctx, cancel := context.WithCancel(c.ctx)
	g := &grant{asked: message, cancel: cancel}
	session.permits[call.Ticket] = g
	go func() {
		permit, err := c.options.Pacer.Acquire(ctx, *call.Claim)
		if err != nil {
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if ctx.Err() != nil {
			permit.Done(fetch.Report{})
			return
		}
		g.permit = permit
		respond(g.asked, answer{})
	}()
	return false
}

// settle counts a request on the first word of it, and ends its permit on the last.
func (c *Coordinator) settle(session *lease, call *call) {
	g := session.permits[call.Ticket]
	if g == nil {
		return
	}
	if call.Sent && !g.sent && g.permit != nil {
		g.sent = true
		c.options.Requests.Add(1)
		g.permit.Sent()
	}
	if call.Report != nil {
		session.release(call.Ticket, *call.Report)
	}
}

func (l *lease) release(ticket uint64, report fetch.Report) {
	g := l.permits[ticket]
	delete(l.permits, ticket)
	if g.cancel(); g.permit != nil {
		g.permit.Done(report)
	}
}
