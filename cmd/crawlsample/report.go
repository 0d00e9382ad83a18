package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand() *cobra.Command {
	var output, figure, folder string
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a page, or its figures, about the last run in a crawl folder",
		Long: `Write one self-contained HTML page about the last run in a crawl folder: the
answer, groups and trends, who is covered, the methods and the diagnostics.
The page needs no network, and shows no account but the start.

An .svg file gets one figure, and a .csv file the numbers of one or of all.`,
		Example: `  crawlsample estimate edges.csv --dir crawl
  crawlsample report crawl -o report.html
  crawlsample report crawl --figure degrees -o degrees.svg
  crawlsample report crawl --figures figures`,
		GroupID: groupResults,
		Args:    needs("DIR"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkReportFile(output, figure); err != nil {
				return err
			}
			run, err := report.LastRun(args[0])
			if err != nil {
				return err
			}
			if folder != "" {
				if err := writeFigures(folder, run); err != nil || output == "" {
					return err
				}
			}
			return writeReport(cmd, output, figure, run)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write an .html, .svg or .csv `FILE` (default: the page, on stdout)")
	cmd.Flags().StringVar(&figure, "figure", "", "the `NAME` of the figure for an .svg (default: the first) or a .csv (default: all)")
	cmd.Flags().StringVar(&folder, "figures", "", "write every figure into a `FOLDER`, as SVG and as CSV")
	return cmd
}

// printResult shows an estimate, with the command that would sharpen it.
func printResult(w io.Writer, site string, result *poll.Result, s config.Settings) error {
	if s.JSON {
		return report.JSON(w, result)
	}
	summary := report.Summary{Verbose: s.Verbose}
	// A command is written without these, and so could not be pasted.
	if len(s.Questions) == 0 && s.Classifier == "" && s.Contact == "" && s.NATS == "" && !strings.ContainsAny(s.BaseURL, "@?") {
		s.Budget, s.PostsBudget, s.ClassifyBudget, s.Margin, s.MaxTime = 0, keptIfZero(s.PostsBudget), 0, "", 0
		summary.Command = s.Command("estimate", site)
	}
	return summary.Text(w, result)
}

// keptIfZero keeps a budget only where it turns something off.
func keptIfZero(budget *int) *int {
	if budget != nil && *budget > 0 {
		return nil
	}
	return budget
}

func checkReportFile(path, figure string) error {
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case ending == ".svg", ending == ".csv":
	case ending != "" && ending != ".html" && ending != ".htm":
		return badinput.Errorf("%s: a report is written as .html, a figure as .svg and its numbers as .csv; for a PDF, print the page from a browser", path)
	case figure != "":
		return badinput.Errorf("--figure needs a file for it, as in -o %s.svg", figure)
	}
	return nil
}

// writeReport writes what a path's ending asks for, once [checkReportFile] has passed it.
func writeReport(cmd *cobra.Command, path, figure string, run report.Run) error {
	ending := strings.ToLower(filepath.Ext(path))
	if ending != ".svg" && ending != ".csv" {
		return writeOutput(cmd, path, func(w io.Writer) error { return report.HTML(w, run) })
	}
	var names []string
	figures := slices.DeleteFunc(report.Figures(run), func(f report.Figure) bool {
		names = append(names, f.Name)
		return figure != "" && f.Name != figure
	})
	switch {
	case len(figures) == 0:
		return badinput.Errorf("there is no figure %q; this report has %s", figure, strings.Join(names, ", "))
	case ending == ".svg":
		return writeOutput(cmd, path, figures[0].SVG)
	}
	return writeOutput(cmd, path, func(w io.Writer) error { return report.Numbers(w, figures) })
}

func writeFigures(folder string, run report.Run) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return badinput.Errorf("--figures: %w", err)
	}
	for _, f := range report.Figures(run) {
		path := filepath.Join(folder, f.Name)
		if err := errors.Join(atomicfile.Write(path+".svg", f.SVG), atomicfile.Write(path+".csv", f.CSV)); err != nil {
			return err
		}
	}
	return nil
}
