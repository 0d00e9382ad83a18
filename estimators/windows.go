package estimators

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Frame samples some ids or, if there are none, the site's index. The frame is cut
// into M clusters, of which m are read. Each account in them has the inclusion
// probability m/M, and so the weight
//
//	M/m
//
// Neighbors in an index resemble each other, so the clusters are small and evenly
// spread ([evenOrder]). The variance is the jackknife's over runs of clusters, times 1 − m/M.
func Frame(ids []string) Method {
	begin := func(g *known.Graph, plan Plan) (Run, error) {
		switch {
		case len(ids) == 0 && g.Traits.Index.Kind == adapters.NoIndex:
			return nil, badinput.Errorf("%s has no index of its accounts: give --frame a file of ids, or walk with --start", g.Traits.Name)
		case plan.Power != 0:
			return nil, badinput.Errorf("--frame draws uniformly and does not walk, so it takes neither --method nor --power")
		}
		r := newWindowRun(g, plan)
		r.due = []Task{func(yield Yield) error {
			reader := &pageReader{graph: g, yield: yield}
			if len(ids) > 0 {
				r.listIDs(reader, ids)
			} else if !r.measure(reader, math.MaxInt) && !reader.over {
				return badinput.Errorf("the index of %s is empty or closed: give --frame a file of ids, or walk with --start", g.Traits.Name)
			}
			r.setOff()
			return nil
		}}
		return r, nil
	}
	return Method{Name: "frame", Summary: windowsSummary, estimate: begin, sample: begin}
}

const windowsSummary = "systematic cluster sampling from a list of its accounts, with equal weights " +
	"(Horvitz and Thompson 1952) and a delete-a-group jackknife (Kott 2001)"

// windowRun reads the clusters of a frame.
type windowRun struct {
	frame
	plan   Plan
	random *rand.Rand
	// A window whose profiles would take many requests is split into so many clusters.
	slices int64
	// shuffled is set when the rows of a window are independent.
	shuffled bool
	// order is nil where the clusters are read in turn.
	order *evenOrder

	// clusters are those begun, in order. The first settled of them are complete.
	clusters []*cluster
	settled  int
	// queue holds the accounts whose profiles are still to be read, batch at a time.
	queue []known.Node
	batch int
	// pace, if set, reports whether it is the frame's turn to read.
	pace func() bool

	draws Draws
	// drawn marks the windows that samples have come from, and drained is set once no other can follow.
	drawn   map[int64]bool
	drained bool
	// names holds the name in a file by which each account is drawn, where that is not its id.
	names map[known.Node]known.Node

	due     []Task
	readers int
}

type cluster struct {
	number int64
	// members is valid once read is set.
	members []known.Node
	read    bool
}

func newWindowRun(g *known.Graph, plan Plan) *windowRun {
	return &windowRun{
		frame: frame{graph: g, source: known.Window{Owner: known.NoNode}}, plan: plan, random: Stream(plan.Seed, frameStream),
		batch: max(1, g.Traits.LookupSize), draws: Draws{distinct: plan.Distinct}, drawn: map[int64]bool{}, names: map[known.Node]known.Node{},
	}
}

// The streams of a seed that no walker uses.
const (
	frameStream = 1<<62 + iota
	resampleStream
)

// listIDs makes the frame a user's own ids. They go into lookups only if the first
// few are spelt as the site spells them, as a lookup cannot tell who a handle is.
func (r *windowRun) listIDs(reader *pageReader, ids []string) {
	const tried = 3
	nodes := make([]known.Node, len(ids))
	for i, id := range ids {
		nodes[i] = r.graph.Node(id)
	}
	r.list(nodes)
	for _, v := range r.listed[:min(tried, len(r.listed))] {
		if r.batch > 1 && reader.need(known.Need{Kind: known.NeedProfile, Node: v}) && r.graph.Real(v) != v {
			r.batch = 1
		}
	}
}

