package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/adapters"
)

// This file forecasts what a route costs before any crawl. It knows the price of a
// page's accounts exactly, and how alike they are by rule of thumb.

// Price is what one route charges for a share of one half, the hardest to measure.
type Price struct {
	// Setup is the pages read before the first draw, and PerDraw those that one
	// independent draw is worth after that.
	Setup, PerDraw float64
	// Whole is the pages of a full count, and 0 if that is not known.
	Whole float64
	// Least is the fewest pages at which a run may stop for its margin.
	Least float64
}

// usualLikeness is the intraclass correlation of neighbors in an index or a list.
const usualLikeness = 0.03

// WalkPrice depends on what a list's entries show. Clustered networks cost several times as much.
func WalkPrice(traits *adapters.Traits, plan *Plan) Price {
	p := Price{PerDraw: 7, Least: float64(MarginRule{}.Earliest(true))}
	switch {
	case traits.Threads:
		// On generated forums, a walk takes 2.5 times the requests of an index with two for each post.
		p.PerDraw = 2.5 * 2 * postsPerDraw
	case entriesShow(traits, plan) && traits.EntryCounts:
		p.PerDraw = 1.5
	case entriesShow(traits, plan) || traits.LookupSize > 0:
		p.PerDraw = 5
	}
	return p
}

// postsPerDraw is a guess at how many uniform posts are worth one uniform author.
const postsPerDraw = 5

// IndexPrice is that of an index whose pages hold so many rows, of a total that is
// 0 if it is not known. ok is false for one that must be read to its unknown end first.
func IndexPrice(traits *adapters.Traits, plan *Plan, rows, total int) (p Price, ok bool) {
	shown := indexShows(&traits.Index, plan)
	p = windowsPrice(traits, float64(rows), total, shown)
	switch traits.Index.Kind {
	case adapters.CursorIndex:
		return inOrder(p, traits, float64(rows), total, shown), total > 0
	case adapters.ShuffledIndex:
		p.Setup, p.PerDraw = 1, 1/(fill*float64(rows))+profilePrice(traits, shown)
	default:
	}
	if traits.Index.PostCount != "" {
		// What a full count takes is not known, as it reads each author once.
		p.PerDraw, p.Whole = p.PerDraw*postsPerDraw, 0
	}
	return p, true
}

// ListPrice is that of the audience in a list of some length.
func ListPrice(traits *adapters.Traits, plan *Plan, rows, length int) Price {
	p := windowsPrice(traits, float64(rows), length, entriesShow(traits, plan))
	if !traits.RandomPages && !traits.KeyedLists {
		return inOrder(p, traits, float64(rows), length, entriesShow(traits, plan))
	}
	return p
}

// PanelPrice is that of looking accounts up one by one, or in batches.
func PanelPrice(traits *adapters.Traits) Price {
	return Price{PerDraw: profilePrice(traits, false), Least: float64(MarginRule{}.Earliest(false))}
}

// windowsPrice charges each draw the design effect 1 + (m − 1)ρ of clusters of m (Kish 1965).
func windowsPrice(traits *adapters.Traits, rows float64, total int, shown bool) Price {
	const searchForEnd = 15
	members := max(1, fill*rows)
	if !shown {
		members = min(members, requestsPerCluster/profilePrice(traits, shown))
	}
	perAccount := 1/members + profilePrice(traits, shown)
	return Price{
		Setup: searchForEnd, PerDraw: perAccount * (1 + (members-1)*usualLikeness), Least: float64(MarginRule{}.Earliest(false)),
		Whole: math.Ceil(float64(total) * (1/max(1, rows) + profilePrice(traits, shown))),
	}
}

func inOrder(p Price, traits *adapters.Traits, rows float64, total int, shown bool) Price {
	p.Setup, p.PerDraw = math.Ceil(float64(total)/max(1, rows)), profilePrice(traits, shown)
	return p
}

func profilePrice(traits *adapters.Traits, shown bool) float64 {
	if shown {
		return 0
	}
	return 1 / float64(max(1, traits.LookupSize))
}

// IsLong reports whether so much is read before the first draw, or an unknown amount,
// that [Auto] would walk instead.
func (p Price) IsLong() bool { return !(p.Setup <= mostPagesInOrder) }

// FeedPrice is the pages of posts that one independent draw is worth. Many accounts
// have none, and a few have many. Posts of one author are alike, and a few write most.
func FeedPrice(sinceDate, perPost bool) float64 {
	switch {
	case perPost:
		return 2
	case sinceDate:
		return 1
	}
	return 0.7
}

// WithFeeds adds a second stage that reads so many pages for each account. The two
// stages' variances add up, so at their best split their prices' roots do (Neyman 1934).
func (p Price) WithFeeds(pages float64, accounts int) Price {
	if p.PerDraw = square(math.Sqrt(p.PerDraw) + math.Sqrt(pages)); p.Whole > 0 {
		p.Whole += pages * float64(accounts)
	}
	return p
}

// drawsPerMargin is the draws for a margin of 1: ¼·t², for the t of 20 replicates.
const drawsPerMargin = 0.25 * 2.093 * 2.093

// Pages is what a margin takes. A run is checked at steps, and so overshoots it.
func (p Price) Pages(margin float64) float64 {
	pages := max(p.Least, p.Setup+checkpointGrowth*p.PerDraw*drawsPerMargin/square(margin))
	if p.Whole > 0 {
		pages = min(pages, p.Whole)
	}
	return math.Ceil(pages)
}

// Margin is what so many pages buy: 0 for a full count, and +Inf if they do not reach the first draw.
func (p Price) Margin(pages float64) float64 {
	unread := 1.0
	if p.Whole > 0 {
		unread = max(0, 1-pages/p.Whole)
	}
	if unread > 0 && pages <= p.Setup {
		return math.Inf(1)
	}
	return math.Sqrt(unread * drawsPerMargin * p.PerDraw / max(1, pages-p.Setup))
}
