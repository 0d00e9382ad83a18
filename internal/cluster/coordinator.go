package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/version"
	"github.com/crawlsample/crawlsample/internal/wait"
)

// Coordinator is a site whose pages workers fetch. It sends no request to the
// site itself.
type Coordinator struct {
	id          string
	conn        *nats.Conn
	js          jetstream.JetStream
	calls       *nats.Subscription
	local       adapters.Site // for what a site can say without a request
	description description
	options     fetch.Options
	pulse       time.Duration

	ctx      context.Context
	cancel   context.CancelFunc
	watching sync.WaitGroup

	mu       sync.Mutex
	lastJob  uint64
	jobs     map[uint64]*openJob
	sessions map[string]*lease
}

// openJob is a page that has been asked for and has not come.
type openJob struct {
	// queued is when it last went on the queue.
	queued time.Time
	// owner and ticket name the claim that holds it, if any.
	owner  *lease
	ticket uint64
	page   []byte
	// requeue wakes the caller to queue it again; done carries the outcome.
	requeue chan struct{}
	done    chan outcome
}

type outcome struct {
	page adapters.Page
	err  error
}

// NewCoordinator offers a site's pages to the workers on conn. Of the options it
// uses the counter, the ledger, the notices and AllowPrivate.
func NewCoordinator(ctx context.Context, conn *nats.Conn, site config.Site, o fetch.Options) (*Coordinator, error) {
	return newCoordinator(ctx, conn, site, o, defaultPulse)
}

func newCoordinator(ctx context.Context, conn *nats.Conn, site config.Site, o fetch.Options, pulse time.Duration) (c *Coordinator, err error) {
	o.Requests = cmp.Or(o.Requests, new(atomic.Int64))
	if o.Pacer == nil {
		o.Pacer = fetch.NewLimiter(o.Ledger, o.Notice)
	}
	c = &Coordinator{
		id: rand.Text(), conn: conn, options: o, pulse: pulse, jobs: map[uint64]*openJob{}, sessions: map[string]*lease{},
		description: description{Site: site, Version: version.Number, AllowPrivate: o.AllowPrivate},
	}
	o.OnSecret = func(string) { c.description.SignedIn = true }
	if c.local, err = catalog.Connect(site, o); err != nil {
		return nil, err
	}
	c.description.Traits = c.local.Traits()
	if c.js, err = jetstream.New(conn); err != nil {
		return nil, err
	}
	if _, err := openQueue(ctx, c.js, pulse); err != nil {
		return nil, err
	}
	c.ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if c.calls, err = conn.Subscribe(crawlSubject+c.id, c.serve); err != nil {
		c.cancel()
		return nil, fmt.Errorf("cannot listen on NATS: %w", err)
	}
	c.watching.Go(c.watch)
	return c, nil
}

// Traits implements [adapters.Site].
func (c *Coordinator) Traits() adapters.Traits { return c.description.Traits }

// DefaultStarts passes on those of the site's adapter.
func (c *Coordinator) DefaultStarts() []string {
	if starter, ok := c.local.(adapters.Starter); ok {
		return starter.DefaultStarts()
	}
	return nil
}

// Read implements [adapters.Site]. It waits for as long as there is no worker.
func (c *Coordinator) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	c.mu.Lock()
	c.lastJob++
	id, open := c.lastJob, &openJob{queued: time.Now(), requeue: make(chan struct{}, 1), done: make(chan outcome, 1)}
	c.jobs[id] = open
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.jobs, id)
	}()
	message, err := json.Marshal(job{Crawl: c.id, ID: id, Request: req, Afresh: adapters.IsAfresh(ctx)})
	if err != nil {
		return adapters.Page{}, err
	}
	for {
		// No acknowledgement is awaited: watch notices a job that never arrived.
		if err := c.conn.Publish(jobSubject+c.id, message); err != nil && !errors.Is(err, nats.ErrReconnectBufExceeded) {
			return adapters.Page{}, fmt.Errorf("cannot queue a request on NATS: %w", err)
		}
		select {
		case result := <-open.done:
			return result.page, result.err
		case <-ctx.Done():
			return adapters.Page{}, ctx.Err()
		case <-c.ctx.Done():
			return adapters.Page{}, os.ErrClosed
		case <-open.requeue:
		}
	}
}

// again frees a job and has its caller queue it once more.
func (j *openJob) again(now time.Time) {
	j.owner, j.page, j.queued = nil, nil, now
	select {
	case j.requeue <- struct{}{}:
	default:
	}
}

// watch takes back the work of silent workers, and looks after jobs that wait.
func (c *Coordinator) watch() {
	var told time.Time
	for wait.For(c.ctx, c.pulse) == nil {
		waited, workers := c.expire()
		if waited < 2*c.pulse || !c.conn.IsConnected() {
			continue
		}
		if workers == 0 && time.Since(told) >= time.Minute {
			told = time.Now()
			c.options.Notify("no worker is taking this crawl's pages; waiting. Start one with crawlsample worker and the same --nats")
		}
		c.recoverLost()
	}
}

// expire ends the silent sessions. It returns the longest wait of an unclaimed
// job, and the number of sessions left.
func (c *Coordinator) expire() (waited time.Duration, sessions int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	for _, session := range c.sessions {
		if !c.conn.IsConnected() {
			session.heard = now // the silence is not the worker's
		}
		if now.Sub(session.heard) > leasePulses*c.pulse {
			c.end(session)
		}
	}
	for _, open := range c.jobs {
		if open.owner == nil {
			waited = max(waited, now.Sub(open.queued))
		}
	}
	return waited, len(c.sessions)
}

// recoverLost queues again the jobs that the server may have lost: those that
// wait although the queue is empty, and any that has waited for a minute. A job
// that is queued twice is still claimed once.
func (c *Coordinator) recoverLost() {
	ctx, cancel := context.WithTimeout(c.ctx, leasePulses*c.pulse)
	defer cancel()
	queue, err := openQueue(ctx, c.js, c.pulse)
	if err != nil {
		return
	}
	patience := time.Minute
	if queue.CachedInfo().NumPending == 0 {
		patience = 2 * c.pulse
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	for _, open := range c.jobs {
		if open.owner == nil && now.Sub(open.queued) >= patience {
			open.again(now)
		}
	}
}

// Close ends the crawl, and takes its jobs off the queue. It leaves conn open.
func (c *Coordinator) Close() {
	c.cancel()
	c.watching.Wait()
	// If these fail, workers find nobody there and the jobs age out.
	_ = c.calls.Unsubscribe()
	ctx, cancel := context.WithTimeout(context.Background(), c.pulse)
	defer cancel()
	if stream, err := c.js.Stream(ctx, streamName); err == nil {
		_ = stream.Purge(ctx, jetstream.WithPurgeSubject(jobSubject+c.id))
	}
}
