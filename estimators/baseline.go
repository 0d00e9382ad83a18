package estimators

import (
	"fmt"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Baseline is a published estimator, which can be made into a method for a study.
type Baseline struct {
	Name string
	Figures
	// Suits reports whether a site's pages show what it needs.
	Suits func(adapters.Traits) bool
	// For returns the method for a study. Some are built around its trait or its budget.
	For func(Study) Method
	// ByBudget is set when its path depends on the budget.
	ByBudget bool
}

// Figures says what a baseline was published to estimate.
type Figures struct{ Share, AvgDegree, Size bool }

var ofMeans = Figures{Share: true, AvgDegree: true}

// Study is what the author of a published study knows in advance.
type Study struct {
	Budget int
	// Holds tells whether a node, whose fields are known, has the trait asked about.
	Holds func(known.Node) bool
}

// onePath is a method with a single walker, which pays once for each whole list.
func onePath(name, summary string, newDesign func(*known.Graph) (func(*walker), func(*path) *weights.Sample)) Method {
	return Method{Name: name, Summary: summary, estimate: walking(func(g *known.Graph, _ Plan) design {
		walk, weigh := newDesign(g)
		return design{walk: walk, alone: true, whole: true, weigh: func(r *walks, a *Analysis) {
			if a.use(weigh(r.paths[0])); a.Sample.Sized {
				a.Size = a.Sample.Size()
			}
		}}
	})}
}

// ofPath is a baseline that needs nothing but the path of one kind of step.
func ofPath(name, summary string, figures Figures, step func(*walker) bool, weigh func(*known.Graph, *path) *weights.Sample) Baseline {
	method := onePath(name, summary, func(g *known.Graph) (func(*walker), func(*path) *weights.Sample) {
		return repeating(step), func(p *path) *weights.Sample { return weigh(g, p) }
	})
	return Baseline{Name: name, Figures: figures, Suits: anySite, For: func(Study) Method { return method }}
}

func anySite(adapters.Traits) bool { return true }

// ofSize is a baseline that scales a non-backtracking walk's weights to a size. It
// pairs only steps that are more than a margin apart, given as a share of the walk.
func ofSize(name, summary string, margin float64, size func(g *known.Graph, p *path, margin int) float64) Baseline {
	return ofPath(fmt.Sprintf("%s/%g", name, margin), summary, Figures{Size: true}, (*walker).nonBacktrackingStep,
		func(g *known.Graph, p *path) *weights.Sample {
			s, n := inverseDegrees(g, p), size(g, p, int(margin*float64(len(p.nodes))))
			if s.Sized = n > 0; s.Sized {
				s.ScaleTo(weights.Statistic{n})
			}
			return s
		})
}

// openShare is the share of the slots drawn that were no walls. Lists name closed
// nodes too, on which no step can land; this corrects for them as Nakajima and
// Shudo (2020), KDD, do for private nodes.
func openShare(g *known.Graph, p *path) float64 {
	walls := 0
	for t, slot := range p.drawn {
		if known.IsWall(g.Slots(p.nodes[t]).State(int(slot))) {
			walls++
		}
	}
	return 1 - float64(walls)/float64(max(1, len(p.drawn)))
}

// tally adds up weights by node.
type tally struct {
	nodes   []known.Node
	weights []float64
	// row is each node's position in nodes, plus 1.
	row []int32
}

func newTally(g *known.Graph) *tally { return &tally{row: make([]int32, g.Len())} }

func (t *tally) add(v known.Node, weight float64) {
	if t.row[v] == 0 {
		t.nodes, t.weights = append(t.nodes, v), append(t.weights, 0)
		t.row[v] = int32(len(t.nodes))
	}
	t.weights[t.row[v]-1] += weight
}

func (t *tally) sample() *weights.Sample { return &weights.Sample{Nodes: t.nodes, Full: t.weights} }
