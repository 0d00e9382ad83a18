package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, demoCommand) }

// demoPort is fixed so that a crawl folder still fits the site after a restart.
const demoPort = 8642

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Poll a built-in site, and compare the estimates with the truth",
		Long: `Start a made-up social site on this machine, crawl it over HTTP, and print the
estimates beside the truth and beside what a breadth-first crawl would claim.

With --serve the site stays up instead, and demo.yaml (or FILE) describes it, so
that every other command can be tried on it.`,
		Example: `  crawlsample demo
  crawlsample demo --budget 500 --seed 2 -o report.html
  crawlsample demo --serve`,
		GroupID: groupPoll,
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	serve := flags.Bool("serve", false, "keep the site up, and write its site file")
	port := flags.Int("port", demoPort, "the port for --serve; 0 takes any free one")
	flags.Int("budget", poll.DefaultBudget, "read at most `N` pages")
	flags.StringP("output", "o", "", "also write the report page to `FILE`")
	seedFlag(flags)
	jsonFlag(flags)
	verboseFlag(flags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *serve:
			return serveDemo(cmd, append(args, "demo.yaml")[0], *port)
		case len(args) > 0:
			return badinput.Errorf("demo takes a file's name only with --serve")
		}
		return pollDemo(cmd)
	}
	return cmd
}

func serveDemo(cmd *cobra.Command, siteFile string, port int) error {
	server, err := demo.Generate(demo.Options{}).Serve(port)
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port", err)
	}
	defer server.Close()
	if err := server.WriteSiteFile(siteFile); err != nil {
		return err
	}
	say(cmd, "The demo site is at %s until Ctrl-C. In another terminal, try: crawlsample check %s", server.URL, siteFile)
	<-cmd.Context().Done()
	return nil
}

func pollDemo(cmd *cobra.Command) (err error) {
	s, err := config.LoadSettings(cmd.Flags())
	if err != nil {
		return err
	}
	if err := cmp.Or(checkReportFile(s.Output, ""), checkOutputs([]string{s.Output}, nil)); err != nil {
		return err
	}
	s.Budget = cmp.Or(s.Budget, poll.DefaultBudget)
	command := config.Settings{Budget: s.Budget, Seed: s.Seed}.Command("demo")

	network := demo.Generate(demo.Options{})
	server, err := network.Serve(0)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "crawlsample-demo-")
	defer func() { err = errors.Join(err, server.Close(), os.RemoveAll(scratch)) }()
	if err != nil {
		return err
	}
	siteFile := filepath.Join(scratch, "demo.yaml")
	if err := server.WriteSiteFile(siteFile); err != nil {
		return err
	}
	say(cmd, "Polling a made-up site of %d accounts at %s.", network.Len(), server.URL)
	s.Dir, s.Fractions = filepath.Join(scratch, "crawl"), demo.Fractions()
	return runPoll(cmd, siteFile, s, poll.Estimate, func(result *poll.Result) error {
		result.Site = "demo"
		nameQuestions(result)
		if err := showDemo(cmd.OutOrStdout(), network, result, s); err != nil || s.Output == "" {
			return err
		}
		run := report.Run{Name: "the demo site", Command: command, Result: result}
		return writeReport(cmd, s.Output, "", run)
	})
}

// nameQuestions puts the demo's study in plain words.
func nameQuestions(result *poll.Result) {
	result.Title = "Who is on the demo site, and what do they think?"
	for i, name := range demo.Names {
		result.Estimates[i].Name = name
	}
}

func showDemo(w io.Writer, network *demo.Network, result *poll.Result, s config.Settings) error {
	feeds := cmp.Or(result.Posts, &poll.PostsRead{}).Pages
	comparison := report.Compare(result, network.Population().Answers(network.Len()), network.BreadthFirst(result.Cost.Pages).Answers(feeds))
	if s.JSON {
		return comparison.JSON(w)
	}
	return comparison.Text(w, report.Summary{Verbose: s.Verbose})
}
