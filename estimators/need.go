package estimators

// NeedKind says what a walker is waiting for.
type NeedKind uint8

// The kinds of need. The walker goes on once the crawler has met it.
const (
	// Pause costs nothing. A walker yields it every [PauseEvery] moves, so that
	// the crawler can tell when steps bring no new page.
	Pause NeedKind = iota
	// Rest says that the walker has no work until another has made progress.
	Rest
	// NeedOpen leaves Node opened or closed, with all its slots read if Whole.
	NeedOpen
	// NeedEntry leaves slot Slot of the opened Node read.
	NeedEntry
	// NeedCross leaves slot Slot of the opened Node a wall, or open with the
	// node behind it opened, and read to the end if Whole.
	NeedCross
	// NeedLookup shows the fields and degrees of Nodes, or closes them, in one
	// request. It takes at most [Access.LookupSize] nodes.
	NeedLookup
)

// PauseEvery is the number of moves between a walker's pauses.
const PauseEvery = 128

// Need is what a walker asks of the crawler.
type Need struct {
	Kind  NeedKind
	Whole bool
	Node  Node
	Slot  int
	Nodes []Node
}
