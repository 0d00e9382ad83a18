package main

import (
	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/lab"
	"github.com/crawlsample/crawlsample/overlay"
)

func init() { labCommands = append(labCommands, labMixingCommand) }

func labMixingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mixing EDGES",
		Short: "Compute how fast four walks mix on a graph",
		Long: `Compute the second largest eigenvalue modulus (SLEM) and the mixing time of the
simple, max-degree, Metropolis and RWD chains on an edge list's largest component.`,
		Example: `  crawlsample lab mixing edges.csv
  crawlsample lab mixing edges.csv --quantum 0.01 --json`,
		Args: needs("EDGES"),
	}
	var config overlay.Config
	var seed uint64
	rwdFlags(cmd, &config, &seed)
	return experiment(cmd, func(cmd *cobra.Command, args []string) (*lab.Report, error) {
		g, err := graph.Read(args[0])
		if err != nil {
			return nil, err
		}
		return lab.Mixing(cmd.Context(), g, config, seed)
	})
}

// rwdFlags adds the settings of Random Weight Distribution.
func rwdFlags(cmd *cobra.Command, config *overlay.Config, seed *uint64) {
	cmd.Flags().IntVar(&config.Rho, "rho", 0, "each edge starts with probability 1/`N` (default 200, or the largest degree if that is more)")
	cmd.Flags().Float64Var(&config.Quantum, "quantum", overlay.DefaultQuantum, "the probability `P` that one INCREASE message moves to an edge")
	cmd.Flags().Uint64Var(seed, "seed", 1, "seed `N` of the random choices")
}
