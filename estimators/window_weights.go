package estimators

import (
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// This file is the estimator of [Frame].

func (r *windowRun) Analyze() *Analysis {
	a := newAnalysis(r.graph)
	a.Route = ByFrame
	independent := r.shuffled || r.listed != nil
	if r.settled < fewestClusters && !r.Done() && (r.settled < 2 || !independent) {
		a.Findings = append(a.Findings, tooFewRead(r.settled, "parts of the frame"))
		return a
	}
	groups := min(blockCount, r.settled)
	if r.shuffled {
		groups = blockCount
	}
	rows := r.weighRows(groups)
	a.useOpen(rows)
	a.Size = r.boundSize(a.Sample, rows)
	a.counted = float64(len(a.Sample.Nodes))
	if r.cutShort {
		a.addShortfall("that its index should hold", float64(r.total)-rows.Sizes()[0])
	}
	if r.ofPosts() {
		r.weighAuthors(a)
	}
	return a
}

// weighRows weighs the rows of the complete clusters, closed accounts included.
func (r *windowRun) weighRows(groups int) *weights.Sample {
	clusters, all := r.clusters[:r.settled], float64(r.size())
	read := float64(len(clusters)) / all
	if r.plan.Sampling {
		rows, whole := r.allRowsIfDrained()
		if whole {
			return weights.Census(rows)
		}
		all, read = float64(r.count)*r.spacing(), 0
	}
	nodes := make([]known.Node, 0, r.graph.Len())
	var ledger weights.Ledger
	deal := Stream(r.plan.Seed, resampleStream)
	sizes, seen := make([]float64, groups), make([]bool, r.graph.Len())
	for j, c := range clusters {
		group := j * groups / len(clusters)
		sizes[group]++
		for _, v := range c.members {
			// A row that two windows show counts once, and a draw or a post each time.
			if v = r.graph.Real(v); seen[v] && !r.plan.Sampling && !r.ofPosts() {
				continue
			}
			if r.shuffled {
				// Each row is a cluster of its own. Dealing them at random keeps the variance of their number.
				group = deal.IntN(groups)
			}
			ledger.Add(weights.Entry{Row: len(nodes), Factor: group, Share: 1})
			nodes, seen[v] = append(nodes, v), true
		}
	}
	if read == 1 {
		return weights.Census(nodes)
	}
	if r.shuffled {
		sizes = slices.Repeat([]float64{float64(len(clusters)) / float64(groups)}, groups)
	}
	s := ledger.Jackknife(nodes, groups, func(leftOut int) []float64 {
		if leftOut == weights.NoGroup {
			return slices.Repeat([]float64{all / float64(len(clusters))}, groups)
		}
		byGroup := slices.Repeat([]float64{all / (float64(len(clusters)) - sizes[leftOut])}, groups)
		byGroup[leftOut] = 0
		return byGroup
	})
	if s.Sized = true; r.knowsTotal() {
		s.ScaleTo(slices.Repeat(weights.Statistic{float64(r.total)}, 1+groups))
	} else if r.listed == nil {
		doubtEvenSizes(s, len(clusters))
	}
	s.Shrink(math.Sqrt(1 - read))
	return s
}

// doubtEvenSizes gives the size a variance where all m clusters were equally large.
// Up to 3 in m of the others may not be (the rule of three), which is two standard errors.
func doubtEvenSizes(s *weights.Sample, clusters int) {
	const rounding = 1e-9
	sizes := s.Sizes()
	if s.Variance(sizes) > square(rounding*sizes[0]) {
		return
	}
	move := min(1, 1.5/float64(clusters)/math.Sqrt(s.Scale*float64(s.ReplicateCount())))
	for r := range s.ReplicateCount() {
		sizes[1+r] *= 1 + move*float64(1-r%2*2)
	}
	s.ScaleTo(sizes)
}

func (r *windowRun) allRowsIfDrained() (rows []known.Node, drained bool) {
	if !r.drained {
		return nil, false
	}
	rows, _ = r.allRows()
	for i, v := range rows {
		rows[i] = r.graph.Real(v)
	}
	rows, _ = distinctNodes(r.graph, rows)
	return rows, true
}

// knowsTotal reports whether the site's own total is that of the rows.
func (r *windowRun) knowsTotal() bool {
	return r.total > 0 && !r.cutShort && r.listed == nil
}

// boundSize keeps a width where every row read was alike: of n more rows, up to 3
// in n may differ (the rule of three).
func (r *windowRun) boundSize(open, rows *weights.Sample) weights.Estimate {
	e := open.Size()
	if open.Exact {
		return e
	}
	unread := max(0, rows.Sizes()[0]-float64(len(rows.Nodes)))
	margin, most := 3*unread/float64(len(rows.Nodes)), math.Inf(1)
	if r.knowsTotal() || r.listed != nil {
		most = rows.Sizes()[0]
	}
	if e.Value == 0 {
		return weights.Between(0, 0, margin)
	}
	return weights.Between(e.Value, max(0, min(e.Low, e.Value-margin)), min(most, max(e.High, e.Value+margin)))
}

func tooFewRead(count int, what string) Finding {
	return Finding{Found: fmt.Sprintf("Only %d %s have been read.", count, what), Means: "That is too few to estimate anything.", Unreliable: true}
}

// useOpen takes the open accounts among some rows as the sample. The others' weight gives the walls' shares.
func (a *Analysis) useOpen(rows *weights.Sample) {
	for i, v := range rows.Nodes {
		if wall := a.graph.WallOf(v); wall != known.NoWall {
			a.Walls[wall] += rows.Full[i]
		}
	}
	a.divideWalls(rows.Sizes()[0])
	a.use(rows.Filter(a.graph.IsOpen))
}
