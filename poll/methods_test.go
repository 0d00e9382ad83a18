package poll_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/poll"
)

var (
	accesses = []edgelist.Access{edgelist.Plain, edgelist.Batched, edgelist.Rich}
	social   = sync.OnceValue(func() *edgelist.Site {
		g := graph.Social(graph.SocialOptions{Nodes: 20_000}, rand.New(rand.NewPCG(1, 2)))
		return edgelist.New(g.Graph, edgelist.Plain, edgelist.Indicator("label", g.Label))
	})
)

func TestKatzirGivesTheSizeAndItsDepositOnEverySite(t *testing.T) {
	for _, access := range accesses {
		size := func(method string) (result, deposited float64) {
			r := estimate(t, social().As(access), poll.Options{Budget: 2000, SizeMethod: method, Deposit: true})
			for _, table := range r.Deposit {
				for _, row := range table.Rows {
					if table.Estimate.Kind == poll.KindSize {
						deposited += row.Weight * row.Value
					}
				}
			}
			return float64(find(t, r, poll.KindSize, "", "").Value), deposited
		}
		usual, _ := size("auto")
		if katzir, deposited := size("katzir"); math.Abs(katzir/usual-1) < 1e-6 || !(math.Abs(deposited/katzir-1) < 1e-9) {
			t.Errorf("%s: the size is %v by default, %v by katzir and %v in the deposit", access, usual, katzir, deposited)
		}
	}
}

func TestASampleThatDrewNothingIsUnreliable(t *testing.T) {
	if r := sample(t, social(), poll.Options{N: 200, Budget: 100}); len(r.Samples) > 0 || r.Verdict != poll.Unreliable {
		t.Errorf("%d samples, with the verdict %s", len(r.Samples), r.Verdict)
	}
}

func TestPublishedSamplersEstimateFromTheirOwnSamples(t *testing.T) {
	for _, method := range []string{"rejection", "max-degree"} {
		o := poll.Options{Method: method, Budget: 4000, MixingTime: 8, Fractions: []string{"label == 1"}}
		share := estimate(t, social(), o).Estimates[0]
		o.N, o.Fractions = 100_000, nil
		drawn, labelled := sample(t, social(), o).Samples, 0.0
		for _, account := range drawn {
			labelled += account.Fields.Get("label").Number
		}
		if want := labelled / float64(len(drawn)); !(math.Abs(float64(share.Value)-want) < 1e-9) {
			t.Errorf("%s estimates %v, and its %d samples give %v", method, share.Value, len(drawn), want)
		}
	}
}

func TestTheMeanOfTheDegreeIsTheAverageDegree(t *testing.T) {
	for _, access := range accesses {
		r := estimate(t, social().As(access), poll.Options{Budget: 1000, Means: []string{"degree"}})
		if mean, average := r.Estimates[0].Interval, find(t, r, poll.KindAvgDegree, "", "").Interval; mean != average {
			t.Errorf("%s: %+v and %+v", access, mean, average)
		}
	}
}

func TestAFifthStartHasItsSay(t *testing.T) {
	const half = 20_000
	g := graph.TwoCommunities(half, 10.0/half, 1, rand.New(rand.NewPCG(5, 6)))
	second := slices.Concat(make([]bool, half), slices.Repeat([]bool{true}, half))
	site := edgelist.New(g, edgelist.Plain, edgelist.Indicator("label", second))
	starts := []string{"1", "2", "3", "4", strconv.Itoa(half + 1)}
	r := estimate(t, site, poll.Options{Method: "reweighted", Starts: starts, Fractions: []string{"label == 1"}})
	if r.Verdict != poll.Unreliable || !warned(r, "disagree") {
		t.Errorf("the verdict is %s, with %v", r.Verdict, r.Warnings)
	}
}
