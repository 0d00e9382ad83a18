package poll

import (
	"math"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// MaxSamples is the largest [Options.N].
const MaxSamples = 10_000_000

// validate refuses options that contradict each other or the site.
func (o Options) validate(traits adapters.Traits, sampling bool) error {
	hasMargin := o.Margin.Width != 0
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{o.PostsBudget < NoPosts || o.ClassifyBudget < 0 || o.MaxTime < 0, "--posts-budget, --classify-budget and --max-time cannot be negative"},
		{hasMargin && !(o.Margin.Width > 0 && o.Margin.Width < 1), "--margin must be between 0 and 1"},
		{!slices.Contains([]estimators.SizeMethod{"", estimators.SizeAuto, estimators.SizeKatzir}, estimators.SizeMethod(o.SizeMethod)), "--size-method must be auto or katzir"},
		{!o.PostsSince.IsZero() && !traits.Posts, "--posts-since needs a site with posts, and " + traits.Name + " has none"},
		{o.PostsSince.After(o.Snapshot), "--posts-since is later than the crawl's date, " + o.Snapshot.Format(time.DateOnly)},
		{o.ClassifyBudget > 0 && o.Classifier == "", "--classify-budget needs a --classifier"},
		{hasMargin && len(o.Fractions) == 0 && !o.Margin.Relative, "--margin needs a --fraction; for the size or a mean, give a share of the value, such as --margin 10%"},
		{hasMargin && o.Labels != "", "--margin cannot be reached by crawling when the precision rests on --labels: give a --budget, and label more rows"},
		{!sampling && (o.N != 0 || o.Power != 0 || o.Distinct || o.Stratify != "" || o.Sheet), "-n, --power, --distinct and --stratify are for sample, not for estimate"},
		{sampling && (o.N < 1 || o.N > MaxSamples), "give the number of samples with -n, from 1 to 10,000,000"},
		{sampling && (hasMargin || o.Labels != ""), "--margin and --labels are for estimate, not for sample"},
		{math.IsNaN(o.Power) || math.Abs(o.Power) > 3, "--power must be between -3 and 3"},
	} {
		if rule.broken {
			return badinput.Errorf("%s", rule.message)
		}
	}
	return nil
}

func (o Options) withDefaults(sampling bool) Options {
	if o.Budget == 0 && o.Margin.Width == 0 && !sampling {
		o.Budget = DefaultBudget
	}
	if o.Method == "" {
		o.Method = string(estimators.Auto)
	}
	if o.Snapshot.IsZero() {
		o.Snapshot = time.Now()
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	return o
}
