package poll

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// validate refuses options that contradict each other or the site.
func (o Options) validate(traits adapters.Traits, sampling bool) error {
	hasMargin := o.Margin.Width != 0
	for _, rule := range append(o.studyRules(traits, sampling), []rule{
		{o.PostsBudget < NoPosts || o.ClassifyBudget < 0 || o.MaxTime < 0, "--posts-budget, --classify-budget and --max-time cannot be negative"},
		{hasMargin && !(o.Margin.Width > 0 && o.Margin.Width < 1), "--margin must be between 0 and 1"},
		{!slices.Contains(SizeMethods, cmp.Or(o.SizeMethod, SizeMethods[0])), "--size-method must be auto or katzir"},
		{!o.PostsSince.IsZero() && !traits.Posts && !o.postsFromIndex(traits), "--posts-since needs a site with posts, and " + traits.Name + " has none"},
		{o.PostsSince.After(o.Snapshot), "--posts-since is later than the crawl's date, " + o.Snapshot.Format(time.DateOnly)},
		{o.ClassifyBudget > 0 && o.Classifier == "" && len(o.Ask) == 0, "--classify-budget needs --ask or a --classifier"},
		{o.Parallel < 0 || o.Parallel > 1000 || o.Model.MaxInput < 0, "--parallel must be from 1 to 1,000, and --llm-input above 0"},
		{hasMargin && len(o.Fractions) == 0 && !o.Margin.Relative, "--margin needs a --fraction; for the size or a mean, give a share of the value, such as --margin 10%"},
		{hasMargin && o.Labels != "", "--margin cannot be reached by crawling when the precision rests on --labels: give a --budget, and label more rows"},
		{!sampling && (o.N != 0 || o.Power != 0 || o.Distinct || o.Stratify != "" || o.Sheet), "-n, --power, --distinct and --stratify are for sample, not for estimate"},
		{sampling && (o.N < 1 || o.N > MaxSamples), "give the number of samples with -n, from 1 to 10,000,000"},
		{sampling && (hasMargin || o.Labels != ""), "--margin and --labels are for estimate, not for sample"},
		{o.framed() && o.Method != estimators.Methods[0].Name, "--frame draws uniformly and does not walk, so it takes neither --method nor --power"},
		{math.IsNaN(o.Power) || math.Abs(o.Power) > estimators.HighestPower, "--power must be between -3 and 3"},
	}...) {
		if rule.broken {
			return badinput.Errorf("%s", rule.message)
		}
	}
	return nil
}

type rule struct {
	broken  bool
	message string
}

// studyRules are those of the population, of what is counted, and of the outputs.
func (o Options) studyRules(traits adapters.Traits, sampling bool) []rule {
	populations := 0
	for _, given := range []bool{o.FollowersOf != "", o.FollowingOf != "", o.Panel != nil, o.framed()} {
		if given {
			populations++
		}
	}
	perAccount, labelled := o.Per == PerAccount, o.Labels != ""
	return []rule{
		{!slices.Contains([]Per{PerAccount, PerPost, PerLink}, o.Per), "--per must be account, post or link"},
		{populations > 1, "--followers-of, --following-of, --panel and --frame each name the population, so give only one"},
		{populations > 0 && !o.framed() && (o.Method != estimators.Methods[0].Name || o.Power != 0), "--followers-of, --following-of and --panel do not walk, so they take neither --method nor --power"},
		{o.Per == PerLink && traits.Threads, "--per link needs links between accounts, and " + traits.Name + " links them through threads"},
		{o.Per == PerPost && !traits.Posts && !o.postsFromIndex(traits), "--per post needs a site with posts, and " + traits.Name + " has none"},
		{o.Per == PerPost && o.PostsBudget == NoPosts, "--per post reads posts, but --posts-budget is 0"},
		{o.Per == PerLink && (populations > 0 || o.Rake != ""), "--per link needs a walk, so it takes none of --followers-of, --following-of, --panel, --frame and --rake"},
		{!perAccount && (labelled || o.SheetSize > 0 || o.Panel != nil), "--labels, --sheet and --panel are about accounts, and not for --per " + string(o.Per)},
		{!o.PostsUntil.IsZero() && !traits.Posts && !o.postsFromIndex(traits), "--posts-until needs a site with posts, and " + traits.Name + " has none"},
		{!o.PostsUntil.IsZero() && !o.PostsUntil.After(o.PostsSince), "--posts-until must be later than --posts-since"},
		{o.Rake != "" && labelled, "--rake cannot calibrate an estimate that rests on --labels: give one of them"},
		{o.Versus != "" && len(o.By) == 0, "--versus names one of the groups of --by, so give that too"},
		{o.SheetSize < 0, "--sheet-size cannot be negative"},
		{sampling && (!perAccount || o.Panel != nil || o.Rows || o.SheetSize > 0), "--per, --panel, --rows and --sheet are for estimate, not for sample"},
		{o.Panel != nil && o.Panel.Result.Archived.Listed == "", "the study of --panel kept no sample: run its command again, which replays it from its folder"},
	}
}