// measure cuts the site's index into windows, and reports whether it can be sampled.
func (r *windowRun) measure(reader *pageReader, mostPagesInOrder int) bool {
	const precision = 0.03
	switch r.graph.Traits.Index.Kind {
	case adapters.CursorIndex:
		return r.readInOrder(reader, mostPagesInOrder)
	case adapters.PagedIndex:
		return r.measurePages(reader, precision)
	case adapters.KeyedIndex:
		return r.measureKeys(reader, precision)
	case adapters.SerialIndex:
		return r.measureSerial(reader)
	case adapters.ShuffledIndex:
		r.shuffled = true
		return r.measureShuffled(reader)
	default:
		return false
	}
}

// requestsPerCluster is about how many requests a cluster's profiles may take.
const requestsPerCluster = 2

// setOff fixes the order of the clusters, and starts the first reader.
func (r *windowRun) setOff() {
	if r.count == 0 {
		return
	}
	r.slices = 1
	if !r.rowsSuffice() {
		r.slices = max(1, int64(math.Round(r.meanRows/float64(requestsPerCluster*r.batch))))
	}
	r.order = newEvenOrder(r.size(), r.random)
	r.readers, r.due = 1, append(r.due, r.read)
}

// size is M, the number of clusters.
func (r *windowRun) size() int64 { return r.count * r.slices }

// rowsSuffice reports whether the frame's own pages show all that is asked of an account.
func (r *windowRun) rowsSuffice() bool {
	if r.source.Owner != known.NoNode {
		return entriesShow(&r.graph.Traits, &r.plan)
	}
	return indexShows(&r.graph.Traits.Index, &r.plan)
}

func indexShows(index *adapters.Index, plan *Plan) bool {
	lacks := func(field string) bool { return !slices.Contains(index.Shows, field) }
	return index.Full || len(index.Shows) > 0 && !plan.Sampling && !slices.ContainsFunc(plan.Fields, lacks)
}

// lacks returns what must still be read of an account, if anything.
func (r *windowRun) lacks(v known.Node) (need known.Need, lacking bool) {
	g := r.graph
	switch v = g.Real(v); {
	case g.WallOf(v) != known.NoWall:
		return need, false
	case !g.Profiled(v) && (!g.HasFields(v) || !r.rowsSuffice()):
		return known.Need{Kind: known.NeedProfile, Node: v}, true
	}
	// Where profiles have no counts, only the lists tell the degree.
	return known.Need{Kind: known.NeedOpen, Node: v, Whole: true}, r.plan.Degrees && g.Degree(v) < 0
}

// NewTasks adds readers as the crawl grows, and no more than a walk has walkers. They hide
// latency, and what they have under way at a kill or at the budget's end is lost.
func (r *windowRun) NewTasks() (tasks []Task) {
	const pagesPerReader = 50
	tasks, r.due = r.due, nil
	for ; r.readers > 0 && r.readers < min(usualWalkers(r.graph.Pages()), 1+r.graph.Pages()/pagesPerReader); r.readers++ {
		tasks = append(tasks, r.read)
	}
	return tasks
}

// read is one reader. It sends a lookup as soon as one is full, and else begins a cluster.
func (r *windowRun) read(yield Yield) error {
	reader := &pageReader{graph: r.graph, yield: yield}
	for turn := 1; !reader.over && !r.Done(); turn++ {
		wanted := r.wantsCluster()
		switch {
		case len(r.queue) >= r.batch || len(r.queue) > 0 && !wanted:
			r.readProfiles(reader)
		case wanted:
			r.readCluster(reader)
		default:
			reader.need(known.Need{Kind: known.Rest})
		}
		if r.settle(); turn%pauseEvery == 0 {
			reader.need(known.Need{Kind: known.Pause})
		}
	}
	return nil
}

func (r *windowRun) wantsCluster() bool {
	if r.plan.Sampling {
		return len(r.draws.nodes)+len(r.clusters)-r.settled < r.draws.wanted
	}
	return int64(len(r.clusters)) < r.size() && (r.pace == nil || r.pace())
}

func (r *windowRun) readCluster(reader *pageReader) {
	c := &cluster{}
	if r.clusters = append(r.clusters, c); r.plan.Sampling {
		c.members = r.drawRows(reader)
	} else {
		if c.number = int64(len(r.clusters) - 1); r.order != nil {
			c.number = r.order.next()
		}
		for i, v := range r.window(reader, c.number/r.slices) {
			if r.inSlice(i, c.number) {
				c.members = append(c.members, v)
			}
		}
	}
	c.read = !reader.over
	for _, v := range c.members {
		if _, lacking := r.lacks(v); lacking {
			r.queue = append(r.queue, v)
		}
	}
}

