package poll_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// record is how a kind of interval has done over many seeds.
type record struct{ runs, held, width, squares float64 }

func (r *record) add(i poll.Interval, truth float64) {
	r.runs, r.width, r.squares = r.runs+1, r.width+float64(i.High-i.Low), r.squares+math.Pow(float64(i.Value)-truth, 2)
	if holds(i, truth) {
		r.held++
	}
}

func (r *record) log(t *testing.T, name string) {
	t.Helper()
	t.Logf("%-28s held %.0f of %.0f, mean width %.4f, error %.4f", name, r.held, r.runs, r.width/r.runs, math.Sqrt(r.squares/r.runs))
}

func TestLabelsCorrectAClassifier(t *testing.T) { checkCorrection(t, 6, 0.6) }

func TestLabelsCorrectAClassifierOver200Seeds(t *testing.T) {
	testenv.Long(t)
	checkCorrection(t, 200, 0.92)
}

func checkCorrection(t *testing.T, seeds uint64, coverage float64) {
	t.Helper()
	store := memoryStore{}
	for _, c := range []struct {
		field, stratify string
		is              func(*demo.Account) bool
	}{{"favours", "", favours}, {"rare", "rare", func(a *demo.Account) bool { return a.Rare }}} {
		t.Run(c.field, func(t *testing.T) {
			var corrected, alone, uniform record
			truth := population().Share(c.is)
			for seed := range seeds {
				run := func(sheet, classifier string) poll.Interval {
					o := poll.Options{Seed: seed, Fractions: []string{c.field}, Labels: sheet, Classifier: classifier, Store: store}
					return estimate(t, demoSite(), o).Estimates[0].Interval
				}
				draw := func(stratify string) string {
					o := poll.Options{Seed: seed, N: 300, Sheet: true, Stratify: stratify, Classifier: noisyClassifier, Store: store}
					return fillIn(t, sample(t, demoSite(), o).Samples, c.field, c.is)
				}
				sheet := draw(c.stratify)
				corrected.add(run(sheet, noisyClassifier), truth)
				if alone.add(run(sheet, ""), truth); c.stratify != "" {
					uniform.add(run(draw(""), ""), truth)
				}
			}
			corrected.log(t, "classifier and labels")
			if alone.log(t, "the same labels alone"); c.stratify != "" {
				uniform.log(t, "unstratified labels alone")
			}
			// Stratified widths hang on a hit or two in each run, so it takes many seeds to compare them.
			narrowest := corrected.width < alone.width && (c.stratify == "" || corrected.width < uniform.width)
			if corrected.held < coverage*corrected.runs || !narrowest && (c.stratify == "" || seeds >= 100) {
				t.Errorf("want a coverage of %v for %.4f, and the narrowest intervals", coverage, truth)
			}
		})
	}
}

func TestPostsIntervalsHoldOver200Seeds(t *testing.T) {
	testenv.Long(t)
	for name, o := range map[string]poll.Options{
		"300 feeds": {PostsBudget: 300}, "3,000 feeds": {PostsBudget: 3000}, "--margin 0.04": {Margin: poll.Margin{Width: 0.04}},
	} {
		t.Run(name, func(t *testing.T) {
			var r record
			for o.Fractions = []string{inFavour}; o.Seed < 200; o.Seed++ {
				r.add(estimate(t, demoSite(), o).Estimates[0].Interval, population().Share(favours))
			}
			if r.log(t, name); r.held < 0.92*r.runs {
				t.Error("too many intervals miss")
			}
		})
	}
}

