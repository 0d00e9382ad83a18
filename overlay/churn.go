package overlay

import (
	"iter"
	"slices"
)

// maxSilences is how many rechecks an unreachable neighbor is remembered for.
const maxSilences = 1000

// Link adds a neighbor, which accepts unless it has ρ neighbors already.
func (n *Node) Link(id string) error {
	if id == n.id {
		return nil
	}
	if i, found := n.find(id); found && !n.links[i].down {
		return nil
	}
	if n.degree >= n.env.Rho {
		return tooManyNeighbors(n.id, n.env.Rho)
	}
	n.reset(id, 0, false)
	return nil
}

// Unlink drops a neighbor, and tells it so until it answers.
func (n *Node) Unlink(id string) {
	i, found := n.find(id)
	if !found {
		return
	}
	l := n.links[i]
	bye := Message{Kind: Bye, From: n.id, To: id, Life: l.life, Echo: l.theirLife}
	n.farewells = append(n.farewells, bye)
	n.send(bye)
	n.drop(i)
	n.distribute()
}

// Leave says goodbye to every neighbor, once. The node must not be used again.
// Neighbors that miss it learn through [Node.Unreachable].
func (n *Node) Leave() {
	for _, l := range n.links {
		n.send(Message{Kind: Bye, From: n.id, To: l.id, Life: l.life, Echo: l.theirLife})
	}
}

// Unreachable tells the node that the transport cannot find a neighbor. The
// edge gives up its weight, and opens again if the neighbor turns out to be alive.
func (n *Node) Unreachable(id string) {
	n.farewells = slices.DeleteFunc(n.farewells, func(bye Message) bool { return bye.To == id })
	if i, found := n.find(id); found && !n.links[i].down {
		n.reset(id, 0, true)
		n.distribute()
	}
}

// Recheck greets the unreachable neighbors again. A transport calls it now and
// then, so like its own probes this is not counted as [Traffic].
func (n *Node) Recheck() {
	n.links = slices.DeleteFunc(n.links, func(l *link) bool { return l.silences >= maxSilences })
	for _, l := range n.links {
		if l.down {
			l.silences++
			n.env.Send(n.requestOn(l))
		}
	}
}

// Watched yields the nodes that the transport should check on, each with the
// life by which it is known. One that is gone, or [Node.BornAfter] that life,
// is to be reported as unreachable.
func (n *Node) Watched() iter.Seq2[string, uint64] {
	return func(yield func(string, uint64) bool) {
		for _, l := range n.links {
			if !l.down && !yield(l.id, l.theirLife) {
				return
			}
		}
		for _, bye := range n.farewells {
			if !yield(bye.To, 0) {
				return
			}
		}
	}
}

// BornAfter reports whether a life belongs to an earlier node of the same id,
// whose links this one knows nothing of.
func (n *Node) BornAfter(life uint64) bool { return life != 0 && life <= n.born }

func (n *Node) newLink(id string) link {
	n.env.Epoch++
	return link{id: id, life: n.env.Epoch}
}

// reset makes this end of a link anew, and greets the other.
func (n *Node) reset(id string, theirLife uint64, down bool) *link {
	i, found := n.find(id)
	if !found {
		n.links = slices.Insert(n.links, i, &link{down: true})
	}
	l := n.links[i]
	n.change(l, func() {
		*l = n.newLink(id)
		l.theirLife, l.down = theirLife, down
	})
	n.reopened(l)
	return l
}

// reopened repairs the node after a link has lost its quanta, come or gone down.
func (n *Node) reopened(l *link) {
	n.makeRoom()
	n.renewCandidates()
	n.request(l, Hello, 0)
}

func (n *Node) drop(position int) {
	n.count(n.links[position], -1)
	n.links = slices.Delete(n.links, position, position+1)
	n.renewCandidates()
}

// linkFor returns the link that a message belongs to, or nil if it is from the
// past. A stranger's greeting makes a link, and a neighbor that has made its
// end anew clears this one.
func (n *Node) linkFor(m Message) *link {
	i, found := n.find(m.From)
	if !found {
		return n.admit(m)
	}
	l := n.links[i]
	switch {
	case m.Life < l.theirLife:
		return nil
	case l.down && n.degree >= n.env.Rho:
		n.Unlink(l.id)
		return nil
	case l.down, l.theirLife != 0 && m.Life > l.theirLife:
		n.change(l, func() { *l = link{id: l.id, life: l.life, seq: l.seq, theirLife: m.Life} })
		n.reopened(l)
	}
	// Even a message for this end's past tells of the other's present. Without
	// that, two new ends could each go on addressing the other's old one.
	if l.theirLife = m.Life; m.Echo != 0 && m.Echo != l.life {
		return nil
	}
	return l
}

// admit takes a stranger as a neighbor if it asks to be one and there is room.
func (n *Node) admit(m Message) *link {
	switch {
	case m.From == n.id, slices.ContainsFunc(n.farewells, func(bye Message) bool { return bye.To == m.From }):
		return nil
	case m.Echo == 0 && n.degree < n.env.Rho:
		return n.reset(m.From, m.Life, false)
	case m.Echo == 0:
		m.Echo = n.newLink(m.From).life
	}
	n.reply(m, Bye, m.Echo)
	return nil
}

func (n *Node) hearBye(m Message) {
	if i, found := n.find(m.From); found {
		if l := n.links[i]; (m.Echo == 0 || m.Echo == l.life) && m.Life >= l.theirLife {
			n.drop(i)
		}
	}
	n.reply(m, ByeAck, m.Echo)
}
