package lab

import (
	"context"
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// LowerBoundOptions size the experiments of [LowerBound]. Each mixing time is
// paired with each degree.
type LowerBoundOptions struct {
	// Nodes is the size of G, and Stars is c: a star of H has c·T leaves.
	Nodes int
	Stars float64
	// MixingTimes are the values of T, and Degrees those of G's average degree.
	MixingTimes, Degrees []int
	Methods              []string
	// Runs is the number of crawls behind each figure, on each graph.
	Runs int
	Seed uint64
	// Graphs are the user's own, on which the samplers' cost is measured too.
	Graphs []NamedGraph
	// Note, if set, is told what is being run.
	Note func(string)
}

// NamedGraph is a graph with the name that tables give it.
type NamedGraph struct {
	Name string
	*graph.Graph
}

// DefaultLowerBound returns sizes that take a few minutes.
func DefaultLowerBound() LowerBoundOptions {
	return LowerBoundOptions{
		Nodes: 100_000, Stars: 1, MixingTimes: []int{32, 128}, Degrees: []int{8, 24}, Runs: 100, Seed: 1,
		Methods: []string{estimators.Auto.Name, estimators.Reweighted.Name, estimators.Metropolis.Name},
	}
}

// The limits of [LowerBoundOptions].
const (
	// leastHalfDegree keeps each half of G an expander, so that the matching sets T.
	leastHalfDegree = 6
	mostStars       = 16
	mostEdgeEnds    = 200_000_000
	mostRuns        = 100_000
)

// Validate reports what is wrong with the options.
func (o LowerBoundOptions) Validate() error {
	if len(o.MixingTimes) == 0 || len(o.Degrees) == 0 || len(o.Methods) == 0 {
		return badinput.Errorf("--mixing-times, --degrees and --methods each need at least one value")
	}
	shortest, longest := float64(slices.Min(o.MixingTimes)), float64(slices.Max(o.MixingTimes))
	densest := float64(slices.Max(o.Degrees))
	needed := 2 * slices.Max(downloadScales) * longest * densest
	switch {
	case o.Runs < 1 || o.Runs > mostRuns:
		return badinput.Errorf("--runs must be between 1 and %d, not %d", mostRuns, o.Runs)
	case slices.Min(o.Degrees) < leastHalfDegree:
		return badinput.Errorf("each of --degrees must be at least %d, or the halves of G mix too slowly themselves", leastHalfDegree)
	case shortest < densest/2:
		return badinput.Errorf("no matching is large enough for a mixing time of %.0f at degree %.0f: each of --mixing-times must be at least half of each degree", shortest, densest)
	case !(o.Stars*shortest >= 1 && o.Stars <= mostStars):
		return badinput.Errorf("--stars must be between %.3g, which gives a star one leaf, and %d", 1/shortest, mostStars)
	case float64(o.Nodes) < needed:
		return badinput.Errorf("a crawl would read most of G: give --size %.0f or more, or smaller --mixing-times and --degrees", needed)
	case float64(o.Nodes)*(densest+2*slices.Max(starFactors)*o.Stars) > mostEdgeEnds:
		return badinput.Errorf("these graphs would have more than %d edges: give a smaller --size", mostEdgeEnds/2)
	}
	for _, method := range o.Methods {
		if _, err := estimators.Named(method); err != nil {
			return err
		}
	}
	return nil
}

// LowerBound shows that a crawl needs about T·d_avg downloads, for a mixing time
// T and an average degree d_avg. It builds the pairs of graphs that fewer cannot
// tell apart, checks them, and measures our methods on them. See Chierichetti and
// Haddadan (2018), "On the complexity of sampling vertices uniformly from a graph".
func LowerBound(ctx context.Context, o LowerBoundOptions) (*Report, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	facts, telling, costs := newFactTable(), newTellingTables(), newCostTable()
	for _, mixingTime := range o.MixingTimes {
		for _, degree := range o.Degrees {
			o.Note(fmt.Sprintf("T = %d, d = %d", mixingTime, degree))
			pairs, err := buildTwins(ctx, o, mixingTime, degree, facts.Rows == nil)
			if err != nil {
				return nil, err
			}
			for _, pair := range pairs {
				pair.addFacts(facts)
			}
			if err := telling.measure(ctx, pairs[0], o); err != nil {
				return nil, err
			}
			for _, m := range []*measuredGraph{pairs[0].g, pairs[0].h} {
				if err := m.addCosts(ctx, costs, o); err != nil {
					return nil, err
				}
			}
		}
	}
	if err := addCostsOfOwn(ctx, costs, o); err != nil {
		return nil, err
	}
	plotCosts(costs)
	return &Report{Title: "The lower bound", Tables: slices.Concat([]*Table{facts}, telling.tables(), []*Table{costs}), Notes: []string{
		fmt.Sprintf("G is two random graphs of %d nodes and average degree d, joined by a matching that sets the mixing time T.", o.Nodes/2),
		fmt.Sprintf("H is G with a star of c·T leaves on one node in T. Each share is over %d runs on each graph.", o.Runs),
	}}, nil
}
