package poll

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/question"
)

// draw is one sample on its way to the result.
type draw struct {
	question.Account
	node    estimators.Node
	weight  float64
	stratum string
}

func (s *survey) sample(ctx context.Context) (*Result, error) {
	crawling, cancel := s.crawlTime(ctx)
	defer cancel()
	draws, stopped, err := s.drawAll(ctx, crawling)
	if err != nil {
		return nil, err
	}
	if draws, err = s.furnish(ctx, draws); err != nil {
		return nil, err
	}
	r, err := s.conclude(ctx, stopped)
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		r.Stopped = whyEnded(ctx)
	}
	if s.options.Distinct && s.options.Power != 0 {
		s.weighDistinct(r, draws)
	}
	s.addSamples(r, draws)
	return r, nil
}

func (s *survey) drawAll(ctx, crawling context.Context) ([]draw, Stopped, error) {
	if s.where != nil || s.stratify != nil {
		return s.drawFromPool(ctx, crawling)
	}
	stopped, err := s.advance(crawling, crawler.Limit{Samples: s.options.N})
	if err != nil {
		return nil, "", err
	}
	draws, err := s.drawn(ctx, 0, s.options.N)
	return draws, stopped, err
}

// drawn returns those of the crawl's samples from one position up to another that exist.
func (s *survey) drawn(ctx context.Context, from, to int) ([]draw, error) {
	nodes := s.crawl.Samples()
	s.lookedAt = min(to, len(nodes))
	nodes = nodes[min(from, len(nodes)):min(to, len(nodes))]
	accounts, err := s.wholeAccounts(ctx, nodes)
	draws := make([]draw, len(nodes))
	for i, account := range accounts {
		draws[i] = draw{Account: account, node: nodes[i], weight: 1 / s.chance(nodes[i])}
	}
	return draws, err
}

// enrichDraws adds posts and the classifier's fields to the first draws, and says to how many.
func (s *survey) enrichDraws(ctx context.Context, draws []draw, n needs) (int, error) {
	nodes, accounts := make([]estimators.Node, len(draws)), make([]question.Account, len(draws))
	for i, d := range draws {
		nodes[i], accounts[i] = d.node, d.Account
	}
	accounts, err := s.enrich(ctx, nodes, accounts, n, math.MaxInt32)
	for i, account := range accounts {
		draws[i].Account = account
	}
	return len(accounts), err
}

// furnish adds what the output shows, beyond what choosing the draws has needed.
func (s *survey) furnish(ctx context.Context, draws []draw) ([]draw, error) {
	var n needs
	postsAllowed := s.options.PostsBudget != NoPosts
	if s.options.Sheet && s.traits.Posts && postsAllowed {
		n |= needPosts
	}
	if s.classifier != nil && !needsOfAll(s.where, s.stratify).any(needClassifier) {
		n |= s.classifierNeeds(postsAllowed)
	}
	if s.options.Sheet && n.any(needClassifier) && len(draws) > 0 {
		// A sheet hides the answers, so one is enough: it names the blank columns.
		if _, err := s.enrichDraws(ctx, slices.Clone(draws[:1]), n); err != nil {
			return nil, err
		}
		n &^= needClassifier
	}
	count, err := s.enrichDraws(ctx, draws, n)
	if count < len(draws) {
		s.remarks = append(s.remarks, estimators.Finding{
			Found: fmt.Sprintf("Only the first %d of the %d samples have their posts and their classifier's fields.", count, len(draws)),
			Means: "The time or a budget ran out before the others.",
			Do:    "Run again to go on, with a larger --posts-budget or --classify-budget if you gave one.",
		})
	}
	return draws, err
}

func (s *survey) addSamples(r *Result, draws []draw) {
	total := 0.0
	for _, d := range draws {
		total += d.weight
	}
	r.Samples = make([]Account, len(draws))
	for i, d := range draws {
		if s.options.Sheet && s.classifier != nil {
			d.Fields = s.filter(d.Fields, s.site.Has)
		}
		r.Samples[i] = Account{ID: d.ID, Degree: d.Degree, Weight: d.weight * float64(len(draws)) / total, Fields: d.Fields, Posts: d.Posts}
	}
	r.Cost.perSample(float64(len(draws)))
	r.Columns, r.BlankColumns = s.columns()
	if len(draws) < s.options.N {
		r.add(s.shortOfSamples(len(draws), r.Stopped))
	}
	for _, remark := range s.remarks {
		r.add(remark)
	}
}

func (s *survey) columns() (shown, blank []string) {
	for _, field := range s.traits.Fields {
		if field.Name != question.FieldID && field.Name != question.FieldDegree {
			shown = append(shown, field.Name)
		}
	}
	if blank = s.classifierFields(); !s.options.Sheet {
		return append(shown, blank...), nil
	}
	if len(blank) > 0 {
		return shown, blank
	}
	name := "label"
	for s.site.Has(name) {
		name = "my_" + name
	}
	return shown, []string{name}
}

func (s *survey) shortOfSamples(got int, stopped Stopped) estimators.Finding {
	f := estimators.Finding{
		Found: fmt.Sprintf("Only %d of the %d samples were drawn.", got, s.options.N),
		Means: "The run ended first; those drawn are still a random sample.",
		Do:    "Run again to go on, with larger budgets if you gave any.",
	}
	if stopped == StoppedBudget && s.where != nil {
		f.Means = fmt.Sprintf("Few %s pass --where, and without a budget only %d are looked at for each sample. Those drawn are still a random sample.", s.traits.Unit, poolFactor)
		f.Do = "To look further, give a larger --budget, or --posts-budget and --classify-budget where those are spent."
	}
	if stopped == StoppedExhausted {
		f.Means, f.Do = "There are no more: the sample is the whole population.", "Leave out --distinct to draw with replacement."
	}
	return f
}
