// Package estimators holds the sampling methods.
//
// A [Method] is a value. It says what to read, weighs what was read, and describes
// itself. Each stands in one file that opens with its formula. The package is
// pure: it has no I/O, clock or global randomness. A method's tasks read a
// [known.Graph], and yield a [known.Need] when that is not enough.
package estimators

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Method is a way to sample a network. The zero Method stands for the default.
type Method struct {
	Name string
	// Summary completes the sentence "The site was sampled by …", with its sources.
	Summary string
	// estimate and sample begin a run for weights, and for draws. sample may be nil.
	estimate, sample func(*known.Graph, Plan) (Run, error)
}

// Methods are those that a user can choose. The first is the default.
var Methods = []Method{
	Auto,
	Rejection,
	MaxDegree,
	Metropolis,
	Reweighted,
}

// Baselines are the published estimators that the benchmark runs, as their papers
// do: with one walker, no burn-in and no interval.
var Baselines = []Baseline{
	simpleReweighted,
	nonBacktrackingReweighted,
	metropolisAverage,
	starSampling,
	egoNetworks,
	tours,
	collisions(0.025), collisions(0.125),
	commonNeighbors(0.025), commonNeighbors(0.125),
	inducedEdges(0.025), inducedEdges(0.125),
}

// Named finds one of [Methods]. The empty name is the default's.
func Named(name string) (Method, error) {
	at := slices.IndexFunc(Methods, func(m Method) bool { return m.Name == name || name == "" })
	if at < 0 {
		return Method{}, badinput.Errorf("unknown method %q: use one of %s", name, strings.Join(Names(Methods), ", "))
	}
	return Methods[at], nil
}

// Names lists the methods' names.
func Names(methods []Method) (names []string) {
	for _, m := range methods {
		names = append(names, m.Name)
	}
	return names
}

// Draws reports whether the method can draw samples, and not only give weights.
func (m Method) Draws() bool { return m.sample != nil }

// Begin starts a run on a graph of which nothing has been read.
func (m Method) Begin(g *known.Graph, plan Plan) (Run, error) {
	if plan.Note == nil {
		plan.Note = func(string) {}
	}
	switch err := plan.validate(); {
	case err != nil:
		return nil, err
	case m.estimate == nil:
		return Methods[0].Begin(g, plan)
	case !plan.Sampling:
		return m.estimate(g, plan)
	case !m.Draws():
		return nil, badinput.Errorf("the method %s gives weights, not uniform samples: choose another", m.Name)
	}
	return m.sample(g, plan)
}

// Plan is what a user can set of a run.
type Plan struct {
	Seed uint64
	// Starts are ids, handles or profile URLs.
	Starts []string
	// MixingTime and MaxDegree are estimated from the walks where they are 0.
	MixingTime, MaxDegree int
	// WalkOnly keeps a method from using the site's index.
	WalkOnly bool
	// Links asks for [Analysis.Links].
	Links bool
	// Fields and Degrees say what will be asked of each account. They decide
	// whether the rows of an index are enough, and never which accounts are drawn.
	Fields  []string
	Degrees bool
	// Collisions takes the size from the nodes that were visited twice.
	Collisions bool

	// Sampling is set when the run is for samples and not for estimates.
	Sampling bool
	// Distinct keeps each node's first draw only.
	Distinct bool
	// Power draws samples in proportion to degree^Power.
	Power float64

	// Note, if set, receives remarks for the user.
	Note func(string)
}

// HighestPower bounds |[Plan.Power]|: the cost of a sample grows with a power of the degrees.
const HighestPower = 3

func (p *Plan) validate() error {
	if !(math.Abs(p.Power) <= HighestPower) || p.Power != 0 && !p.Sampling {
		return badinput.Errorf("the power %v is not one that samples can be drawn by: it must lie between -%d and %[2]d", p.Power, HighestPower)
	}
	if p.MixingTime < 0 || p.MaxDegree < 0 {
		return badinput.Errorf("the mixing time and the maximum degree cannot be negative")
	}
	return nil
}

// Task is a coroutine of a method, such as one walker. It yields a need, and goes
// on once that is met. yield returns false when the crawl is over.
type Task func(yield Yield) error

// Yield hands a need to the crawler, and reports whether the crawl goes on.
type Yield = func(known.Need) bool

// Run is a method at work. What it reads depends on the plan and the pages alone.
type Run interface {
	// NewTasks returns the tasks that have become due since the last call.
	NewTasks() []Task
	// Origins are the opened nodes from which a full count would end the run, if any.
	Origins() []known.Node
	// Done reports whether nothing is left to read or to draw.
	Done() bool
	// Draws holds the samples.
	Draws() *Draws
	// Analyze weighs what has been read. It changes nothing, so the run does not
	// depend on when or how often it is called.
	Analyze() *Analysis
}

// Foreseeable is a run whose walkers may depend on nothing but their own random
// streams and the pages, so that their pages can be fetched ahead.
type Foreseeable interface {
	// Forerunner returns a run that takes the same paths on a second graph, up to
	// so many steps ahead. It returns nil if the paths cannot be foreseen.
	Forerunner(g *known.Graph, lead func(walkers, steps int) int) Run
}

// Stream returns one of a seed's independent random streams.
func Stream(seed, number uint64) *rand.Rand {
	// One PCG seeds the next, since nearby seeds give related first outputs.
	seeder := rand.NewPCG(seed, number)
	return rand.New(rand.NewPCG(seeder.Uint64(), seeder.Uint64()))
}

func square(x float64) float64 { return x * x }

// String is the method's name.
func (m Method) String() string { return m.Name }
