package estimators

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// This file is the estimator of [Auto]. Step t stands on a place p with probability
// W(p)/S_t. It counts its known set K_t exactly, and estimates the rest from its list:
//
//	T(f) = Σ_{u∈K_t} f(u)  +  S_t/W(p) · Σ_{u∈N(p)∖K_t} f(u)/d(u)
//
// An account u is listed by d(u) slots, so each gives it the share 1/d(u) (Kurant et
// al. 2012). The share of a wall goes to the list's owner. K_t comes from the past
// alone, so once the walk has mixed a step has the total of f as its expectation (Des Raj 1956).
//
// S_t is not known. But the step has s open slots, of L − L_t in all lists not yet
// read, so that r_t = s/W(p) / (L − L_t) has the expectation 1/S_t. The estimate is the ratio
//
//	Σ_t g_t · [ r_t · Σ_{u∈K_t} f(u)  +  1/W(p) · Σ_{u∈N(p)∖K_t} f(u)/d(u) ]  /  Σ_t g_t · r_t
//
// A step's weight g_t is its burn-in factor times its [balance] factor. L, the network's
// number of slots, comes from capture and recapture: it is the value at which the
// steps find as many slots into K as K is known to have open.
//
// Where lists do not show who their entries are, K_t stands for the places read
// and N(p) for p itself. L then follows from the steps that land on listed accounts.

// term is a step's part in the estimate.
type term struct {
	*visit
	// number is its position in time, and block its group in the jackknife.
	number, block int
	// weight is its weight in the mean, before any balancing.
	weight float64
	// mass counts its open slots and hits those of them that lead into K, both over W(p).
	mass, hits float64
	totals     frontierTotals
}

// estimator turns an exploration's steps into weights.
type estimator struct {
	*terrain
	terms []term
	// closedShare is the share of the listed accounts that turn out to be closed.
	closedShare float64
	// misleading is set when the entries of lists cannot be taken for members.
	misleading bool
	// members is the directory's sample, and memberSlots their slots. Both may be nil.
	members     *weights.Sample
	memberSlots weights.Statistic
	// sharing counts the steps whose lists share an entry with K's.
	sharing int
	find    find
	// balance may be nil.
	balance *balance
	// stepWeights holds each step's weight in the mean, and scales that weight over
	// S_t. Both are for all blocks first, and then without each one.
	stepWeights, scales [][]float64
}

// newEstimator weighs the steps for the full weights, and for so many replicates.
func (e *exploration) newEstimator(replicates int) *estimator {
	t := e.roughEstimator()
	if t.find = t.lastFind(t.size()); t.find.at > 0 {
		t.terms = slices.DeleteFunc(t.terms, func(s term) bool { return s.mark < t.find.at })
	}
	if t.dealIntoBlocks(e.first); t.profiles {
		t.solve(0)
		t.balance = t.newBalance(t.scales[0])
	}
	t.solve(replicates)
	return t
}

// roughEstimator weighs all the steps as they are, which is enough for a size.
func (e *exploration) roughEstimator() *estimator {
	t := &estimator{terrain: e.terrain, closedShare: e.closed.share(), misleading: e.listsMislead()}
	if t.directory != nil {
		t.members = t.directory.sample()
		degrees := make([]float64, len(t.members.Nodes))
		for i, v := range t.members.Nodes {
			degrees[i] = float64(t.slots(v))
		}
		t.memberSlots = t.members.Of(func(w []float64) float64 { return floats.Dot(w, degrees) })
	}
	visits := e.countedVisits()
	t.terms = make([]term, len(visits))
	for i, v := range visits {
		// The first steps are close to the start, so their weight rises from 0.
		t.terms[i] = t.newTerm(v, i, min(1, float64(1+i)/(burnInShare*float64(len(visits)))))
	}
	t.solve(0)
	return t
}

// solve finds L, and from it the steps' scales, for the full weights and so many replicates.
func (t *estimator) solve(replicates int) {
	t.stepWeights, t.scales = nil, nil
	var slots weights.Statistic
	for leftOut := weights.NoGroup; leftOut < replicates; leftOut++ {
		t.stepWeights = append(t.stepWeights, t.weighSteps(leftOut))
		slots = append(slots, t.findSlots(t.stepWeights[1+leftOut], t.slotsIntoK(leftOut)))
	}
	if !t.profiles && t.regenerates && replicates > 0 {
		slots = t.blendWithSharedEntries(slots)
	}
	for r, stepWeights := range t.stepWeights {
		t.scales = append(t.scales, t.scalesAt(slots[r], stepWeights))
	}
}

