package bench

import (
	"testing"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/estimators"
)

// The guards run seeded slices of the benchmark. A change to the walk draws new
// runs, so each limit lies about three standard errors beyond the measured
// figure, which `go test -v -run Guard` prints.
var leastGains = map[edgelist.Access][taskCount]float64{
	edgelist.Rich:    {Fraction: 2.7, Size: 2.6, AvgDegree: 1.5},
	edgelist.Batched: {Fraction: 1.85, Size: 0.95, AvgDegree: 1.15},
	edgelist.Plain:   {Fraction: 1.25, Size: 0.8, AvgDegree: 1.45},
}

const (
	mostMissRate = 0.10
	leastOK      = 0.62
	mostWidth    = 1.45

	leastSaving = 1.9
	mostExcess  = 1.5
)

func checkIntervals(t *testing.T, cs Cells) {
	t.Helper()
	n := cs.Tally()
	silent, ok := n.MissRate(), n.Share(n.OK)
	t.Logf("%s: %.3f of the sound rows miss, %.2f ok, width %.2f", cs[0].Task, silent, ok, cs.Width())
	if !(silent <= mostMissRate && ok >= leastOK) {
		t.Errorf("%s: want at most %v misses among sound rows, and at least %v sound", cs[0].Task, mostMissRate, leastOK)
	}
}

func TestGuardGainsAndIntervals(t *testing.T) {
	for _, task := range runPublic(t, estimatesOnly(48, 1000)).Cells.byTask() {
		checkIntervals(t, task)
		for _, cs := range task.compared().By(func(k Key) Key { return Key{Access: k.Access} }) {
			c := cs[0]
			t.Logf("%s, %s: gain %.2f, standard error %.0f%%", c.Task, c.Access, cs.Gain(), 100*cs.GainNoise())
			if least := leastGains[c.Access][c.Task]; !(cs.Gain() >= least) {
				t.Errorf("%s, %s: want a gain of at least %v", c.Task, c.Access, least)
			}
		}
	}
}

// Shorter walks are widened on purpose, for the communities that they may have missed.
func TestGuardWidthsAt3000Requests(t *testing.T) {
	const leastSound = 0.8
	cs := runPublic(t, estimatesOnly(12, 3000)).Cells
	if n := cs.Tally(); !(n.Share(n.OK) >= leastSound && cs.Width() <= mostWidth) {
		t.Errorf("%.2f of the rows are sound, at a width of %.2f; want at least %v, and at most %v", n.Share(n.OK), cs.Width(), leastSound, mostWidth)
	}
}

func TestGuardSamples(t *testing.T) {
	o := Defaults()
	o.Budgets, o.Seeds = nil, 40
	// SampLayer's downloads for 1,000 samples, measured with its authors' program.
	o.ReferenceDownloads = map[string]int{"github": 7827, "slashdot": 12290, "lastfm-asia": 7151}
	r := runPublic(t, o, "github", "slashdot", "lastfm-asia")
	excess := 0.0
	for _, s := range r.Samplings {
		excess += (s.Label.Ratio + s.Leaves.Ratio) / float64(2*len(r.Samplings))
	}
	t.Logf("%.2f times fewer downloads, at %.2f times the squared error of independent draws", r.Saving(estimators.Auto.Name), excess)
	if !(r.Saving(estimators.Auto.Name) >= leastSaving && excess <= mostExcess) {
		t.Errorf("want at least %v times fewer downloads, at no more than %v times the squared error", leastSaving, mostExcess)
	}
}
