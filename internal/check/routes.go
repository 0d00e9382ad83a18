package check

import (
	"cmp"
	"math"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// Route is one way to a sample: a walk, or draws from the site's index.
type Route struct {
	// Setup is the pages read before the first draw; NaN if that is not known.
	Setup float64
	// PerSample is the pages that one independent sample is worth after that.
	PerSample float64
	// Accounts is how many there are to draw from; 0 if that is not known.
	Accounts int
}

// Walk is a rule of thumb for what a walk costs: the medians of the best
// published estimators over seven public graphs, by what a list's entries show.
// Clustered networks cost several times as much.
func (f *Findings) Walk() Route {
	switch {
	case f.Traits.EntryCounts:
		return Route{PerSample: 3.5}
	case f.Traits.EntryFields:
		return Route{PerSample: 5}
	}
	return Route{PerSample: 7}
}

// Frame is what draws from the site's index cost, if it has one that is open.
func (f *Findings) Frame() (route Route, ok bool) {
	if f.Index == nil {
		return Route{}, false
	}
	index := f.Traits.Index
	rows := float64(cmp.Or(len(f.Index.Entries), index.PageSize))
	if route.Accounts = f.Index.Total; index.Members == "" {
		route.Accounts = cmp.Or(route.Accounts, f.Totals.Accounts)
	}
	if !index.Full && len(index.Shows) == 0 {
		route.PerSample = 1 / float64(max(1, f.Traits.LookupSize)) // the account's profile
	}
	if index.Kind != adapters.CursorIndex {
		const halvings = 15 // to find the index's end
		if route.PerSample += 1 / rows; f.Index.Total == 0 && index.Kind != adapters.ShuffledIndex {
			route.Setup = halvings
		}
		return route, true
	}
	if f.Index.Next == "" {
		route.Accounts = len(f.Index.Entries)
	}
	if route.Setup = math.Ceil(float64(route.Accounts) / rows); route.Accounts == 0 {
		route.Setup = math.NaN()
	}
	return route, true
}

// Margin is the half-width of a 95% interval for a share of one half after so
// many pages: 0 for a full count, +Inf if they do not reach the first draw, and
// NaN if that is not known.
func (r Route) Margin(budget int) float64 {
	left := float64(budget) - r.Setup
	if left <= 0 {
		return math.Inf(1)
	}
	return estimators.MarginOfDraws(left/r.PerSample, r.Accounts)
}
