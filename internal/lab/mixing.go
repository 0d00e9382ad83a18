package lab

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

// mixingEpsilon is the usual distance in the definition of a mixing time.
const mixingEpsilon = 0.25

// namedChain is a chain with the name that tables give it.
type namedChain struct {
	name string
	*graph.Chain
}

// fourChains sets up RWD on a connected graph, and returns the simple,
// max-degree, Metropolis and RWD chains with the messages of that set-up.
func fourChains(ctx context.Context, g *graph.Graph, config overlay.Config, seed uint64) ([]namedChain, overlay.Traffic, error) {
	rwd, traffic, err := rwdChain(ctx, g, config, seed)
	return []namedChain{
		{"simple", graph.SimpleChain(g)},
		{overlay.MaxDegree.String(), overlay.DegreeChain(g, overlay.MaxDegree)},
		{overlay.Metropolis.String(), overlay.DegreeChain(g, overlay.Metropolis)},
		{overlay.RWD.String(), rwd},
	}, traffic, err
}

func rwdChain(ctx context.Context, g *graph.Graph, config overlay.Config, seed uint64) (*graph.Chain, overlay.Traffic, error) {
	local, err := overlay.NewLocal(ctx, g, config, rand.New(rand.NewPCG(seed, 1)))
	if err != nil {
		return nil, overlay.Traffic{}, err
	}
	return local.Chain(overlay.RWD), local.Traffic(), nil
}

// wholeGraph cuts a user's graph to its largest component and fits config to
// it. Its notes describe both.
func wholeGraph(all *graph.Graph, config overlay.Config) (*graph.Graph, overlay.Config, []string, error) {
	g := all.Connected()
	notes := []string{fmt.Sprintf("%d nodes, %d edges, average degree %.2f, largest %d.", g.Nodes(), g.Edges(), g.AvgDegree(), g.MaxDegree())}
	if left := all.Nodes() - g.Nodes(); left > 0 {
		notes = append(notes, fmt.Sprintf("That is the largest component. No walk reaches the other %d nodes from it.", left))
	}
	config, note, err := config.For(g)
	if note != "" {
		notes = append(notes, note)
	}
	return g, config, notes, err
}

// Mixing gives the SLEM and the mixing time of four chains on a graph's largest
// component. A Rho of 0 in config is fitted to the graph.
func Mixing(ctx context.Context, all *graph.Graph, config overlay.Config, seed uint64) (*Report, error) {
	g, config, notes, err := wholeGraph(all, config)
	if err != nil {
		return nil, err
	}
	chains, _, err := fourChains(ctx, g, config, seed)
	if err != nil {
		return nil, err
	}
	spectra, err := InParallel(ctx, len(chains), func(ctx context.Context, i int) (graph.Spectrum, error) { return chains[i].Spectrum(ctx) })
	if err != nil {
		return nil, err
	}
	table := &Table{
		Key: "chains", Title: fmt.Sprintf("Chains (rwd with rho = %d, quantum = %g)", config.Rho, config.Quantum),
		Columns: []Column{
			{Key: "chain", Title: "chain"}, {Key: "slem", Title: "SLEM", Format: "%.8f"},
			{Key: "mixing_time", Title: "mixing time"}, {Key: "mixing_time_at_least", Title: "at least"},
		},
		Notes: []string{
			"The mixing time is ln(4/min π)/(1 − SLEM): steps enough to come within 1/4 of the stationary",
			"distribution π in total variation, from any start. The worst start needs at least ln 2 · SLEM/(1 − SLEM).",
		},
	}
	for i, s := range spectra {
		atLeast, atMost := s.MixingTime(mixingEpsilon)
		table.Add(Text(chains[i].name), Number(s.SLEM), Number(atMost), Number(atLeast))
		switch {
		case s.SLEM == 1:
			notes = append(notes, fmt.Sprintf("The %s chain alternates between the two sides of a bipartite graph, and never mixes.", chains[i].name))
		case s.Rough:
			notes = append(notes, fmt.Sprintf("The SLEM of the %s chain is too near 1 to resolve its gap, so its mixing time may be longer than shown.", chains[i].name))
		}
	}
	table.Plots = []chart.Plot{mixingPlot(chains, spectra)}
	return &Report{Title: "Mixing times", Notes: notes, Tables: []*Table{table}}, nil
}

func mixingPlot(chains []namedChain, spectra []graph.Spectrum) chart.Plot {
	plot := chart.Plot{
		Title: "Steps to come within a distance", X: chart.Axis{Label: "total variation distance", Log: true}, Y: chart.Axis{Label: "steps", Log: true},
		Caption: "Each line is enough from any start. The worst start needs a number within the band.",
	}
	for i, s := range spectra {
		series := chart.Series{Name: chains[i].name}
		for epsilon := mixingEpsilon; epsilon > 1e-4; epsilon /= math.E {
			atLeast, atMost := s.MixingTime(epsilon)
			series.X, series.Y = append(series.X, epsilon), append(series.Y, atMost)
			series.Low, series.High = append(series.Low, atLeast), append(series.High, atMost)
		}
		plot.Series = append(plot.Series, series)
	}
	return plot
}
