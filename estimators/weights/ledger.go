package weights

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// Ledger gives each row's weight as a sum of shares of some common factors, such as
// the weight of a cluster or of a step:
//
//	w_i = Σ share · factor
//
// Replicates differ in the factors alone. So a sample of millions can keep its ledger
// in place of twenty weights a row, and sum under all of them in one pass.
type Ledger struct {
	// latest is each row's last entry, from which the others are linked. Entries count from 1.
	latest  packed.Array[int32]
	entries packed.Array[linkedEntry]
}

type linkedEntry struct {
	earlier, factor int32
	share           float64
}

// Entry is one term of a row's weight. Factor is a position among the factors.
type Entry struct {
	Row, Factor int
	Share       float64
}

// Add adds a term to a row's weight.
func (l *Ledger) Add(e Entry) {
	latest := l.latest.Reach(e.Row)
	l.entries.Append(linkedEntry{*latest, int32(e.Factor), e.Share})
	*latest = int32(l.entries.Len())
}

// from yields an entry and the earlier ones of its row, each with its position.
func (l *Ledger) from(latest int32) iter.Seq2[int32, *linkedEntry] {
	return func(yield func(int32, *linkedEntry) bool) {
		for latest > 0 {
			e := l.entries.At(int(latest - 1))
			if !yield(latest-1, e) {
				return
			}
			latest = e.earlier
		}
	}
}

// Entries returns the entries in the order in which they were added.
func (l *Ledger) Entries() []Entry {
	all := make([]Entry, l.entries.Len())
	for row := range l.latest.Len() {
		for at, e := range l.from(*l.latest.At(row)) {
			all[at] = Entry{row, int(e.factor), e.share}
		}
	}
	return all
}

// Weigh returns each row's weight under some factors.
func (l *Ledger) Weigh(factors []float64) []float64 {
	weights := make([]float64, l.latest.Len())
	for row := range weights {
		for _, e := range l.from(*l.latest.At(row)) {
			weights[row] += e.share * factors[e.factor]
		}
	}
	return weights
}

// Jackknife is the function [Jackknife] for the ledger's rows, given the factors
// without each group.
func (l *Ledger) Jackknife(nodes []known.Node, groups int, factors func(leftOut int) []float64) *Sample {
	full := factors(NoGroup)
	f := &factored{ledger: l, latest: make([]int32, len(nodes)), sets: 1 + groups, table: make([]float64, (1+groups)*len(full))}
	for row := range f.latest {
		f.latest[row] = *l.latest.At(row)
	}
	f.setFactors(0, full)
	for group := range groups {
		f.setFactors(1+group, factors(group))
	}
	s := &Sample{Nodes: nodes, Full: l.Weigh(full), Scale: jackknifeScale(groups), factored: f}
	// A long crawl of a small site has more entries and factors than weights.
	if 2*l.entries.Len()+len(f.table) > groups*len(nodes) {
		s.Replicates()
	}
	return s
}

// factored holds a sample's sets of weights as a ledger: the full ones, and then the replicates.
type factored struct {
	ledger *Ledger
	// latest is parallel to the sample's nodes.
	latest []int32
	// table holds each factor's value in each set, factor after factor.
	table []float64
	sets  int
}

func (f *factored) factor(number int) []float64 { return f.table[number*f.sets:][:f.sets] }

func (f *factored) setFactors(set int, factors []float64) {
	for number, value := range factors {
		f.factor(number)[set] = value
	}
}

// only returns a copy with the rows at some positions.
func (f *factored) only(positions []int) *factored {
	return &factored{f.ledger, take(f.latest, positions), slices.Clone(f.table), f.sets}
}

// replicates spells out the weights of the rows at some positions.
func (f *factored) replicates(positions []int) [][]float64 {
	replicates, own := make([][]float64, f.sets-1), make([]float64, f.sets)
	for r := range replicates {
		replicates[r] = make([]float64, len(positions))
	}
	for j, i := range positions {
		clear(own)
		for _, e := range f.ledger.from(f.latest[i]) {
			floats.AddScaled(own, e.share, f.factor(int(e.factor)))
		}
		for r, weights := range replicates {
			weights[j] = own[1+r]
		}
	}
	return replicates
}

// sums is [Sample.sums]. Without values, all count as 1.
func (f *factored) sums(values []float64) (totals, sizes Statistic) {
	byFactor := make([]struct{ total, size float64 }, len(f.table)/f.sets)
	for i, latest := range f.latest {
		x := 1.0
		if values != nil {
			x = values[i]
		}
		if answered(x) {
			for _, e := range f.ledger.from(latest) {
				byFactor[e.factor].total += e.share * x
				byFactor[e.factor].size += e.share
			}
		}
	}
	totals, sizes = make(Statistic, f.sets), make(Statistic, f.sets)
	for number, sum := range byFactor {
		floats.AddScaled(totals, sum.total, f.factor(number))
		floats.AddScaled(sizes, sum.size, f.factor(number))
	}
	return totals, sizes
}

// scale multiplies each set by its own number.
func (f *factored) scale(by Statistic) {
	for factor := range slices.Chunk(f.table, f.sets) {
		floats.Mul(factor, by)
	}
}

// shrink is [Sample.Shrink].
func (f *factored) shrink(by float64) {
	for factor := range slices.Chunk(f.table, f.sets) {
		for set, value := range factor {
			factor[set] = factor[0] + by*(value-factor[0])
		}
	}
}
