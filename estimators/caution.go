package estimators

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// conclude is how every walk's analysis ends. seen is the number of certain members.
func (a *Analysis) conclude(seen, unknown, trapping float64) {
	if a.widen(unknown, trapping); a.Sample.Sized {
		a.giveSize(seen)
	}
	if a.Steps < fewestTrusted {
		a.Findings = append(a.Findings, a.walks.tooFewSteps("for the intervals to be trusted"))
	}
}

// widen allows for communities that the walks have not entered, which a jackknife
// cannot see. unknown is the share of the population that no list has shown.
func (a *Analysis) widen(unknown, trapping float64) {
	w := a.Sample
	doubt := unknown * math.Sqrt(min(mostTrapping, max(0, trapping)))
	w.Scale *= square(tailFactor + trapFactor*doubt)
	if w.Unseen = unseenFactor * doubt / float64(a.Steps); w.Unseen > math.Ln2 {
		a.Findings = append(a.Findings, Finding{
			Found:      "The walks keep circling within small communities, and have passed through few of them.",
			Means:      "Whole parts of the network may be unseen, so the size may be far too low and other intervals may miss.",
			Pages:      a.walks.goOn(2 * w.Unseen / math.Ln2),
			Unreliable: true,
		})
	}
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

// The lags, in moves, over which a walk's returns show a community and not just triangles.
const (
	nearestTrail  = 8
	farthestTrail = 32
)

// trapping is the chance that a step leads back onto the walker's own trail of 8
// to 32 moves before, beyond what chance gives in a network of this volume. It is
// about 0.001 where walks mix fast, and 0.02 among small, tight communities.
func (r *walks) trapping(volume float64) float64 {
	const (
		mostSteps = 20_000
		// A long list is no trap, and takes long to scan.
		longestList = 200
	)
	onTrail := make([]uint8, r.graph.Len())
	var excess, steps float64
	for _, walk := range r.paths {
		moves, trail := movesOf(walk.nodes, mostSteps/len(r.paths)+4*farthestTrail), 0.0
		for t, v := range moves {
			if t >= nearestTrail {
				onTrail[moves[t-nearestTrail]]++
				trail += float64(r.graph.Degree(moves[t-nearestTrail]))
			}
			if t >= farthestTrail {
				onTrail[moves[t-farthestTrail]]--
				trail -= float64(r.graph.Degree(moves[t-farthestTrail]))
			}
			if slots := r.graph.Slots(v); slots != nil && len(slots.To) <= longestList {
				excess += shareOnTrail(slots, onTrail) - trail/volume
			}
		}
		for _, v := range moves {
			onTrail[v] = 0
		}
		steps += float64(len(moves))
	}
	return excess / steps
}

// movesOf returns a path's last nodes, without the steps that stayed.
func movesOf(path []known.Node, most int) (moves []known.Node) {
	for _, v := range path[max(0, len(path)-most):] {
		if len(moves) == 0 || moves[len(moves)-1] != v {
			moves = append(moves, v)
		}
	}
	return moves
}

func shareOnTrail(slots *known.Slots, onTrail []uint8) float64 {
	hits := 0
	for i, u := range slots.To {
		if state := slots.State(i); state == known.NoWall {
			hits += int(onTrail[u])
		}
	}
	return float64(hits) / float64(len(slots.To))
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
// number of certain members, and unknown as in [Analysis.widen].
func (r *walks) finish(a *Analysis, seen, unknown float64) {
	volume := math.Inf(1)
	if a.Sample.Sized {
		volume = floats.Dot(a.Sample.Full, a.Slots(a.Sample))
	}
	a.conclude(seen, unknown, r.trapping(volume))
	a.Findings = append(a.Findings, r.checkChains("their degrees", func(v known.Node) float64 {
		return math.Log(float64(r.graph.Degree(v)))
	})...)
}
