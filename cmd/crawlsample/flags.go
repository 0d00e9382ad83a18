package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/poll"
)

// The flags here are read through [config.LoadSettings], under the same names.

// headingKey is the annotation that files a flag under a heading of the help.
const headingKey = "heading"

// addFlags adds the flags that define declares, under a heading.
func addFlags(cmd *cobra.Command, heading string, define ...func(*pflag.FlagSet)) {
	set := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	set.SortFlags, cmd.Flags().SortFlags = false, false
	for _, flags := range define {
		flags(set)
	}
	set.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{headingKey: {heading}} })
	cmd.Flags().AddFlagSet(set)
}

func siteFlags(f *pflag.FlagSet) {
	f.StringArray("start", nil, "handle, profile URL or `ID` to start from; repeatable")
	f.String("base-url", "", "the site's address, in place of the preset's or the file's `URL`")
	f.String("scope", "", "Mastodon: the named `server` only (default), or the whole fediverse")
	f.String("rate", "", "requests per period, such as `300/5m`; replaces the preset's limits")
	f.String("contact", "", "your e-mail `ADDRESS` or URL, sent in the User-Agent")
	f.Bool("allow-private", false, "let discovered addresses be private ones")
	f.String("nodes", "", "edge list: a `FILE` with a table of fields by id")
	f.String("columns", "", "edge list: the two ends' columns `A,B`, by name or by number from 1")
	f.String("access", "", "edge list: imitate a `plain` (default), batched or rich site")
}

func folderFlags(f *pflag.FlagSet) {
	f.String("dir", "", "the crawl `FOLDER` (default: one per site, in your cache folder)")
	f.Bool("offline", false, "send the site nothing; fail if the crawl folder lacks a page")
	f.Bool("retry-walls", false, "ask again for the stored pages that were missing, empty or unreachable")
}

func questionFlags(f *pflag.FlagSet) {
	f.StringArray("fraction", nil, "estimate the share of accounts for which `EXPR` is true; repeatable")
	f.StringArray("mean", nil, "estimate the mean of `EXPR`; repeatable")
	f.StringArray("where", nil, "count only the accounts for which `EXPR` is true; repeatable")
	f.StringArray("by", nil, "repeat each estimate for every value of `EXPR`; several make a cross-table")
	f.String("posts-since", "", "count only posts from this `DATE` on, such as 2026-12-01")
	f.String("posts-until", "", "count only posts before this `DATE`")
	f.String("followers-of", "", "poll only the followers of this `ID`")
	f.String("following-of", "", "poll only the accounts that this `ID` follows")
	f.String("labels", "", "a filled-in sheet from --sheet or sample -o, as a `FILE` of true values")
}

func studyFlags(f *pflag.FlagSet) {
	f.String("study", "", "take the site, the flags and named questions from a YAML `FILE`; see init study")
	f.Bool(config.TrustFlag, false, "let that file run a program, send a secret, or write outside its folder")
	f.String("title", "", "the `TITLE` of the result and its report")
	f.StringArray("quantiles", nil, "estimate the median and other quantiles of `EXPR`; repeatable")
	f.StringArray("top", nil, "find the 20 commonest values of `EXPR`, a text or a list; repeatable")
	f.String("per", "", "ask about each `account` (default), post or link")
	f.String("versus", "", "with --by: give each group's difference from this `GROUP`")
	f.String("rake", "", "calibrate to the known shares in a CSV `FILE` with field,value,share")
	f.String("panel", "", "poll again the accounts of the last study in this crawl `FOLDER`")
}

func studyOutputFlags(f *pflag.FlagSet) {
	f.String("rows", "", "write the weighted sample, with ids and fields, to a .csv or .parquet `FILE`")
	f.String("sheet", "", "write a .csv or .xlsx `FILE` for --labels, from the same sample")
	f.Int("sheet-size", 0, "give the sheet `N` rows (default 300)")
}

func classifierFlags(f *pflag.FlagSet) {
	f.StringArray("ask", nil, "have a language model answer `NAME=QUESTION` into the field NAME; repeatable")
	f.StringArray("choices", nil, "the answers `A,B,C` that it may give (default: true or false); NAME=A,B for one --ask")
	f.String("llm", "", "the `URL` of an OpenAI-compatible server, such as http://localhost:11434/v1")
	f.String("llm-model", "", "the `MODEL` that answers")
	f.String("llm-key-env", "", "the environment `VARIABLE` that holds the server's key")
	f.Int("llm-input", 0, "show the model at most `N` bytes of an account, newest posts first (default 12000)")
	f.String("classifier", "", "a `COMMAND` that reads accounts as JSON Lines and adds fields")
	f.Int("parallel", 0, "keep `N` calls to the model or the classifier in flight (default 8)")
	f.Duration("classify-timeout", 0, "how long either may take over one answer (default 2m)")
}

func verboseFlag(f *pflag.FlagSet) {
	f.Bool("verbose", false, "also print the worst-case bounds and the diagnostics")
}

// estimatesBudget words the default budget of an estimate.
var estimatesBudget = fmt.Sprint(poll.DefaultBudget, " without --margin")

func limitFlags(defaultBudget string) func(*pflag.FlagSet) {
	return func(f *pflag.FlagSet) {
		f.Int("budget", 0, "read at most `N` pages, posts included (default: "+defaultBudget+")")
		f.Int("posts-budget", 0, "give posts `N` pages of their own, on top of --budget")
		f.Int("classify-budget", 0, "classify at most `N` accounts")
		f.String("margin", "", "stop once every fraction is within ±`X`: 0.02, or 10% of its value")
		f.Var(new(config.DurationFlag), "max-time", "stop after this long, such as 8h or 1d")
	}
}

func methodFlags(f *pflag.FlagSet) {
	f.String("method", "", "the `METHOD`: "+strings.Join(estimators.Names(estimators.Methods), ", ")+"; the first is the default")
	f.String("size-method", "", "`auto` (default) or katzir")
	f.String("frame", "", "`auto` (default): the site's index, and a walk for the rest; none; site; or a file of ids")
	f.Int("mixing-time", 0, "the walk's mixing time `T` (default: estimated)")
	f.Int("max-degree", 0, "the largest degree `D`, for max-degree (default: estimated)")
	f.Int("max-list", 0, "take lists of over `N` entries as walls (default: 5000, unless they can be sampled)")
	seedFlag(f)
}

func seedFlag(f *pflag.FlagSet) {
	f.Uint64("seed", config.DefaultSeed, "the same seed `N` gives the same result")
}

func jsonFlag(f *pflag.FlagSet) {
	f.Bool("json", false, "print JSON, and nothing else, on stdout")
}

func depositFlag(f *pflag.FlagSet) {
	f.String("deposit", "", "write values and replicate weights, with no ids, to a CSV `FILE`")
}

// complete teaches the shell the presets and the values of a command's flags.
func complete(cmd *cobra.Command) {
	cmd.ValidArgsFunction = cobra.FixedCompletions(catalog.Presets(), cobra.ShellCompDirectiveDefault)
	for name, values := range map[string][]string{
		"method":      estimators.Names(estimators.Methods),
		"size-method": poll.SizeMethods,
		"per":         {string(poll.PerAccount), string(poll.PerPost), string(poll.PerLink)},
		"scope":       config.Scopes,
		"access":      {"plain", "batched", "rich"},
	} {
		// This fails only for a flag that the command does not have.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
}
