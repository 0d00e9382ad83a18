package estimators

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"gonum.org/v1/gonum/floats"
)

// fewestSteps is the number of steps below which nothing is estimated.
const fewestSteps = 2 * blockCount

// weigh fills in an analysis from the steps so far.
func (e *exploration) weigh(r *walks, a *Analysis) {
	if a.Steps -= len(e.visits) - len(e.countedVisits()); len(e.countedVisits()) < fewestSteps {
		a.Findings = append(a.Findings, r.tooFewSteps("to estimate anything"))
		return
	}
	t := e.newEstimator(blockCount)
	g := t.graph
	unprofiled := func(v known.Node) bool { return !g.Profiled(v) }
	l := t.byEntriesIfTrusted()
	if a.use(t.sample(l)); t.trustsEntries() && !g.EntriesSuffice() && slices.ContainsFunc(a.Sample.Nodes, unprofiled) {
		a.Visited = t.sample(t.byVisits())
		a.Visited.ScaleTo(a.Sample.Sizes())
	}
	if a.Walls, a.slotsTo = t.walls(), t.slotsTo; r.plan.Links {
		a.links = t.links
	}
	if e.overlong.joined > 0 && g.Tally().LongestUnread.Entries == 0 {
		delete(a.Walls, adapters.LongList)
	}
	a.byWalker = func() []*weights.Sample { return t.byWalker(e.first) }
	a.byTime = sync.OnceValue(func() *weights.Sample { return t.byTime(l) })
	a.entered = func(v known.Node) bool {
		return slices.ContainsFunc(slices.Collect(t.places(v)), func(p place) bool { return t.frontier.isRead(p, t.frontier.now()) })
	}
	a.counted = float64(len(a.Sample.Nodes)+len(t.frontier.members)) / 2
	seen := float64(len(a.Sample.Nodes))
	if g.Traits.Tidy {
		seen = max(seen, float64(len(t.frontier.members)))
	}
	switch met := t.met(); {
	case met < fewOverlaps && t.directory == nil:
		a.Size.Low = max(seen, a.Sample.Sizes()[0]/lowerBoundFactor)
		a.Findings = append(a.Findings, r.noOverlap(met))
	default:
		a.Sample.Sized = true
	}
	t.review(r, a, l, seen)
	a.Visited.Sized, a.Visited.Scale, a.Visited.Unseen = a.Sample.Sized, a.Sample.Scale, a.Sample.Unseen
}

// lowerBoundFactor turns a size that rests on one hit more than were seen into a
// bound: at that size, up to 4 hits have a chance below 2.5%.
const lowerBoundFactor = 4

// byWalker weighs the visits of each of the first walkers alone, with those that branched off it.
func (t *estimator) byWalker(families int) (all []*weights.Sample) {
	l := t.byVisits()
	for family := range families {
		own := l.Weigh(t.factorsOf(func(s *term) bool { return int(s.walker)%families == family }))
		all = append(all, &weights.Sample{Nodes: l.nodes, Full: own})
	}
	return all
}

// byTime weighs the steps of each period alone, after the burn-in.
func (t *estimator) byTime(l *ledger) *weights.Sample {
	first := slices.MinFunc(t.terms, func(a, b term) int { return a.number - b.number }).number
	last := slices.MaxFunc(t.terms, func(a, b term) int { return a.number - b.number }).number
	first = max(first, int(burnInShare*float64(last)))
	return l.Jackknife(l.nodes, blockCount, func(period int) []float64 {
		return t.factorsOf(func(s *term) bool {
			return period == weights.NoGroup || s.number >= first && (s.number-first)*blockCount/(1+last-first) == period
		})
	})
}

// factorsOf gives those of the full weights from the steps that pass.
func (t *estimator) factorsOf(passes func(*term) bool) []float64 {
	own := *t
	own.stepWeights, own.scales = [][]float64{slices.Clone(t.stepWeights[0])}, [][]float64{slices.Clone(t.scales[0])}
	for i := range t.terms {
		if !passes(&t.terms[i]) {
			own.stepWeights[0][i], own.scales[0][i] = 0, 0
		}
	}
	return own.factors(weights.NoGroup)
}

// met counts the steps that have found K.
func (t *estimator) met() (steps int) {
	for _, s := range t.terms {
		if s.hits > 0 && !s.jumped {
			steps++
		}
	}
	return steps + t.sharing
}

func (t *estimator) review(r *walks, a *Analysis, l *ledger, seen float64) {
	unknown := max(0.01, 1-float64(len(t.frontier.members))/a.Sample.Sizes()[0])
	chances := a.Steps
	if t.members != nil {
		chances += len(t.members.Nodes)
	}
	a.conclude(seen, unseenPart(unknown, chances))
	if t.find.pending || t.find.byLuck {
		a.Findings = append(a.Findings, r.foundLate(fmt.Sprintf("One list alone leads to %.0f%% of the accounts, and there may be more like it.", 100*t.find.share)))
	}
	if l.truncated > largeShare {
		a.Findings = append(a.Findings, Finding{
			Found:      fmt.Sprintf("A few accounts that walks seldom reach stood for so many others that %.0f%% of the weight was taken off them.", 100*l.truncated),
			Means:      "The estimates may give such accounts too little weight.",
			Pages:      r.goOn(3),
			Unreliable: true,
		})
	}
	if walls := floats.Sum(slices.Sorted(maps.Values(a.Walls))); walls > mostWalls {
		a.Findings = append(a.Findings, Finding{
			Found:      fmt.Sprintf("%.1f%% of the entries in lists lead nowhere that a walk can go.", 100*walls),
			Means:      "The steps have followed too few links for the intervals to be trusted.",
			Unreliable: true,
		})
	}
}

// find is the latest list that alone added a large share of the population. Earlier
// steps had only a slim chance of a huge credit for those accounts. They are right on
// average, but nearly always too low, so they are left out.
type find struct {
	share float64
	// at is the moment from which steps count.
	at moment
	// pending is set if the find came late, or an unread list would be another at the same yield.
	pending bool
	// byLuck is set if so few lists lead to it that others like it may have gone unseen.
	byLuck bool
}

func (t *estimator) lastFind(size float64) (f find) {
	history := t.frontier.history
	for m := len(history) - 1; m > 0 && f.at == 0; m-- {
		if share := (history[m].owned - history[m-1].owned) / size; share > largeShare {
			f = find{share: share, at: moment(m)}
		}
	}
	if f.at == 0 {
		return f
	}
	// perSlot is how many accounts each slot of its list stood for.
	perSlot := 1.0
	if i := slices.IndexFunc(t.frontier.read, func(p place) bool { return t.frontier.record(p).read == f.at }); i >= 0 {
		list := t.frontier.read[i]
		f.byLuck, perSlot = t.waysTo(list.node) < fewOverlaps, f.share*size/float64(t.length(list))
	}
	before := 0
	for _, s := range t.terms {
		if s.mark < f.at {
			before++
		}
	}
	if f.pending = float64(before) > latestFind*float64(len(t.terms)); f.pending {
		f.at = 0
	}
	if hubs := t.hubs.queue; t.profiles && len(hubs) > 0 && perSlot*t.promise(hubs[0].at) > largeShare*size {
		f.pending = true
	}
	return f
}

// waysTo counts the read lists that show an account, and that could have been reached
// without it. With n of them, another such account would have gone unseen with the chance e^−n.
func (t *estimator) waysTo(v known.Node) (ways int) {
	for _, p := range t.frontier.read {
		if t.slots(p.node) > 1 && slices.Contains(t.entries(p), v) {
			ways++
		}
	}
	return ways
}
