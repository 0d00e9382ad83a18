package estimators

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
)

// Method names a way to walk and to weigh the steps.
type Method string

// The methods.
const (
	Auto       Method = "auto"
	Rejection  Method = "rejection"
	MaxDegree  Method = "max-degree"
	Metropolis Method = "metropolis"
	Reweighted Method = "reweighted"
)

// Plan says how to walk. Its zero value is [Auto] for an estimate.
type Plan struct {
	Method Method
	Seed   uint64
	// MixingTime and MaxDegree are estimated from the walks where they are 0.
	MixingTime, MaxDegree int
	// Sampling is set when the run is for samples and not for estimates.
	Sampling bool
	// Distinct keeps each node's first draw only.
	Distinct bool
	// Power draws samples in proportion to degree^Power.
	Power float64
	// Baseline, if set, replaces the method's walkers by one published walk.
	Baseline Baseline
}

// Validate reports what is wrong with the plan.
func (p Plan) Validate() error {
	switch p.Method {
	case "", Auto, Rejection, MaxDegree, Metropolis:
	case Reweighted:
		if p.Sampling {
			return errors.New("the method reweighted gives weights, not uniform samples: use auto, rejection, max-degree or metropolis")
		}
	default:
		return fmt.Errorf("unknown method %q: use auto, rejection, max-degree, metropolis or reweighted", p.Method)
	}
	if !(math.Abs(p.Power) <= highestPower) || p.Power != 0 && !p.Sampling {
		return fmt.Errorf("the power %v is not one that samples can be drawn by: it must lie between -%d and %[2]d", p.Power, highestPower)
	}
	if p.MixingTime < 0 || p.MaxDegree < 0 {
		return errors.New("the mixing time and the maximum degree cannot be negative")
	}
	return nil
}

// Walk is the path of one walker. A step that stays repeats its node.
type Walk struct {
	Nodes []Node
	// Drawn is the slot drawn at each node but the last. It is nil on a tidy site.
	Drawn []int32
	// paid is the position in Nodes of the last step that waited for a page.
	paid int
}

// settled returns the walk up to its last step that waited for a page. A crawl
// always stops a walker just short of a new node, so the free steps since then
// would overstate how often the walk meets old ones.
func (w *Walk) settled() []Node {
	if len(w.Nodes)-w.paid > PauseEvery {
		return w.Nodes
	}
	return w.Nodes[:min(len(w.Nodes), w.paid+1)]
}

// Run is the walkers of one crawl and what they have done so far.
type Run struct {
	Known *Known
	Walks []*Walk
	// Population lists every reachable node, once all of them have been read.
	Population []Node
	// Frame is set when the run draws from a list of accounts, and has no walks.
	Frame *Frame

	plan    Plan
	rounds  rounds
	draws   draws
	mixing  mixingClock
	largest struct{ degree, scanned int }
	// baseline is what a published walk keeps beside its path.
	baseline baselineState
	// survey is what the walkers of [Auto] share. It is nil for other methods.
	survey *survey
}

// NewRun prepares the walkers of a valid plan.
func NewRun(known *Known, plan Plan) *Run {
	if plan.Method == "" {
		plan.Method = Auto
	}
	r := &Run{Known: known, plan: plan}
	if plan.Method == Auto && !plan.Sampling && !r.IsBaseline() {
		r.survey = newSurvey(known)
	}
	return r
}

// FirstWalkers is how many walkers begin at the starts. Each more adds the bias
// of the start once again.
const FirstWalkers = 4

// WalkersDue is how many walkers should run by now: 8 from 150 pages, 12 from
// 1,200, 16 from 4,050 and 32 from 51,450. That hides latency, while the walks
// stay long: each walk's two ends add a little bias. The estimates of [Auto] lose
// most by it, and have 6 from 150 pages, 8 from 1,200 and 32 from 12,800.
func (r *Run) WalkersDue() int {
	const most = 32
	pages := r.Known.Pages
	if r.survey != nil {
		return min(most, max(FirstWalkers+int(math.Cbrt(float64(pages)*8/150)), pages/400))
	}
	return min(most, FirstWalkers+int(math.Cbrt(float64(pages)*64/150)))
}

// Walker adds a walker at an opened node that has an open slot. The sequence
// never ends by itself.
func (r *Run) Walker(start Node) iter.Seq[Need] {
	walk := &Walk{Nodes: []Node{start}}
	number := uint64(len(r.Walks))
	r.Walks = append(r.Walks, walk)
	return func(yield func(Need) bool) {
		w := &walker{
			run: r, known: r.Known, walk: walk, yield: yield, whole: r.wholeLists(),
			path: Stream(r.plan.Seed, 2*number), coins: Stream(r.plan.Seed, 2*number+1),
			at: start, from: NoNode, wallSlot: -1,
		}
		if yield(Need{Kind: NeedOpen, Node: start, Whole: w.whole}) {
			w.work()
		}
	}
}

// wholeLists reports whether a node's lists are read to their end before its
// first step. Estimates use the entries; samples need only the slot drawn.
func (r *Run) wholeLists() bool {
	access := r.Known.Access
	return access.PageSize == 0 || !access.RandomPages && !r.plan.Sampling
}

// Steps counts the steps of all walks.
func (r *Run) Steps() int {
	steps := 0
	for _, walk := range r.Walks {
		steps += len(walk.Nodes) - 1
	}
	return steps
}

// stationary returns the long-run weight of an opened node in the run's walks.
func (r *Run) stationary(v Node) float64 {
	if r.plan.Method == Metropolis {
		return r.plan.target(r.Known.Degree(v))
	}
	degree := r.Known.Degree(v)
	if r.survey != nil {
		return float64(degree) * r.survey.damping(degree)
	}
	return float64(degree)
}

// Stream returns one of a seed's independent random streams.
func Stream(seed, number uint64) *rand.Rand {
	// One PCG seeds the next, since nearby seeds give related first outputs.
	seeder := rand.NewPCG(seed, number)
	return rand.New(rand.NewPCG(seeder.Uint64(), seeder.Uint64()))
}
