package estimators

// blockCount is the number of blocks that the steps are cut into. Fewer would
// widen the intervals; more would let a block be shorter than the walk's memory.
const blockCount = 20

// samplerSteps is how many steps of a sampler go into the estimates beside its
// samples. It takes T·d_avg steps a sample, far more than those need.
const samplerSteps = 1 << 17

// step is one step of a walk: where it stood, and the slot that it drew. On a
// tidy site, where all slots are alike, that is given as the first.
type step struct {
	node Node
	slot int32
}

// noSlot is the slot of a walk's last step, which has drawn none.
const noSlot = -1

func (r *Run) drawn(s step) Wall { return r.Known.Slots(s.node).State(int(s.slot)) }

// blocks lays the walks end to end and cuts them into equal runs of steps. It
// leaves out the beginning of each walk, which is close to another's.
func (r *Run) blocks(mixingTime int) [][]step {
	var steps []step
	for _, walk := range r.Walks {
		if r.SamplesByRounds() && len(walk.Nodes) < pilotSteps/2 {
			// It has stayed beside the walk that it branched from.
			continue
		}
		taken := len(walk.settled())
		if r.plan.Sampling {
			taken = min(taken, samplerSteps/len(r.Walks))
		}
		for t := min(mixingTime, max(taken/8, 12), taken/2); t < taken; t++ {
			s := step{node: walk.Nodes[t]}
			if !r.Known.Access.Tidy {
				if s.slot = noSlot; t+1 < taken {
					s.slot = walk.Drawn[t]
				}
			}
			steps = append(steps, s)
		}
	}
	blocks := make([][]step, blockCount)
	for b := range blocks {
		blocks[b] = steps[b*len(steps)/blockCount : (b+1)*len(steps)/blockCount]
	}
	return blocks
}
