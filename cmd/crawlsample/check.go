package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/check"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, checkCommand) }

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check SITE",
		Short: "Spend a few requests to see a site's fields, paging, limits and cost",
		Long: `Read one profile and the first pages of its lists, and show the fields that an
expression can use, how lists are paged, the limits, how long a budget will take,
and whether a walk or the site's own index is the cheaper route.

It always asks the site itself, and keeps nothing. It exits with status 2 if
the site could not be polled as it is described.

` + aboutSite,
		Example: `  crawlsample check bluesky --start ann.bsky.social --budget 20000
  crawlsample check forum.yaml`,
		GroupID: groupPoll,
		Args:    needs("SITE"),
		RunE:    runCheck,
	}
	addFlags(cmd, "The site", siteFlags)
	addFlags(cmd, "The forecast", func(f *pflag.FlagSet) {
		f.Int("budget", poll.DefaultBudget, "give the time and the margin for `N` pages")
	})
	cmd.SetUsageFunc(usageByHeading)
	complete(cmd)
	return cmd
}

func runCheck(cmd *cobra.Command, args []string) error {
	s, err := config.LoadSettings(cmd.Flags())
	if err != nil {
		return err
	}
	source, err := catalog.Open(args[0], s, catalog.Options{NoFolder: true, Note: func(text string) { say(cmd, "%s", text) }})
	if err != nil {
		return err
	}
	found, err := check.Site(cmd.Context(), source.Site, source.Starts)
	if err != nil {
		return err
	}
	pace := report.Pace{Limits: source.Limits(), RequestsPerHour: source.RequestsPerHour(), Budget: cmp.Or(s.Budget, poll.DefaultBudget)}
	return cmp.Or(report.Check(cmd.OutOrStdout(), found, pace), found.Fault())
}
