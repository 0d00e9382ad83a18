package estimators

import (
	"math"
	"time"
)

// This file holds what a question about posts, and not accounts, adds to the second stage.

// PostsImportance is [Importance] where each post counts. An account with n posts adds
// to the variance in proportion to n², so its best chance is in proportion to
// n/√pages (Neyman 1934). The classes are powers of two, up to 1.
func PostsImportance(posts float64) float64 {
	const keenest, usual, postsPerPage = 1 << 16, 100, 40
	if math.IsNaN(posts) {
		posts = usual
	}
	worth := func(n float64) float64 { return n / math.Sqrt(1+n/postsPerPage) }
	return math.Exp2(math.Round(math.Log2(worth(min(max(1, posts), keenest)) / worth(keenest))))
}

// FeedDepth is the most pages of one feed that a budget for posts allows. Keen
// posters write most posts, so their feeds are read as far as leaves room for others.
func FeedDepth(budget int) int {
	const fewestFeeds, leastDepth = 25, 10
	return min(budget, max(leastDepth, budget/fewestFeeds))
}

// CutFeed is a feed that was read from Newest back to Oldest, and goes on.
type CutFeed struct {
	Newest, Oldest time.Time
	// Read counts its posts that were read, and Declared all, or is NaN.
	Read     int
	Declared float64
}

// Unread stands in for the posts between a date and the oldest one read, since to
// leave them out would count keen posters too little. The account is taken to have
// posted alike and at the same rate, up to its declared number of posts. So each
// post that was read gets a twin: its weight, and the date of the i-th, are returned.
func (f CutFeed) Unread(since time.Time) (weight float64, date func(i int) time.Time) {
	seconds := func(from, to time.Time) float64 { return float64(to.Unix() - from.Unix()) }
	read := float64(f.Read)
	perSecond, unread := read/max(1, seconds(f.Oldest, f.Newest)), read
	if !since.IsZero() {
		unread = perSecond * max(0, seconds(since, f.Oldest))
	}
	if left := f.Declared - read; left > 0 && (left < unread || since.IsZero()) {
		unread = left
	}
	return unread / read, func(i int) time.Time {
		return time.Unix(f.Oldest.Unix()-int64((float64(i)+0.5)/read*unread/perSecond), 0).UTC()
	}
}
