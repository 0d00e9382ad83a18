package estimators

import (
	"cmp"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// timeline is a survey's ticks, weighted by their time and dealt into blocks.
//
// Each step gives an estimate of its own: the marked set counted exactly, and the
// rest from the step. Given the past it is unbiased, so the steps may be averaged
// with any weights, and their errors in different tours are uncorrelated.
type timeline struct {
	*survey
	// moments are parallel to the ticks that count, which come first.
	moments []moment
	// steps is the weight of the steps in each block.
	steps byBlock
}

// moment is a tick's part in the estimate.
type moment struct {
	// weight counts for the members outside the marked set, and hitWeight for the scale.
	weight, hitWeight float64
	// slice is the tenth of the pages in which it fell.
	block, slice uint8
}

// byBlock is a sum, split by block.
type byBlock [blockCount]float64

// replicated is a statistic from all blocks, followed by those that leave one out.
type replicated [1 + blockCount]float64

func (b *byBlock) replicate() (sums replicated) {
	for _, part := range b {
		sums[0] += part
	}
	for i, part := range b {
		sums[i+1] = sums[0] - part
	}
	return sums
}

// logVariance is the jackknife's variance of a positive statistic's logarithm.
func (r *replicated) logVariance() (variance float64) {
	for _, value := range r[1:] {
		variance += jackknifeScale * math.Pow(math.Log(value/r[0]), 2)
	}
	return variance
}

const jackknifeScale = (blockCount - 1.0) / blockCount

// A tick's weight rises from 0 to its full value between these shares of the pages.
const (
	weightFrom, weightFull = 0.005, 0.105
	hitsFrom, hitsFull     = 0.05, 0.45
)

// leavingStart is the number of first ticks, all close to the start, that tell nothing of the scale.
const leavingStart = 8 * fewestWalkers

// newTimeline weighs the ticks before end by their sharpness. The first pages
// count less, since they are close to the start, and least for the scale, since
// their few hits are a large share of a large network's.
func (s *survey) newTimeline(end int, sharpness func(epoch) float64) *timeline {
	l := &timeline{survey: s, moments: make([]moment, end)}
	pages := float64(s.paid.Pages())
	ramp := func(t *tick, from, full float64) float64 {
		return min(1, max(0, float64(t.pages)/pages-from)/(full-from))
	}
	ends := s.settledEnds()
	byWalker := make([]float64, len(s.roamers))
	last, sharp := epoch{-1, -1}, 0.0
	for i := range l.moments {
		t := &s.ticks[i]
		if i >= ends[t.walker] {
			continue
		}
		if t.mark != last {
			last, sharp = t.mark, sharpness(t.mark)
		}
		l.moments[i] = moment{weight: sharp * ramp(t, weightFrom, weightFull), hitWeight: sharp * ramp(t, hitsFrom, hitsFull)}
		if i < leavingStart {
			l.moments[i].hitWeight = 0
		}
		byWalker[t.walker] += l.moments[i].weight * float64(t.steps)
	}
	l.deal(byWalker)
	return l
}

// settledEnds returns for each walker the tick before which its steps count: up
// to the step that last waited for a page, for the reason given at [Walk.settled].
func (s *survey) settledEnds() []int {
	ends := make([]int, len(s.roamers))
	for number, r := range s.roamers {
		if ends[number] = len(s.ticks); r == nil || len(r.path.nodes)-r.path.paid > pauseEvery {
			continue
		}
		if next := slices.IndexFunc(s.ticks[r.paidTick:], func(t tick) bool { return t.walker == r.number }); next >= 0 {
			ends[number] = r.paidTick + next + 1
		}
	}
	return ends
}

// deal lays the walks end to end, each beside those that branched off it, and
// cuts them into blocks of equal weight.
func (l *timeline) deal(byWalker []float64) {
	order := make([]int, len(byWalker))
	for number := range order {
		order[number] = number
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(a%fewestWalkers, b%fewestWalkers) })
	total, reached := 0.0, make([]float64, len(byWalker))
	for _, number := range order {
		reached[number], total = total, total+byWalker[number]
	}
	if total == 0 {
		return
	}
	for i := range l.moments {
		t, m := &l.ticks[i], &l.moments[i]
		weight := m.weight * float64(t.steps)
		reached[t.walker] += weight
		m.block = uint8(min(blockCount-1, int(reached[t.walker]/total*blockCount)))
		m.slice = uint8(min(timeSlices-1, int(t.pages)*timeSlices/l.paid.Pages()))
		l.steps[m.block] += weight
	}
}

// all yields the ticks that have a weight.
func (l *timeline) all(yield func(*tick, moment) bool) {
	for i, m := range l.moments {
		if m.weight > 0 && !yield(&l.ticks[i], m) {
			return
		}
	}
}

// mean averages a function of the marks over the steps.
func (l *timeline) mean(of func(epoch) float64) (means replicated) {
	var sums byBlock
	for t, m := range l.all {
		sums[m.block] += m.weight * float64(t.steps) * of(t.mark)
	}
	above, below := sums.replicate(), l.steps.replicate()
	for r := range means {
		means[r] = above[r] / below[r]
	}
	return means
}

// newWeights returns weights of 0 for some nodes, and the same slices in the
// order of [replicated].
func newWeights(nodes []known.Node) (w *weights.Sample, rows [][]float64) {
	rows = make([][]float64, 1+blockCount)
	for r := range rows {
		rows[r] = make([]float64, len(nodes))
	}
	return &weights.Sample{Nodes: nodes, Full: rows[0], Replicates: rows[1:], Scale: jackknifeScale}, rows
}

// countKnown adds to each node of a growing set the share of the steps whose mark
// held it. The set's nodes come first in the rows.
func (l *timeline) countKnown(rows [][]float64, length func(epoch) int32) {
	shares := l.knownShares(length)
	for r, row := range rows {
		shares.addTo(row, r)
	}
}

// perStep divides a scale, which cannot be below the visited nodes' own part of it,
// by the weight of the steps.
func (l *timeline) perStep(scales replicated) replicated {
	least, steps := sumOfFirst(l.visited.mass, l.now().visited), l.steps.replicate()
	for r := range scales {
		if !(scales[r] > least) {
			scales[r] = least
		}
		scales[r] /= steps[r]
	}
	return scales
}
