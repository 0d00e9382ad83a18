package bench

import (
	"context"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// trial is one crawl of a subject, with the labels that its pages have shown.
type trial struct {
	*crawler.Crawl
	labels    []float32
	values    []float64
	exhausted bool
}

// named returns a method whose name has been validated.
func named(name string) estimators.Method {
	method, _ := estimators.Named(name)
	return method
}

func (t *trial) begin(s *Subject, access edgelist.Access, method estimators.Method, plan estimators.Plan) (err error) {
	o := crawler.Options{Method: method, Plan: plan}
	o.Starts = []string{s.Start(o.Seed)}
	if s.walls != nil {
		// As on any edge list, no list is too long.
		o.MaxList = math.MaxInt32 - 1
	}
	o.Observe = func(v known.Node, p *adapters.Profile) {
		for int(v) >= len(t.labels) {
			t.labels, t.values = append(t.labels, float32(math.NaN())), append(t.values, math.NaN())
		}
		t.labels[v], t.values[v] = float32(p.Fields.Get(labelField).Number), p.Fields.Get(valueField).Number
	}
	t.Crawl, err = crawler.New(s.Site(access), o)
	return err
}

// label is NaN for a node whose fields were not paid for.
func (t *trial) label(v known.Node) float64 {
	if int(v) >= len(t.labels) {
		return math.NaN()
	}
	return float64(t.labels[v])
}

func (t *trial) value(v known.Node) float64 {
	if int(v) >= len(t.values) {
		return math.NaN()
	}
	return t.values[v]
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
	byTask [taskCount]weights.Estimate
	sound  [taskCount]bool
	// forecast is the pages at which the first margin should have halved.
	forecast int
}

func (t *trial) labelsOf(s *weights.Sample) []float64 {
	values := make([]float64, len(s.Nodes))
	for i, v := range s.Nodes {
		values[i] = t.label(v)
	}
	return values
}

func (t *trial) answer(s *Subject) answer {
	a, target := t.Analyze(), estimators.OfSize
	labels, values := t.labelsOf(a.Sample), each(a.Sample.Nodes, t.value)
	found := answer{pages: t.Pages()}
	found.byTask = [taskCount]weights.Estimate{Fraction: weights.Unknown(), Size: a.Size, AvgDegree: a.AvgDegree(), Mean: a.Sample.Mean(values)}
	checks := [taskCount][]estimators.Finding{Mean: a.Check(a.Sample, values)}
	if s.tasks()[0] == Fraction {
		found.byTask[Fraction], checks[Fraction], target = a.Sample.Share(labels), a.Check(a.Sample, labels), estimators.OfProfiles
	}
	for task, e := range found.byTask {
		found.sound[task] = e.Doubt == weights.NoDoubt &&
			!slices.ContainsFunc(slices.Concat(a.Findings, checks[task]), func(f estimators.Finding) bool { return f.Unreliable })
	}
	found.forecast = int(math.Ceil(a.TimesForHalf(target) * float64(t.Pages())))
	return found
}

// runOurs reads one crawl at each cut. For a forecast it then goes on doubling,
// until the margin of every cut has halved.
func (s *Subject) runOurs(ctx context.Context, access edgelist.Access, seed uint64, o Options) ([]answer, error) {
	t := &trial{}
	if err := t.begin(s, access, named(o.Method), estimators.Plan{Seed: seed}); err != nil {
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

// publishedAnswer is what one published method makes of one run. What it was not
// published to estimate is NaN.
type publishedAnswer struct {
	method string
	Truth
}

// runPublished returns the answers of every published method at each cut.
func (s *Subject) runPublished(ctx context.Context, access edgelist.Access, seed uint64, cuts []int) ([][]publishedAnswer, error) {
	answers := make([][]publishedAnswer, len(cuts))
	run := func(b estimators.Baseline, from, to int) error {
		t := &trial{}
		method := b.For(estimators.Study{Budget: cuts[from], Holds: func(v known.Node) bool { return t.label(v) == 1 }})
		if err := t.begin(s, access, method, estimators.Plan{Seed: seed}); err != nil {
			return err
		}
		defer t.Close()
		for i := from; i < to; i++ {
			if err := t.runTo(ctx, crawler.Limit{Pages: cuts[i]}); err != nil {
				return err
			}
			answers[i] = append(answers[i], t.published(b))
		}
		return nil
	}
	for _, b := range estimators.Baselines {
		// One crawl serves all the cuts, unless its path depends on the budget.
		served := len(cuts)
		if b.ByBudget {
			served = 1
		}
		for from := 0; from < len(cuts) && b.Suits(s.Site(access).Traits()); from += served {
			if err := run(b, from, from+served); err != nil {
				return nil, err
			}
		}
	}
	return answers, nil
}

func (t *trial) published(b estimators.Baseline) publishedAnswer {
	a := t.Analyze()
	answer := publishedAnswer{b.Name, Truth{Fraction: math.NaN(), Size: a.Size.Value, AvgDegree: math.NaN(), Mean: math.NaN()}}
	if b.Share {
		answer.Fraction = weights.Average(a.Sample.Full, t.labelsOf(a.Sample))
	}
	if b.AvgDegree {
		answer.AvgDegree = weights.Average(a.Sample.Full, a.Slots(a.Sample))
	}
	return answer
}
