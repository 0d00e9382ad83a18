package main

import (
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/lab"
	"github.com/crawlsample/crawlsample/internal/lab/bench"
)

func init() { labCommands = append(labCommands, labBenchCommand) }

type benchFlags struct {
	bench.Options
	walls                                       bench.Walls
	graphs, generate, shapes, access            []string
	nodes, label, only, baselines, saveTo, live string
}

func labBenchCommand() *cobra.Command {
	f := &benchFlags{Options: bench.Defaults()}
	cmd := experiment(&cobra.Command{
		Use:   "bench [GRAPH...]",
		Short: "Measure the published methods and ours on graphs with known answers",
		Long: `Measure the published methods and ours side by side: their errors at each budget,
how often our intervals miss, how well we forecast, and what samples cost.

GRAPH is an edge list, a folder with edges.csv and nodes.csv, or a folder of such
folders. --generate adds generated social networks.`,
		Example: `  crawlsample lab bench edges.csv --nodes nodes.csv --label party=green -o bench.html
  crawlsample lab bench graphs --baselines graphs/baselines.csv --access rich --only estimates
  crawlsample lab bench --generate 1M --walls 0.1 --hidden-walls 0.05 --seeds 50`,
	}, f.run)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.graphs, "graphs", nil, "run only these `NAMES` of a folder's graphs")
	flags.StringVar(&f.nodes, "nodes", "", "the `FILE` of fields by id, for one edge list")
	flags.StringVar(&f.label, "label", "label", "the `COLUMN` of 0 and 1 whose share is estimated, or COLUMN=VALUE")
	flags.StringSliceVar(&f.generate, "generate", nil, "also run on generated graphs of these `SIZES`, such as 50k,1M")
	flags.StringSliceVar(&f.shapes, "shapes", nil, "also run on these hard `SHAPES`: all, or some of "+strings.Join(bench.ShapeNames(), ", "))
	flags.StringVar(&f.live, "live", "", "in place of graphs, poll a generated site of so many `ACCOUNTS` by each route, such as 2M")
	flags.Float64Var(&f.walls.Shown, "walls", 0, "close this `SHARE` of the nodes, as their entries show")
	flags.Float64Var(&f.walls.Hidden, "hidden-walls", 0, "close this `SHARE` of the nodes, as only a request shows")
	flags.Uint64Var(&f.walls.Seed, "graph-seed", 1, "the `SEED` of generated graphs and of walls")
	flags.StringVar(&f.only, "only", "", "measure only this `PART`: estimates or samples")
	flags.IntVar(&f.Seeds, "seeds", f.Seeds, "`N` runs in each cell")
	flags.Uint64Var(&f.FirstSeed, "first-seed", f.FirstSeed, "the `SEED` of the first run")
	flags.StringVar(&f.Method, "method", f.Method, "the `METHOD` to set against the published ones")
	flags.StringSliceVar(&f.access, "access", []string{"rich", "batched", "plain"}, "the access `MODELS` of the estimates")
	flags.IntSliceVar(&f.Budgets, "budgets", f.Budgets, "the `REQUESTS` at which each run is read")
	flags.IntVar(&f.ForecastSeeds, "forecast-seeds", f.ForecastSeeds, "let `N` runs of each cell go on until their margin has halved")
	flags.StringVar(&f.baselines, "baselines", "", "take the published methods' errors from `FILE.csv` where it has them")
	flags.BoolVar(&f.Compare, "compare", false, "run the published methods anyway, and compare them with --baselines")
	flags.StringVar(&f.saveTo, "save-baselines", "", "write the published methods' errors to `FILE.csv`")
	flags.IntVar(&f.Samples, "samples", f.Samples, "`N` samples in each run")
	flags.StringSliceVar(&f.Samplers, "samplers", f.Samplers, "the `METHODS` that draw samples: auto, rejection, max-degree, metropolis")
	flags.StringVar((*string)(&f.SampleAccess), "sample-access", string(f.SampleAccess), "the access `MODEL` of the samples")
	flags.StringToIntVar(&f.ReferenceDownloads, "reference-downloads", nil, "another sampler's downloads, as `GRAPH=N,...`")
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command, paths []string) (*lab.Report, error) {
	f.Note = notifier(cmd)
	if err := f.settle(cmd); err != nil {
		return nil, err
	}
	if f.live != "" {
		return f.runLive(cmd, paths)
	}
	subjects, err := f.subjects(paths)
	if err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(ballast())
	results, err := bench.Run(cmd.Context(), subjects, f.Options)
	if err != nil {
		return nil, err
	}
	if f.saveTo != "" {
		err = atomicfile.Write(f.saveTo, results.WriteBaselines)
	}
	return results.Report(), err
}

