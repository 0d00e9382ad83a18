package overlay

// Kind says what a [Message] is for.
type Kind uint8

// The kinds of message. The first three are requests, which differ only in
// name: each states the sender's degree and the quanta that it wants, so a
// repeated one changes nothing and a newer one replaces any that was lost.
const (
	// Hello opens a link, or tells of a new degree or new levels.
	Hello Kind = iota
	// Increase asks for one more quantum on the link.
	Increase
	// Release takes quanta off the link, and is never refused.
	Release
	// Ack grants a request.
	Ack
	// Nack refuses an Increase.
	Nack
	// Bye closes a link.
	Bye
	// ByeAck answers Bye.
	ByeAck
	kinds
)

// Message passes between two neighbors.
type Message struct {
	Kind     Kind
	From, To string
	// Life names the sender's end of the link, and rises each time that end is
	// made anew. Echo is the receiver's as the sender knows it, or 0. Together
	// they keep a late message of an old link from touching a new one.
	Life, Echo uint64
	// Seq numbers the requests of one end. A reply carries its request's.
	Seq uint32
	// Degree is the sender's, in a request.
	Degree int32
	// Quanta is what the sender of a request wants its share of the link to be.
	Quanta int32
	// Levels are the sender's, in a request, once it has any. They are read-only.
	Levels *Levels
}

// Traffic counts the messages that a node has sent, without walks.
type Traffic struct {
	// First counts by kind those sent for the first time.
	First [kinds]int
	// Repeats are requests sent again for want of a reply.
	Repeats int
}

// Total is the number of messages of all kinds.
func (t Traffic) Total() int {
	total := t.Repeats
	for _, n := range t.First {
		total += n
	}
	return total
}

// Add adds other to t.
func (t *Traffic) Add(other Traffic) {
	t.Repeats += other.Repeats
	for kind, n := range other.First {
		t.First[kind] += n
	}
}
