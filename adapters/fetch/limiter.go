package fetch

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// longNotice is the shortest wait that the user is told of.
const longNotice = 5 * time.Second

// Limiter is the [Pacer] that keeps each host's limits: those it is given, and
// those in the host's own headers. One host never waits for another.
type Limiter struct {
	ledger Ledger
	notice func(string)

	mu    sync.Mutex
	gates map[string]*gate
}

// NewLimiter makes a limiter. Either argument may be nil.
func NewLimiter(ledger Ledger, notice func(string)) *Limiter {
	return &Limiter{ledger: ledger, notice: notice, gates: map[string]*gate{}}
}

// Acquire implements [Pacer]. Requests of one bucket are served in order.
func (l *Limiter) Acquire(ctx context.Context, claim Claim) (Permit, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	g := l.gateOf(claim)
	t := &ticket{gate: g, bucket: claim.Bucket, ready: make(chan struct{})}
	g.mu.Lock()
	g.gap = max(g.gap, claim.Gap)
	g.queue = append(g.queue, t)
	g.dispatch()
	g.mu.Unlock()
	select {
	case <-t.ready:
		return t, nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	g.queue = slices.DeleteFunc(g.queue, func(other *ticket) bool { return other == t })
	granted := !t.granted.IsZero()
	g.dispatch()
	g.mu.Unlock()
	if granted {
		t.Done(Report{})
	}
	return nil, ctx.Err()
}

func (l *Limiter) gateOf(claim Claim) *gate {
	l.mu.Lock()
	defer l.mu.Unlock()
	g := l.gates[claim.Host]
	if g == nil {
		g = &gate{limiter: l, host: claim.Host, maxInFlight: max(1, claim.InFlight), quotas: map[string]*quota{"": {}}}
		for _, limit := range claim.Limits {
			if limit.Rate.Limited() {
				g.windows = append(g.windows, newWindow(limit))
			}
		}
		g.restore(claim)
		l.gates[claim.Host] = g
	}
	return g
}

// gate is one host's queue and allowances.
type gate struct {
	limiter     *Limiter
	host        string
	maxInFlight int

	mu       sync.Mutex
	queue    []*ticket
	timer    *time.Timer
	inFlight int
	// unsent counts the permits whose request has not left yet.
	unsent   int
	gap      time.Duration
	lastSent time.Time
	rest     time.Time
	windows  []*window
	quotas   map[string]*quota // by bucket
	clock    serverClock
	journal  journal
	noticed  time.Time // the end of the wait last told of
}

// hold is a time before which a request may not go, with its reason.
type hold struct {
	until time.Time
	why   string
}

// never holds a request until some other one is sent or done.
var never = time.Unix(1<<40, 0)

func (h *hold) extend(until time.Time, why string) {
	if until.After(h.until) {
		h.until, h.why = until, why
	}
}

func (g *gate) holdOn(bucket string, now time.Time) (h hold) {
	h.extend(g.rest, "the server asked for a pause")
	if g.gap > 0 {
		if h.extend(g.lastSent.Add(padded(g.gap)), "its robots.txt sets a Crawl-delay"); g.unsent > 0 {
			h.until = never
		}
	}
	for _, w := range g.windows {
		if w.covers(bucket) {
			h.extend(w.opens(now), w.why)
		}
	}
	for name, q := range g.quotas {
		if name == "" || name == bucket {
			h.extend(q.opens(now), "the server says that its allowance is used up")
		}
	}
	return h
}

// dispatch grants every permit that is due, and sets the timer for the next.
func (g *gate) dispatch() {
	now := time.Now()
	next := hold{until: never}
	var held []string // buckets
	for i := 0; i < len(g.queue) && g.inFlight < g.maxInFlight; i++ {
		t := g.queue[i]
		if slices.Contains(held, t.bucket) {
			continue
		}
		if h := g.holdOn(t.bucket, now); h.until.After(now) {
			if held = append(held, t.bucket); h.until.Before(next.until) {
				next = h
			}
			continue
		}
		g.queue = slices.Delete(g.queue, i, i+1)
		i--
		g.grant(t, now)
	}
	if g.timer != nil {
		g.timer.Stop()
	}
	if next.until.Before(never) {
		g.timer = time.AfterFunc(next.until.Sub(now), g.wake)
		g.tell(next, now)
	}
}

func (g *gate) wake() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dispatch()
}

// tell explains a long wait, at most once a minute.
func (g *gate) tell(h hold, now time.Time) {
	if g.limiter.notice != nil && h.until.Sub(now) >= longNotice && h.until.Sub(g.noticed) >= time.Minute {
		g.noticed = h.until
		g.limiter.notice(fmt.Sprintf("waiting for %s until %s: %s", g.host, clockTime(h.until), h.why))
	}
}

func clockTime(t time.Time) string { return t.Local().Format(time.TimeOnly) }

func (g *gate) grant(t *ticket, now time.Time) {
	g.inFlight++
	g.unsent++
	t.granted = now
	for _, w := range g.windows {
		if w.covers(t.bucket) {
			w.take(now)
		}
	}
	if g.quotas[t.bucket] == nil {
		g.quotas[t.bucket] = &quota{}
	}
	t.endedBefore = g.quotas[t.bucket].ended
	for name, q := range g.quotas {
		if name == "" || name == t.bucket {
			q.take(now)
		}
	}
	g.record(t, now)
	close(t.ready)
}

// ticket is a request's place in the queue, and then its [Permit].
type ticket struct {
	gate          *gate
	bucket        string
	ready         chan struct{}
	granted, sent time.Time
	// logged names it in the general quota's log.
	logged time.Time
	// endedBefore is how many of its bucket's requests had ended when it was granted.
	endedBefore int
}

func (t *ticket) Sent() {
	g := t.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	t.markSent(time.Now())
	g.dispatch()
}

func (t *ticket) markSent(now time.Time) {
	if !t.sent.IsZero() {
		return
	}
	g := t.gate
	t.sent, g.lastSent = now, now
	g.unsent--
	general := g.quotas[""]
	general.unsent--
	t.logged = general.window.noteSent(now)
	for _, w := range g.windows {
		if w.covers(t.bucket) {
			w.sent(now)
		}
	}
}

func (t *ticket) Done(report Report) {
	g := t.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	t.markSent(now)
	g.inFlight--
	if until := now.Add(report.Rest); report.Rest > 0 && until.After(g.rest) {
		g.rest = until
	}
	answered := now.Add(-report.Age)
	if report.Allowance != nil {
		g.clock.observe(report.Date, t.granted, answered)
	}
	// The headers describe the request's own bucket. The general one only
	// learns that a request has gone by.
	g.quotas[t.bucket].settle(t, report, answered, g.clock)
	if t.bucket != "" {
		g.quotas[""].settle(t, Report{Good: report.Good && report.Allowance == nil}, answered, g.clock)
	}
	g.recordHolds(now)
	g.dispatch()
}
