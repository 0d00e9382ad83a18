package estimators

import "math"

// PagesForHalf forecasts the pages, in all, after which a margin will be half as
// wide: that of the size, or else that of a fraction or a mean.
//
// Where the crawl is a sliver of the network, a mean's error falls as 1/√pages.
// It falls faster the more of the population is counted exactly. A size rests on
// pairs of pages, so that its error falls about as 1/pages at first.
func (a *Analysis) PagesForHalf(size bool) int {
	const (
		forSliver, forWhole = 4.0, 1.5
		forSize             = 2.7
	)
	known := 0.0
	if a.Size.Value > 0 {
		known = math.Pow(min(1, a.counted/a.Size.Value), 0.7)
	}
	factor := forSliver - (forSliver-forWhole)*known
	if size && a.run.Frame == nil {
		factor = min(factor, forSize)
	}
	return int(math.Ceil(factor * float64(a.run.Known.Pages)))
}
