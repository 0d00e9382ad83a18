package lab

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

// paperMultiples are the paper's walk lengths, in multiples of ln n.
var paperMultiples = []int{3, 5, 7, 10, 15, 20}

// selection is the outcome of 50·n walks of one length from one start.
type selection struct {
	chain           string
	multiple, steps int
	// messages is the mean for one walk.
	messages float64
	// distance is the exact one from uniform, free of the walks' sampling error.
	distance float64
	shares   []float64
}

// uniformityTables run the experiments on the large graph.
func (o RWDOptions) uniformityTables(ctx context.Context) ([]*Table, error) {
	g := PaperGraph(o.Nodes, paperAlpha, o.LeastDegree, o.Seed)
	chains, traffic, err := fourChains(ctx, g, o.Config, o.Seed)
	if err != nil {
		return nil, err
	}
	start := rand.New(rand.NewPCG(o.Seed, 4)).Int32N(int32(g.Nodes()))
	byChain, err := InParallel(ctx, len(chains)+1, func(ctx context.Context, i int) ([]selection, error) {
		rng := rand.New(rand.NewPCG(o.Seed, uint64(10+i)))
		if i == len(chains) {
			levelled := overlay.NewLevelled(g, o.Rounds)
			return selections("levelled", g, rng, func(steps int) ([]float64, float64) { return levelled.After(start, steps) }), ctx.Err()
		}
		walk := newExactWalk(chains[i].Chain, start)
		return selections(chains[i].name, g, rng, func(steps int) ([]float64, float64) {
			for int(walk.steps) < steps {
				walk.step()
			}
			return walk.now, walk.messages
		}), ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	all := slices.Concat(byChain...)
	costs, err := o.costTable(ctx, chains[1:], traffic)
	return []*Table{deviationTable(g, all, o.Seed), degreeTable(g, all), messageTable(all), costs}, err
}

func selections(chain string, g *graph.Graph, rng *rand.Rand, after func(steps int) (end []float64, messages float64)) []selection {
	var all []selection
	for _, multiple := range paperMultiples {
		steps := int(math.Round(float64(multiple) * math.Log(float64(g.Nodes()))))
		end, messages := after(steps)
		all = append(all, selection{chain, multiple, steps, messages, distanceFromUniform(end), drawEnds(end, paperWalksANode*g.Nodes(), rng)})
	}
	return all
}

func deviationTable(g *graph.Graph, all []selection, seed uint64) *Table {
	n := g.Nodes()
	ideal, _ := stats.StandardDeviationSample(drawEnds(slices.Repeat([]float64{1 / float64(n)}, n), paperWalksANode*n, rand.New(rand.NewPCG(seed, 5))))
	table := &Table{
		Key: "uniformity", Title: fmt.Sprintf("Selection probability over %d walks from one node, on %d nodes", paperWalksANode*n, n),
		Columns: []Column{
			{Key: "chain", Title: "chain"}, {Key: "multiple", Title: "× ln n"}, {Key: "steps", Title: "steps"},
			{Key: "deviation", Title: "std. dev.", Format: "%.3e"}, {Key: "uniform_deviation", Title: "uniform draws", Format: "%.3e"},
			{Key: "distance", Title: "exact distance", Format: "%.1e"}, {Key: "messages", Title: "messages", Format: "%.1f"}, {Key: "paper", Title: "paper"},
		},
		Notes: []string{"The walks' ends are drawn from the exact distribution after that many steps, which has the same law as running each walk."},
	}
	for _, s := range all {
		paper := ""
		if s.multiple == paperSample[s.chain].multiple {
			paper = "uniform from here"
		}
		deviation, _ := stats.StandardDeviationSample(s.shares)
		table.Add(Text(s.chain), Number(s.multiple), Number(s.steps), Number(deviation), Number(ideal), Number(s.distance), Number(s.messages), Text(paper))
	}
	table.Plots = []chart.Plot{{
		Title: "Standard deviation of the selection probability", X: chart.Axis{Label: "steps / ln n"}, Y: chart.Axis{Label: "standard deviation", Log: true},
		Series: append(table.Series("chain", "multiple", "deviation", chart.LinePoints), chart.Level("uniform draws", ideal, 3, 20)),
	}}
	return table
}

// degreeTable gives the mean selection probability at each degree, after 3 and
// 5 × ln n steps.
func degreeTable(g *graph.Graph, all []selection) *Table {
	table := &Table{Key: "by_degree", Title: "Selection probability against degree", Long: true, Columns: []Column{
		{Key: "chain", Title: "chain"}, {Key: "multiple", Title: "× ln n"}, {Key: "degree", Title: "degree"},
		{Key: "relative_probability", Title: "probability × n", Format: "%.3f"},
	}}
	for _, multiple := range paperMultiples[:2] {
		part := Table{Columns: table.Columns}
		for _, s := range all {
			if s.multiple != multiple {
				continue
			}
			sums, nodes := make([]float64, g.MaxDegree()+1), make([]float64, g.MaxDegree()+1)
			for node, share := range s.shares {
				sums[g.Degree(int32(node))] += share
				nodes[g.Degree(int32(node))]++
			}
			for degree, sum := range sums {
				if nodes[degree] > 0 {
					part.Add(Text(s.chain), Number(multiple), Number(degree), Number(sum/nodes[degree]*float64(g.Nodes())))
				}
			}
		}
		table.Rows = append(table.Rows, part.Rows...)
		table.Plots = append(table.Plots, chart.Plot{
			Title: fmt.Sprintf("After %d × ln n steps", multiple), X: chart.Axis{Label: "degree"}, Y: chart.Axis{Label: "probability × n", Include: []float64{0}},
			Series: part.Series("chain", "degree", "relative_probability", chart.Line),
		})
	}
	return table
}

func messageTable(all []selection) *Table {
	table := &Table{Key: "messages", Title: "Messages for one sample, at the paper's walk lengths", Columns: []Column{
		{Key: "chain", Title: "chain"}, {Key: "steps", Title: "steps"}, {Key: "messages", Title: "messages", Format: "%.1f"},
		{Key: "paper_steps", Title: "paper: steps"}, {Key: "paper_messages", Title: "messages"},
	}, Notes: []string{"The max-degree row agrees by construction when C is inferred from it."}}
	for _, s := range slices.Backward(all) {
		if paper := paperSample[s.chain]; paper.multiple == s.multiple {
			table.Add(Text(s.chain), Number(s.steps), Number(s.messages), Number(paper.steps), Number(paper.messages))
		}
	}
	return table
}

// costTable sets the levelled walk beside the uniform chains, of which RWD is last.
func (o RWDOptions) costTable(ctx context.Context, chains []namedChain, rwdSetup overlay.Traffic) (*Table, error) {
	g := chains[0].Graph
	levelled := overlay.NewLevelled(g, o.Rounds)
	costs, err := InParallel(ctx, len(chains)+1, func(ctx context.Context, i int) (convergence, error) {
		if i == len(chains) {
			return levelledConvergence(ctx, g, levelled, o.Seed), ctx.Err()
		}
		return chainConvergence(ctx, chains[i].Chain, o.Seed), ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	greetings := 2 * rwdSetup.First[overlay.Hello]
	table := &Table{
		Key: "costs", Title: fmt.Sprintf("Steps and messages for one uniform sample, on %d nodes", g.Nodes()),
		Columns: []Column{
			{Key: "chain", Title: "chain"}, {Key: "steps", Title: "steps", Format: "%.1f"}, {Key: "steps_over_rwd", Title: "÷ rwd", Format: "%.2f"},
			{Key: "messages", Title: "messages", Format: "%.1f"}, {Key: "setup_messages", Title: "set-up/node", Format: "%.1f"},
		},
		Notes: []string{fmt.Sprintf("The set-up includes %.1f messages a node with which neighbors greet each other and learn their degrees.", float64(greetings)/float64(g.Nodes()))},
	}
	setups := []int{greetings, greetings, rwdSetup.Total(), greetings + levelled.SetupMessages()}
	plot := chart.Plot{Title: "Cost of one sample", Y: chart.Axis{Label: "steps or messages", Log: true}, Series: []chart.Series{
		{Name: "steps", Style: chart.Points}, {Name: "messages", Style: chart.Points},
	}}
	for i, c := range append(slices.Clone(chains), namedChain{name: "levelled"}) {
		table.Add(Text(c.name), Number(costs[i].steps), Number(costs[i].steps/costs[len(chains)-1].steps), Number(costs[i].messages), Number(float64(setups[i])/float64(g.Nodes())))
		plot.X.Names = append(plot.X.Names, c.name)
		for k, cost := range []float64{costs[i].steps, costs[i].messages} {
			plot.Series[k].X, plot.Series[k].Y = append(plot.Series[k].X, float64(i)), append(plot.Series[k].Y, cost)
		}
	}
	table.Plots = []chart.Plot{plot}
	return table, nil
}
