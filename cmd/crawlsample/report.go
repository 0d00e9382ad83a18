package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write one HTML page about the last run in a crawl folder",
		Long: `Write one self-contained HTML page about the last run in a crawl folder: the
answer, the population, plots, the cost, and the command that repeats the run.
The page needs no network, and shows no account but the start.`,
		Example: `  crawlsample estimate edges.csv --dir crawl
  crawlsample report crawl -o report.html`,
		GroupID: groupResults,
		Args:    needs("DIR"),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := report.LastRun(args[0])
			if err != nil {
				return err
			}
			return writeOutput(cmd, output, func(w io.Writer) error { return report.HTML(w, run) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the page to `FILE` (default: stdout)")
	return cmd
}
