package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, sampleCommand) }

func sampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sample SITE -n N",
		Short: "Draw uniformly random accounts",
		Long: `Draw N uniformly random accounts, with replacement unless --distinct is given.

They go to stdout as CSV, or to the file that -o names, and a summary goes to
stderr. A .csv or .xlsx file is also a sheet for labelling: it shows each
account's posts and has an empty column to fill in, for estimate --labels.

` + aboutSite,
		Example: `  crawlsample sample edges.csv -n 200
  crawlsample sample mastodon --base-url https://social.example --start ann -n 500 --distinct -o sample.parquet
  crawlsample sample forum.yaml -n 300 --classifier 'python3 judge.py' --stratify favours -o to-label.csv`,
		GroupID: groupPoll,
		Args:    needs("SITE"),
		RunE:    runSample,
	}
	addFlags(cmd, "What to draw", func(f *pflag.FlagSet) {
		f.IntP("samples", "n", 0, "draw `N` accounts")
		f.StringP("output", "o", "", "write them to a .csv, .xlsx, .json, .jsonl or .parquet `FILE`")
		f.Bool("distinct", false, "draw no account twice")
		f.Float64("power", 0, "draw in proportion to degree^`A`")
		f.String("stratify", "", "draw equal numbers for each value of `EXPR`, with weights")
	})
	addPollFlags(cmd, "no limit")
	return cmd
}

func runSample(cmd *cobra.Command, args []string) error {
	settings, err := config.LoadSettings(cmd.Flags())
	if err != nil {
		return err
	}
	if settings.Samples == 0 {
		return badinput.Errorf("say how many accounts to draw, as in -n 200")
	}
	var format report.Format
	if settings.Output != "" {
		if format, err = report.FormatOf(settings.Output); err != nil {
			return err
		}
	}
	draw := func(ctx context.Context, site adapters.Site, o poll.Options) (*poll.Result, error) {
		o.Sheet = format.IsSheet()
		return poll.Sample(ctx, site, o)
	}
	return runPoll(cmd, args[0], settings, draw, func(result *poll.Result) error {
		if err := writeSamples(cmd, result, settings, format); err != nil {
			return err
		}
		if settings.JSON {
			return report.JSON(cmd.OutOrStdout(), result)
		}
		return report.Summary{Verbose: settings.Verbose}.Text(cmd.ErrOrStderr(), result)
	})
}

func writeSamples(cmd *cobra.Command, result *poll.Result, s config.Settings, format report.Format) error {
	if _, err := os.Stat(s.Output); err == nil && len(result.Samples) == 0 {
		say(cmd, "No sample was drawn, so %s is left as it was.", s.Output)
		return nil
	}
	if format.IsSheet() {
		if aside, err := report.SetAside(s.Output, result); err != nil {
			return err
		} else if aside != "" {
			say(cmd, "%s may have held labels, so it is kept as %s.", s.Output, aside)
		}
	}
	switch {
	case s.Output != "":
		return atomicfile.Write(s.Output, func(w io.Writer) error { return report.Samples(w, result, format) })
	case s.JSON:
		return nil
	}
	return report.Samples(cmd.OutOrStdout(), result, report.CSV)
}
