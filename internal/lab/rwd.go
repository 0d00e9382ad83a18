package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

// What Awan, Ferreira, Jagannathan and Grama (2004) used and found.
const (
	PaperNodes      = 50_000
	paperAlpha      = 0.8
	paperCap        = 100
	paperWalksANode = 50
)

// paperSample is the walk that the paper found uniform, in multiples of ln n,
// and its messages at 50,000 nodes.
var paperSample = map[string]struct{ multiple, steps, messages int }{
	"rwd": {5, 54, 38}, "metropolis": {10, 109, 51}, "max-degree": {20, 216, 57},
}

// RWDOptions set up [RWD].
type RWDOptions struct {
	// Config holds RWD's settings outside the tables that vary them. A Rho of 0
	// is fitted to the graph.
	overlay.Config
	// Nodes is the size of the large graphs. The small ones have a tenth.
	Nodes int
	// LeastDegree is C/n^α, the degree of the last node. If 0, it is inferred
	// from the paper's message counts.
	LeastDegree float64
	// Rounds is the length of the levelled walk's set-up.
	Rounds int
	Seed   uint64
	// Progress is told of each experiment as it begins. It may be nil.
	Progress func(title string)
}

func (o RWDOptions) check() error {
	switch {
	case o.Nodes < 1000 || o.Nodes > 1_000_000:
		return badinput.Errorf("the graphs must have between 1,000 and 1,000,000 nodes, not %d", o.Nodes)
	case o.LeastDegree != 0 && !(o.LeastDegree >= 1 && o.LeastDegree <= paperCap):
		return badinput.Errorf("the least degree must be between 1 and %d, not %g", paperCap, o.LeastDegree)
	case o.Rounds < 1 || o.Rounds > 1000:
		return badinput.Errorf("the rounds must be between 1 and 1,000, not %d", o.Rounds)
	}
	return nil
}

// paperDegrees gives the i-th of n nodes the degree C/i^α, rounded and capped,
// with C = least·n^α.
func paperDegrees(n int, alpha, least float64) []int {
	degrees := make([]int, n)
	for i := range degrees {
		degrees[i] = int(min(paperCap, math.Round(least*math.Pow(float64(n)/float64(i+1), alpha))))
	}
	return degrees
}

// PaperGraph draws the largest component of one of the paper's graphs.
func PaperGraph(n int, alpha, leastDegree float64, seed uint64) *graph.Graph {
	return graph.Configuration(paperDegrees(n, alpha, leastDegree), rand.New(rand.NewPCG(seed, 3))).Connected()
}

// inferredLeastDegree recovers the C that the paper does not give. A max-degree
// walk moves in a share d_avg/d_max of its steps, and the paper's moved in 57 of 216.
func inferredLeastDegree() float64 {
	walk := paperSample["max-degree"]
	ends := PaperNodes * paperCap * walk.messages / walk.steps
	for tenths := 10; ; tenths++ {
		sum := 0
		for _, degree := range paperDegrees(PaperNodes, paperAlpha, float64(tenths)/10) {
			sum += degree
		}
		if sum >= ends {
			return float64(tenths) / 10
		}
	}
}

// RWD repeats the experiments of the paper on Random Weight Distribution, and
// sets the levelled walk beside it.
func RWD(ctx context.Context, o RWDOptions) (*Report, error) {
	o.Rho, o.MaxDegree = cmp.Or(o.Rho, overlay.DefaultRho), paperCap
	if err := cmp.Or(o.check(), o.Check()); err != nil {
		return nil, err
	}
	report := &Report{Title: "Random Weight Distribution (Awan, Ferreira, Jagannathan and Grama 2004)"}
	origin := "as given"
	if o.LeastDegree == 0 {
		o.LeastDegree = inferredLeastDegree()
		origin = "which gives the average degree of 26.4 that the paper's max-degree walk implies (57 moves in 216 steps, d_max = 100)"
	}
	report.Notes = []string{
		fmt.Sprintf("The i-th of n nodes has degree C/i^α, capped at %d, wired at random; α = %g, rho = %d and quantum = %g unless varied.", paperCap, paperAlpha, o.Rho, o.Quantum),
		fmt.Sprintf("The paper does not give C. Here C = %g·n^α, %s.", o.LeastDegree, origin),
		convergenceNote,
	}
	for _, part := range []struct {
		title string
		run   func(context.Context) ([]*Table, error)
	}{
		{"the quantum and rho", o.settingsTables},
		{"the graph's shape", o.shapeTables},
		{"uniformity and messages", o.uniformityTables},
	} {
		if o.Progress != nil {
			o.Progress(part.title)
		}
		tables, err := part.run(ctx)
		if err != nil {
			return nil, err
		}
		report.Tables = append(report.Tables, tables...)
	}
	return report, ctx.Err()
}

var convergenceNote = fmt.Sprintf("Steps are those needed to come within %g of uniform in total variation, exactly, averaged over %d random starts; a dash is over %d.",
	convergedDistance, convergeStarts, convergeLimit)

// RWDOn compares the costs of the uniform walks on a user's graph.
func RWDOn(ctx context.Context, all *graph.Graph, o RWDOptions) (*Report, error) {
	g, config, notes, err := wholeGraph(all, o.Config)
	if err := cmp.Or(err, o.check()); err != nil {
		return nil, err
	}
	chains, traffic, err := fourChains(ctx, g, config, o.Seed)
	if err != nil {
		return nil, err
	}
	table, err := o.costTable(ctx, chains[1:], traffic)
	if err != nil {
		return nil, err
	}
	return &Report{Title: "Uniform walks on this graph", Notes: append(notes, convergenceNote), Tables: []*Table{table}}, nil
}
