package estimators

import (
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// design is what sets one walking method apart from another.
type design struct {
	// walk is all that one walker does.
	walk func(*walker)
	// weigh turns the paths into a weighted sample.
	weigh func(*walks, *Analysis)
	// stationary is a node's long-run weight in the walk, from its degree. If it
	// is nil, that is the degree.
	stationary func(degree int) float64
	// walkersDue is how many walkers should run after so many pages. If it is nil,
	// that is [usualWalkers].
	walkersDue func(pages int) int
	// starts, if set, replaces [findStarts], and origins may add to them for a census.
	starts  func(Yield) ([]known.Node, error)
	origins func(starts []known.Node) []known.Node
	// opensItself is set when walk does not need its start opened.
	opensItself bool
	// helpers are tasks that begin with the first walkers.
	helpers []Task
	// summary is set where the design stands in for another method's.
	summary string
	// alone is set for one walker that no other joins.
	alone bool
	// whole is set when a node's lists are read to their end before its first step.
	whole bool
	// again makes the same design for another graph. It is nil where the walkers
	// influence one another, so that their paths cannot be foreseen.
	again func(*known.Graph) design
}

// walks is a run of walkers from some starts.
type walks struct {
	design
	graph *known.Graph
	plan  Plan

	paths []*path
	// first is the number of walkers that began at the starts.
	first int
	due   []Task

	draws   Draws
	mixing  mixingClock
	largest struct{ degree, scanned int }
}

// path is where one walker has been. A step that stays repeats its node.
type path struct {
	nodes []known.Node
	// drawn is the slot drawn at each node but the last. It is nil on a tidy site.
	drawn []int32
	// paid is the position in nodes of the last step that waited for a page.
	paid int
}

// settled returns the path up to its last step that waited for a page. A crawl
// always stops a walker just short of a new node, so the free steps since then
// would overstate how often the walk meets old ones.
func (p *path) settled() []known.Node {
	if len(p.nodes)-p.paid > pauseEvery {
		return p.nodes
	}
	return p.nodes[:min(len(p.nodes), p.paid+1)]
}

// walking makes the beginning of a method from its design.
func walking(newDesign func(*known.Graph, Plan) design) func(*known.Graph, Plan) (Run, error) {
	return func(g *known.Graph, plan Plan) (Run, error) {
		if err := checkWalkable(g, plan); err != nil {
			return nil, err
		}
		return newWalks(g, plan, newDesign(g, plan)), nil
	}
}

func checkWalkable(g *known.Graph, plan Plan) error {
	switch lists := len(g.Traits.Lists); {
	case lists == 0 || lists > known.MostLists:
		return badinput.Errorf("a walk needs between 1 and %d lists of neighbors, and this site has %d", known.MostLists, lists)
	case len(plan.Starts) == 0:
		return badinput.Errorf("there is nowhere to start: give an account with --start")
	}
	return nil
}

func newWalks(g *known.Graph, plan Plan, d design) *walks {
	r := &walks{design: d, graph: g, plan: plan, draws: Draws{distinct: plan.Distinct, skips: g.IsThread}}
	if r.due = []Task{r.setOff}; d.starts == nil {
		r.starts = func(yield Yield) ([]known.Node, error) { return findStarts(g, plan, d.whole, yield) }
	}
	return r
}

// independent is [walking] for walkers that each go their own way. Estimates use
// all of a list's entries, and samples only the slot drawn.
func independent(newDesign func(Plan) design) func(*known.Graph, Plan) (Run, error) {
	return walking(func(g *known.Graph, plan Plan) design {
		var again func(*known.Graph) design
		again = func(g *known.Graph) design {
			d := newDesign(plan)
			d.again, d.whole = again, d.whole || readsWhole(g, plan)
			return d
		}
		return again(g)
	})
}

func readsWhole(g *known.Graph, plan Plan) bool {
	return g.Traits.PageSize == 0 || !g.Traits.RandomPages && !plan.Sampling
}

// fewestWalkers is how many walkers begin at the starts, if there are no more
// starts than that. Each more adds the bias of the start once again.
const fewestWalkers = 4

// usualWalkers gives 8 walkers from 150 pages, 12 from 1,200 and 32 from 51,450.
// That hides latency, while the walks stay long: each one's two ends add a little bias.
func usualWalkers(pages int) int {
	return min(mostWalkers, fewestWalkers+int(math.Cbrt(float64(pages)*64/150)))
}

const mostWalkers = 32

// Keeping every host's allowance in use takes a few walkers for each.
const (
	walkersPerHost     = 3
	pagesPerWalker     = 8
	mostWalkersOnHosts = 512
)

// setOff checks the starts, and sets the first walkers off from them.
func (r *walks) setOff(yield Yield) error {
	starts, err := r.starts(yield)
	if len(starts) == 0 {
		return err
	}
	if r.first = max(fewestWalkers, len(starts)); r.alone {
		r.first = 1
	}
	for i := range r.first {
		r.due = append(r.due, r.walkerAt(starts[i%len(starts)]))
	}
	r.due = append(r.due, r.helpers...)
	return nil
}

// NewTasks adds the walkers that are due, each where an older one stands.
func (r *walks) NewTasks() []Task {
	tasks := r.due
	if r.due = nil; len(tasks) > 0 || len(r.paths) == 0 || r.alone {
		return tasks
	}
	due, pages := r.walkersDue, r.graph.Pages()
	if due == nil {
		due = usualWalkers
	}
	for len(r.paths) < max(due(pages), min(walkersPerHost*r.graph.HostCount(), pages/pagesPerWalker, mostWalkersOnHosts)) {
		parent := r.paths[len(r.paths)%r.first].nodes
		tasks = append(tasks, r.walkerAt(parent[len(parent)-1]))
	}
	return tasks
}

// walkerAt adds a walker at an opened node that has an open slot.
func (r *walks) walkerAt(start known.Node) Task {
	number, own := uint64(len(r.paths)), &path{nodes: []known.Node{start}}
	r.paths = append(r.paths, own)
	return func(yield Yield) error {
		w := &walker{
			run: r, number: int(number), graph: r.graph, path: own, yield: yield, at: start, from: known.NoNode, wallSlot: -1,
			steps: Stream(r.plan.Seed, 2*number), coins: Stream(r.plan.Seed, 2*number+1),
		}
		if r.opensItself || yield(known.Need{Kind: known.NeedOpen, Node: start, Whole: r.whole}) {
			r.walk(w)
		}
		return nil
	}
}

func (r *walks) censusOrigins() (nodes []known.Node) {
	for _, p := range r.paths {
		nodes = append(nodes, p.nodes[0])
	}
	if r.origins != nil {
		return r.origins(nodes)
	}
	return nodes
}

// Origins is nil for a published sampler's draws with replacement, which go on
// however much is known.
func (r *walks) Origins() []known.Node {
	if r.plan.Sampling && !r.plan.Distinct && r.helpers == nil {
		return nil
	}
	return r.censusOrigins()
}

func (r *walks) Done() bool {
	population := r.graph.Population()
	return population != nil && (!r.plan.Sampling || r.plan.Distinct && len(r.draws.nodes) == accountsAmong(r.graph, population))
}

func (r *walks) Draws() *Draws { return &r.draws }

func (r *walks) Analyze() *Analysis {
	a := newAnalysis(r.graph)
	a.Summary = r.summary
	if a.walks, a.Steps, a.MixingTime = r, r.steps(), r.plan.MixingTime; a.Steps > 0 {
		a.MixingTime = r.mixingTime()
	}
	population := r.graph.Population()
	if population == nil && r.plan.Sampling && len(r.paths) > 0 {
		population = r.graph.PopulationIfRead(r.censusOrigins())
	}
	switch {
	case population != nil && !r.alone:
		a.census(population)
	case a.Steps < fewestSteps && !r.alone || len(r.paths) == 0:
		a.Findings = append(a.Findings, r.tooFewSteps("to estimate anything"))
	default:
		r.weigh(r, a)
	}
	if a.dropThreads(); !r.alone {
		a.findGaps()
	}
	return a
}

func (r *walks) firstPaths() []*path { return r.paths[:r.first] }

// steps counts the steps of all walkers.
func (r *walks) steps() (steps int) {
	for _, p := range r.paths {
		steps += len(p.nodes) - 1
	}
	return steps
}

// weightOf returns the stationary weight of an opened node.
func (r *walks) weightOf(v known.Node) float64 {
	if r.stationary == nil {
		return float64(r.graph.Degree(v))
	}
	return r.stationary(r.graph.Degree(v))
}

// Forerunner implements [Foreseeable].
func (r *walks) Forerunner(g *known.Graph, lead func(walkers, steps int) int) Run {
	if r.again == nil {
		return nil
	}
	f := &forerunner{walks: &walks{design: r.again(g), graph: g, plan: r.plan}, real: r, lead: lead}
	f.draws.Want(math.MaxInt)
	return f
}

// forerunner is a second copy of the walkers.
type forerunner struct {
	*walks
	real *walks
	lead func(walkers, steps int) int
	// ahead is the lead as last worked out.
	ahead int
}

func (f *forerunner) Origins() []known.Node { return nil }

// NewTasks copies the real run's new walkers. Each rests while it is far enough ahead.
func (f *forerunner) NewTasks() (tasks []Task) {
	f.first, f.ahead = f.real.first, f.lead(len(f.real.paths), f.real.steps())
	for _, original := range slices.Clone(f.real.paths[len(f.paths):]) {
		walk := f.walkerAt(f.graph.Adopt(f.real.graph, original.nodes[0]))
		own := f.paths[len(f.paths)-1]
		tasks = append(tasks, func(yield Yield) error {
			return walk(func(need known.Need) bool {
				for len(own.nodes) >= len(original.nodes)+f.ahead {
					if !yield(known.Need{Kind: known.Rest}) {
						return false
					}
				}
				return yield(need)
			})
		})
	}
	return tasks
}
