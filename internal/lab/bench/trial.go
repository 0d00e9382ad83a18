package bench

import (
	"context"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

// trial is one crawl of a subject, with the labels that its pages have shown.
type trial struct {
	*crawler.Crawl
	labels    []float32
	exhausted bool
}

func (s *Subject) begin(access edgelist.Access, o crawler.Options) (*trial, error) {
	t := &trial{}
	o.Starts = []string{s.Start(o.Seed)}
	if s.walls != nil {
		// As on any edge list, no list is too long.
		o.MaxList = math.MaxInt32 - 1
	}
	o.Observe = func(v estimators.Node, p *adapters.Profile) {
		for int(v) >= len(t.labels) {
			t.labels = append(t.labels, float32(math.NaN()))
		}
		t.labels[v] = float32(p.Fields.Get(labelField).Number)
	}
	var err error
	t.Crawl, err = crawler.New(s.Site(access), o)
	return t, err
}

// label is NaN for a node whose fields were not paid for.
func (t *trial) label(v estimators.Node) float64 {
	if int(v) >= len(t.labels) {
		return math.NaN()
	}
	return float64(t.labels[v])
}

func (t *trial) runTo(ctx context.Context, limit crawler.Limit) error {
	stop, err := t.Run(ctx, limit)
	if stop == crawler.StopInterrupted {
		return ctx.Err()
	}
	t.exhausted = stop == crawler.StopExhausted
	return err
}

// answer is what `estimate` would print after so many pages.
type answer struct {
	pages  int
	byTask [taskCount]estimators.Estimate
	ok     bool
	// forecast is the pages at which the first margin should have halved.
	forecast int
}

func (t *trial) answer(s *Subject) answer {
	a := t.Analyze(estimators.SizeAuto)
	found := answer{pages: t.Pages(), forecast: a.PagesForHalf(s.tasks()[0] == Size)}
	found.byTask = [taskCount]estimators.Estimate{Fraction: estimators.Unknown(), Size: a.Size, AvgDegree: a.AvgDegree}
	findings := a.Findings
	if s.tasks()[0] == Fraction {
		values := make([]float64, len(a.Weights.Nodes))
		for i, v := range a.Weights.Nodes {
			values[i] = t.label(v)
		}
		found.byTask[Fraction] = a.Tuned(values).Share(values)
		findings = slices.Concat(findings, a.Check(values))
	}
	found.ok = !slices.ContainsFunc(findings, func(f estimators.Finding) bool { return f.Unreliable })
	return found
}

// runOurs reads one crawl at each cut. For a forecast it then goes on doubling,
// until the margin of every cut has halved.
func (s *Subject) runOurs(ctx context.Context, access edgelist.Access, seed uint64, o Options) ([]answer, error) {
	t, err := s.begin(access, crawler.Options{Method: o.Method, Seed: seed})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	var answers []answer
	cuts := o.cuts()
	for i := 0; i < len(cuts); i++ {
		if err := t.runTo(ctx, crawler.Limit{Pages: cuts[i]}); err != nil {
			return nil, err
		}
		answers = append(answers, t.answer(s))
		if i == len(cuts)-1 && seed-o.FirstSeed < uint64(o.ForecastSeeds) && !t.exhausted && s.awaitsHalving(answers, o) {
			cuts = append(cuts, 2*cuts[i])
		}
	}
	return answers, nil
}

// coreShare is the share of the budget that tours spend on their core.
const coreShare = 0.3

// runPublished returns the answers of every published method at each cut. One
// crawl serves all the cuts and methods of a walk; only tours depend on the budget.
func (s *Subject) runPublished(ctx context.Context, access edgelist.Access, seed uint64, cuts []int) ([][]estimators.Published, error) {
	answers := make([][]estimators.Published, len(cuts))
	run := func(baseline estimators.Baseline, from, to int) error {
		t, err := s.begin(access, crawler.Options{Method: estimators.Reweighted, Seed: seed, Baseline: baseline})
		if err != nil {
			return err
		}
		defer t.Close()
		for i := from; i < to; i++ {
			if err := t.runTo(ctx, crawler.Limit{Pages: cuts[i]}); err != nil {
				return err
			}
			answers[i] = append(answers[i], t.Walks().Published(t.label)...)
		}
		return nil
	}
	walks := []estimators.BaselineWalk{estimators.SimpleWalk, estimators.NonBacktrackingWalk, estimators.MetropolisWalk}
	if s.Site(access).Traits().LookupSize > 0 {
		walks = append(walks, estimators.LookupWalk)
	}
	for _, walk := range walks {
		if err := run(estimators.Baseline{Walk: walk}, 0, len(cuts)); err != nil {
			return nil, err
		}
	}
	for i, budget := range cuts {
		if err := run(estimators.Baseline{Walk: estimators.Tours, CorePages: int(coreShare * float64(budget))}, i, i+1); err != nil {
			return nil, err
		}
	}
	return answers, nil
}
