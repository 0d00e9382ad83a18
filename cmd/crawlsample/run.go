package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

// This file holds what estimate and sample share.

const aboutSite = `SITE is a preset (bluesky, mastodon, github, gitea, mediawiki, discourse,
hackernews, lemmy, misskey), a site file (.yaml) or an edge list.`

// poller is [poll.Estimate] or [poll.Sample].
type poller func(context.Context, adapters.Site, poll.Options) (*poll.Result, error)

func addPollFlags(cmd *cobra.Command, defaultBudget string) {
	addFlags(cmd, "What to ask", questionFlags)
	addFlags(cmd, "A model or a classifier", classifierFlags)
	addFlags(cmd, "When to stop", limitFlags(defaultBudget))
	addFlags(cmd, "The site", siteFlags, folderFlags)
	addFlags(cmd, "The method", methodFlags)
	addFlags(cmd, "Fetching through workers", natsFlags)
	addFlags(cmd, "Output", jsonFlag, verboseFlag, depositFlag)
	cmd.SetUsageFunc(usageByHeading)
	complete(cmd)
}

// runPoll opens a site, polls it, shows the result and keeps it for report.
func runPoll(cmd *cobra.Command, name string, s config.Settings, ask poller, show func(*poll.Result) error) (err error) {
	options, err := pollOptions(s)
	if err != nil {
		return err
	}
	if err := checkOutputs([]string{s.Output, s.Deposit, s.Rows, s.Sheet}, []string{name, s.Nodes, s.Labels, s.Frame, s.Rake, s.Study}); err != nil {
		return err
	}
	meter := report.NewMeter(cmd.ErrOrStderr())
	defer meter.Close()
	workers, dismiss := throughWorkers(cmd, s)
	defer dismiss()
	source, err := catalog.Open(name, s, catalog.Options{Note: meter.Note, Connect: workers})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	if err := checkPanelFolder(s.Panel, source.Dir); err != nil {
		return err
	}
	if source.Folder != nil {
		// A graph in memory is read too fast for the extra collections to pay.
		tuneCollector()
	}

	var result *poll.Result
	deadline := time.Now().Add(s.MaxTime)
	err = source.Run(cmd.Context(), func() (err error) {
		result, err = ask(cmd.Context(), source.Site, connect(options, source, meter))
		// A run that is repeated gets the time that is left, and enough to replay.
		options.MaxTime = max(time.Until(deadline), s.MaxTime/10)
		return err
	})
	meter.Close()
	if err != nil {
		return err
	}
	result.Site = filepath.Base(name) // says more than "json" or "edgelist"
	// One output that fails must not cost the others.
	err = errors.Join(show(result), writeDeposit(s.Deposit, result), writeStudyFiles(cmd, result, s))
	if source.Folder == nil {
		return err
	}
	if s.Dir == "" {
		say(cmd, "The crawl is kept in %s", source.Dir)
	}
	run := report.Run{Name: source.Name, Command: repeatable(s, result).Command(cmd.Name(), name), Result: result}
	return errors.Join(err, run.Save(source.Dir))
}

func pollOptions(s config.Settings) (o poll.Options, err error) {
	o = poll.Options{
		Fractions: s.Fractions, Means: s.Means, Where: s.Condition(), By: s.By,
		Budget: s.Budget, MaxTime: s.MaxTime, Seed: s.Seed,
		Method: s.Method, SizeMethod: s.SizeMethod, Frame: s.Frame, MixingTime: s.MixingTime, MaxDegree: s.MaxDegree,
		N: s.Samples, Power: s.Power, Distinct: s.Distinct, Stratify: s.Stratify,
		Classifier: s.Classifier, ClassifyBudget: s.ClassifyBudget, ClassifyTimeout: s.ClassifyTimeout,
		Labels: s.Labels, Deposit: s.Deposit != "",
	}
	if s.PostsBudget != nil {
		if o.PostsBudget = *s.PostsBudget; o.PostsBudget == 0 {
			o.PostsBudget = poll.NoPosts
		}
	}
	if o.PostsSince, err = s.Since(); err != nil {
		return o, err
	}
	if err = cmp.Or(addModel(&o, s), addStudy(&o, s)); err != nil {
		return o, err
	}
	o.Margin, err = poll.ParseMargin(s.Margin)
	return o, err
}

// connect adds to the options what the opened site and the meter bring.
func connect(o poll.Options, source *catalog.Source, meter *report.Meter) poll.Options {
	o.Starts, o.MaxList, o.Snapshot = source.Starts, source.MaxList, source.Snapshot
	o.Requests, o.RequestsPerHour = source.Requests, source.RequestsPerHour()
	if source.Folder != nil {
		o.Store, o.Archive, o.Detail = source.Folder, source.Folder, true
	}
	o.Note = meter.Note
	o.Progress = func(p poll.Progress) {
		requests := p.Pages
		if source.Requests != nil {
			requests = source.Requests()
		}
		meter.Update(p, requests)
	}
	return o
}

// repeatable gives a run that the clock or Ctrl-C ended the budget that it reached.
func repeatable(s config.Settings, result *poll.Result) config.Settings {
	if result.Stopped == poll.StoppedTime || result.Stopped == poll.StoppedInterrupted {
		s.Budget, s.MaxTime = result.Cost.Pages, 0
		if result.Posts != nil {
			s.PostsBudget = &result.Posts.Pages
		}
	}
	return s
}

func writeDeposit(path string, result *poll.Result) error {
	if path == "" {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error { return report.Deposit(w, result) })
}
