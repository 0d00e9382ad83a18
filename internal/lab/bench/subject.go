package bench

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// Subject is a graph with what is true of its population: the largest component
// that remains without the walls.
type Subject struct {
	Name  string
	Truth Truth

	site   *edgelist.Site
	label  []bool
	walls  *walls
	starts []int32
}

// Truth is what a crawl should find. Fraction is NaN for a graph without a label.
type Truth struct {
	Fraction, Size, AvgDegree float64
	// Mean is that of a skewed number, which is twice as high where the label is.
	Mean float64
	// Leaves is the share of nodes of degree 1.
	Leaves float64
}

// A run starts at a node whose degree is in this range, as a user would.
const (
	leastStartDegree = 10
	mostStartDegree  = 1000
)

// The streams of a seed that the benchmark draws from, far from the walkers' own.
const (
	startStream = 1<<40 + iota
	graphStream
	wallStream
	valueStream
)

const labelField, valueField = "label", "value"

// NewSubject prepares a graph. label marks the nodes whose share is asked for,
// and may be nil.
func NewSubject(name string, g *graph.Graph, label []bool, w Walls) (*Subject, error) {
	return newSubject(name, g, label, nil, w)
}

func newSubject(name string, g *graph.Graph, label []bool, values []float64, w Walls) (*Subject, error) {
	if err := w.validate(); err != nil {
		return nil, err
	}
	s := &Subject{Name: name + w.suffix(), label: label, walls: w.draw(g)}
	if label == nil {
		s.label = make([]bool, g.Nodes())
	}
	for random := estimators.Stream(1, valueStream); len(values) < g.Nodes(); {
		values = append(values, math.Exp(random.NormFloat64())*(1+indicator(s.label[len(values)])))
	}
	s.site = edgelist.New(g, edgelist.Plain, edgelist.Indicator(labelField, s.label), edgelist.Numbers(valueField, values))
	population := s.walls.population(g)
	if len(population) < 2 {
		return nil, badinput.Errorf("%s has no two nodes that a walk could pass between", s.Name)
	}
	var labelled, degrees, leaves, sum float64
	for _, node := range population {
		degree := g.Degree(node)
		labelled, degrees, leaves = labelled+indicator(s.label[node]), degrees+float64(degree), leaves+indicator(degree == 1)
		if sum += values[node]; degree >= leastStartDegree && degree <= mostStartDegree {
			s.starts = append(s.starts, node)
		}
	}
	if s.starts == nil {
		s.starts = population
	}
	size := float64(len(population))
	s.Truth = Truth{Fraction: labelled / size, Size: size, AvgDegree: degrees / size, Mean: sum / size, Leaves: leaves / size}
	if label == nil {
		s.Truth.Fraction = math.NaN()
	}
	return s, nil
}

// The sizes that [Generate] takes. Ten million nodes with walls need about 4 GB.
const (
	leastGenerated = 100
	mostGenerated  = 30_000_000
)

// Generate draws a [graph.Social] of so many nodes. Its name tells it from every
// other that could stand in a file of baselines.
func Generate(nodes int, seed uint64, w Walls) (*Subject, error) {
	if nodes < leastGenerated || nodes > mostGenerated {
		return nil, badinput.Errorf("a generated graph has between %d and %d nodes, not %d", leastGenerated, mostGenerated, nodes)
	}
	name := "social-" + strings.ReplaceAll(humanize.SIWithDigits(float64(nodes), 6, ""), " ", "")
	if seed != 1 {
		name += fmt.Sprintf("-seed-%d", seed)
	}
	social := graph.Social(graph.SocialOptions{Nodes: nodes}, estimators.Stream(seed, graphStream))
	return NewSubject(name, social.Graph, social.Label, w)
}

// Site returns the graph as a site with a field "label" that is 0 or 1.
func (s *Subject) Site(access edgelist.Access) adapters.Site {
	return s.walls.around(s.site.As(access))
}

// Start returns the id of the node at which the runs of a seed begin.
func (s *Subject) Start(seed uint64) string {
	return s.site.Graph().ID(s.starts[estimators.Stream(seed, startStream).IntN(len(s.starts))])
}

func (s *Subject) tasks() []Task {
	if math.IsNaN(s.Truth.Fraction) {
		return []Task{Size, AvgDegree, Mean}
	}
	return []Task{Fraction, Size, AvgDegree, Mean}
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