func (t *estimator) newTerm(v *visit, number int, weight float64) term {
	s := term{visit: v, number: number, weight: weight, totals: t.frontier.history[v.mark]}
	if t.frontier.isRead(v.at, v.mark) {
		return s
	}
	if s.mass = v.slots; t.profiles {
		for _, u := range v.entries {
			if q, open := t.across(v.at, u); open && t.frontier.isRead(q, v.mark) {
				s.mass--
			}
		}
		t.overHits(v, func(_ known.Node, slots float64) { s.hits += slots })
	} else if t.isKnown(v.at.node, v.mark) && !v.listedOnly {
		s.hits = 1
	}
	s.mass, s.hits = s.mass*v.inverse, s.hits*v.inverse
	return s
}

// overHits calls each for a step's open slots into K. A wall leads to its owner.
func (t *estimator) overHits(v *visit, each func(to known.Node, slots float64)) {
	if !t.frontier.isRead(v.at, v.mark) {
		t.overSlots(v, func(q place, slots float64) {
			if t.isKnown(q.node, v.mark) && !t.frontier.isRead(q, v.mark) {
				each(q.node, slots)
			}
		})
	}
}

// overSlots calls each with the places that a step's slots list. Walls list their own.
func (t *estimator) overSlots(v *visit, each func(q place, slots float64)) {
	walls := v.slots
	for _, u := range v.entries {
		if q, open := t.across(v.at, u); open {
			walls--
			each(q, 1)
		}
	}
	if walls > 0 {
		each(v.at, walls)
	}
}

// dealIntoBlocks lays the walks end to end, each beside those that branched off
// it, and cuts them into blocks of equal weight.
func (t *estimator) dealIntoBlocks(families int) {
	slices.SortFunc(t.terms, func(a, b term) int {
		return cmp.Or(cmp.Compare(a.walker%int32(families), b.walker%int32(families)), cmp.Compare(a.walker, b.walker), cmp.Compare(a.number, b.number))
	})
	var total, reached float64
	for _, s := range t.terms {
		total += s.weight
	}
	for i := range t.terms {
		t.terms[i].block = min(blockCount-1, int(reached/total*blockCount))
		reached += t.terms[i].weight
	}
}

// weighSteps returns each step's weight in the mean, without one block.
func (t *estimator) weighSteps(leftOut int) []float64 {
	stepWeights := make([]float64, len(t.terms))
	for i, s := range t.terms {
		if s.block != leftOut {
			stepWeights[i] = s.weight
		}
	}
	if t.balance != nil {
		factors := t.balance.factors(leftOut)
		for i := range stepWeights {
			stepWeights[i] *= factors[t.balance.runOf[i]]
		}
	}
	return stepWeights
}

// overlap returns how much of K a step found, and how much there was to find.
type overlap func(term int) (found, amount float64)

// slotsIntoK is the overlap of open slots or, for bare lists, of listed accounts.
// Those of closed accounts can never be found, and are taken off.
func (t *estimator) slotsIntoK(leftOut int) overlap {
	return func(i int) (found, amount float64) {
		s := &t.terms[i]
		if amount = s.totals.gained - s.totals.spent; t.members != nil {
			amount += t.memberSlots[1+leftOut]
		}
		return s.hits, max(0, amount-t.closedShare*(amount+s.totals.explained))
	}
}

// findSlots solves for the L at which the steps are expected to find what they did.
func (t *estimator) findSlots(stepWeights []float64, o overlap) (slots float64) {
	var found, squares, least, inverses, steps float64
	expected := make([]float64, len(t.terms))
	for i, s := range t.terms {
		own, amount := o(i)
		weight := stepWeights[i]
		least, expected[i] = max(least, 1+s.totals.slotsSpent+s.totals.gained-s.totals.spent), weight*s.mass*amount
		found, squares = found+weight*own, squares+square(weight*own)
		inverses, steps = inverses+weight*s.inverse, steps+weight
	}
	// One find more, of the usual size, reduces the ratio's bias (Chapman 1951).
	if found > 0 {
		found += squares / found
	} else {
		found = inverses / steps
	}
	// This is Newton's method on 1/Σ(expected_t/(L − L_t)), which is nearly straight.
	const rounds = 6
	slots = least
	for range rounds {
		var sum, slope float64
		for i := range t.terms {
			left := 1 / (slots - t.terms[i].totals.slotsSpent)
			sum, slope = sum+expected[i]*left, slope+expected[i]*left*left
		}
		if slope > 0 {
			slots = max(least, slots+(sum/found-1)*sum/slope)
		}
	}
	return slots
}

// scalesAt returns each step's weight over S_t, for a number of slots L.
func (t *estimator) scalesAt(slots float64, stepWeights []float64) []float64 {
	scales := make([]float64, len(t.terms))
	for i := range scales {
		scales[i] = stepWeights[i] * t.terms[i].mass / (slots - t.terms[i].totals.slotsSpent)
	}
	return scales
}

// leaveOutBefore takes the first steps out of the full weights.
func (t *estimator) leaveOutBefore(steps int) {
	for i, s := range t.terms {
		if s.number < steps {
			t.stepWeights[0][i], t.scales[0][i] = 0, 0
		}
	}
}

