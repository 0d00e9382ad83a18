package weights_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// twins returns one sample twice: from a ledger, and with every weight spelt out.
func twins(rows, entries int) (fromLedger, speltOut *weights.Sample) {
	const factorCount = 40
	random := rand.New(rand.NewPCG(1, 1))
	var ledger weights.Ledger
	var added []weights.Entry
	for i := range entries {
		added = append(added, weights.Entry{Row: i % rows, Factor: random.IntN(factorCount), Share: random.Float64()})
		ledger.Add(added[i])
	}
	factors := func(leftOut int) (all []float64) {
		for number := range factorCount {
			if all = append(all, float64(1+number)); number%weights.Groups == leftOut {
				all[number] = 0
			}
		}
		return all
	}
	return ledger.Jackknife(weights.Rows(rows), weights.Groups, factors), weights.Jackknife(weights.Rows(rows), weights.Groups, func(leftOut int) []float64 {
		byRow, byNumber := make([]float64, rows), factors(leftOut)
		for _, e := range added {
			byRow[e.Row] += e.Share * byNumber[e.Factor]
		}
		return byRow
	})
}

func TestALedgerAnswersAsItsWeightsWould(t *testing.T) {
	figures := func(whole *weights.Sample) []float64 {
		s := whole.Filter(func(v known.Node) bool { return v%7 != 0 })
		sizes := s.Sizes()
		floats.AddConst(100, sizes)
		s.ScaleTo(sizes)
		s.Shrink(0.8)
		values := make([]float64, len(s.Nodes))
		for i := range values {
			if values[i] = float64(i % 11); i%5 == 0 {
				values[i] = math.NaN()
			}
		}
		all := slices.Concat(whole.Sizes(), s.Sizes(), s.Means(values), s.Full, []float64{s.Scale})
		all = append(all, slices.Concat(s.Take([]int{9, 2, 2}).Replicates()...)...)
		return append(all, slices.Concat(s.Replicates()...)...)
	}
	for _, entries := range []int{1500, 2500, 30_000} {
		fromLedger, speltOut := twins(1500, entries)
		if !floats.EqualApprox(figures(fromLedger), figures(speltOut), 1e-10) {
			t.Errorf("with %d entries the two differ", entries)
		}
	}
}

func TestALedgerListsItsEntriesInOrder(t *testing.T) {
	want := []weights.Entry{{Row: 1, Factor: 4, Share: 0.5}, {Row: 0, Factor: 2, Share: 1}, {Row: 1, Factor: 0, Share: 2}}
	var ledger weights.Ledger
	for _, e := range want {
		ledger.Add(e)
	}
	if got := ledger.Entries(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