func (f *benchFlags) runLive(cmd *cobra.Command, paths []string) (*lab.Report, error) {
	if len(paths)+len(f.generate)+len(f.shapes) > 0 {
		return nil, badinput.Errorf("--live takes no graphs: run those separately")
	}
	accounts, err := parseNodes("--live", f.live)
	if err != nil {
		return nil, err
	}
	table, err := bench.Live(cmd.Context(), accounts, f.walls.Seed, f.Options)
	return &lab.Report{Title: "Benchmark", Tables: []*lab.Table{table}}, err
}

func parseNodes(flag, size string) (int, error) {
	nodes, unit, err := humanize.ParseSI(strings.NewReplacer("K", "k", "m", "M").Replace(size))
	if err != nil || unit != "" {
		return 0, badinput.Errorf("%s takes numbers of nodes, such as 50000, 50k or 1M, not %q", flag, size)
	}
	return int(min(math.Round(nodes), math.MaxInt32)), nil
}

// ballast is memory that is never touched. Thousands of short crawls beside a
// small graph would otherwise start a collection every few milliseconds.
func ballast() []byte { return make([]byte, 128<<20) }

// settle turns the flags into the options, and checks them before any graph is read.
func (f *benchFlags) settle(cmd *cobra.Command) (err error) {
	f.Access = nil
	for _, name := range f.access {
		access, err := edgelist.ParseAccess(name)
		if err != nil {
			return err
		}
		if !slices.Contains(f.Access, access) {
			f.Access = append(f.Access, access)
		}
	}
	if f.SampleAccess, err = edgelist.ParseAccess(string(f.SampleAccess)); err != nil {
		return err
	}
	switch f.only {
	case "":
	case "estimates":
		f.Samplers = nil
	case "samples":
		f.Budgets = nil
	default:
		return badinput.Errorf("--only takes estimates or samples, not %q", f.only)
	}
	if cmd.Flags().Changed("output") && !cmd.Flags().Changed("budgets") && f.Budgets != nil {
		f.PlotBudgets = []int{250, 500, 1750}
	}
	if f.baselines != "" {
		if f.Baselines, err = bench.ReadBaselines(f.baselines); err != nil {
			return err
		}
	}
	if f.saveTo != "" {
		if err := atomicfile.Check(f.saveTo); err != nil {
			return err
		}
	}
	return f.Validate()
}

func (f *benchFlags) subjects(paths []string) ([]*bench.Subject, error) {
	if len(paths)+len(f.generate)+len(f.shapes) == 0 {
		return nil, badinput.Errorf("bench needs a GRAPH, or a size to generate, as in --generate 100k")
	}
	found, err := bench.Choose(paths, f.graphs, f.nodes)
	if err != nil {
		return nil, err
	}
	var subjects []*bench.Subject
	for _, files := range found {
		s, err := files.Load(f.label, f.walls, f.Note)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, s)
	}
	for _, size := range f.generate {
		nodes, err := parseNodes("--generate", size)
		if err != nil {
			return nil, err
		}
		s, err := bench.Generate(nodes, f.walls.Seed, f.walls)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, s)
	}
	if slices.Contains(f.shapes, "all") {
		f.shapes = bench.ShapeNames()
	}
	for _, name := range f.shapes {
		s, err := bench.Shape(name, f.walls.Seed, f.walls)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
}
