package natsoverlay

import (
	"context"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/natsconn"
	"github.com/crawlsample/crawlsample/internal/natstest"
	"github.com/crawlsample/crawlsample/overlay"
)

type cluster struct {
	*testing.T
	server *server.Server
	conn   *nats.Conn
	hosts  []*Host
}

var quick = Options{Tick: 50 * time.Millisecond}

func newCluster(t *testing.T) *cluster {
	t.Helper()
	t.Parallel()
	c := &cluster{T: t, server: natstest.Start(t, server.Options{})}
	c.conn = c.connect()
	return c
}

func (c *cluster) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cluster) connect() *nats.Conn {
	conn, err := natsconn.Options{URL: c.server.ClientURL()}.Connect("test", nil)
	c.check(err)
	c.Cleanup(conn.Close)
	return conn
}

func (c *cluster) keep(h *Host) *Host {
	c.hosts = append(c.hosts, h)
	c.Cleanup(func() { _ = h.Close() }) // some tests cut the connection first
	return h
}

func (c *cluster) host() *Host {
	h, err := NewHost(c.Context(), c.connect(), quick)
	c.check(err)
	return c.keep(h)
}

func smallGraph(seed uint64) *graph.Graph {
	return graph.GNP(60, 0.15, rand.New(rand.NewPCG(seed, 0)))
}

func (c *cluster) deal(g *graph.Graph, parts int) {
	var group errgroup.Group
	hosts := make([]*Host, parts)
	for i := range parts {
		conn := c.connect()
		group.Go(func() (err error) {
			hosts[i], err = HostPart(c.Context(), conn, g, Part{Index: i + 1, Count: parts}, quick, nil)
			return err
		})
	}
	c.check(group.Wait())
	for _, h := range hosts {
		c.keep(h)
	}
}

// settle waits, checks that all weights are symmetric, and returns the edges.
func (c *cluster) settle() (edges int) {
	c.Helper()
	_, err := Settle(c.Context(), c.conn, "", nil)
	c.check(err)
	for _, chain := range []overlay.Chain{overlay.RWD, overlay.Metropolis, overlay.MaxDegree} {
		weights := map[[2]string]float64{}
		for _, h := range c.hosts {
			h.mu.Lock()
			for _, m := range h.nodes {
				for id, p := range m.Edges(chain) {
					weights[[2]string{m.ID(), id}] = p
				}
			}
			h.mu.Unlock()
		}
		for edge, p := range weights {
			if back := weights[[2]string{edge[1], edge[0]}]; back != p {
				c.Fatalf("%s: %q weighs %g, and the way back %g", chain, edge, p, back)
			}
		}
		edges = len(weights) / 2
	}
	return edges
}

func (c *cluster) sample(d Draw) Samples {
	c.Helper()
	samples, err := Sample(c.Context(), c.conn, d)
	c.check(err)
	return samples
}

// crash cuts a host off without a goodbye.
func (c *cluster) crash(i int) {
	c.hosts[i].conn.Close()
	c.hosts = slices.Delete(c.hosts, i, i+1)
}

func TestCrashedPartIsRoutedAroundAndTakenBack(t *testing.T) {
	c, g := newCluster(t), smallGraph(1)
	c.deal(g, 3)
	if edges := c.settle(); edges != g.Edges() {
		t.Fatalf("%d of %d edges are open", edges, g.Edges())
	}
	c.crash(2)
	c.settle()
	seen := map[string]bool{}
	for _, id := range c.sample(Draw{Start: "0", TTL: 40, N: 1000}).IDs {
		seen[id] = true
	}
	if len(seen) != 40 || seen["2"] {
		t.Errorf("sampled %v, want the 40 nodes that are left", slices.Sorted(maps.Keys(seen)))
	}
	h, err := HostPart(t.Context(), c.connect(), g, Part{Index: 3, Count: 3}, quick, nil)
	c.check(err)
	c.keep(h)
	if edges := c.settle(); edges != g.Edges() {
		t.Errorf("%d of %d edges are open again", edges, g.Edges())
	}
}

func TestServerRestartLosesNoSampleAndChangesNone(t *testing.T) {
	c, g := newCluster(t), smallGraph(2)
	c.deal(g, 2)
	c.settle()
	draw := Draw{Start: "0", Chain: overlay.Metropolis, TTL: 20, N: 3000, Seed: 5, Timeout: 300 * time.Millisecond}
	calm := c.sample(draw)

	// Probes in mid-restart would take live neighbors for dead and reroute walks.
	for _, h := range c.hosts {
		h.mu.Lock()
		h.paused = true
		h.mu.Unlock()
	}
	watch, err := c.connect().SubscribeSync("crawlsample.overlay.default.sample.*")
	c.check(err)
	var shaken Samples
	var group errgroup.Group
	group.Go(func() (err error) {
		shaken, err = Sample(t.Context(), c.conn, draw)
		return err
	})
	_, err = watch.NextMsgWithContext(t.Context())
	c.check(err)
	port := c.server.Addr().(*net.TCPAddr).Port
	c.server.Shutdown()
	c.server = natstest.Start(t, server.Options{Port: port})
	c.check(group.Wait())
	if shaken.Resent == 0 || !slices.Equal(shaken.IDs, calm.IDs) || shaken.Messages != calm.Messages {
		t.Errorf("%d walks were sent again, and the samples took %d messages for %d", shaken.Resent, shaken.Messages, calm.Messages)
	}
}

