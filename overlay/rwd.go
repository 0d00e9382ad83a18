package overlay

import "slices"

// spare is the number of whole quanta left in the self-loop.
func (n *Node) spare() int { return n.env.quanta(n.degree) - n.held }

// distribute is the paper's loop: while the self-loop holds a quantum and
// candidates remain, ask one of them, chosen uniformly.
func (n *Node) distribute() {
	if n.waiting == 0 && len(n.candidates) > 0 && n.spare() > 0 {
		// The candidate goes last, where a NACK removes it without a search.
		i, last := n.env.Rand.IntN(len(n.candidates)), len(n.candidates)-1
		n.candidates[i], n.candidates[last] = n.candidates[last], n.candidates[i]
		n.request(n.candidates[last], Increase, n.candidates[last].mine+1)
	}
}

// request asks the neighbor to take wanted as this end's share. A lower share
// needs no consent, and holds at once.
func (n *Node) request(l *link, kind Kind, wanted int32) {
	n.change(l, func() {
		l.seq++
		l.request, l.wanted, l.mine = kind, wanted, min(l.mine, wanted)
		l.unanswered, l.overdue = true, false
	})
	n.send(n.requestOn(l))
}

func (n *Node) requestOn(l *link) Message {
	return Message{
		Kind: l.request, From: n.id, To: l.id, Life: l.life, Echo: l.theirLife,
		Seq: l.seq, Degree: int32(n.toldDegree), Quanta: l.wanted, Levels: n.levels,
	}
}

// answer decides a request once, and gives the same reply if it comes again.
func (n *Node) answer(l *link, m Message) {
	if m.Seq < l.theirSeq {
		return
	}
	if m.Seq > l.theirSeq {
		cost := l.heldWith(m.Quanta) - l.heldWith(l.theirs)
		granted := cost <= n.spare()
		n.change(l, func() {
			l.theirSeq, l.theirDegree, l.theirLevels = m.Seq, m.Degree, m.Levels
			if granted {
				l.theirs = m.Quanta
			}
		})
		if cost < 0 {
			n.renewCandidates()
		}
	}
	if l.theirs == m.Quanta {
		n.reply(m, Ack, l.life)
	} else {
		n.reply(m, Nack, l.life)
	}
}

// conclude ends the link's request.
func (n *Node) conclude(l *link, granted bool) {
	n.change(l, func() {
		if granted {
			l.mine = l.wanted
		}
		l.wanted, l.unanswered = l.mine, false
	})
	if granted {
		return
	}
	for i, candidate := range slices.Backward(n.candidates) {
		if candidate == l {
			n.candidates = slices.Delete(n.candidates, i, i+1)
			return
		}
	}
}

// renewCandidates gives every neighbor another chance, after a change that may
// have freed some weight.
func (n *Node) renewCandidates() {
	n.candidates = slices.DeleteFunc(append(n.candidates[:0], n.links...), func(l *link) bool { return l.down })
}

// makeRoom takes quanta back from the heaviest edges until the self-loop can
// pay the 1/ρ of a new one.
func (n *Node) makeRoom() {
	for n.spare() < 0 {
		heaviest := slices.MaxFunc(n.links, func(a, b *link) int { return a.heldWith(a.theirs) - b.heldWith(b.theirs) })
		n.request(heaviest, Release, heaviest.wanted-int32(min(-n.spare(), heaviest.heldWith(heaviest.theirs))))
	}
}
