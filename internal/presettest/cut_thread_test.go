package presettest

import (
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/poll"
)

// metOnLemmy leaves out those who have written only beyond a thread's hundredth page.
func metOnLemmy(n *adaptertest.Network, start int) []int {
	const served = 100 * 50
	lengths, listed := map[int]int{}, map[int]bool{}
	for _, m := range n.Messages() {
		if lengths[m.Thread]++; lengths[m.Thread] <= served {
			listed[m.Author] = true
		}
	}
	return slices.DeleteFunc(n.Met(start), func(account int) bool { return !listed[account] })
}

func TestTheUnservedEndOfAThreadIsMeasured(t *testing.T) {
	const seeds = 10
	n := adaptertest.GenerateForum(12_000, 1)
	site, start := openLemmy(t, n), n.Messages()[0].Author
	whole := truthOf(n, n.Met(start))
	want, mean := whole.size-float64(len(metOnLemmy(n, start))), 0.0
	o := poll.Options{Frame: poll.FrameNone, Starts: []string{adaptertest.Handle(start)}, Budget: 3000}
	for o.Seed = 1; o.Seed <= seeds; o.Seed++ {
		out := estimate(t, site, o)
		bounds := out.Estimates[0].Whole
		if len(out.Coverage) != 1 || bounds == nil || out.Walls[adapters.OneWay.String()] == 0 {
			t.Fatalf("seed %d: the cut went unnoticed: %v, walls %v", o.Seed, out.Coverage, out.Walls)
		}
		if float64(bounds.Low) > whole.fraction || float64(bounds.High) < whole.fraction {
			t.Errorf("seed %d: the bounds %v miss the site's %.3f", o.Seed, *bounds, whole.fraction)
		}
		mean += float64(out.Coverage[0].Missing.Value) / seeds
	}
	if mean < want/2 || mean > 2*want {
		t.Errorf("%.0f accounts are said to be missing, and %.0f are", mean, want)
	}
}
