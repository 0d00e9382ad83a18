package estimators

import (
	"math/rand/v2"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Frame draws uniformly from some ids or, if there are none, from the site's index.
func Frame(ids []string) Method {
	begin := func(g *known.Graph, plan Plan) (Run, error) {
		switch {
		case len(ids) == 0 && g.Traits.Index.Kind == adapters.NoIndex:
			return nil, badinput.Errorf("%s has no index of its accounts: give --frame a file of ids, or walk with --start", g.Traits.Name)
		case plan.Power != 0:
			return nil, badinput.Errorf("--frame draws uniformly and does not walk, so it takes neither --method nor --power")
		}
		d := &drawer{
			graph: g, plan: plan, ids: ids, random: Stream(plan.Seed, 0), frame: frame{random: Stream(plan.Seed, 1)},
			moved: map[int]int{}, early: map[int]known.Node{}, counted: map[known.Node]bool{},
		}
		d.due = []Task{d.listAndDraw}
		return d, nil
	}
	return Method{Name: "frame", Summary: "simple random sampling from a list of its accounts", estimate: begin, sample: begin}
}

// drawers is how many draws are under way at once.
const drawers = 16

// drawer draws positions of a frame without replacement, and reads their accounts.
type drawer struct {
	graph  *known.Graph
	plan   Plan
	ids    []string
	frame  frame
	draws  Draws
	due    []Task
	random *rand.Rand
	// listed is the whole frame, where it is not read by position.
	listed []known.Node
	// moved holds the swaps of a Fisher-Yates shuffle that is done as it is needed.
	moved map[int]int
	// begun counts the draws begun, and early those that ended before an older one.
	begun   int
	early   map[int]known.Node
	counted map[known.Node]bool
	sized   bool
}

func (d *drawer) NewTasks() (tasks []Task) {
	tasks, d.due = d.due, nil
	return tasks
}

func (d *drawer) Origins() []known.Node { return nil }
func (d *drawer) Draws() *Draws         { return &d.draws }

func (d *drawer) Done() bool {
	frame := &d.frame
	return d.sized && len(frame.Drawn) == frame.Size && !d.drawFromFrame()
}

// listAndDraw finds the frame's size, and then sets the draws off.
func (d *drawer) listAndDraw(yield Yield) error {
	size, alive := d.measure(yield)
	if !alive {
		return nil
	}
	if size == 0 {
		return badinput.Errorf("the index of %s is empty or closed: give --frame a file of ids, or walk with --start", d.graph.Traits.Name)
	}
	d.frame.Size, d.sized = size, true
	for range drawers {
		d.due = append(d.due, func(yield Yield) error { d.drawAll(yield); return nil })
	}
	return nil
}

func (d *drawer) measure(yield Yield) (size int, alive bool) {
	read := func(page int) bool { return yield(known.Need{Kind: known.NeedIndexPage, Slot: page}) }
	switch ids := d.ids; {
	case len(ids) > 0:
		for _, id := range ids {
			if before := d.graph.Len(); int(d.graph.Node(id)) == before {
				d.listed = append(d.listed, known.Node(before))
			}
		}
	case d.graph.Traits.Index.Kind == adapters.PagedIndex:
		alive = read(0)
		return d.graph.IndexTotal(), alive
	case d.graph.Traits.Index.Kind == adapters.NumericIndex:
		return d.highestID(read)
	default:
		for page := 0; !d.graph.IndexEnded(); page++ {
			if !read(page) {
				return 0, false
			}
		}
		// The index is all that has named a node so far.
		for v := range d.graph.Len() {
			d.listed = append(d.listed, known.Node(v))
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
		case len(d.graph.IndexPage(page)) == 0 || page > 1<<28:
			empty, bounded = page, true
		case bounded:
			full = page
		default:
			full, empty = page, 4*page+1
		}
	}
	return empty * d.graph.Traits.Index.PageSize, true
}

func (d *drawer) drawAll(yield Yield) {
	// A lookup needs canonical ids, which only the site's own index is sure to give.
	batch := 1
	if len(d.ids) == 0 && d.listed != nil {
		batch = max(1, d.graph.Traits.LookupSize)
	}
	for frame := &d.frame; d.begun < frame.Size; {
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
		rest := d.drawFromFrame() || first%pauseEvery == 0
		if rest && !yield(known.Need{Kind: known.Rest}) {
			return
		}
	}
}

func (d *drawer) lookUp(positions []int, yield Yield) bool {
	need := known.Need{Kind: known.NeedLookup}
	for _, position := range positions {
		need.Nodes = append(need.Nodes, d.listed[position])
	}
	return yield(need)
}

// record adds a draw to the frame, once all earlier draws have ended.
func (d *drawer) record(turn int, v known.Node) {
	d.early[turn] = v
	for frame := &d.frame; ; {
		next, ended := d.early[len(frame.Drawn)]
		if !ended {
			return
		}
		delete(d.early, len(frame.Drawn))
		// Two names in a file may be one account, which counts once.
		if d.counted[next] {
			next = known.NoNode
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
	pick := d.begun + d.random.IntN(d.frame.Size-d.begun)
	position := at(pick)
	d.moved[pick] = at(d.begun)
	delete(d.moved, d.begun)
	d.begun++
	return position
}

// read returns the node at a position, with its profile read.
func (d *drawer) read(position int, yield Yield) (v known.Node, alive bool) {
	switch site := d.graph.Traits.Index; {
	case d.listed != nil:
		v = d.listed[position]
	case site.Kind == adapters.NumericIndex:
		v = d.graph.Node(site.Prefix + strconv.Itoa(position+1))
	default:
		page, offset := position/site.PageSize, position%site.PageSize
		if !yield(known.Need{Kind: known.NeedIndexPage, Slot: page}) {
			return v, false
		}
		if offset >= len(d.graph.IndexPage(page)) {
			return known.NoNode, true
		}
		v = d.graph.IndexPage(page)[offset]
	}
	alive = yield(known.Need{Kind: known.NeedProfile, Node: v})
	return d.graph.Real(v), alive
}
