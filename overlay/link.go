package overlay

// link is one end of an edge.
//
// The edge's quanta are the sum of two shares, and only an end's own requests
// change its share, so requests that cross cannot conflict. A share is negative
// when its owner has taken back quanta that the other end asked for.
type link struct {
	id              string
	life, theirLife uint64
	seq, theirSeq   uint32
	theirDegree     int32
	mine, theirs    int32
	theirLevels     *Levels
	// wanted is the share that the latest request asks for.
	wanted int32
	// request is the kind of the latest request.
	request Kind
	// unanswered is set until that request is answered, and overdue once a tick
	// has passed since it was sent.
	unanswered, overdue bool
	// down is set while the neighbor cannot be reached, and silences counts the
	// rechecks since.
	down     bool
	silences uint16
}

// open reports whether walks may use the link.
func (l *link) open() bool { return l.theirSeq > 0 }

// quanta is the agreed number of quanta on the edge.
func (l *link) quanta() int { return max(0, int(l.mine)+int(l.theirs)) }

// tally is what a node's links add up to.
type tally struct {
	// degree counts the links that are not down.
	degree int
	// held counts quanta, with the one that an unanswered INCREASE has set
	// aside. The paper's pseudocode lacks that, and can spend a quantum twice.
	held int
	// waiting counts the links that expect a message.
	waiting int
}

// count adds a link to the tally, or with sign −1 takes it out.
func (t *tally) count(l *link, sign int) {
	if l.down {
		return
	}
	t.degree += sign
	t.held += sign * l.heldWith(l.theirs)
	if l.seq == 0 || l.unanswered || !l.open() {
		t.waiting += sign
	}
}

// heldWith is the quanta that the link would hold if that were the other's share.
func (l *link) heldWith(theirs int32) int { return max(0, int(l.wanted)+int(theirs)) }