// stepsSince sums, for each moment, the scales of the steps whose K was at least that late.
func (t *estimator) stepsSince(leftOut int) []float64 {
	since := make([]float64, t.frontier.now()+2)
	for i, scale := range t.scales[1+leftOut] {
		since[t.terms[i].mark] += scale
	}
	for m := t.frontier.now(); m >= 0; m-- {
		since[m] += since[m+1]
	}
	return since
}

// ledger holds the two parts of every account's weight. Its factors are those of
// the steps, and then those of the moments.
type ledger struct {
	weights.Ledger
	nodes []known.Node
	// row is each node's position in nodes, plus 1.
	row   []int32
	steps int
	// truncated is the share of the population that was taken off the credits.
	truncated float64
}

func (t *estimator) newLedger() *ledger {
	return &ledger{nodes: make([]known.Node, 0, len(t.frontier.members)), row: make([]int32, t.graph.Len()), steps: len(t.terms)}
}

// count adds a share that is counted exactly from a moment on.
func (l *ledger) count(v known.Node, from moment, share float64) {
	l.credit(v, l.steps+int(from), share)
}

// credit adds a share that a step has seen, over W(p).
func (l *ledger) credit(v known.Node, step int, share float64) {
	if l.row[v] == 0 {
		l.nodes = append(l.nodes, v)
		l.row[v] = int32(len(l.nodes))
	}
	l.Add(weights.Entry{Row: int(l.row[v] - 1), Factor: step, Share: share})
}

func (t *estimator) countingK() *ledger {
	l := t.newLedger()
	for _, v := range t.frontier.members {
		l.count(v, t.frontier.joined.Get(int(v)), 1)
	}
	return l
}

// trustsEntries reports whether accounts may be weighed from the lists that show them.
func (t *estimator) trustsEntries() bool { return t.profiles && !t.misleading }

func (t *estimator) byEntriesIfTrusted() *ledger {
	if t.trustsEntries() {
		// A place whose few links all lead to dear lists has a tiny W, and could outweigh
		// the rest. So the credits of n steps are truncated at 1/√n (Ionides 2008).
		return t.byEntries(1 / math.Sqrt(float64(len(t.terms))))
	}
	return t.byVisits()
}

// byEntries is the formula at the top, for lists that show profiles. No step gives
// one account more than some share of the population.
func (t *estimator) byEntries(mostShare float64) *ledger {
	l, size, factors := t.countingK(), t.size(), t.factors(weights.NoGroup)
	for i, s := range t.terms {
		t.overSlots(s.visit, func(q place, slots float64) {
			if !t.isKnown(q.node, s.mark) {
				credit := slots * t.share(q.node) * s.inverse
				if share := credit * factors[i] / size; share > mostShare {
					credit, l.truncated = credit*mostShare/share, l.truncated+share-mostShare
				}
				l.credit(q.node, i, credit)
			}
		})
	}
	return l
}

// byVisits weighs only the accounts whose own lists were read. Each list has its
// part of the account's slots as its share.
func (t *estimator) byVisits() *ledger {
	l := t.newLedger()
	for _, p := range t.frontier.read {
		if !t.inDirectory(p.node) {
			l.count(p.node, t.frontier.record(p).read, float64(t.length(p))*t.share(p.node))
		}
	}
	for i, s := range t.terms {
		if v := s.at.node; s.slots > 0 && !t.frontier.isRead(s.at, s.mark) && !t.inDirectory(v) {
			l.credit(v, i, s.slots*t.share(v)*s.inverse)
		}
	}
	return l
}

// byListings counts all that bare lists have named, although their fields are not
// known and some may be no members. That is enough to draw from.
func (t *estimator) byListings() *ledger {
	l := t.countingK()
	for i, s := range t.terms {
		if !t.isKnown(s.at.node, s.mark) {
			l.credit(s.at.node, i, s.inverse)
		}
	}
	return l
}

// factors averages the steps. An account's weight is the share of the steps that
// counted it exactly, plus its credits.
func (t *estimator) factors(leftOut int) []float64 {
	since := t.stepsSince(leftOut)
	factors := slices.Concat(t.stepWeights[1+leftOut], since)
	for i := range factors {
		factors[i] /= since[0]
	}
	return factors
}

// sample is the weighted sample of the open accounts, with the directory's.
func (t *estimator) sample(l *ledger) *weights.Sample {
	s := l.Jackknife(l.nodes, blockCount, t.factors)
	s = s.Filter(t.graph.IsOpen)
	if t.members != nil {
		s = s.Join(t.members)
	}
	return s
}

// size estimates the population's size alone.
func (t *estimator) size() float64 {
	size := floats.Sum(t.byVisits().Weigh(t.factors(weights.NoGroup)))
	if t.members != nil {
		size += t.members.Sizes()[0]
	}
	return size
}
