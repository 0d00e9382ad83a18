package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/version"
)

// The headings of the root's help.
const (
	groupPoll    = "poll"
	groupResults = "results"
	groupLab     = "lab"
	groupCluster = "cluster"
)

// commands is filled by each command's file, from its init.
var commands []func() *cobra.Command

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "crawlsample",
		Short: "Poll a network that is too large to crawl",
		Long: `crawlsample polls a network that is too large to crawl. It samples the site's
index, or walks from account to account at random. It estimates shares, means and
the network's size, each with a 95% interval.

` + aboutSite,
		Example: `  crawlsample demo
  crawlsample estimate bluesky --start ann.bsky.social --fraction 'bio contains "PhD"'
  crawlsample sample edges.csv -n 200 -o sample.csv`,
		Version:       version.Build(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(
		&cobra.Group{ID: groupPoll, Title: "Poll a site:"},
		&cobra.Group{ID: groupResults, Title: "Use a finished crawl:"},
		&cobra.Group{ID: groupLab, Title: "Experiment:"},
		&cobra.Group{ID: groupCluster, Title: "Run on several machines:"},
	)
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// execute runs the command line. What cobra refuses before a command starts is
// wrong usage.
func execute(ctx context.Context, root *cobra.Command) error {
	started := false
	watchStart(root, &started)
	refuseRepeats(root)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		return badinput.Errorf("%s\nSee '%s --help'.", strings.TrimSpace(err.Error()), cmd.CommandPath())
	}
	return err
}

func watchStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		watchStart(child, started)
	}
}

// refuseRepeats makes every flag that takes one value refuse a second.
func refuseRepeats(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, many := flag.Value.(pflag.SliceValue); !many && flag.NoOptDefVal == "" && flag.Value.Type() != "stringToInt" {
			flag.Value = singleValue{flag.Value, flag}
		}
	})
	for _, child := range cmd.Commands() {
		refuseRepeats(child)
	}
}

type singleValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v singleValue) Set(text string) error {
	if v.flag.Changed {
		return fmt.Errorf("--%s takes one value, so give it only once", v.flag.Name)
	}
	return v.Value.Set(text)
}

// parent makes cmd a heading for its children: alone it prints its help, and
// with an unknown child it fails.
func parent(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(children...)
	return cmd
}

// needs accepts exactly the named arguments, and names the one that is missing.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("%s needs %s", cmd.Name(), names[len(args)])
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %q; put quotes around a value that holds blanks", args[len(names)])
		}
		return nil
	}
}

// say writes one line for the user to stderr.
func say(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(safetext.Line(fmt.Sprintf(format, args...)))
}

// notifier is [say] for the packages that take a function for their notes.
func notifier(cmd *cobra.Command) func(text string) {
	return func(text string) { say(cmd, "%s", text) }
}
