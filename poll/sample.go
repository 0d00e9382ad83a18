package poll

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/question"
)

// drawing is a study that draws samples.
type drawing struct {
	study   *study
	options Options
	queries *queries
	// lookedAt counts the crawl's samples that the draws were chosen from.
	lookedAt int
	// remarks are warnings about the samples.
	remarks []Warning
}

// draw is one sample on its way to the result.
type draw struct {
	question.Account
	node    known.Node
	weight  float64
	stratum string
}

func (d *drawing) sample(ctx context.Context) (*Result, error) {
	crawling, cancel := d.study.crawlTime(ctx)
	defer cancel()
	draws, stopped, err := d.drawAll(ctx, crawling)
	if err != nil {
		return nil, err
	}
	if draws, err = d.addShown(ctx, draws); err != nil {
		return nil, err
	}
	r, err := d.study.conclude(ctx, stopped)
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		r.Stopped = whyEnded(ctx)
	}
	if d.options.Distinct && d.options.Power != 0 {
		d.weighDistinct(r, draws)
	}
	d.addSamples(r, draws)
	return r, nil
}

func (d *drawing) drawAll(ctx, crawling context.Context) ([]draw, Stopped, error) {
	if d.queries.where != nil || d.queries.stratify != nil {
		return d.drawFromPool(ctx, crawling)
	}
	stopped, err := d.study.advance(crawling, crawler.Limit{Samples: d.options.N})
	if err != nil {
		return nil, "", err
	}
	draws, err := d.drawn(ctx, 0, d.options.N)
	return draws, stopped, err
}

// drawn returns the crawl's samples [from, to), or as many of them as there are.
func (d *drawing) drawn(ctx context.Context, from, to int) ([]draw, error) {
	nodes := d.study.crawl.Samples()
	d.lookedAt = min(to, len(nodes))
	nodes = nodes[min(from, len(nodes)):min(to, len(nodes))]
	accounts, err := d.study.accounts.whole(ctx, nodes)
	draws := make([]draw, len(nodes))
	for i, account := range accounts {
		draws[i] = draw{Account: account, node: nodes[i], weight: estimators.DrawWeight(account.Degree, d.options.Power)}
	}
	return draws, err
}

// enrichDraws adds posts and the classifier's fields to the draws in order, and returns
// how many it got to.
func (d *drawing) enrichDraws(ctx context.Context, draws []draw, n needs) (int, error) {
	nodes, accounts := make([]known.Node, len(draws)), make([]question.Account, len(draws))
	for i, one := range draws {
		nodes[i], accounts[i] = one.node, one.Account
	}
	accounts, err := d.study.enricher.enrich(ctx, nodes, accounts, n, math.MaxInt32)
	for i, account := range accounts {
		draws[i].Account = account
	}
	return len(accounts), err
}

// addShown adds the posts and the classifier's fields that the output shows, unless
// choosing the draws has added them already.
func (d *drawing) addShown(ctx context.Context, draws []draw) ([]draw, error) {
	var n needs
	postsAllowed := d.options.PostsBudget != NoPosts
	if d.options.Sheet && d.queries.traits.Posts && postsAllowed {
		n |= needPosts
	}
	if d.queries.classifier != nil && !needsOfAll(d.queries.where, d.queries.stratify).any(needClassifier) {
		n |= d.queries.classifierNeeds(postsAllowed)
	}
	if d.options.Sheet && n.any(needClassifier) && len(draws) > 0 {
		// A sheet hides the classifier's answers, but names its blank columns after the
		// classifier's fields. One answer is enough to learn those.
		if d.queries.classifier.Open() {
			if _, err := d.enrichDraws(ctx, slices.Clone(draws[:1]), n); err != nil {
				return nil, err
			}
		}
		n &^= needClassifier
	}
	count, err := d.enrichDraws(ctx, draws, n)
	if count < len(draws) {
		d.remarks = append(d.remarks, Warning{
			Found: fmt.Sprintf("Only the first %d of the %d samples have their posts and their classifier's fields.", count, len(draws)),
			Means: "The time or a budget ran out before the others.",
			Do:    "Run again to go on, with a larger --posts-budget or --classify-budget if you gave one.",
		})
	}
	return draws, err
}

// weighDistinct corrects the weights of unequal draws without replacement.
func (d *drawing) weighDistinct(r *Result, draws []draw) {
	size := r.Estimates[slices.IndexFunc(r.Estimates, func(row Row) bool { return row.Kind == KindSize })].Value
	if !size.Known() { // Nothing has come up twice.
		return
	}
	var degrees []int
	for _, v := range d.study.crawl.Samples()[:d.lookedAt] {
		degrees = append(degrees, d.study.crawl.Graph().Degree(v))
	}
	weight := estimators.DistinctWeight(degrees, d.options.Power, float64(size))
	for i, one := range draws {
		draws[i].weight *= weight(one.Degree) / estimators.DrawWeight(one.Degree, d.options.Power)
	}
}

func (d *drawing) addSamples(r *Result, draws []draw) {
	total := 0.0
	for _, one := range draws {
		total += one.weight
	}
	r.Samples = make([]Account, len(draws))
	for i, one := range draws {
		if d.options.Sheet && d.queries.classifier != nil {
			one.Fields = filterFields(one.Fields, d.queries.site.Has)
		}
		r.Samples[i] = Account{ID: one.ID, Degree: one.Degree, Weight: one.weight * float64(len(draws)) / total, Fields: one.Fields, Posts: one.Posts}
	}
	r.Cost.perSample(float64(len(draws)))
	r.Columns, r.BlankColumns = d.columns()
	if len(draws) < d.options.N {
		r.Warnings = append(r.Warnings, d.shortOfSamples(len(draws), r.Stopped))
	}
	if r.Warnings = append(r.Warnings, d.remarks...); len(draws) == 0 {
		r.Verdict = Unreliable
	}
}

func (d *drawing) columns() (shown, blank []string) {
	if d.options.Sheet {
		return d.queries.siteColumns(), d.queries.blankColumns()
	}
	return append(d.queries.siteColumns(), d.queries.classifierFields()...), nil
}

func (d *drawing) shortOfSamples(got int, stopped Stopped) Warning {
	f := Warning{
		Found: fmt.Sprintf("Only %d of the %d samples were drawn.", got, d.options.N),
		Means: "The run ended first; those drawn are still a random sample.",
		Do:    "Run again to go on, with larger budgets if you gave any.",
	}
	if stopped == StoppedBudget && d.queries.where != nil {
		f.Means = fmt.Sprintf("Few %s pass --where, and without a budget only %d are looked at for each sample. Those drawn are still a random sample.", d.queries.traits.Unit, poolFactor)
		f.Do = lookFurther
	}
	if stopped == StoppedExhausted {
		f.Means, f.Do = "There are no more: the sample is the whole population.", "Leave out --distinct to draw with replacement."
	}
	return f
}

// Account is one sample.
type Account struct {
	ID     string
	Degree int
	// Weight makes the sample stand for the population. Its mean is 1, and it
	// differs between accounts only with [Options.Power] or [Options.Stratify].
	Weight float64
	// Fields holds the site's fields and then the classifier's.
	Fields adapters.Fields
	// Posts is nil where posts were not read.
	Posts []adapters.Post
}

// MarshalJSON writes one flat object: id, degree, weight, the fields and posts.
func (a Account) MarshalJSON() ([]byte, error) {
	object := question.Account{ID: a.ID, Degree: a.Degree, Fields: a.Fields, Posts: a.Posts}.Object()
	object["weight"] = a.Weight
	return json.Marshal(object)
}
