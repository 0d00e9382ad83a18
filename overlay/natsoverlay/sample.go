package natsoverlay

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/overlay"
)

// MaxSamples is the most samples that one call draws.
const MaxSamples = 10_000_000

const (
	// walksInFlight is enough to keep the peers busy.
	walksInFlight = 1024
	// maxResends ends the wait for one walk. Each wait is twice the last.
	maxResends = 8
)

// Draw describes the samples wanted.
type Draw struct {
	// Name is the overlay's.
	Name string
	// Start is the node at which every walk begins.
	Start string
	Chain overlay.Chain
	// TTL is a walk's length, which must exceed the chain's mixing time.
	TTL int
	N   int
	// Seed decides the walks: while the weights stay the same, so do the samples.
	Seed uint64
	// Timeout is the least time after which a walk counts as lost; default 2 s.
	Timeout time.Duration
}

// Check reports a draw that cannot work.
func (d Draw) Check() error {
	switch {
	case d.N < 1 || d.N > MaxSamples:
		return badinput.Errorf("the number of samples must be between 1 and %d, not %d", MaxSamples, d.N)
	case d.TTL < 0 || d.TTL > overlay.MaxTTL:
		return badinput.Errorf("the TTL must be between 0 and %d steps, not %d", overlay.MaxTTL, d.TTL)
	}
	_, err := subjectsOf(d.Name)
	return cmp.Or(err, checkIDs(d.Start))
}

// Samples is the result of a [Draw].
type Samples struct {
	// IDs are in the order in which their walks were sent, not that of their
	// return, so that any first few are a fair sample too.
	IDs []string
	// Messages counts the steps of those walks that crossed an edge.
	Messages int
	// Resent counts the walks that were given up for lost and sent again.
	Resent int
}

// Sample draws nodes with replacement from those that the start is connected to.
// It does not wait for the set-up: see [Settle]. Only for [overlay.Levelled] does it
// call [Level]. With an error it returns the samples up to the first that is missing.
func Sample(ctx context.Context, conn *nats.Conn, d Draw) (Samples, error) {
	if err := d.Check(); err != nil {
		return Samples{}, err
	}
	s := &sampler{Draw: d, conn: conn, token: rand.Uint64(), seeds: rand.New(rand.NewPCG(d.Seed, 0)), flying: map[uint64]*flight{}}
	s.subjects, _ = subjectsOf(d.Name) // checked above
	s.Timeout = cmp.Or(d.Timeout, 2*time.Second)
	if reply, err := ask(ctx, conn, s.subjects.node(d.Start), tagPing); reply == nil {
		return Samples{}, cmp.Or(err, noSuchNode(d.Start))
	}
	if d.Chain == overlay.Levelled {
		if _, err := Level(ctx, conn, d.Name, nil); err != nil {
			return Samples{}, err
		}
	}
	results := make(chan *nats.Msg, 4*walksInFlight)
	subscription, err := conn.ChanSubscribe(s.subjects.samples(s.token), results)
	if err != nil {
		return Samples{}, err
	}
	defer subscription.Unsubscribe() //nolint:errcheck // only fails on a closed connection
	err = s.run(ctx, results)
	for number := range s.flying {
		s.IDs = s.IDs[:min(len(s.IDs), int(number))]
	}
	return s.Samples, err
}

type sampler struct {
	Draw
	Samples
	conn     *nats.Conn
	subjects subjects
	token    uint64
	seeds    *rand.Rand
	flying   map[uint64]*flight
	// usual is a moving average of how long walks take.
	usual time.Duration
	// startMissed counts the checks in a row that did not find the start.
	startMissed int
}

type flight struct {
	parcel
	sent    time.Time
	resends int
}

func (s *sampler) run(ctx context.Context, results <-chan *nats.Msg) error {
	checks := time.NewTicker(max(time.Millisecond, s.Timeout/4))
	defer checks.Stop()
	for {
		// The window opens as walks return, so that long ones are timed before
		// a full load can make them look lost.
		for len(s.IDs) < s.N && len(s.flying) < min(walksInFlight, 16+len(s.IDs)-len(s.flying)) {
			f := &flight{parcel: parcel{Walk: overlay.Walk{Chain: s.Chain, TTL: s.TTL, Seed: s.seeds.Uint64()}, sampler: s.token, number: uint64(len(s.IDs))}}
			s.flying[f.number], s.IDs = f, append(s.IDs, "")
			s.send(f)
		}
		if len(s.flying) == 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case msg := <-results:
			s.land(msg)
		case <-checks.C:
			if err := s.resendLost(ctx); err != nil {
				return err
			}
		}
	}
}

func (s *sampler) send(f *flight) {
	f.sent = time.Now()
	_ = s.conn.Publish(s.subjects.node(s.Start), f.pack(nil)) // what fails here is lost like any other
}

// land takes the first result of each walk.
func (s *sampler) land(msg *nats.Msg) {
	p, ok := unpackParcel(msg.Data)
	if f := s.flying[p.number]; ok && f != nil && p.From != "" {
		s.IDs[p.number], s.Messages = p.From, s.Messages+p.Hops
		s.usual += (time.Since(f.sent) - s.usual) / 8
		delete(s.flying, p.number)
	}
}

// resendLost sends overdue walks again, and has the hosts look for dead
// neighbors, which are the likeliest cause.
func (s *sampler) resendLost(ctx context.Context) error {
	if s.conn.IsClosed() {
		return nats.ErrConnectionClosed
	}
	var lost []*flight
	for _, f := range s.flying {
		if time.Since(f.sent) > max(s.Timeout, 5*s.usual)<<f.resends {
			lost = append(lost, f)
		}
	}
	if len(lost) == 0 || !s.conn.IsConnected() {
		return nil
	}
	// One miss proves nothing: after a restart of the server, the start's host
	// may be the last to reconnect.
	if reply, err := ask(ctx, s.conn, s.subjects.node(s.Start), tagPing); reply == nil {
		if s.startMissed++; s.startMissed > 20 || s.startMissed > 1 && err != nil {
			return cmp.Or(err, fmt.Errorf("the start %q has left the overlay; start from another node", s.Start))
		}
		return nil
	}
	s.startMissed = 0
	if _, err := takeCensus(ctx, s.conn, s.subjects, askProbe, 0); err != nil {
		return err
	}
	for _, f := range lost {
		if f.resends++; f.resends > maxResends {
			return fmt.Errorf("a walk was lost %d times; look for a peer that is stuck, or for errors in the NATS server's log", f.resends)
		}
		s.Resent++
		s.send(f)
	}
	return nil
}
