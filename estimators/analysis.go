package estimators

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Finding is a diagnostic: what was found, and what follows from it.
type Finding struct {
	Found, Means string
	// Pages is a budget that would probably mend it.
	Pages int
	// Unreliable is set when the intervals cannot be trusted.
	Unreliable bool
}

// Route says how a run came by its accounts.
type Route string

// The routes, as a result names them.
const (
	ByWalk  Route = "walk"
	ByFrame Route = "index"
	// ByBoth samples a partial index, and walks for the rest.
	ByBoth Route = "index and walk"
	// ByPanel reads an earlier sample again.
	ByPanel Route = "panel"
)

// Analysis is all that a run tells without a question.
type Analysis struct {
	// Sample covers nodes whose fields are known.
	Sample *weights.Sample
	// Visited covers only nodes whose degree and whole profile are known. It may be Sample.
	Visited *weights.Sample
	// Size is the sum of the weights, with bounds from what was counted.
	Size weights.Estimate
	// Seen counts the members that a walk is sure of, which is the least that Size can be.
	Seen              float64
	MixingTime, Steps int
	// Walls is the share of the population's slots behind each kind of wall.
	Walls map[known.Wall]float64
	// Gaps are signs of accounts that the population lacks.
	Gaps     []Coverage
	Findings []Finding
	Route    Route
	// Summary, if set, describes the run more closely than [Method.Summary].
	Summary string
	// HeadOnly is set for an [Audience] whose list was not read to its end.
	HeadOnly bool
	// Posts is set for a run on an index of posts.
	Posts *IndexedPosts
	// Revisited is set for a [Panel].
	Revisited *Revisited

	graph *known.Graph
	// walks is nil for a run without any.
	walks *walks
	// slotsTo estimates how many of the population's slots list a node. It may be nil.
	slotsTo func(known.Node) float64
	// links weighs the links. It may be nil.
	links func(*linkRows) *Links
	// byWalker, if set, gives [Analysis.ByWalker].
	byWalker func() []*weights.Sample
	// byTime, if set, has the weights of successive periods in place of replicates.
	byTime func() *weights.Sample
	// entered, set with byTime, reports whether one of a node's lists has been read.
	entered func(known.Node) bool
	// counted is the number of members that the weights count exactly. One that
	// is listed without its fields counts half.
	counted float64
	// avgDegree is kept once it has been asked for.
	avgDegree *weights.Estimate
}

func newAnalysis(g *known.Graph) *Analysis {
	empty := &weights.Sample{}
	return &Analysis{Sample: empty, Visited: empty, Size: weights.Unknown(), Walls: map[known.Wall]float64{}, graph: g, Route: ByWalk}
}

// use makes one sample serve all questions.
func (a *Analysis) use(s *weights.Sample) { a.Sample, a.Visited = s, s }

// census counts a population that has been read whole.
func (a *Analysis) census(nodes []known.Node) {
	a.use(weights.Census(nodes))
	a.Size = a.Sample.Size()
	for _, v := range nodes {
		for _, state := range a.graph.Slots(v).States {
			if known.IsWall(state) {
				a.Walls[state]++
			}
		}
	}
	a.divideWalls(floats.Sum(a.Slots(a.Sample)))
}

func (a *Analysis) divideWalls(slots float64) {
	for wall := range a.Walls {
		a.Walls[wall] /= slots
	}
}

// Slots returns the number of slots of each node, or NaN where no page has shown it.
func (a *Analysis) Slots(s *weights.Sample) []float64 {
	degrees := make([]float64, len(s.Nodes))
	for i, v := range s.Nodes {
		if degrees[i] = float64(a.graph.Degree(v)); degrees[i] < 0 {
			degrees[i] = math.NaN()
		}
	}
	return degrees
}

// WithDegrees returns the largest sample in which every degree is known.
func (a *Analysis) WithDegrees() *weights.Sample {
	if slices.ContainsFunc(a.Sample.Nodes, func(v known.Node) bool { return a.graph.Degree(v) < 0 }) {
		return a.Visited
	}
	return a.Sample
}

// Degrees returns the values whose mean is the average degree. A second address
// of a neighbor holds a slot but is no neighbor, so their share is taken off.
func (a *Analysis) Degrees(s *weights.Sample) []float64 {
	degrees := a.Slots(s)
	if a.walks != nil {
		floats.Scale(1-a.Walls[adapters.Duplicate], degrees)
	}
	return degrees
}

// AvgDegree estimates the average degree. It is unknown where profiles have no counts.
func (a *Analysis) AvgDegree() weights.Estimate {
	if a.avgDegree == nil {
		s := a.WithDegrees()
		degrees := a.Degrees(s)
		if len(degrees) == 0 || floats.HasNaN(degrees) {
			return weights.Unknown()
		}
		a.avgDegree = new(s.Mean(degrees))
	}
	return *a.avgDegree
}
