package crawler

import (
	"math/rand/v2"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Frame is a list of accounts to draw from in place of a walk.
type Frame struct {
	// IDs are the user's own ids. If there are none, the site's index is used.
	IDs []string
}

func (f *Frame) validate(traits adapters.Traits, o Options) error {
	switch {
	case len(f.IDs) == 0 && traits.Index.Kind == adapters.NoIndex:
		return badinput.Errorf("%s has no index of its accounts: give --frame a file of ids, or walk with --start", traits.Name)
	case o.Method != "" && o.Method != estimators.Auto || o.Power != 0:
		return badinput.Errorf("--frame draws uniformly and does not walk, so it takes neither --method nor --power")
	}
	return nil
}

// drawers is how many draws are under way at once.
const drawers = 16

// drawer draws positions of a frame without replacement, and reads their accounts.
type drawer struct {
	*engine
	random *rand.Rand
	// listed is the whole frame, where it is not read by position.
	listed []estimators.Node
	// moved holds the swaps of a Fisher-Yates shuffle that is done as it is needed.
	moved map[int]int
	// begun counts the draws begun, and early those that ended before an older one.
	begun   int
	early   map[int]estimators.Node
	counted map[estimators.Node]bool
	sized   bool
}

func newDrawer(e *engine) *drawer {
	e.run.Frame = &estimators.Frame{}
	return &drawer{
		engine: e, random: estimators.Stream(e.options.Seed, 0),
		moved: map[int]int{}, early: map[int]estimators.Node{}, counted: map[estimators.Node]bool{},
	}
}

func (d *drawer) finished() bool {
	frame := d.run.Frame
	return d.sized && len(frame.Drawn) == frame.Size && !d.run.DrawFromFrame()
}

// listAndDraw finds the frame's size, and then sets the draws off.
func (d *drawer) listAndDraw(yield yielder) {
	size, alive := d.measure(yield)
	if !alive {
		return
	}
	if size == 0 {
		d.failure = badinput.Errorf("the index of %s is empty or closed: give --frame a file of ids, or walk with --start", d.traits.Name)
		return
	}
	d.run.Frame.Size, d.sized = size, true
	for range drawers {
		d.addTask(d.drawAll, -1)
	}
}

func (d *drawer) measure(yield yielder) (size int, alive bool) {
	read := func(page int) bool { return yield(estimators.Need{Kind: needIndexPage, Slot: page}) }
	switch ids := d.options.Frame.IDs; {
	case len(ids) > 0:
		for _, id := range ids {
			if before := d.known.Len(); int(d.node(id)) == before {
				d.listed = append(d.listed, estimators.Node(before))
			}
		}
	case d.traits.Index.Kind == adapters.PagedIndex:
		alive = read(0)
		return d.index.total, alive
	case d.traits.Index.Kind == adapters.NumericIndex:
		return d.highestID(read)
	default:
		for page := 0; !d.index.ended; page++ {
			if !read(page) {
				return 0, false
			}
		}
		// The index is all that has named a node so far.
		for v := range d.known.Len() {
			d.listed = append(d.listed, estimators.Node(v))
		}
	}
	return len(d.listed), true
}

// highestID bounds the ids of a numeric index, by doubling and then halving. It
// stops within 2%, since a closer bound saves fewer draws than it costs.
func (d *drawer) highestID(read func(page int) bool) (bound int, alive bool) {
	full, empty := -1, 0
	for bounded := false; !bounded || empty-full > max(1, empty/50); {
		page := (full + empty) / 2
		if !bounded {
			page = empty
		}
		if !read(page) {
			return 0, false
		}
		switch {
		case len(d.index.byPage[int32(page)]) == 0 || page > 1<<28:
			empty, bounded = page, true
		case bounded:
			full = page
		default:
			full, empty = page, 4*page+1
		}
	}
	return empty * d.traits.Index.PageSize, true
}

func (d *drawer) drawAll(yield yielder) {
	// A lookup needs canonical ids, which only the site's own index is sure to give.
	batch := 1
	if len(d.options.Frame.IDs) == 0 && d.listed != nil {
		batch = max(1, d.traits.LookupSize)
	}
	for frame := d.run.Frame; d.begun < frame.Size; {
		first := d.begun
		positions := make([]int, min(batch, frame.Size-first))
		for i := range positions {
			positions[i] = d.nextPosition()
		}
		if batch > 1 && !d.lookUp(positions, yield) {
			return
		}
		for i, position := range positions {
			v, alive := d.read(position, yield)
			if !alive {
				return
			}
			d.record(first+i, v)
		}
		rest := d.run.DrawFromFrame() || first%estimators.PauseEvery == 0
		if rest && !yield(estimators.Need{Kind: estimators.Rest}) {
			return
		}
	}
}

func (d *drawer) lookUp(positions []int, yield yielder) bool {
	need := estimators.Need{Kind: estimators.NeedLookup}
	for _, position := range positions {
		need.Nodes = append(need.Nodes, d.listed[position])
	}
	return yield(need)
}

// record adds a draw to the frame, once all earlier draws have ended.
func (d *drawer) record(turn int, v estimators.Node) {
	d.early[turn] = v
	for frame := d.run.Frame; ; {
		next, ended := d.early[len(frame.Drawn)]
		if !ended {
			return
		}
		delete(d.early, len(frame.Drawn))
		// Two names in a file may be one account, which counts once.
		if d.counted[next] {
			next = estimators.NoNode
		}
		frame.Drawn, d.counted[next] = append(frame.Drawn, next), true
	}
}

func (d *drawer) nextPosition() int {
	at := func(i int) int {
		if position, ok := d.moved[i]; ok {
			return position
		}
		return i
	}
	pick := d.begun + d.random.IntN(d.run.Frame.Size-d.begun)
	position := at(pick)
	d.moved[pick] = at(d.begun)
	delete(d.moved, d.begun)
	d.begun++
	return position
}

// read returns the node at a position, with its profile read.
func (d *drawer) read(position int, yield yielder) (v estimators.Node, alive bool) {
	switch site := d.traits.Index; {
	case d.listed != nil:
		v = d.listed[position]
	case site.Kind == adapters.NumericIndex:
		v = d.node(site.Prefix + strconv.Itoa(position+1))
	default:
		page, offset := position/site.PageSize, position%site.PageSize
		if !yield(estimators.Need{Kind: needIndexPage, Slot: page}) {
			return v, false
		}
		if offset >= len(d.index.byPage[int32(page)]) {
			return estimators.NoNode, true
		}
		v = d.index.byPage[int32(page)][offset]
	}
	alive = yield(estimators.Need{Kind: needProfile, Node: v})
	return d.real(v), alive
}
