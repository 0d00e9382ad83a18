package main

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

func init() { commands = append(commands, initCommand) }

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init ADAPTER [FILE]",
		Short: "Write a commented site file, or a study file",
		Long: `Write a commented site file to FILE: by default ADAPTER.yaml, and stdout for -.

ADAPTER is one of ` + strings.Join(catalog.Adapters(), ", ") + `.
With study in its place, it writes a study file for --study.`,
		Example: `  crawlsample init html forum.yaml
  crawlsample init json api.yaml
  crawlsample init study`,
		GroupID:   groupPoll,
		ValidArgs: append(catalog.Adapters(), "study"),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return nil
			}
			return needs("ADAPTER", "FILE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeSiteFile(cmd, args[0], cmp.Or(append(args, "")[1], args[0]+".yaml"))
		},
	}
}

func writeSiteFile(cmd *cobra.Command, adapter, path string) error {
	text, next := config.StudyTemplate, "check --study"
	if adapter != "study" {
		var err error
		if text, err = catalog.Template(adapter); err != nil {
			return err
		}
		next = "check"
	}
	fill := func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
	switch _, err := os.Lstat(path); {
	case path == "-":
		return fill(cmd.OutOrStdout())
	case !catalog.IsSiteFile(path):
		return badinput.Errorf("the file needs the ending of YAML; name it %s.yaml", path)
	case err == nil:
		return badinput.Errorf("%s exists already; name another file, or remove it", path)
	}
	if err := writeOutput(cmd, path, fill); err != nil {
		return err
	}
	say(cmd, "Wrote %s. Edit it, then try: crawlsample %s %[1]s", path, next)
	return nil
}
