package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/poll"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func estimatesOnly(seeds int, budgets ...int) Options {
	o := Defaults()
	o.Seeds, o.Budgets, o.ForecastSeeds, o.Samplers = seeds, budgets, 0, nil
	return o
}

func Example() {
	subject, err := Generate(5000, 1, Walls{})
	if err != nil {
		panic(err)
	}
	o := Defaults()
	o.Access, o.Budgets, o.Seeds, o.Samplers = []edgelist.Access{edgelist.Rich}, []int{300}, 4, nil
	results, err := Run(context.Background(), []*Subject{subject}, o)
	if err != nil {
		panic(err)
	}
	for _, cell := range results.Cells {
		fmt.Println(cell.Graph, cell.Task, "against", len(cell.Published), "published methods")
	}
	// Output:
	// social-5k fraction against 6 published methods
	// social-5k size against 7 published methods
	// social-5k avg_degree against 5 published methods
	// social-5k mean against 0 published methods
}

// The published methods are consistent, so on a graph that mixes at once their
// bias must be small beside their error, with walls too.
func TestPublishedMethodsFindTheTruth(t *testing.T) {
	rng := estimators.Stream(1, 0)
	degrees, label := make([]int, 6000), make([]bool, 6000)
	for node := range degrees {
		degrees[node] = int(2 / math.Sqrt(rng.Float64()+1e-4))
		label[node] = rng.IntN(10) < min(degrees[node], 8)
	}
	g := graph.Configuration(degrees, rng)
	for _, walls := range []Walls{{}, {Shown: 0.1, Hidden: 0.1}} {
		o := estimatesOnly(24, 1200)
		o.Method = estimators.Reweighted.Name
		for _, c := range must(Run(t.Context(), []*Subject{must(NewSubject("random", g, label, walls))}, o)).Cells {
			for _, s := range c.Published {
				if !(math.Abs(s.Bias) < 0.8*s.RMSE && s.RMSE < 0.25) {
					t.Errorf("%v: %+v", c.Key, s)
				}
			}
		}
	}
}

func TestTheTruthIsWhatAWholeCrawlFinds(t *testing.T) {
	s := must(Generate(400, 1, Walls{Shown: 0.2, Hidden: 0.1}))
	if s.Truth.Size > 0.75*400 {
		t.Fatalf("the walls left %v nodes", s.Truth.Size)
	}
	for _, access := range Defaults().Access {
		trial := &trial{}
		if err := trial.begin(s, access, estimators.Auto, estimators.Plan{Seed: 1}); err != nil {
			t.Fatal(err)
		}
		if err := trial.runTo(t.Context(), crawler.Limit{}); err != nil {
			t.Fatal(err)
		}
		for task, e := range trial.answer(s).byTask {
			if want := s.Truth.of(Task(task)); !(math.Abs(e.Value/want-1) < 1e-9) {
				t.Errorf("%s: the %s is %v, want %v", access, Task(task), e.Value, want)
			}
		}
		trial.Close()
	}
}

// The benchmark reads one crawl at every budget, and must see what a user would
// who ran `estimate` with each.
func TestAnswersAreThoseOfEstimate(t *testing.T) {
	s, o := must(Generate(20_000, 1, Walls{})), estimatesOnly(2, 300, 900)
	for _, access := range o.Access {
		for i, got := range must(s.runOurs(t.Context(), access, 7, o)) {
			want := must(poll.Estimate(t.Context(), s.Site(access), poll.Options{
				Fractions: []string{"label == 1"}, Budget: o.Budgets[i], Seed: 7, Starts: []string{s.Start(7)},
			}))
			for task, e := range got.byTask[:Mean] {
				row := want.Estimates[task]
				if !(math.Abs(e.Value/float64(row.Value)-1) < 1e-5 && math.Abs(e.High/float64(row.High)-1) < 1e-5) {
					t.Errorf("%s at %d: got %+v, estimate gives %+v", access, o.Budgets[i], e, row)
				}
			}
			if got.sound[Fraction] != (want.Estimates[0].Verdict == poll.OK) || got.forecast != want.Forecast.Requests {
				t.Errorf("%s at %d: got %+v, estimate gives %v and %+v", access, o.Budgets[i], got, want.Verdict, want.Forecast)
			}
		}
	}
}

