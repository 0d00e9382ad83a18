package report

import (
	"fmt"
	"math"

	"github.com/crawlsample/crawlsample/poll"
)

// ranges is a table whose rows draw their intervals on one axis. Unlike a drawing,
// it keeps its text legible on a phone. Places on the axis are percentages of its
// width, and empty where unknown.
type ranges struct {
	Reference string
	Rows      []rangeRow
}

type rangeRow struct {
	line
	From, At, To string
}

func rangesOf(b block) ranges {
	low, high := math.Inf(1), math.Inf(-1)
	for _, l := range b.Lines {
		for _, n := range []poll.Number{l.estimate.Low, l.estimate.Value, l.estimate.High, b.Reference} {
			if n.Known() {
				low, high = min(low, float64(n)), max(high, float64(n))
			}
		}
	}
	if low == high {
		low, high = low-1, high+1
	}
	place := func(n poll.Number) string {
		if share := (float64(n) - low) / (high - low); poll.Number(share).Known() {
			return fmt.Sprintf("%.2f%%", 100*share)
		}
		return ""
	}
	table := ranges{Reference: place(b.Reference)}
	for _, l := range b.Lines {
		if l.Interval == unknown {
			l.Interval = ""
		}
		table.Rows = append(table.Rows, rangeRow{l, place(l.estimate.Low), place(l.estimate.Value), place(l.estimate.High)})
	}
	return table
}
