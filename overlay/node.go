package overlay

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Env is what a transport gives its nodes. Nodes that share one must be used
// from one goroutine at a time.
type Env struct {
	Config
	Rand *rand.Rand
	// Send passes a message on. It may lose, repeat or delay it, but must not
	// call the node before it returns.
	Send func(Message)
	// Epoch is raised by one for each link made. It must start above what any
	// earlier run of the same nodes reached, as the time in nanoseconds does.
	Epoch uint64
	// open is room for the open links of the node that takes a step.
	open []*link
}

// Node is one member of an overlay.
type Node struct {
	id  string
	env *Env
	// born is the epoch before the node's first link.
	born uint64
	// links are sorted by id.
	links []*link
	tally
	// toldDegree is the degree that all neighbors have been sent.
	toldDegree int
	// levels are those that all neighbors have been sent.
	levels *Levels
	// candidates are the links on which an INCREASE may still succeed.
	candidates []*link
	// farewells are the Bye messages that are not answered yet.
	farewells []Message
	traffic   Traffic
}

// NewNode makes a node with its first neighbors. It answers messages at once,
// and sends its own after [Node.Start].
func NewNode(id string, neighbors []string, env *Env) (*Node, error) {
	ids := slices.Compact(slices.Sorted(slices.Values(neighbors)))
	ids = slices.DeleteFunc(ids, func(neighbor string) bool { return neighbor == id })
	if len(ids) > env.Rho {
		return nil, tooManyNeighbors(id, env.Rho)
	}
	n := &Node{id: id, env: env, born: env.Epoch, links: make([]*link, len(ids)), toldDegree: len(ids)}
	links := make([]link, len(ids))
	for i, neighbor := range ids {
		links[i] = n.newLink(neighbor)
		n.links[i] = &links[i]
		n.count(n.links[i], +1)
	}
	n.candidates = slices.Clone(n.links)
	return n, nil
}

func tooManyNeighbors(id string, rho int) error {
	return badinput.Errorf("the node %q would have more than rho = %d neighbors; raise rho on all nodes", id, rho)
}

// Start greets the first neighbors. Once all have answered or proved
// unreachable, the node begins to hand out its self-loop.
func (n *Node) Start() {
	for _, l := range n.links {
		if l.seq == 0 {
			n.request(l, Hello, 0)
		}
	}
}

// ID returns the node's id.
func (n *Node) ID() string { return n.id }

// Traffic counts what the node has sent.
func (n *Node) Traffic() Traffic { return n.traffic }

// Idle reports whether the node has nothing to send and expects no message.
func (n *Node) Idle() bool {
	return n.waiting == 0 && n.toldDegree == n.degree && len(n.farewells) == 0
}

// Receive handles a message from another node.
func (n *Node) Receive(m Message) {
	switch m.Kind {
	case Hello, Increase, Release:
		if l := n.linkFor(m); l != nil {
			n.answer(l, m)
		}
	case Ack, Nack:
		if l := n.linkFor(m); l != nil && l.unanswered && m.Seq == l.seq {
			n.conclude(l, m.Kind == Ack)
		}
	case Bye:
		n.hearBye(m)
	case ByeAck:
		n.farewells = slices.DeleteFunc(n.farewells, func(bye Message) bool { return bye.To == m.From && bye.Life == m.Echo })
	default:
	}
	n.distribute()
}

// Tick sends again what has gone unanswered since before the last tick, and
// tells the neighbors of a new degree, once for all changes since then.
func (n *Node) Tick() {
	if n.Idle() {
		return
	}
	changed := n.toldDegree != n.degree
	n.toldDegree = n.degree
	for _, l := range n.links {
		switch {
		case l.down:
		case changed:
			n.request(l, Hello, l.wanted)
		case l.unanswered && l.overdue:
			n.repeat(n.requestOn(l))
		default:
			l.overdue = true
		}
	}
	for _, bye := range n.farewells {
		n.repeat(bye)
	}
}

func (n *Node) find(id string) (position int, found bool) {
	return slices.BinarySearchFunc(n.links, id, func(l *link, id string) int { return strings.Compare(l.id, id) })
}

// change edits a link and keeps the tally true.
func (n *Node) change(l *link, edit func()) {
	n.count(l, -1)
	edit()
	n.count(l, +1)
}

func (n *Node) send(m Message) {
	n.traffic.First[m.Kind]++
	n.env.Send(m)
}

func (n *Node) repeat(m Message) {
	n.traffic.Repeats++
	n.env.Send(m)
}

// reply answers a message on the link that it came by.
func (n *Node) reply(m Message, kind Kind, life uint64) {
	n.send(Message{Kind: kind, From: n.id, To: m.From, Life: life, Echo: m.Life, Seq: m.Seq})
}
