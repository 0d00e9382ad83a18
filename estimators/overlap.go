package estimators

// overlap is how often the steps met the marked set, which tells the scale.
type overlap struct {
	// hits sums the slots into the set, and volume the set's degrees.
	hits, volume byBlock
	// hitsByTime and volumeByTime are the same sums, in the order of the pages.
	hitsByTime, volumeByTime [timeSlices]float64
	// met counts the steps with a hit, and squares sums their hits' squares.
	met     int
	squares float64
}

const timeSlices = 10

func (o *overlap) add(m moment, hits, volume float64) {
	o.hits[m.block] += m.hitWeight * hits
	o.volume[m.block] += m.hitWeight * volume
	o.hitsByTime[m.slice] += m.hitWeight * hits
	o.volumeByTime[m.slice] += m.hitWeight * volume
	if hits > 0 && m.hitWeight > 0 {
		o.met++
		o.squares += square(m.hitWeight * hits)
	}
}

// scale estimates S = Σ W(v) as volume/hits. One hit more, of the usual size,
// takes out the ratio's bias (Chapman 1951), and keeps it finite. That size comes
// from the hits themselves once there are enough.
func (o *overlap) scale(usualHit float64) (scales replicated) {
	hits, volume := o.hits.replicate(), o.volume.replicate()
	if o.met >= fewOverlaps && hits[0] > 0 {
		usualHit = min(usualHit, o.squares/hits[0])
	}
	for r := range scales {
		scales[r] = volume[r] / (max(0, hits[r]) + usualHit)
	}
	return scales
}
