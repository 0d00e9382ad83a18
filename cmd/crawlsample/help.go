package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usageByHeading prints a command's usage with its flags under their headings,
// since one list of thirty hides the few that matter.
func usageByHeading(cmd *cobra.Command) error {
	var headings []string
	sets := map[string]*pflag.FlagSet{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		heading := "Other"
		if given := flag.Annotations[headingKey]; given != nil {
			heading = given[0]
		}
		if sets[heading] == nil {
			headings = append(headings, heading)
			sets[heading] = &pflag.FlagSet{}
		}
		sets[heading].AddFlag(flag)
	})
	cmd.Printf("Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
	for _, heading := range headings {
		cmd.Printf("\n%s:\n%s", heading, sets[heading].FlagUsages())
	}
	cmd.Print("\nEach flag can also be set by a variable: CRAWLSAMPLE_BASE_URL for --base-url.\n")
	return nil
}
