package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/report"
)

func init() { commands = append(commands, cacheCommand) }

func cacheCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "cache",
		Short:   "Look into a crawl folder, export its graph, or delete from it",
		Example: "  crawlsample cache stats crawl",
		GroupID: groupResults,
	}, cacheStatsCommand(), cacheExportCommand(), cachePurgeCommand())
}

func cacheStatsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats DIR",
		Short:   "Show what a crawl folder holds, and how old it is",
		Example: "  crawlsample cache stats crawl --json",
		Args:    needs("DIR"),
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return inFolder(args[0], func(folder *cache.Cache) error {
			stats, err := folder.Stats()
			if err != nil {
				return err
			}
			contents := report.ContentsOf(folder.Info(), stats)
			if *asJSON {
				return contents.JSON(cmd.OutOrStdout())
			}
			return contents.Text(cmd.OutOrStdout())
		})
	}
	return cmd
}

func cacheExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write the links that were read as an edge list or as GraphML",
		Long: `Write each link that the crawl has read, once and without its direction, and
leave out hidden and opted-out accounts. This is the part of the network that
the walks saw: it leans towards hubs, and is no sample.`,
		Example: `  crawlsample cache export crawl -o edges.csv
  crawlsample cache export crawl -o crawl.graphml`,
		Args: needs("DIR"),
	}
	output := cmd.Flags().StringP("output", "o", "", "write to a .csv or .graphml `FILE` (default: CSV on stdout)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		formats := map[string]func(io.Writer, report.Links) error{"": report.EdgeList, ".csv": report.EdgeList, ".graphml": report.GraphML}
		write := formats[strings.ToLower(filepath.Ext(*output))]
		if write == nil {
			return badinput.Errorf("cannot tell the format of %s; end its name in .csv or .graphml", *output)
		}
		return inFolder(args[0], func(folder *cache.Cache) error {
			return writeOutput(cmd, *output, func(w io.Writer) error { return write(w, folder.Links) })
		})
	}
	return cmd
}

func cachePurgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "purge DIR",
		Short: "Delete a crawl, or one account from it",
		Long: `Delete a crawl folder. Files in it that are not the crawl's stay.

With --account, delete only that account's fields, posts, lists and classifier
answers, from every page. Later runs treat it as opted out.`,
		Example: `  crawlsample cache purge crawl --account ann.bsky.social
  crawlsample cache purge crawl`,
		Args: needs("DIR"),
	}
	account := cmd.Flags().String("account", "", "the handle or `ID` of the one account to delete")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// An empty --account, as from an unset variable, must not delete everything.
		if !cmd.Flags().Changed("account") {
			if err := cache.Purge(args[0]); err != nil {
				return err
			}
			say(cmd, "Deleted the crawl in %s.", args[0])
			return nil
		}
		pages, err := cache.PurgeAccount(args[0], *account)
		if err == nil {
			say(cmd, "Deleted %s from %d pages. Run the last command again before report.", *account, pages)
		}
		return err
	}
	return cmd
}

// inFolder works on a crawl folder that exists.
func inFolder(dir string, work func(*cache.Cache) error) error {
	folder, err := cache.OpenExisting(dir)
	if err != nil {
		return err
	}
	return errors.Join(work(folder), folder.Close())
}
