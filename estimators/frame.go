package estimators

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Frame is a simple random sample, without replacement, of the positions in a
// list of accounts.
type Frame struct {
	// Size is the number of positions.
	Size int
	// Drawn is the node at each position drawn so far, in order. It is NoNode or
	// a closed node where the position holds no member of the population.
	Drawn []Node

	// used counts the drawn positions that samples have taken, and waiting is set
	// when the next sample has fallen on a position that is not drawn yet.
	used    int
	waiting bool
	members bool
	random  *rand.Rand
}

// DrawFromFrame turns the positions drawn into samples, and reports whether there
// are as many as wanted. A draw with replacement repeats one of the m positions
// used so far with probability m/N, and else takes the next.
func (r *Run) DrawFromFrame() bool {
	f, d := r.Frame, &r.draws
	if f.random == nil {
		f.random = Stream(r.plan.Seed, 1)
	}
	for len(d.samples) < d.wanted && (f.used < f.Size || f.members && !r.plan.Distinct) {
		position := f.used
		if !f.waiting && !r.plan.Distinct {
			position = min(f.used, f.random.IntN(f.Size))
		}
		if f.waiting = position == len(f.Drawn); f.waiting {
			break
		}
		f.used = max(f.used, position+1)
		if v := f.Drawn[position]; v != NoNode && r.Known.Closed(v) == Open {
			d.samples, f.members = append(d.samples, v), true
		}
	}
	return d.wanted > 0 && len(d.samples) >= d.wanted
}

// frameGroups is the number of random groups behind a frame's intervals.
const frameGroups = 50

// weighDraws gives each of m draws from N positions the weight N/m. The variance
// is the delete-a-group jackknife's (Kott 2001, J. Official Statistics 17(4)),
// times the finite population correction 1 − m/N.
func (a *Analysis) weighDraws() {
	frame, known := a.run.Frame, a.run.Known
	draws := float64(len(frame.Drawn))
	w := &Weights{Sized: true, Exact: len(frame.Drawn) == frame.Size && frame.Size > 0}
	var positions []int
	for i, v := range frame.Drawn {
		switch {
		case v == NoNode:
		case known.Closed(v) != Open:
			a.Walls[known.Closed(v)] += 1 / draws
		default:
			w.Nodes, w.Full, positions = append(w.Nodes, v), append(w.Full, float64(frame.Size)/draws), append(positions, i)
		}
	}
	if len(w.Nodes) < 2 && !w.Exact {
		a.Findings = append(a.Findings, tooFewDraws(len(w.Nodes)))
		return
	}
	groups := min(frameGroups, len(frame.Drawn))
	for group := 0; group < groups && !w.Exact; group++ {
		left := len(frame.Drawn) - (len(frame.Drawn)-group+groups-1)/groups
		weights := make([]float64, len(w.Nodes))
		for i, position := range positions {
			if position%groups != group {
				weights[i] = float64(frame.Size) / float64(left)
			}
		}
		w.Replicates = append(w.Replicates, weights)
	}
	w.Scale = (1 - draws/float64(frame.Size)) * float64(groups-1) / float64(groups)
	a.Weights, a.EffectiveN = w, float64(len(w.Nodes))
	a.Size = frameSize(w, frame)
	a.describeDegrees(w)
}

// frameSize scales Wilson's interval for the share of positions that hold a
// member, which has a width even when all the draws do.
func frameSize(w *Weights, frame *Frame) Estimate {
	members, draws := float64(len(w.Nodes)), float64(len(frame.Drawn))
	if w.Exact {
		return exactly(members)
	}
	unread := float64(frame.Size) - draws
	share := wilson(members/draws, draws*float64(frame.Size)/unread, w.quantile())
	size := float64(frame.Size)
	return Estimate{floats.Sum(w.Full), max(members, size*share.Low), min(members+unread, size*share.High), math.NaN()}
}

func tooFewDraws(members int) Finding {
	return Finding{
		Found:      fmt.Sprintf("The draws from the frame found %d open accounts.", members),
		Means:      "That is too few to estimate anything; a site's index is read before the first draw.",
		Do:         "Run again with a larger --budget; the pages read so far are reused.",
		Unreliable: true,
	}
}
