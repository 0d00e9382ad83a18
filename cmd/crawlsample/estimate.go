package main

import (
	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/poll"
)

func init() { commands = append(commands, estimateCommand) }

func estimateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "estimate SITE",
		Short: "Estimate fractions, means and the size, with 95% intervals",
		Long: `Estimate fractions and means as asked, and always the size and the average degree.

Pages are kept in a crawl folder, so the same command again resumes, a larger
--budget goes on from there, and a new question about the same fields is free.
Ctrl-C prints the result so far.

` + aboutSite,
		Example: `  crawlsample estimate bluesky --start ann.bsky.social --fraction 'bio contains "PhD"' --budget 5000
  crawlsample estimate forum.yaml --fraction 'mentions(posts, "nuclear")' --where 'age(last_post) < 30' --by lang
  crawlsample estimate edges.csv --nodes nodes.csv --fraction 'label == 1' --margin 0.02 --json
  crawlsample estimate --study study.yaml --rows rows.csv`,
		GroupID: groupPoll,
		Args:    needsSite,
		RunE: func(cmd *cobra.Command, args []string) error {
			site, settings, err := loadStudy(cmd, args)
			if err != nil {
				return err
			}
			return runPoll(cmd, site, settings, poll.Estimate, func(result *poll.Result) error {
				return printResult(cmd.OutOrStdout(), site, result, settings)
			})
		},
	}
	addFlags(cmd, "A study", studyFlags)
	addPollFlags(cmd, estimatesBudget)
	addFlags(cmd, "Output", studyOutputFlags)
	return cmd
}