func TestEmbeddedNodesComeAndGo(t *testing.T) {
	c := newCluster(t)
	a, b := c.host(), c.host()
	const odd = "a.b *>\r\n"
	c.check(a.Join(t.Context(), odd, "late"))
	c.check(b.Join(t.Context(), "b", odd))
	for want, change := range []func() error{
		func() error { return b.Unlink("b", odd) },
		func() error { return b.Join(t.Context(), "late") },
		func() error { return b.Link("b", "late") },
	} {
		c.check(change())
		if edges := c.settle(); edges != want {
			t.Fatalf("%d edges, want %d", edges, want)
		}
	}
	if ids := c.sample(Draw{Start: odd, N: 1}).IDs; ids[0] != odd {
		t.Errorf("a walk of no steps ends at %q", ids)
	}
	// The successor knows nothing of the old links, and is told by its neighbor.
	c.crash(0)
	c.check(c.host().Join(t.Context(), odd))
	if edges := c.settle(); edges != 2 {
		t.Errorf("%d edges after a restart, want 2", edges)
	}
	c.check(b.Leave("late"))
	if edges := c.settle(); edges != 0 {
		t.Errorf("%d edges after the middle left", edges)
	}
}

func TestRefusals(t *testing.T) {
	c, g := newCluster(t), smallGraph(1)
	c.deal(g, 1)
	ctx := t.Context()
	part := func(g *graph.Graph, count int, o Options) error {
		_, err := HostPart(ctx, c.conn, g, Part{Index: 1, Count: count}, o, nil)
		return err
	}
	_, unknown := Sample(ctx, c.conn, Draw{Start: "nobody", N: 1})
	_, settings := NewHost(ctx, c.conn, Options{Config: overlay.Config{Rho: 300, Quantum: 0.1}})
	for want, err := range map[string]error{
		"have the shard 1/1":  part(g, 1, quick),
		"their graph":         part(smallGraph(2), 1, quick),
		"number of shards":    part(g, 2, quick),
		"letters, digits":     part(g, 1, Options{Name: "a.>"}),
		"their settings":      settings,
		"no node":             unknown,
		"already":             c.host().Join(ctx, "7"),
		"1 to 1000":           c.host().Join(ctx, strings.Repeat("x", MaxID+1)),
		"does not let others": Leave(ctx, c.conn, "", "7"),
	} {
		if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSettleSaysWhatItWaitsFor(t *testing.T) {
	c := newCluster(t)
	ctx, cancel := context.WithCancel(t.Context())
	var group errgroup.Group
	var notices []string
	_, err := Settle(ctx, c.conn, "", func(notice string) {
		if notices = append(notices, notice); len(notices) > 1 {
			cancel()
			return
		}
		group.Go(func() error {
			_, err := HostPart(ctx, c.conn, smallGraph(1), Part{Index: 2, Count: 3}, quick, nil)
			return err
		})
	})
	if want := []string{"Waiting for peers: none is running.", "Waiting for the peers 1/3, 3/3."}; !slices.Equal(notices, want) || err == nil || group.Wait() == nil {
		t.Errorf("notices %q, error %v", notices, err)
	}
}

func FuzzHostSurvivesAnyMessage(f *testing.F) {
	f.Add(packMessage(nil, overlay.Message{Kind: overlay.Hello, From: "b", Life: 1, Seq: 1, Degree: 1}), packMessage(nil, overlay.Message{Kind: overlay.Increase, From: "b", Life: 1, Seq: 2, Quanta: 1 << 30}))
	f.Add(packMessage(nil, overlay.Message{Kind: overlay.Release, From: "c", Life: 1, Seq: 1, Quanta: -1 << 31}), parcel{Walk: overlay.Walk{Chain: 9, TTL: 5}}.pack(nil))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		env := &overlay.Env{Config: overlay.Config{Rho: 2, Quantum: 0.1}, Rand: rand.New(rand.NewPCG(1, 1)), Send: func(overlay.Message) {}}
		node, _ := overlay.NewNode("a", []string{"b"}, env)
		node.Start()
		for _, data := range [][]byte{first, second} {
			if m, ok := unpackMessage(data, "a"); ok {
				node.Receive(m)
			}
			if p, ok := unpackParcel(data); ok {
				p.TTL %= 100
				node.Forward(&p.Walk)
			}
		}
		sum := 0.0
		for _, p := range node.Edges(overlay.RWD) {
			sum += p
		}
		if sum > 1+1e-9 {
			t.Errorf("the edges weigh %g", sum)
		}
	})
}