func TestGroupIntervalsHoldOver200Seeds(t *testing.T) {
	testenv.Long(t)
	var shares, sizes, differences record
	german := population().Where(speaks("de"))
	for seed := range uint64(200) {
		r := estimate(t, demoSite(), poll.Options{Seed: seed, PostsBudget: 3000, Fractions: []string{inFavour}, By: []string{"lang"}})
		shares.add(find(t, r, poll.KindFraction, "", "de").Interval, german.Share(favours))
		sizes.add(find(t, r, poll.KindSize, "", "de").Interval, float64(len(german)))
		d := r.Differences[0]
		differences.add(d.Interval, population().Where(speaks(d.Group)).Share(favours)-population().Where(speaks(d.Versus)).Share(favours))
	}
	for name, r := range map[string]record{"a group's share": shares, "a group's size": sizes, "a difference": differences} {
		if r.log(t, name); r.held < 0.92*r.runs {
			t.Errorf("%s: too many intervals miss", name)
		}
	}
}

func TestLabelsWithinGroups(t *testing.T) {
	sheet := fillIn(t, sample(t, demoSite(), poll.Options{N: 600}).Samples, "favours", favours)
	speaking := func(lang string) demo.Census {
		return population().Where(speaks(lang))
	}
	for _, classifier := range []string{"", noisyClassifier} {
		r := estimate(t, demoSite(), poll.Options{Budget: 1500, Labels: sheet, Classifier: classifier, Fractions: []string{"favours"}, By: []string{"lang"}, Detail: true})
		d := r.Differences[0]
		wantNear(t, "share in English", find(t, r, poll.KindFraction, "", "en").Interval, speaking("en").Share(favours))
		wantNear(t, "difference", d.Interval, speaking(d.Group).Share(favours)-speaking(d.Versus).Share(favours))
		if r.Labels.Corrected != (classifier != "") || warned(r, "taken as true") {
			t.Errorf("got %+v and %v", r.Labels, r.Warnings)
		}
		r = estimate(t, demoSite(), poll.Options{Budget: 1500, Labels: sheet, Classifier: classifier, Where: "favours"})
		wantNear(t, "number in favour", find(t, r, poll.KindSize, "favours", "").Interval, float64(len(population().Where(favours))))
	}
}

func TestTheDepositReproducesEstimatesAndMargins(t *testing.T) {
	r := estimate(t, demoSite(), poll.Options{
		Budget: 800, Deposit: true, Classifier: noisyClassifier, By: []string{"bot"},
		Labels:    fillIn(t, sample(t, demoSite(), poll.Options{N: 200}).Samples, "favours", favours),
		Fractions: []string{"favours"}, Means: []string{"followers", "len(posts)", "rare", "favours"},
	})
	for _, table := range r.Deposit {
		under := func(weight func(weights.Pooled) float64) float64 {
			var sum, total float64
			for _, row := range table.Rows {
				sum, total = sum+weight(row)*row.Value, total+weight(row)
			}
			if table.Estimate.Kind == poll.KindSize {
				return sum
			}
			return sum / total
		}
		value, variance, row := under(func(row weights.Pooled) float64 { return row.Weight }), 0.0, table.Estimate
		for i := range table.Rows[0].Replicates {
			variance += table.Scale * math.Pow(under(func(row weights.Pooled) float64 { return row.Replicates[i] })-value, 2)
		}
		// The lower half is symmetric in the logarithm; the upper one is lengthened.
		quantile := value * (math.Log(value/float64(row.Low)) - table.Unseen/2) / math.Sqrt(variance)
		if math.Abs(value-float64(row.Value)) > 1e-9*value || row.Kind == poll.KindMean && !row.Thin && (quantile < 1.96 || quantile > 2.3) {
			t.Errorf("got %v with the variance %v for %+v", value, variance, row)
		}
	}
	if len(r.Deposit) < 15 {
		t.Errorf("only %d of %d estimates were deposited", len(r.Deposit), len(r.Estimates))
	}
}

func TestClassifierBudgetAndStore(t *testing.T) {
	o := poll.Options{Budget: 500, Fractions: []string{"favours"}, Classifier: noisyClassifier, ClassifyBudget: 120, Store: memoryStore{}}
	first, second := estimate(t, demoSite(), o), estimate(t, demoSite(), o)
	if first.Classifier.Calls != 120 || first.Posts.Pages > 120 || first.Posts.Pages < 100 || second.Classifier.Calls != 0 || !warned(first, "taken as true") ||
		first.Estimates[0].Interval != second.Estimates[0].Interval {
		t.Errorf("got %+v and %+v, then %+v", first.Classifier, first.Posts, second.Classifier)
	}
}

