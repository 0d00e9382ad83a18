package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/lab"
)

// experiment makes cmd run an experiment, and gives it --json and -o.
func experiment(cmd *cobra.Command, run func(cmd *cobra.Command, args []string) (*lab.Report, error)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print the tables as JSON")
	page := cmd.Flags().StringP("output", "o", "", "also write the tables and their plots to `FILE.html`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkLabPage(*page); err != nil {
			return err
		}
		report, err := run(cmd, args)
		if err != nil {
			return err
		}
		write := report.WriteText
		if *asJSON {
			write = report.WriteJSON
		}
		if err := write(cmd.OutOrStdout()); err != nil || *page == "" {
			return err
		}
		return atomicfile.Write(*page, report.WriteHTML)
	}
	return cmd
}

func checkLabPage(path string) error {
	if path == "" {
		return nil
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".html" && extension != ".htm" {
		return badinput.Errorf("-o writes a web page, so %s must end in .html; for the figures alone use --json", path)
	}
	return atomicfile.Check(path)
}
