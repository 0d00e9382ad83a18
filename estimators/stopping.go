package estimators

import "math"

// Checkpoints are page counts that do not depend on the run, from FirstCheckpoint
// on and each checkpointGrowth times the last.
const (
	FirstCheckpoint  = 50
	checkpointGrowth = 1.25
)

// NextCheckpoint returns the checkpoint that follows one.
func NextCheckpoint(pages int) int { return int(float64(pages) * checkpointGrowth) }

// MarginRule decides when a run may stop for having reached a margin. Stopping at
// the first narrow interval would pick out the variances that came out too low.
// So the check before must have been on course for it too.
type MarginRule struct{ onCourse bool }

// Earliest is the fewest pages at which the rule may be asked. Before that, a
// walk's interval is most likely to look narrow when it is wrong. Independent
// draws need no time to mix.
func (MarginRule) Earliest(walking bool) int {
	if walking {
		return 9 * FirstCheckpoint
	}
	return 2 * FirstCheckpoint
}

// Stops is asked at successive checkpoints. within reports whether all intervals
// are within so many times the margin.
func (r *MarginRule) Stops(within func(times float64) bool) bool {
	stops := r.onCourse && within(1)
	r.onCourse = within(math.Sqrt(checkpointGrowth))
	return stops
}