func TestAMistakeAboutTheClassifierCostsFewCalls(t *testing.T) {
	sheet := fillIn(t, sample(t, demoSite(), poll.Options{N: 100}).Samples, "label", favours)
	for want, o := range map[string]poll.Options{
		`no field "favors": the classifier gives favours, rare`: {Fractions: []string{"favors"}},
		"mismatched types":                      {Fractions: []string{"favours == 1"}},
		"give the column the name of the field": {Fractions: []string{"label"}, Labels: sheet},
		"no expression uses a column":           {Fractions: []string{"favours"}, Labels: sheet},
	} {
		store := memoryStore{}
		o.Budget, o.Classifier, o.Store = 300, noisyClassifier, store
		if _, err := poll.Estimate(t.Context(), demoSite(), o); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) || len(store) > 20 {
			t.Errorf("got %v after %d calls, want %q", err, len(store), want)
		}
	}
}

func TestTheExampleClassifier(t *testing.T) {
	command := testenv.Program(t, "python3") + ` "` + filepath.Join(testenv.Root(t), "examples", "classifier.py") + `"`
	r := estimate(t, demoSite(), poll.Options{Budget: 500, Classifier: command, Fractions: []string{"favours"}})
	if got := float64(r.Estimates[0].Value); math.Abs(got-population().Share(favours)) > 0.15 {
		t.Errorf("got %v", got)
	}
}

func TestSheetsAsPeopleFillThemIn(t *testing.T) {
	for _, c := range []struct{ expr, sheet string }{
		{"label", "id,weight,label,remark\n1,1,Yes,\n2,1, y ,sure\n3,2,NO,\n4,1,,skipped\n5,1,?,\n"},
		{"label", "\ufeffid;weight;label\r\n1;0,5;WAHR\r\n2;0,25;FALSCH\r\n3;0,25;FALSCH\r\n"},
		{"label == 1", "id,label\n1,1\n1,\n2,0\n3,0\n"},
		{"label > 2", "id,label\n1,3.5\n2,?\n3,1\n"},
		{`label == "for"`, "id\tposts\tlabel\n1\t\"two\nlines\"\tfor\n2\t'=1\tagainst\n"},
		{"label && lang != nil", "id,handle,label\n1.09E+17," + population()[0].Handle() + ",1\n1.1E+17," + population()[1].Handle() + ",0\n"},
	} {
		r := estimate(t, demoSite(), poll.Options{Budget: 100, Fractions: []string{c.expr}, Labels: writeFile(t, c.sheet)})
		if got := float64(r.Estimates[0].Value); math.Abs(got-0.5) > 1e-9 || r.Verdict != poll.Unreliable {
			t.Errorf("%q: got %v, %s", c.sheet, got, r.Verdict)
		}
	}
}

func TestBadSheets(t *testing.T) {
	for _, c := range []struct{ expr, sheet, want string }{
		{"label", "id,label\n1,yes\n2,maybe\n", `line 3: "maybe" in the column label is not yes or no`},
		{`label == "for"`, "id,label\n1,for\n2,For\n", "one spelling"},
		{"label", "id,label\n1,\n2,\n", "0 rows with a label"},
		{"label", "id,bio\n1,a\n2,b\n", "no column of labels"},
		{"lable", "id,label\n1,1\n2,0\n", `no field "lable"`},
		{"label", "id,weight,label\n1,,1\n2,1,0\n", "line 2: the weight"},
		{"label", "id,label\n1.09E+17,1\n2,0\n", "rounded the id"},
		{"label && bot", "id,label\nx,1\ny,0\n", "another site"},
	} {
		_, err := poll.Estimate(t.Context(), demoSite(), poll.Options{Budget: 100, Fractions: []string{c.expr}, Labels: writeFile(t, c.sheet)})
		if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.sheet, err, c.want)
		}
	}
}
