package estimators

import (
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// tours walks a core S, and then leaves it again and again by one of its c exits,
// until it is back. It counts the core exactly, and the rest from the tours:
//
//	Σ g = Σ_S g + c · mean over tours of Σ g(x)/d(x)
//
// The tour that the budget cuts short counts as far as it went.
var tours = Baseline{
	Name: "tours", Figures: Figures{Share: true, AvgDegree: true, Size: true}, Suits: anySite, ByBudget: true,
	For: func(study Study) Method {
		return onePath("tours", "tours from a super-node (Avrachenkov, Ribeiro and Sreedharan 2016)",
			func(g *known.Graph) (func(*walker), func(*path) *weights.Sample) {
				t := &touring{graph: g, corePages: int(coreShare * float64(study.Budget))}
				return t.walk, t.weigh
			})
	},
}

// coreShare is the share of the budget that is spent on the core.
const coreShare = 0.3

type touring struct {
	graph     *known.Graph
	corePages int
	// core is nil until it has been walked. The path's first coreSteps nodes belong to no tour.
	core      *tally
	coreSteps int
	// exits are the core's slots that may lead out.
	exits []step
	count int
}

func (t *touring) inCore(v known.Node) bool { return int(v) < len(t.core.row) && t.core.row[v] > 0 }

func (t *touring) walk(w *walker) {
	for t.graph.Pages() < t.corePages {
		if !w.nonBacktrackingStep() {
			return
		}
	}
	t.mergeCore(w.path.nodes)
	repeating(t.tour)(w)
}

func (t *touring) mergeCore(walked []known.Node) {
	t.core, t.coreSteps = newTally(t.graph), len(walked)
	for _, v := range walked {
		t.core.add(v, 0)
	}
	for _, v := range t.core.nodes {
		slots := t.graph.Slots(v)
		for i, u := range slots.To {
			if !known.IsWall(slots.State(i)) && !t.inCore(u) {
				t.exits = append(t.exits, step{v, int32(i)})
			}
		}
	}
}

// tour leaves the core by a uniformly drawn exit, and walks until it is back. An
// exit that turns out to be a wall gives an empty tour.
func (t *touring) tour(w *walker) bool {
	if len(t.exits) == 0 {
		return w.yield(known.Need{Kind: known.Pause})
	}
	exit := t.exits[w.steps.IntN(len(t.exits))]
	if !w.moveTo(exit.node, 0) {
		return false
	}
	to, wall, alive := w.cross(int(exit.slot))
	if !alive {
		return false
	}
	t.count++
	alive = w.take(int(exit.slot), to, wall)
	for alive && !t.inCore(w.at) {
		alive = w.simpleStep()
	}
	return alive
}

func (t *touring) weigh(p *path) *weights.Sample {
	total := newTally(t.graph)
	if t.core == nil {
		return total.sample()
	}
	for _, v := range t.core.nodes {
		total.add(v, 1)
	}
	for _, x := range p.nodes[t.coreSteps:] {
		if t.count > 0 && !t.inCore(x) {
			total.add(x, float64(len(t.exits))/float64(t.count)/float64(t.graph.Degree(x)))
		}
	}
	s := total.sample()
	s.Sized = true
	return s
}
