package poll_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/poll"
)

func shares(samples []poll.Account, is func(*demo.Account) bool) (plain, weighted float64) {
	for _, a := range samples {
		if is(network().Account(a.ID)) {
			plain, weighted = plain+1, weighted+a.Weight
		}
	}
	return plain / float64(len(samples)), weighted / float64(len(samples))
}

func TestSamplesCarryTheirFields(t *testing.T) {
	site := cached(demoSite())
	r := sample(t, site, poll.Options{N: 50})
	for _, a := range r.Samples {
		if truth := network().Account(a.ID); a.Degree != truth.Degree() || a.Fields.Get("bio").Text != truth.Bio || a.Weight != 1 {
			t.Errorf("got %+v for %+v", a, truth)
		}
	}
	text := asJSON(t, r)
	if len(r.Samples) != 50 || r.Stopped != poll.StoppedSamples || site.kinds[adapters.KindPosts] > 0 || !strings.Contains(text, `"handle":`) ||
		r.Cost.DownloadsPerSample != poll.Number(r.Cost.NodesDownloaded)/50 {
		t.Errorf("got %s", text)
	}
}

func TestWeightsUndoPower(t *testing.T) {
	lowDegree := func(a *demo.Account) bool { return a.Degree() <= 5 }
	plain, weighted := shares(sample(t, demoSite(), poll.Options{N: 500, Power: 1}).Samples, lowDegree)
	if truth := population().Share(lowDegree); plain > truth/2 || math.Abs(weighted-truth) > 0.08 {
		t.Errorf("%.3f plain and %.3f weighted, for %.3f", plain, weighted, truth)
	}
}

func TestWeightsUndoPowerWithoutReplacement(t *testing.T) {
	all, weighted := tiny().Population(), 0.0
	const seeds = 10
	for seed := range uint64(seeds) {
		samples := sample(t, tiny().Site(), poll.Options{N: len(all) * 2 / 3, Power: 1, Distinct: true, Seed: seed}).Samples
		for _, a := range samples {
			weighted += a.Weight * float64(a.Degree) / float64(seeds*len(samples))
		}
	}
	truth := 0.0
	for _, a := range all {
		truth += float64(a.Degree()) / float64(len(all))
	}
	if math.Abs(weighted/truth-1) > 0.1 {
		t.Errorf("the weighted mean degree is %.2f, for %.2f", weighted, truth)
	}
}

func TestWeightsUndoStrata(t *testing.T) {
	samples := sample(t, demoSite(), poll.Options{N: 100, Stratify: "bot"}).Samples
	plain, weighted := shares(samples, isBot)
	if first, _ := shares(samples[:50], isBot); plain != 0.5 || math.Abs(weighted/population().Share(isBot)-1) > 0.4 || first < 0.2 || first > 0.8 {
		t.Errorf("strata: %.3f plain, %.3f weighted and %.3f in the first half", plain, weighted, first)
	}
}

func TestAShortSampleSaysSo(t *testing.T) {
	r := sample(t, tiny().Site(), poll.Options{N: 1000, Distinct: true})
	if len(r.Samples) != len(tiny().Population()) || r.Stopped != poll.StoppedExhausted || !warned(r, "of the 1000 samples") {
		t.Errorf("got %d samples, %s, %v", len(r.Samples), r.Stopped, r.Warnings)
	}
	for _, o := range []poll.Options{{N: 1000, Budget: 100}, {N: 5, Where: "followers < 0"}} {
		if r := sample(t, demoSite(), o); r.Stopped != poll.StoppedBudget || !warned(r, "samples were drawn") || !strings.Contains(asJSON(t, r), `"samples":[`) {
			t.Errorf("got %s", asJSON(t, r))
		}
	}
}

func TestASheetShowsPostsAndHidesPredictions(t *testing.T) {
	for _, c := range []struct {
		o     poll.Options
		blank []string
	}{
		{poll.Options{}, []string{"label"}},
		{poll.Options{Classifier: noisyClassifier}, []string{"favours", "rare"}},
		{poll.Options{Classifier: noisyClassifier, Stratify: "rare"}, []string{"favours", "rare"}},
	} {
		c.o.N, c.o.Sheet = 20, true
		r := sample(t, demoSite(), c.o)
		hidden := !strings.Contains(asJSON(t, r.Samples), `"rare":`) && !slices.Contains(r.Columns, "rare")
		if !slices.Equal(r.BlankColumns, c.blank) || !hidden || len(r.Samples) != 20 || slices.ContainsFunc(r.Samples, func(a poll.Account) bool { return a.Posts == nil }) {
			t.Errorf("%+v: got %v, %v and %s", c.o, r.Columns, r.BlankColumns, asJSON(t, r.Samples))
		}
	}
	r := sample(t, demoSite(), poll.Options{N: 20, Classifier: noisyClassifier})
	if !slices.Contains(r.Columns, "rare") || r.Samples[19].Fields.Get("rare").Type != adapters.Bool {
		t.Errorf("a plain sample lacks the classifier's fields: %v", r.Columns)
	}
}

func TestTooManyStrata(t *testing.T) {
	if _, err := poll.Sample(t.Context(), demoSite(), poll.Options{N: 20, Stratify: "handle"}); !adapters.IsBadInput(err) {
		t.Errorf("got %v", err)
	}
}
