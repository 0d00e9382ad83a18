// Package weights holds the weighted sample in which every crawl ends, and the
// statistics that are functions of it.
//
// A sample gives each account a weight: how many members of the population it
// stands for. It also has replicate weights. A statistic θ is computed under each
// set of weights, and its variance is
//
//	Scale · Σ_r (θ_r − θ)²
//
// So a new statistic needs no variance of its own, and a second stage takes one
// sample and returns another.
package weights

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// Sample is a weighted sample. Its methods take values that are parallel to
// Nodes, where NaN marks a node that has no answer or is outside the
// sub-population.
type Sample struct {
	Nodes []known.Node
	Full  []float64
	Scale float64
	// Unseen is added to the logarithm of a total's upper end, for the parts of
	// the network that a walk may have missed.
	Unseen float64
	// Sized is set when the weights sum to the population's size. Otherwise only
	// their ratios have a meaning.
	Sized bool
	// Exact is set when Nodes is the whole population.
	Exact bool

	// The replicates are either spelt out or factored.
	replicates [][]float64
	factored   *factored
}

// New returns a sample with the given weights, which are parallel to the nodes.
func New(nodes []known.Node, full []float64, replicates [][]float64, scale float64) *Sample {
	return &Sample{Nodes: nodes, Full: full, replicates: replicates, Scale: scale}
}

// ReplicateCount is the number of replicates.
func (s *Sample) ReplicateCount() int {
	if s.factored != nil {
		return s.factored.sets - 1
	}
	return len(s.replicates)
}

// Replicates returns the replicate weights. Those of a [Ledger] are spelt out by the
// first call, so for a part of a large sample, [Sample.Take] that part first.
func (s *Sample) Replicates() [][]float64 {
	if s.factored != nil {
		s.replicates, s.factored = s.factored.replicates(Positions(len(s.Nodes))), nil
	}
	return s.replicates
}

// Table is a sample with its accounts, which needs no crawl to be asked again.
// Its nodes are positions in Accounts.
type Table struct {
	Accounts []Account
	*Sample
}

// Account is what a crawl has read of one member of a sample.
type Account struct {
	// ID and Ref are as in [adapters.Profile].
	ID, Ref string
	// Degree is negative if no page has shown it.
	Degree int
	Fields adapters.Fields
	// Read is when the fields were fetched, if that is known.
	Read time.Time
}

// Census is the sample that holds a whole population.
func Census(nodes []known.Node) *Sample {
	return &Sample{Nodes: nodes, Full: slices.Repeat([]float64{1}, len(nodes)), Sized: true, Exact: true}
}

// Rows numbers so many rows, for a sample that is not of a crawl's nodes.
func Rows(count int) []known.Node {
	rows := make([]known.Node, count)
	for i := range rows {
		rows[i] = known.Node(i)
	}
	return rows
}

// NoGroup is what [Jackknife] leaves out for the full weights.
const NoGroup = -1

// Jackknife weighs the nodes from all the data, and then once without each of its
// G groups. The groups must be close to independent. Scale is (G − 1)/G (Kott
// 2001, J. Official Statistics 17(4)).
func Jackknife(nodes []known.Node, groups int, weigh func(leftOut int) []float64) *Sample {
	s := &Sample{Nodes: nodes, Full: weigh(NoGroup), Scale: jackknifeScale(groups)}
	for group := range groups {
		s.replicates = append(s.replicates, weigh(group))
	}
	return s
}

func jackknifeScale(groups int) float64 { return float64(groups-1) / float64(groups) }

// OfDraws is the jackknife of independent draws with the given weights. Every G-th
// draw is in one group, so that each is a cross section even of sorted draws.
func OfDraws(nodes []known.Node, weights []float64, mostGroups int) *Sample {
	groups := min(len(nodes), mostGroups)
	return Jackknife(nodes, groups, func(leftOut int) []float64 {
		kept := slices.Clone(weights)
		for i := leftOut; i != NoGroup && i < len(kept); i += groups {
			kept[i] = 0
		}
		return kept
	})
}

// Groups is the usual number of groups in a jackknife. Fewer would widen the
// intervals; more would make a walk's groups shorter than its memory.
const Groups = 20

// WithReplicates returns the sample, or for a census a copy whose replicates do not vary.
func (s *Sample) WithReplicates() *Sample {
	if !s.Exact {
		return s
	}
	flat := Jackknife(s.Nodes, Groups, func(int) []float64 { return s.Full })
	flat.Sized = s.Sized
	return flat
}

// Take returns a copy of the sample with the nodes at some positions only.
func (s *Sample) Take(positions []int) *Sample {
	part := s.like(take(s.Nodes, positions), take(s.Full, positions))
	if s.factored != nil {
		part.replicates = s.factored.replicates(positions)
	}
	for _, weights := range s.replicates {
		part.replicates = append(part.replicates, take(weights, positions))
	}
	return part
}

// like returns a sample of the same design, as yet without replicates.
func (s *Sample) like(nodes []known.Node, full []float64) *Sample {
	other := *s
	other.Nodes, other.Full, other.replicates, other.factored = nodes, full, nil, nil
	return &other
}

func take[T any](items []T, positions []int) []T {
	taken := make([]T, len(positions))
	for j, i := range positions {
		taken[j] = items[i]
	}
	return taken
}

