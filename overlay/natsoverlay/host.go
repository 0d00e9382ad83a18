// Package natsoverlay runs the nodes of package overlay over NATS, and draws
// uniform samples of them.
//
// Each node listens on a subject of its own. Messages are plain NATS, at most
// once, since the nodes and [Sample] send again what is lost. Who is alive is
// the server's knowledge too: it answers "no responders" for a node that is gone.
package natsoverlay

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/overlay"
)

// Options set up a [Host]. The zero value joins the default overlay.
type Options struct {
	// Name keeps overlays on one server apart.
	Name string
	// Config must be the same on all hosts. The zero value takes that of the
	// hosts that are running, or else the defaults.
	Config overlay.Config
	// Seed drives the choice of neighbors during set-up.
	Seed uint64
	// Tick is how long a request waits before it is sent again; default 1 s.
	// Neighbors are probed every ten ticks.
	Tick time.Duration
	// RemoteLeave lets anyone on the server remove a node with [Leave].
	RemoteLeave bool
}

// inboxSize is how many messages may wait. Any more are lost, and sent again.
const inboxSize = 1 << 18

// Host runs any number of nodes on one connection. It is safe for concurrent use.
type Host struct {
	conn     *nats.Conn
	subjects subjects
	options  Options
	token    uint64
	inbox    chan *nats.Msg
	stop     context.CancelFunc
	stopped  chan struct{}

	mu  sync.Mutex
	env overlay.Env
	// nodes are keyed by their subjects.
	nodes map[string]*member
	// unstarted are the nodes that have yet to greet their neighbors, and wait
	// while paused is set.
	unstarted []*member
	paused    bool
	// unlevelled are the nodes that have yet to tell their levels in this round.
	unlevelled []*member
	// watchers are the nodes that the latest probe of an id was sent for.
	watchers      map[string][]*member
	subscriptions []*nats.Subscription
	departed      overlay.Traffic
	part          Part
	buf           []byte
}

type member struct {
	*overlay.Node
	subscription *nats.Subscription
	started      bool
}

// NewHost starts a host without nodes. The connection stays the caller's.
func NewHost(ctx context.Context, conn *nats.Conn, o Options) (*Host, error) {
	h, err := prepareHost(ctx, conn, o, Part{})
	if err != nil {
		return nil, err
	}
	return h, h.open()
}

func prepareHost(ctx context.Context, conn *nats.Conn, o Options, part Part) (*Host, error) {
	prefix, err := subjectsOf(o.Name)
	if err != nil {
		return nil, err
	}
	others, err := takeCensus(ctx, conn, prefix, askStatus, 0)
	if err != nil {
		return nil, err
	}
	if len(others) > 0 {
		o.Config = cmp.Or(o.Config, others[0].Config)
	}
	o.Config = cmp.Or(o.Config, overlay.Config{Rho: overlay.DefaultRho, Quantum: overlay.DefaultQuantum})
	o.Tick = cmp.Or(o.Tick, time.Second)
	h := &Host{
		conn: conn, subjects: prefix, options: o, token: rand.Uint64(), part: part,
		inbox: make(chan *nats.Msg, inboxSize), nodes: map[string]*member{}, stopped: make(chan struct{}),
	}
	h.env = overlay.Env{
		Config: o.Config, Rand: rand.New(rand.NewPCG(o.Seed, uint64(part.Index))),
		Send: func(m overlay.Message) { h.publish(h.subjects.node(m.To), packMessage(h.buf, m)) },
	}
	return h, cmp.Or(o.Config.Check(), append(others, h.status()).conflict())
}

// open makes the host visible to a census, and starts its loop.
func (h *Host) open() error {
	ctx, stop := context.WithCancel(context.Background())
	h.stop = stop
	go h.run(ctx)
	for _, subject := range []string{h.subjects.gone(h.token) + "*", h.subjects.status()} {
		subscription, err := h.conn.ChanSubscribe(subject, h.inbox)
		if err != nil {
			return errors.Join(err, h.Close())
		}
		h.subscriptions = append(h.subscriptions, subscription)
	}
	return h.conn.Flush()
}

// Join adds a node. Its neighbors take it on without being told of it, and any
// that are not there yet are linked when they come.
func (h *Host) Join(ctx context.Context, id string, neighbors ...string) error {
	if err := checkIDs(id); err != nil {
		return err
	}
	switch taken, err := ask(ctx, h.conn, h.subjects.node(id), tagPing); {
	case err != nil:
		return err
	case taken != nil:
		return badinput.Errorf("the overlay has a node %q already", id)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.add(id, neighbors); err != nil {
		return err
	}
	h.startSome()
	return nil
}

func (h *Host) add(id string, neighbors []string) error {
	if err := cmp.Or(checkIDs(id), checkIDs(neighbors...)); err != nil {
		return err
	}
	subject := h.subjects.node(id)
	if h.nodes[subject] != nil {
		return badinput.Errorf("the overlay has a node %q already", id)
	}
	// The id may have lived on another host until a moment ago.
	h.env.Epoch = max(h.env.Epoch, uint64(time.Now().UnixNano()))
	node, err := overlay.NewNode(id, neighbors, &h.env)
	if err != nil {
		return err
	}
	subscription, err := h.conn.ChanSubscribe(subject, h.inbox)
	if err != nil {
		return err
	}
	h.nodes[subject] = &member{Node: node, subscription: subscription}
	h.unstarted = append(h.unstarted, h.nodes[subject])
	return nil
}

// Link gives one of the host's nodes a new neighbor.
func (h *Host) Link(id, neighbor string) error {
	if err := checkIDs(neighbor); err != nil {
		return err
	}
	return h.with(id, func(m *member) error { return m.Link(neighbor) })
}

// Unlink takes a neighbor from one of the host's nodes.
func (h *Host) Unlink(id, neighbor string) error {
	return h.with(id, func(m *member) error {
		m.Unlink(neighbor)
		return nil
	})
}

// Leave removes one of the host's nodes.
func (h *Host) Leave(id string) error { return h.with(id, h.remove) }

func (h *Host) with(id string, use func(*member) error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	m := h.nodes[h.subjects.node(id)]
	if m == nil {
		return badinput.Errorf("this host has no node %q", id)
	}
	return use(m)
}

func (h *Host) remove(m *member) error {
	delete(h.nodes, m.subscription.Subject)
	m.Leave()
	m.started = false
	h.departed.Add(m.Traffic())
	return m.subscription.Unsubscribe()
}

// Close has all of the host's nodes leave.
func (h *Host) Close() error {
	h.stop()
	<-h.stopped
	h.mu.Lock()
	defer h.mu.Unlock()
	var err error
	for _, subscription := range h.subscriptions {
		err = cmp.Or(err, subscription.Unsubscribe())
	}
	for _, m := range h.nodes {
		err = cmp.Or(err, h.remove(m))
	}
	if h.subscriptions = nil; !h.conn.IsConnected() {
		return nil // the neighbors find out by their probes
	}
	return cmp.Or(err, h.conn.Flush())
}
