package estimators

// draws collects samples in the order in which they were begun. The order of
// completion would favour the nodes that are cheap to reach.
type draws struct {
	wanted int
	// begun holds the draws not yet moved to samples; NoNode while under way.
	begun   []Node
	settled int
	samples []Node
	seen    map[Node]bool
}

// Want lets the walkers draw until there are so many samples.
func (r *Run) Want(samples int) { r.draws.wanted = samples }

// Samples returns the samples drawn so far. The slice is read-only.
func (r *Run) Samples() []Node { return r.draws.samples }

// begin reserves the next place among the samples, if another is wanted.
func (d *draws) begin() (ticket int, ok bool) {
	if len(d.samples)+len(d.begun) >= d.wanted {
		return 0, false
	}
	d.begun = append(d.begun, NoNode)
	return d.settled + len(d.begun) - 1, true
}

func (d *draws) finish(ticket int, v Node, distinct bool) {
	d.begun[ticket-d.settled] = v
	for ; len(d.begun) > 0 && d.begun[0] != NoNode; d.begun, d.settled = d.begun[1:], d.settled+1 {
		next := d.begun[0]
		if d.seen[next] {
			continue
		}
		if distinct {
			if d.seen == nil {
				d.seen = map[Node]bool{}
			}
			d.seen[next] = true
		}
		d.samples = append(d.samples, next)
	}
}
