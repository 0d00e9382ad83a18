package estimators

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// frame is a simple random sample, without replacement, of the positions in a
// list of accounts.
type frame struct {
	// Size is the number of positions.
	Size int
	// Drawn is the node at each position drawn so far, in order. It is NoNode or
	// a closed node where the position holds no member of the population.
	Drawn []known.Node

	// used counts the drawn positions that samples have taken, and waiting is set
	// when the next sample has fallen on a position that is not drawn yet.
	used    int
	waiting bool
	members bool
	random  *rand.Rand
}

// drawFromFrame turns the positions drawn into samples, and reports whether there
// are as many as wanted. A draw with replacement repeats one of the m positions
// used so far with probability m/N, and else takes the next.
func (r *drawer) drawFromFrame() bool {
	f, d := &r.frame, &r.draws
	for len(d.nodes) < d.wanted && (f.used < f.Size || f.members && !r.plan.Distinct) {
		position := f.used
		if !f.waiting && !r.plan.Distinct {
			position = min(f.used, f.random.IntN(f.Size))
		}
		if f.waiting = position == len(f.Drawn); f.waiting {
			break
		}
		f.used = max(f.used, position+1)
		if v := f.Drawn[position]; v != known.NoNode && r.graph.WallOf(v) == known.NoWall {
			d.nodes, f.members = append(d.nodes, v), true
		}
	}
	return d.wanted > 0 && len(d.nodes) >= d.wanted
}

// frameGroups is the number of random groups behind a frame's intervals.
const frameGroups = 50

// Analyze gives each of m draws from N positions the weight N/m. The variance
// is the delete-a-group jackknife's (Kott 2001, J. Official Statistics 17(4)),
// times the finite population correction 1 − m/N.
func (r *drawer) Analyze() *Analysis {
	frame, g, a := &r.frame, r.graph, newAnalysis(r.graph)
	draws := float64(len(frame.Drawn))
	w := &weights.Sample{Sized: true, Exact: len(frame.Drawn) == frame.Size && frame.Size > 0}
	var positions []int
	for i, v := range frame.Drawn {
		switch {
		case v == known.NoNode:
		case g.WallOf(v) != known.NoWall:
			a.Walls[g.WallOf(v)] += 1 / draws
		default:
			w.Nodes, w.Full, positions = append(w.Nodes, v), append(w.Full, float64(frame.Size)/draws), append(positions, i)
		}
	}
	if len(w.Nodes) < 2 && !w.Exact {
		a.Findings = append(a.Findings, tooFewDraws(len(w.Nodes)))
		return a
	}
	if groups := min(frameGroups, len(frame.Drawn)); !w.Exact {
		w = weights.Jackknife(w.Nodes, groups, func(leftOut int) []float64 {
			left := len(frame.Drawn)
			if leftOut != weights.NoGroup {
				left -= (left - leftOut + groups - 1) / groups
			}
			kept := make([]float64, len(positions))
			for i, position := range positions {
				if position%groups != leftOut {
					kept[i] = float64(frame.Size) / float64(left)
				}
			}
			return kept
		})
		w.Scale, w.Sized = w.Scale*(1-draws/float64(frame.Size)), true
	}
	a.use(w)
	a.Size = frameSize(w, frame)
	return a
}

// frameSize scales Wilson's interval for the share of positions that hold a
// member, which has a width even when all the draws do.
func frameSize(w *weights.Sample, frame *frame) weights.Estimate {
	members, draws := float64(len(w.Nodes)), float64(len(frame.Drawn))
	if w.Exact {
		return w.Size()
	}
	unread := float64(frame.Size) - draws
	share := w.Wilson(members/draws, draws*float64(frame.Size)/unread)
	size := float64(frame.Size)
	return weights.Between(floats.Sum(w.Full), max(members, size*share.Low), min(members+unread, size*share.High))
}

func tooFewDraws(members int) Finding {
	return Finding{
		Found:      fmt.Sprintf("The draws from the frame found %d open accounts.", members),
		Means:      "That is too few to estimate anything; a site's index is read before the first draw.",
		Unreliable: true,
	}
}
