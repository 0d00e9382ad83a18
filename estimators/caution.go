package estimators

import (
	"fmt"
	"math"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// conclude is how every walk's analysis ends. seen is the number of certain members,
// and unseen as in [unseenPart].
func (a *Analysis) conclude(seen, unseen float64) {
	a.Sample.Scale *= tailVariance + unseen
	if a.Sample.Unseen = math.Log1p(unseen); a.Sample.Sized {
		a.giveSize(seen)
	}
	if a.Steps < fewestTrusted {
		a.Findings = append(a.Findings, a.walks.tooFewSteps("for the intervals to be trusted"))
	}
}

// unseenPart allows for a community that no walker has entered, as a multiple of the rest.
// A jackknife cannot see it, and no page need show it. Only the share of the population
// that no list has shown can hide it, and each step or draw is a chance to enter it.
// The allowance falls with their square, as the evidence for a size lies in pairs of them.
func unseenPart(unknown float64, chances int) float64 {
	return unknown * min(1, square(unseenSteps/float64(chances)))
}

// giveSize sets the size from weights that sum to it. No end of it is below the
// number of members seen.
func (a *Analysis) giveSize(seen float64) {
	w := a.Sample
	e := w.Size()
	if e.High < seen {
		a.Findings = append(a.Findings, a.walks.foundLate(fmt.Sprintf("The crawl has seen %.0f members, where its steps suggest %.0f.", seen, e.Value)))
	}
	if e.Value < seen {
		e.Value, e.High = seen, e.High*seen/e.Value
	}
	// Only a full count can rule out one member more.
	e.Low, e.High = max(e.Low, seen), max(e.High, seen+1)
	if a.graph.Traits.OneWay {
		e.High = max(e.High, openAccountsSeen(a.graph))
	}
	a.Size, a.Seen = e, seen
}

func (r *walks) foundLate(found string) Finding {
	return Finding{
		Found:      found,
		Means:      "The walkers have only just entered a loosely linked part of the network, which the estimates give too little weight.",
		Pages:      r.goOn(3),
		Unreliable: true,
	}
}

// goOn advises a budget that is some times the pages read.
func (r *walks) goOn(times float64) int {
	return int(math.Ceil(min(max(times, 2), 100))) * r.graph.Pages()
}

// finish draws the intervals and diagnostics from a walk's weights. seen is the
// number of certain members.
func (r *walks) finish(a *Analysis, seen float64) {
	a.conclude(seen, unseenPart(1, a.Steps))
	a.Findings = append(a.Findings, r.checkChains("their degrees", func(v known.Node) float64 {
		return math.Log(float64(r.graph.Degree(v)))
	})...)
}
