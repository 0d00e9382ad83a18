package main

import (
	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, compareCommand) }

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare DIR DIR",
		Short: "Give the differences between two studies, with 95% intervals",
		Long: `Give the second folder's last study less the first's, for the questions that both
have. The two may be of two dates or of two sites. If one was run with --panel of
the other, the differences are paired, and much tighter. No request is sent.`,
		Example: `  crawlsample estimate --study study.yaml --dir june
  crawlsample estimate --study study.yaml --dir december --panel june
  crawlsample compare june december`,
		GroupID: groupResults,
		Args:    needs("the first DIR", "the second DIR"),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := config.LoadSettings(cmd.Flags())
			if err != nil {
				return err
			}
			changes, err := report.ChangesBetween(args[0], args[1])
			if err != nil {
				return err
			}
			if s.JSON {
				return changes.JSON(cmd.OutOrStdout())
			}
			return changes.Text(cmd.OutOrStdout())
		},
	}
	jsonFlag(cmd.Flags())
	return cmd
}
