package main

import (
	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/lab"
	"github.com/crawlsample/crawlsample/overlay"
)

func init() { labCommands = append(labCommands, labRWDCommand) }

func labRWDCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rwd [EDGES]",
		Short: "Repeat the experiments on Random Weight Distribution",
		Long: `Repeat the experiments of Awan, Ferreira, Jagannathan and Grama (2004) and print
their figures beside ours. With an edge list, compare instead what one uniform
sample of that graph costs under each walk.`,
		Example: `  crawlsample lab rwd -o rwd.html
  crawlsample lab rwd --least-degree 3 --json
  crawlsample lab rwd edges.csv`,
		Args: cobra.MaximumNArgs(1),
	}
	o := lab.RWDOptions{Progress: func(title string) { say(cmd, "Measuring %s…", title) }}
	rwdFlags(cmd, &o.Config, &o.Seed)
	cmd.Flags().IntVar(&o.Nodes, "nodes", lab.PaperNodes, "`N` nodes in the large graph; the small ones have a tenth")
	cmd.Flags().Float64Var(&o.LeastDegree, "least-degree", 0, "the last node's degree `D`, which sets the paper's C (default: inferred from its message counts)")
	cmd.Flags().IntVar(&o.Rounds, "rounds", overlay.Rounds, "`N` rounds of messages to set up the levelled walk")
	return experiment(cmd, func(cmd *cobra.Command, args []string) (*lab.Report, error) {
		if len(args) == 0 {
			return lab.RWD(cmd.Context(), o)
		}
		if cmd.Flags().Changed("nodes") || cmd.Flags().Changed("least-degree") {
			return nil, badinput.Errorf("--nodes and --least-degree shape the generated graphs, so they cannot go with an edge list")
		}
		g, err := graph.Read(args[0])
		if err != nil {
			return nil, err
		}
		return lab.RWDOn(cmd.Context(), g, o)
	})
}
