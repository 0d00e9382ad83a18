package adapters

import "time"

// Kind says what a request asks for.
type Kind uint8

// The kinds of request.
const (
	// KindProfile asks for one account by id, handle or profile URL. The page's
	// profile holds its canonical id, which may differ from the one asked for.
	KindProfile Kind = iota
	// KindList asks for one page of one of an account's lists.
	KindList
	// KindLookup asks for the profiles of several accounts, by canonical id.
	// Those that the page leaves out are gone.
	KindLookup
	// KindPosts asks for one page of an account's own posts, newest first.
	KindPosts
	// KindIndex asks for one page of the site's list of all accounts.
	KindIndex
	// KindTotals asks how many accounts a host says it has. [Request.ID] is an
	// account on that host, or empty for the base host.
	KindTotals
)

// Request names one page.
type Request struct {
	Kind Kind
	ID   string
	// Ref is the account's latest [Profile.Ref], if any. It is a way to reach
	// the account, and no part of the page's identity.
	Ref string
	// List is a position in [Traits.Lists].
	List int
	// Cursor is the previous page's Next; empty for the first page.
	Cursor string
	// Page counts from 0, for sites whose pages can be read at random.
	Page int
	// Keys asks for a window of a [KeyedIndex], or of a list on a site with
	// [Traits.KeyedLists]. The reply holds no entry whose key lies outside it.
	Keys Span
	// IDs are the accounts of a [KindLookup].
	IDs []string
	// Refs are the [Request.Ref] of each of the IDs, or nil. A site that finds
	// accounts by name may have to read those without one singly.
	Refs []string
}

// Span is the keys from From up to, but not including, To. No key is negative, and
// a To of [math.MaxInt64] leaves the span open upwards.
type Span struct{ From, To int64 }

// Len is the number of keys in the span.
func (s Span) Len() int64 { return max(0, s.To-s.From) }

// Page is a parsed reply. Which parts are set depends on the request's kind.
type Page struct {
	// Profile answers [KindProfile]. For the other kinds only its Wall is read,
	// which says that the account or its list is closed.
	Profile Profile
	// Chunks hold one page of a list, a lookup or the index. A profile page may
	// bring the first chunk of any of its lists.
	Chunks []Chunk
	// Feed answers [KindPosts], and holds the rows of an index of posts.
	Feed Feed
	// Totals answers [KindTotals].
	Totals Totals
	// Fetched is when the page was read from the site. The cache sets it.
	Fetched time.Time
}

// Chunk is one page's worth of accounts.
type Chunk struct {
	// List is a position in [Traits.Lists].
	List    int
	Entries []Profile
	// Numbers stand in for Entries on a [Numbered] site. They are read-only.
	Numbers []int32
	// Next is the cursor of the following page, and empty on the last one.
	Next string
	// Rest is the part of [Request.Keys] that the page does not cover: its upper or
	// its lower end, whichever the site lists last. It is empty if nothing is left.
	Rest Span
	// Total is the length of the whole list where the page states it, else 0.
	Total int
}

// Profile is what a page shows of one account.
type Profile struct {
	// ID is canonical and lasts through a rename where the site allows that.
	ID string
	// Ref is whatever else the adapter needs to ask about the account, such as
	// its id on its home server. It may be empty.
	Ref string
	// Host is the account's home host, on a site with [Traits.ManyHosts].
	Host string
	// Wall is set when the account cannot be walked through. Such a profile
	// carries no fields.
	Wall Wall
	// Counts are the declared lengths of [Traits.Lists]; nil if not shown, and
	// negative for a list whose length is not declared. They are read-only.
	Counts []int
	Fields Fields
}

// Feed is one page of an account's own posts, without reposts.
type Feed struct {
	Posts []Post
	// Oldest is the date of the page's oldest item, reposts included.
	Oldest time.Time
	Next   string
}

// Post is one post, with its HTML already turned into text.
type Post struct {
	Text  string    `expr:"text"  json:"text"`
	Date  time.Time `expr:"date"  json:"date"`
	Lang  string    `expr:"lang"  json:"lang"`
	Reply bool      `expr:"reply" json:"reply"`
}

// Totals is what a host says of itself; 0 where it does not say.
type Totals struct {
	Accounts, ActiveMonth int
}

// Wall is the reason why a walk cannot pass through a slot.
type Wall uint8

// The kinds of wall. Crawl folders store these numbers: add new ones at the end.
const (
	NoWall      Wall = iota
	Gone             // deleted, suspended or unknown
	Hidden           // keeps its profile or its lists private
	OptedOut         // asks not to be crawled, also through robots.txt
	OutOfScope       // on another server, or not an account
	Unreachable      // its host or its page kept failing while others answered
	Unlisted         // counted, but not in the list
	LongList         // the way back is in a list too long to read
	OneWay           // the link is not returned
	Duplicate        // another address of a neighbor, or of the node itself
)

var wallNames = [...]string{
	"none", "gone", "hidden", "opted_out", "out_of_scope", "unreachable",
	"unlisted", "long_list", "one_way", "duplicate",
}

// String is the wall's name in results.
func (w Wall) String() string {
	if int(w) >= len(wallNames) {
		return "unknown"
	}
	return wallNames[w]
}