func TestFiguresDoNotDependOnTheCores(t *testing.T) {
	o := estimatesOnly(6, 200)
	o.ForecastSeeds, o.Samplers, o.Samples = 2, []string{estimators.Auto.Name}, 50
	subjects := []*Subject{must(Generate(3000, 1, Walls{}))}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var outputs [2]bytes.Buffer
	for i, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		if err := must(Run(t.Context(), subjects, o)).Report().WriteJSON(&outputs[i]); err != nil {
			t.Fatal(err)
		}
	}
	if outputs[0].String() != outputs[1].String() {
		t.Errorf("one core gave\n%s\nand four\n%s", &outputs[0], &outputs[1])
	}
}

func TestSavedBaselinesStandInForThePublishedMethods(t *testing.T) {
	subjects, o := []*Subject{must(Generate(3000, 1, Walls{}))}, estimatesOnly(4, 200)
	first := must(Run(t.Context(), subjects, o))
	var saved bytes.Buffer
	path := filepath.Join(t.TempDir(), "baselines.csv")
	if err := errors.Join(first.WriteBaselines(&saved), os.WriteFile(path, saved.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	o.Baselines = must(ReadBaselines(path))
	for i, c := range must(Run(t.Context(), subjects, o)).Cells.compared() {
		if c.RunHere || !(math.Abs(c.Gain()/first.Cells.compared()[i].Gain()-1) < 1e-4) {
			t.Errorf("%v: gain %v from the file (run here: %v), and %v before", c.Key, c.Gain(), c.RunHere, first.Cells.compared()[i].Gain())
		}
	}
}

func TestRejectionIsAsGoodAsIndependentDraws(t *testing.T) {
	o := Defaults()
	o.Budgets, o.Samplers, o.Samples, o.Seeds = nil, []string{estimators.Rejection.Name}, 20, 150
	o.ReferenceDownloads = map[string]int{"social-300": 600}
	r := must(Run(t.Context(), []*Subject{must(Generate(300, 1, Walls{}))}, o))
	s := r.Samplings[0]
	if !(math.Abs(s.Label.Ratio-1) < 0.35 && math.Abs(s.Leaves.Ratio-1) < 0.35) || s.Downloads > 300 {
		t.Errorf("got %+v", s)
	}
	if got := r.Saving(estimators.Rejection.Name); !(math.Abs(got-600/s.Downloads) < 1e-9) {
		t.Errorf("a saving of %v for %v downloads", got, s.Downloads)
	}
}

func TestAGraphThatFitsTheBudgetIsLeftOut(t *testing.T) {
	small, large := must(Generate(100, 1, Walls{})), must(Generate(1000, 1, Walls{}))
	if r := must(Run(t.Context(), []*Subject{small, large}, estimatesOnly(2, 100))); len(r.Subjects) != 1 || r.Skipped[0] != small.Name {
		t.Errorf("skipped %v", r.Skipped)
	}
	if _, err := Run(t.Context(), []*Subject{small}, estimatesOnly(2, 100)); !adapters.IsBadInput(err) {
		t.Errorf("got %v", err)
	}
}

func TestRunEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, []*Subject{must(Generate(5000, 1, Walls{}))}, Defaults()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	s, o := must(Generate(100_000, 1, Walls{})), estimatesOnly(2, 1000, 3000)
	for _, access := range o.Access {
		b.Run("ours/"+string(access), func(b *testing.B) {
			for seed := uint64(1); b.Loop(); seed++ {
				must(s.runOurs(b.Context(), access, seed, o))
			}
		})
		b.Run("published/"+string(access), func(b *testing.B) {
			for seed := uint64(1); b.Loop(); seed++ {
				must(s.runPublished(b.Context(), access, seed, o.Budgets))
			}
		})
	}
}
