package estimators

import "gonum.org/v1/gonum/floats"

// roundTally keeps the masses that rounds have laid. Rounds are dealt in turn into
// groups, which are independent.
type roundTally struct {
	rounds, finished int
	// rates is Σ 1/|K| in each group: the mass that every node expects from it.
	rates  [blockCount]float64
	masses []laidMass
}

type laidMass struct {
	node  Node
	group int32
	mass  float64
}

func (t *roundTally) begin(shown int) (group int) {
	group = t.rounds % blockCount
	t.rounds++
	t.rates[group] += 1 / float64(shown)
	return group
}

func (t *roundTally) add(group int, v Node, mass float64) {
	t.masses = append(t.masses, laidMass{v, int32(group), mass})
}

// weighRounds replaces the short plain walks' estimates by the rounds', in which a
// node's weight is its mass over Σ 1/|K|. A round that is under way has not laid all
// its mass, so that needs nearly all rounds to be finished.
func (a *Analysis) weighRounds(sizeMethod SizeMethod) {
	// The samples do not rest on the plain walks' agreement.
	a.Findings = nil
	tally := &a.run.rounds.tally
	if tally.finished < 5*blockCount || tally.finished < tally.rounds*19/20 || sizeMethod == SizeKatzir {
		return
	}
	vs := &visits{row: make([]int32, a.run.Known.Len()), byBlock: make([][]float64, blockCount)}
	for _, laid := range tally.masses {
		vs.include(laid.node)
	}
	for group := range vs.byBlock {
		vs.byBlock[group] = make([]float64, len(vs.nodes))
	}
	for _, laid := range tally.masses {
		vs.byBlock[laid.group][vs.row[laid.node]-1] += laid.mass
	}
	w, rate := vs.jackknife(), floats.Sum(tally.rates[:])
	floats.Scale(1/rate, w.Full)
	for group, weights := range w.Replicates {
		floats.Scale(1/(rate-tally.rates[group]), weights)
	}
	w.Sized = true
	a.Weights, a.Size = w, w.positive(w.replicate(w.sizes()))
	a.describeDegrees(w)
}
