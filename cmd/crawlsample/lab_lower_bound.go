package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/lab"
)

func init() { labCommands = append(labCommands, labLowerBoundCommand) }

func labLowerBoundCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lower-bound [EDGES...]",
		Short: "Show why a crawl needs about T·d_avg downloads",
		Long: `Build pairs of graphs, G and H, that differ in size and average degree and yet
look alike until about T·d_avg nodes are downloaded, for a mixing time T and an
average degree d_avg. Check them, count how often each method tells them apart,
and measure the downloads for one uniform sample, also on each of EDGES.`,
		Example: `  crawlsample lab lower-bound -o lower-bound.html
  crawlsample lab lower-bound edges.csv --size 20000 --mixing-times 32 --degrees 8,16 --runs 40`,
	}
	o := lab.DefaultLowerBound()
	flags := cmd.Flags()
	flags.IntVar(&o.Nodes, "size", o.Nodes, "G has `N` nodes")
	flags.IntSliceVar(&o.MixingTimes, "mixing-times", o.MixingTimes, "the `VALUES` of T")
	flags.IntSliceVar(&o.Degrees, "degrees", o.Degrees, "the `VALUES` of G's average degree")
	flags.Float64Var(&o.Stars, "stars", o.Stars, "a star of H has `C`·T leaves")
	flags.IntVar(&o.Runs, "runs", o.Runs, "`N` crawls of each graph by each method")
	flags.Uint64Var(&o.Seed, "seed", o.Seed, "seed `N` of the graphs and of the first run")
	flags.StringSliceVar(&o.Methods, "methods", o.Methods, "the `METHODS` that try to tell G from H")
	return experiment(cmd, func(cmd *cobra.Command, paths []string) (*lab.Report, error) {
		o.Note = notifier(cmd)
		if err := o.Validate(); err != nil {
			return nil, err
		}
		for _, path := range paths {
			g, err := graph.Read(path)
			if err != nil {
				return nil, err
			}
			o.Graphs = append(o.Graphs, lab.NamedGraph{Name: path, Graph: g})
		}
		defer runtime.KeepAlive(ballast())
		return lab.LowerBound(cmd.Context(), o)
	})
}
