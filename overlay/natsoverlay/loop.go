package natsoverlay

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// beatsATick is how often in a tick more nodes are started.
	beatsATick = 20
	// greetingsABeat keeps the start of a large graph from flooding the server.
	greetingsABeat = 10_000
	ticksAProbe    = 10
)

func (h *Host) run(ctx context.Context) {
	defer close(h.stopped)
	beats := time.NewTicker(max(time.Millisecond, h.options.Tick/beatsATick))
	defer beats.Stop()
	for beat := 1; ; {
		select {
		case <-ctx.Done():
			return
		case msg := <-h.inbox:
			h.mu.Lock()
			h.handle(msg)
		case <-beats.C:
			h.mu.Lock()
			// With a backlog, a missing reply is more likely late than lost.
			if len(h.inbox) < 1000 && !h.paused {
				h.beat(beat)
				beat++
			}
		}
		h.mu.Unlock()
	}
}

func (h *Host) beat(number int) {
	h.startSome()
	h.levelSome()
	if number%beatsATick != 0 {
		return
	}
	for _, m := range h.nodes {
		if m.started {
			m.Tick()
		}
	}
	if number%(beatsATick*ticksAProbe) == 0 {
		h.probe()
	}
}

func (h *Host) startSome() {
	for sent := 0; len(h.unstarted) > 0 && sent < greetingsABeat; h.unstarted = h.unstarted[1:] {
		if m := h.unstarted[0]; h.nodes[m.subscription.Subject] == m {
			m.Start()
			m.started = true
			sent += m.Traffic().Total()
		}
	}
}

// levelSome goes on with a round of levelling, at the pace of the greetings.
func (h *Host) levelSome() {
	for sent := 0; len(h.unlevelled) > 0 && sent < greetingsABeat; h.unlevelled = h.unlevelled[1:] {
		if m := h.unlevelled[0]; m.started {
			before := m.Traffic().Total()
			m.Level()
			sent += m.Traffic().Total() - before
		}
	}
}

// probe sends each neighbor a message that is answered only if something is
// wrong: by the server if the neighbor is gone, or by its successor.
func (h *Host) probe() {
	if h.paused || !h.conn.IsConnected() {
		return
	}
	h.watchers = map[string][]*member{}
	oldest := map[string]uint64{}
	for _, m := range h.nodes {
		if !m.started {
			continue
		}
		m.Recheck()
		for id, life := range m.Watched() {
			h.watchers[id] = append(h.watchers[id], m)
			if life != 0 {
				oldest[id] = min(life, cmp.Or(oldest[id], life))
			}
		}
	}
	for id := range h.watchers {
		h.buf = pack(h.buf, tagProbe, "", oldest[id])
		_ = h.conn.PublishRequest(h.subjects.node(id), h.subjects.gone(h.token)+encodeID(id), h.buf) // the next probe makes up for it
	}
}

// publish drops what the connection cannot take, as the network may.
func (h *Host) publish(subject string, data []byte) {
	h.buf = data
	_ = h.conn.Publish(subject, data)
}

func (h *Host) handle(msg *nats.Msg) {
	switch m := h.nodes[msg.Subject]; {
	case m != nil && len(msg.Data) > 0:
		h.deliver(m, msg)
	case msg.Subject == h.subjects.status():
		h.report(msg)
	case strings.HasPrefix(msg.Subject, h.subjects.gone(h.token)):
		id := lastID(msg.Subject)
		for _, watcher := range h.watchers[id] {
			if watcher.started {
				watcher.Unreachable(id)
			}
		}
	}
}

func (h *Host) deliver(m *member, msg *nats.Msg) {
	switch msg.Data[0] {
	case tagMessage:
		if message, ok := unpackMessage(msg.Data, m.ID()); ok {
			m.Receive(message)
		}
	case tagWalk:
		if p, ok := unpackParcel(msg.Data); ok {
			h.forward(m, p)
		}
	case tagProbe:
		var life [1]uint64
		if _, ok := unpack(msg.Data, life[:]); ok && m.BornAfter(life[0]) {
			h.publish(msg.Reply, h.buf[:0])
		}
	case tagPing:
		h.publish(msg.Reply, pack(h.buf, tagPing, ""))
	case tagLeave:
		reply := byte(tagPing)
		if h.options.RemoteLeave && h.remove(m) == nil {
			reply = tagLeave
		}
		h.publish(msg.Reply, pack(h.buf, reply, ""))
	}
}

func (h *Host) forward(m *member, p parcel) {
	next, sampled := m.Forward(&p.Walk)
	if !sampled {
		h.publish(h.subjects.node(next), p.pack(h.buf))
		return
	}
	p.From = m.ID()
	h.publish(h.subjects.samples(p.sampler), p.pack(h.buf))
}

// report answers a census. If asked to probe first, it waits for the server, so
// that the next census finds the repairs under way.
func (h *Host) report(msg *nats.Msg) {
	if string(msg.Data) == askProbe {
		h.probe()
		_ = h.conn.FlushTimeout(h.options.Tick) // a late answer only delays the repair
	}
	status := h.status()
	if string(msg.Data) == askLevel {
		status.Busy += h.planLevelling()
	}
	if data, err := json.Marshal(status); err == nil && msg.Reply != "" {
		h.publish(msg.Reply, data)
	}
}

// planLevelling begins a round unless one is under way, and counts the nodes that it has left.
func (h *Host) planLevelling() int {
	if len(h.unlevelled) == 0 {
		for _, m := range h.nodes {
			if m.Idle() && !m.IsLevel() {
				h.unlevelled = append(h.unlevelled, m)
			}
		}
	}
	return len(h.unlevelled)
}

func (h *Host) status() Status {
	s := Status{Host: h.token, Config: h.env.Config, Part: h.part, Nodes: len(h.nodes), Waiting: h.paused, Messages: h.departed.Total()}
	for _, m := range h.nodes {
		s.Messages += m.Traffic().Total()
		if !m.Idle() {
			s.Busy++
		}
	}
	return s
}