// inSlice reports whether a row of its window belongs to a cluster.
func (r *windowRun) inSlice(row int, cluster int64) bool { return (int64(row)+cluster)%r.slices == 0 }

// drawRows reads a uniformly drawn window, and takes each of its rows with the
// probability 1/meanRows. That gives about one sample a window, so they are as
// good as independent.
func (r *windowRun) drawRows(reader *pageReader) (drawn []known.Node) {
	number := r.random.Int64N(r.count)
	at := r.random.Float64() * r.spacing()
	rows := r.window(reader, number)
	for r.drawn[number] = true; at < float64(len(rows)); at += r.spacing() {
		drawn = append(drawn, rows[int(at)])
	}
	return drawn
}

// spacing is the number of rows for each one drawn. Rows that are independent can
// be drawn densely, as long as that repeats no more accounts than chance would.
func (r *windowRun) spacing() float64 {
	if r.shuffled {
		return max(1, r.meanRows/math.Sqrt(float64(r.count)))
	}
	return r.meanRows
}

func (r *windowRun) readProfiles(reader *pageReader) {
	batch := r.queue[:min(len(r.queue), r.batch)]
	if r.queue = r.queue[len(batch):]; r.batch > 1 {
		reader.need(known.Need{Kind: known.NeedLookup, Nodes: batch})
	}
	for _, v := range batch {
		for need, lacking := r.lacks(v); lacking && reader.need(need); {
			need, lacking = r.lacks(v)
		}
	}
}

// settle moves past the clusters that are complete. Only those before the first
// incomplete one count, since the cheap ones would otherwise be favoured.
func (r *windowRun) settle() {
	lacking := func(v known.Node) bool { _, lacking := r.lacks(v); return lacking }
	for ; r.settled < len(r.clusters); r.settled++ {
		c := r.clusters[r.settled]
		if !c.read || slices.ContainsFunc(c.members, lacking) {
			return
		}
		if r.plan.Sampling {
			r.takeSamples(c)
		}
	}
}

func (r *windowRun) takeSamples(c *cluster) {
	g := r.graph
	for _, v := range c.members {
		if (g.WallOf(v) == known.NoWall || g.WallOf(v) == adapters.Duplicate && r.standsFor(v)) && r.keepsDraw(v) {
			r.draws.finish(r.draws.reserve(), g.Real(v))
		}
	}
	mayEnd := r.plan.Distinct || len(r.draws.nodes) == 0
	if mayEnd && int64(len(r.drawn)) == r.count && int64(r.settled)%r.count == 0 {
		rows, read := r.allRows()
		r.drained = read && !slices.ContainsFunc(rows, func(v known.Node) bool {
			return g.WallOf(g.Real(v)) == known.NoWall && !r.draws.seen[g.Real(v)]
		})
	}
}

// standsFor reports whether the name v is the one by which its account is drawn.
// Two names in a file may be one account, which must not have two chances.
func (r *windowRun) standsFor(v known.Node) bool {
	account := r.graph.Real(v)
	if r.graph.WallOf(account) != known.NoWall || r.graph.Given(account) {
		return false
	}
	if _, named := r.names[account]; !named {
		r.names[account] = v
	}
	return r.names[account] == v
}

// allRows returns every row of the frame, if all its windows have been read.
func (r *windowRun) allRows() (rows []known.Node, read bool) {
	atHand := pagesAtHand(r.graph)
	for number := range r.count {
		rows = append(rows, r.window(atHand, number)...)
	}
	return rows, !atHand.over
}

func (r *windowRun) Origins() []known.Node { return nil }
func (r *windowRun) Draws() *Draws         { return &r.draws }

func (r *windowRun) Done() bool {
	return r.drained || r.slices > 0 && !r.plan.Sampling && int64(r.settled) == r.size()
}

// fewestClusters is the number of clusters below which their spread says too little.
const fewestClusters = 5
