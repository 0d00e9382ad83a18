package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/config"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/internal/check"
	"github.com/crawlsample/crawlsample/internal/version"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, checkCommand) }

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check SITE",
		Short: "Spend a few requests to see a site's fields, paging, limits and cost",
		Long: `Read one profile and the first pages of its lists, and show the fields that an
expression can use, how lists are paged, and the limits. It then checks the
questions, and gives the requests and the hours that each route would take for
the --margin or the --budget.

It always asks the site itself, and keeps nothing. It exits with status 2 if
the site could not be polled as it is described.

Given an address in place of SITE, it says which software runs there and which
preset fits, or that the pages need JavaScript.

` + aboutSite,
		Example: `  crawlsample check https://forum.example
  crawlsample check forum.yaml
  crawlsample check bluesky --fraction 'mentions(posts, "nuclear")' --margin 0.02
  crawlsample check --study study.yaml`,
		GroupID: groupPoll,
		Args:    needsSite,
		RunE:    runCheck,
	}
	addFlags(cmd, "A study", studyFlags)
	addFlags(cmd, "What to ask", questionFlags)
	addFlags(cmd, "A model or a classifier", classifierFlags)
	addFlags(cmd, "When to stop", limitFlags(estimatesBudget))
	addFlags(cmd, "The site", siteFlags)
	addFlags(cmd, "The method", methodFlags)
	addFlags(cmd, "Output", jsonFlag)
	cmd.SetUsageFunc(usageByHeading)
	complete(cmd)
	return cmd
}

func runCheck(cmd *cobra.Command, args []string) error {
	name, s, err := loadStudy(cmd, args)
	if err != nil {
		return err
	}
	if strings.Contains(name, "://") {
		return lookAt(cmd, name, s)
	}
	o, err := pollOptions(s)
	if err != nil {
		return err
	}
	source, err := catalog.Open(name, s, catalog.Options{NoFolder: true, Note: notifier(cmd)})
	if err != nil {
		return err
	}
	asked := o
	if len(o.Fractions) == 0 { // A margin can be priced without a question.
		asked.Margin = poll.Margin{}
	}
	demand, err := poll.Examine(source.Site.Traits(), asked)
	if err != nil {
		return err
	}
	starts := source.Starts
	if owner, _ := o.Audience(); owner != "" {
		starts = []string{owner}
	}
	found, err := check.Site(cmd.Context(), source.Site, starts)
	if err != nil {
		return err
	}
	if _, ok := source.Site.(*html.Site); ok {
		adviseOnWebSite(cmd, name, s, found.Fault() != nil)
	}
	o.RequestsPerHour = source.RequestsPerHour()
	plan := report.Plan{Limits: source.Limits(), Options: o, Demand: demand}
	if found.Fault() == nil {
		plan.Routes = found.Routes(o, demand)
	}
	if s.JSON {
		return cmp.Or(plan.JSON(cmd.OutOrStdout()), found.Fault())
	}
	return cmp.Or(report.Check(cmd.OutOrStdout(), found, plan), found.Fault())
}

func lookOptions(cmd *cobra.Command, s config.Settings) fetch.Options {
	// A look is not worth waiting out an outage.
	const patience = 10 * time.Second
	return fetch.Options{AllowPrivate: s.AllowPrivate, Version: version.Number, Patience: patience, Notice: notifier(cmd)}
}

// lookAt says what runs at an address.
func lookAt(cmd *cobra.Command, address string, s config.Settings) error {
	sight, err := check.Look(cmd.Context(), config.Site{BaseURL: address, Contact: s.Contact}, lookOptions(cmd, s))
	switch {
	case err != nil:
		return err
	case s.JSON:
		return json.NewEncoder(cmd.OutOrStdout()).Encode(sight)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), sight.Advice())
	return err
}

// adviseOnWebSite says if a preset would read a site file's site, or if scripts are why the file fails.
func adviseOnWebSite(cmd *cobra.Command, name string, s config.Settings, failed bool) {
	site, err := catalog.Describe(name, s)
	if err != nil {
		return
	}
	if sight, err := check.Look(cmd.Context(), site, lookOptions(cmd, s)); err == nil && (sight.Preset != "" || failed && sight.NeedsJavaScript) {
		say(cmd, "%s", sight.Advice())
	}
}
