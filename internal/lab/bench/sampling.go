package bench

import (
	"context"
	"math"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// Sampling is the cost and quality of one sampler on one graph.
type Sampling struct {
	Graph  string
	Method string
	// Downloads and Requests are medians over the runs. Both include each sample's
	// own page, also where the sampler had no need to read it.
	Downloads, Requests float64
	// Label and Leaves are about the sample's share of labelled nodes, and of
	// nodes of degree 1.
	Label, Leaves Excess
}

// Excess is the error of a share in a sample, on the scale of independent draws.
type Excess struct {
	// Ratio is the mean squared error over p(1−p)/n, and Noise its standard error.
	Ratio, Noise float64
	Bias         float64
}

type drawn struct{ downloads, requests, label, leaves float64 }

func (r *Results) measureSampler(ctx context.Context, s *Subject, sampler string) error {
	o := r.Options
	runs, err := eachSeed(ctx, o, func(ctx context.Context, seed uint64) (drawn, error) {
		return s.runSampler(ctx, sampler, seed, o)
	})
	if err != nil {
		return err
	}
	r.Samplings = append(r.Samplings, Sampling{
		Graph: s.Name, Method: sampler,
		Downloads: median(each(runs, func(d drawn) float64 { return d.downloads })),
		Requests:  median(each(runs, func(d drawn) float64 { return d.requests })),
		Label:     excess(each(runs, func(d drawn) float64 { return d.label }), s.Truth.Fraction, o.Samples),
		Leaves:    excess(each(runs, func(d drawn) float64 { return d.leaves }), s.Truth.Leaves, o.Samples),
	})
	return nil
}

func (s *Subject) runSampler(ctx context.Context, sampler string, seed uint64, o Options) (drawn, error) {
	t := &trial{}
	err := t.begin(s, o.SampleAccess, named(sampler), estimators.Plan{Seed: seed, Sampling: true})
	if err != nil {
		return drawn{}, err
	}
	defer t.Close()
	if err := t.runTo(ctx, crawler.Limit{Samples: o.Samples}); err != nil {
		return drawn{}, err
	}
	g, samples := s.site.Graph(), t.Samples()[:o.Samples]
	unread := map[known.Node]bool{}
	var labelled, leaves float64
	for _, v := range samples {
		node, _ := g.Node(t.Graph().ID(v))
		labelled, leaves = labelled+indicator(s.label[node]), leaves+indicator(g.Degree(node) == 1)
		if !t.Graph().Downloaded(v) {
			unread[v] = true
		}
	}
	n := float64(len(samples))
	return drawn{float64(t.Graph().Tally().Downloaded + len(unread)), float64(t.Pages() + len(unread)), labelled / n, leaves / n}, nil
}

func excess(shares []float64, truth float64, samples int) Excess {
	errs := each(shares, func(share float64) float64 { return share - truth })
	found := score("", errs)
	ratio := found.RMSE * found.RMSE / (truth * (1 - truth) / float64(samples))
	return Excess{Ratio: ratio, Noise: 2 * found.Noise * ratio, Bias: found.Bias}
}

// Saving is the geometric mean of the reference's downloads over a sampler's, on
// the graphs that have a reference, and NaN if there are none.
func (r *Results) Saving(sampler string) float64 {
	var savings []float64
	for _, s := range r.Samplings {
		if saving := r.saving(s); s.Method == sampler && !math.IsNaN(saving) {
			savings = append(savings, saving)
		}
	}
	mean, _ := stats.GeometricMean(savings)
	return mean
}

func (r *Results) saving(s Sampling) float64 {
	if reference, given := r.Options.ReferenceDownloads[s.Graph]; given {
		return float64(reference) / s.Downloads
	}
	return math.NaN()
}
