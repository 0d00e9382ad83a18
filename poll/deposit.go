package poll

import (
	"maps"
	"math"
	"slices"
)

// depositTable pools a series by value, which loses nothing that its estimate
// and its variance depend on.
func depositTable(row Row, s series) DepositTable {
	pooled := map[float64]*DepositRow{}
	pools := make([]*DepositRow, len(s.values))
	for i, value := range s.values {
		if math.IsNaN(value) {
			continue
		}
		pool := pooled[value]
		if pool == nil {
			pool = &DepositRow{Value: value, Replicates: make([]float64, s.weights.ReplicateCount())}
			pooled[value] = pool
		}
		pool.Accounts++
		pool.Weight += s.weights.Full[i]
		pools[i] = pool
	}
	for r, weights := range s.weights.EachReplicate() {
		for i, pool := range pools {
			if pool != nil {
				pool.Replicates[r] += weights[i]
			}
		}
	}
	table := DepositTable{Estimate: row, Scale: s.weights.Scale, Unseen: s.weights.Unseen}
	for _, value := range slices.Sorted(maps.Keys(pooled)) {
		table.Rows = append(table.Rows, *pooled[value])
	}
	return table
}

// depositWhole adds the size or the average degree, where the weights give it.
// An estimator of its own may give a sharper figure that no weights reproduce.
func (t *tally) depositWhole(row Row) {
	p := t.crawledPanel(t.analysis.Weights)
	values := p.numbers(nil)
	if row.Kind == KindAvgDegree {
		p = t.crawledPanel(t.firstStage(needDegree))
		values = t.degrees(p.weights)
	}
	s := p.weigh(values)
	if math.Abs(s.estimate(row.Kind).Value/float64(row.Value)-1) < 1e-9 {
		t.deposit = append(t.deposit, depositTable(row, s))
	}
}
