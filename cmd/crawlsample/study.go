package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

// This file holds the study file, and the inputs and outputs that only estimate has.

// needsSite lets a study file name the site.
func needsSite(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && studyPath(cmd) != "" {
		return nil
	}
	return needs("SITE")(cmd, args)
}

func studyPath(cmd *cobra.Command) string { return config.ValueOf(cmd.Flags().Lookup("study")) }

// loadStudy returns the site's name and the settings, with those of a study file.
func loadStudy(cmd *cobra.Command, args []string) (site string, s config.Settings, err error) {
	var study config.Study
	path := studyPath(cmd)
	if path != "" {
		if study, err = config.ApplyStudy(path, cmd.Flags(), estimateCommand().Flags()); err != nil {
			return "", s, err
		}
	}
	if site = append(args, study.Site)[0]; site == "" {
		return "", s, badinput.Errorf("%s names no site: add one, as in site: bluesky", path)
	}
	s, err = config.LoadSettings(cmd.Flags())
	// A study that writes a sheet is run again with that sheet filled in.
	if s.Questions = study.Questions; isSameFile(s.Sheet, s.Labels) {
		s.Sheet, s.SheetSize = "", 0
	}
	if err == nil && path != "" {
		err = checkTrust(cmd, study, site, len(args) == 0, s)
	}
	return site, s, err
}

// addStudy gives the options what goes beyond shares and means of accounts.
func addStudy(o *poll.Options, s config.Settings) (err error) {
	o.Title, o.Quantiles, o.Tops, o.Per, o.Versus, o.Rake = s.Title, s.Quantiles, s.Tops, poll.Per(s.Per), s.Versus, s.Rake
	o.FollowersOf, o.FollowingOf, o.Rows, o.Names = s.FollowersOf, s.FollowingOf, s.Rows != "", map[poll.Question]string{}
	kinds := map[string]poll.Kind{"fraction": poll.KindFraction, "mean": poll.KindMean, "quantiles": poll.KindQuantile, "top": poll.KindTop}
	for _, q := range s.Questions {
		o.Names[poll.Question{Kind: kinds[q.Flag], Expr: q.Expr}] = q.Name
	}
	if format, _ := report.FormatOf(s.Rows); s.Rows != "" && format != report.CSV && format != report.Parquet {
		return badinput.Errorf("--rows %s: end its name in .csv or .parquet", s.Rows)
	}
	switch format, _ := report.FormatOf(s.Sheet); {
	case format.IsSheet():
		o.SheetSize = cmp.Or(s.SheetSize, poll.DefaultSheetSize)
	case s.Sheet != "":
		return badinput.Errorf("--sheet %s: end its name in .csv or .xlsx", s.Sheet)
	case s.SheetSize > 0:
		return badinput.Errorf("--sheet-size needs a --sheet to write")
	}
	if s.Panel != "" {
		if o.Panel, err = report.Wave(s.Panel); err != nil {
			return err
		}
	}
	o.PostsUntil, err = s.Until()
	return err
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// checkPanelFolder refuses to read a panel's second wave from the pages of its first.
func checkPanelFolder(panel, dir string) error {
	if isSameFile(panel, dir) {
		return badinput.Errorf("%s holds the accounts as they were, so a panel cannot be crawled into it: give a new --dir", dir)
	}
	return nil
}

// writeStudyFiles writes the weighted sample, which only its owner can read, and the sheet.
func writeStudyFiles(cmd *cobra.Command, result *poll.Result, s config.Settings) (err error) {
	if result.DataFrame != nil {
		format, _ := report.FormatOf(s.Rows)
		err = atomicfile.WritePrivate(s.Rows, func(w io.Writer) error { return report.Rows(w, result.DataFrame, format) })
	}
	if result.Sheet != nil {
		format, _ := report.FormatOf(s.Sheet)
		err = errors.Join(err, writeSamples(cmd, result.Sheet, config.Settings{Output: s.Sheet}, format))
	}
	return err
}
