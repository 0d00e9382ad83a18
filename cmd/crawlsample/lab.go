package main

import "github.com/spf13/cobra"

func init() { commands = append(commands, labCommand) }

// labCommands is filled by each experiment's file, from its init.
var labCommands []func() *cobra.Command

func labCommand() *cobra.Command {
	lab := parent(&cobra.Command{
		Use:     "lab",
		Short:   "Run experiments on whole graphs",
		Example: "  crawlsample lab mixing edges.csv",
		GroupID: groupLab,
	})
	for _, command := range labCommands {
		lab.AddCommand(command())
	}
	return lab
}