// Join returns one sample of the nodes of two, whose replicates belong together.
func (s *Sample) Join(other *Sample) *Sample {
	joined := s.like(slices.Concat(s.Nodes, other.Nodes), slices.Concat(s.Full, other.Full))
	for r, weights := range s.Replicates() {
		joined.replicates = append(joined.replicates, slices.Concat(weights, other.Replicates()[r]))
	}
	return joined
}

// Filter returns the sample of the nodes that pass.
func (s *Sample) Filter(passes func(known.Node) bool) *Sample {
	if !slices.ContainsFunc(s.Nodes, func(v known.Node) bool { return !passes(v) }) {
		return s
	}
	positions := make([]int, 0, len(s.Nodes))
	for i, v := range s.Nodes {
		if passes(v) {
			positions = append(positions, i)
		}
	}
	if s.factored == nil {
		return s.Take(positions)
	}
	part := s.like(take(s.Nodes, positions), take(s.Full, positions))
	part.factored = s.factored.only(positions)
	return part
}

// Shrink multiplies every standard error by a factor of at most 1, such as the
// finite population correction. It moves the replicates towards the full weights.
func (s *Sample) Shrink(factor float64) {
	if s.factored != nil {
		s.factored.shrink(factor)
	}
	for _, weights := range s.replicates {
		for i, full := range s.Full {
			weights[i] = full + factor*(weights[i]-full)
		}
	}
}

// all returns the full weights, and then the replicates.
func (s *Sample) all() [][]float64 { return append([][]float64{s.Full}, s.Replicates()...) }

// Statistic is a figure under the full weights, and then under each replicate.
type Statistic []float64

// Of computes a statistic under each set of weights.
func (s *Sample) Of(statistic func(weights []float64) float64) Statistic {
	values := make(Statistic, 0, 1+s.ReplicateCount())
	for _, weights := range s.all() {
		values = append(values, statistic(weights))
	}
	return values
}

// Variance is a statistic's variance. It is NaN for a sample without replicates.
func (s *Sample) Variance(statistic Statistic) (variance float64) {
	if len(statistic) == 1 && !s.Exact {
		return math.NaN()
	}
	for _, value := range statistic[1:] {
		variance += s.Scale * square(value-statistic[0])
	}
	return variance
}

// Sizes is the sum of the weights.
func (s *Sample) Sizes() Statistic {
	if s.factored == nil {
		return s.Of(floats.Sum)
	}
	_, sizes := s.factored.sums(nil)
	return sizes
}

// Answered is the share of the population whose values are not NaN.
func (s *Sample) Answered(values []float64) float64 {
	_, weight := weightedSum(s.Full, values)
	return weight / floats.Sum(s.Full)
}

// ScaleTo multiplies each set of weights so that it sums to a size.
func (s *Sample) ScaleTo(sizes Statistic) {
	if s.factored == nil {
		for r, weights := range s.all() {
			rescale(weights, sizes[r])
		}
		return
	}
	ratios := slices.Repeat(Statistic{1}, len(sizes))
	for r, size := range s.Sizes() {
		if size != 0 {
			ratios[r] = sizes[r] / size
		}
	}
	floats.Scale(ratios[0], s.Full)
	s.factored.scale(ratios)
}

// sums returns the weighted sum of the values that are not NaN, and the sum of their weights.
func (s *Sample) sums(values []float64) (totals, sizes Statistic) {
	if s.factored != nil {
		return s.factored.sums(values)
	}
	for _, weights := range s.all() {
		total, size := weightedSum(weights, values)
		totals, sizes = append(totals, total), append(sizes, size)
	}
	return totals, sizes
}

func (s *Sample) totals(values []float64) Statistic {
	totals, _ := s.sums(values)
	return totals
}

// Means is the weighted mean of the values that are not NaN.
func (s *Sample) Means(values []float64) Statistic {
	totals, sizes := s.sums(values)
	return floats.DivTo(totals, totals, sizes)
}

// Pooled is the members of a sample that share a value.
type Pooled struct {
	Value      float64
	Accounts   int
	Weight     float64
	Replicates []float64
}

// Pool sums the weights by value, which loses nothing that a mean or a total and
// its variance depend on. The values come in ascending order.
func (s *Sample) Pool(values []float64) []Pooled {
	distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN))))
	pools := make([]Pooled, len(distinct))
	for at, value := range distinct {
		pools[at] = Pooled{Value: value, Replicates: make([]float64, s.ReplicateCount())}
	}
	for i, value := range values {
		if at, found := slices.BinarySearch(distinct, value); found {
			pools[at].Accounts++
			pools[at].Weight += s.Full[i]
			for r, weights := range s.Replicates() {
				pools[at].Replicates[r] += weights[i]
			}
		}
	}
	return pools
}

// rescale multiplies weights in place so that they sum to total, if they can.
func rescale(weights []float64, total float64) []float64 {
	if sum := floats.Sum(weights); sum != 0 {
		floats.Scale(total/sum, weights)
	}
	return weights
}

func weightedSum(weights, values []float64) (sum, weight float64) {
	for i, x := range values {
		if !math.IsNaN(x) {
			sum, weight = sum+weights[i]*x, weight+weights[i]
		}
	}
	return sum, weight
}

// Average is the weighted mean of the values that are not NaN.
func Average(weights, values []float64) float64 {
	sum, weight := weightedSum(weights, values)
	return sum / weight
}

func square(x float64) float64 { return x * x }
