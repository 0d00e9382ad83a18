// Package adapters defines what crawlsample asks of a site. Each package below
// it implements [Site] for one kind of site.
//
// Invariants:
//   - One [Request] is one page: one unit of the budget and one cache entry.
//   - A site keeps no state between requests. Whatever a later request needs
//     travels in [Profile.Ref] or in a cursor, so that a crawl can be replayed
//     from the cache or spread over workers.
//   - A lasting refusal (deleted, hidden, opted out) is a page whose profile has
//     a [Wall]. An error means that the page could not be read, and is never
//     cached.
package adapters

import "context"

// Site is a network that can be read one page at a time.
type Site interface {
	// Traits describes the site. It sends no request.
	Traits() Traits
	// Read fetches one page. It is called from several goroutines at once.
	Read(ctx context.Context, req Request) (Page, error)
}

// Instant is a site that has some or all of its pages at hand, such as a cache
// or a graph in memory. The crawler reads those without starting a goroutine.
type Instant interface {
	// ReadNow returns the page if that takes no request. It may be called from
	// several goroutines at once.
	ReadNow(req Request) (page Page, ok bool, err error)
}

// Numbered is a site in memory whose accounts are numbered from 0. Its lists
// come as [Chunk.Numbers], which spares the crawler a copy and a hash per entry.
type Numbered interface {
	// Accounts is one more than the highest number.
	Accounts() int
	// Entry is what a list shows of an account.
	Entry(number int32) Profile
	// Number finds an account by its id.
	Number(id string) (number int32, ok bool)
}

// InMemory is a [Numbered] site with one list, which it can give whole at no cost.
type InMemory interface {
	Numbered
	// Neighbors returns the numbers that an account's pages list, in order. They are read-only.
	Neighbors(number int32) []int32
}

// Starter is a site that can propose where to start.
type Starter interface {
	DefaultStarts() []string
}

// Traits says what a site's pages reveal and what they cost.
type Traits struct {
	// Name is the preset's or adapter's name, as results show it.
	Name string
	// Unit names the nodes in the plural: "accounts", "pages".
	Unit string
	// Scope completes the sentence on the population with what the site leaves
	// out, such as "on this server only". It may be empty.
	Scope string
	// Fields are the names that expressions may use, besides id and degree.
	Fields []FieldSpec

	// Lists are an account's lists of neighbors.
	Lists []List
	// PageSize is the most entries that a page of a list holds; 0 if there is
	// no such limit or it is not known.
	PageSize int
	// RandomPages is set when any page of a list can be asked for by
	// [Request.Page]. It needs a PageSize and declared counts.
	RandomPages bool
	// KeyedLists is set when a list can also be read by [Request.Keys], each link
	// having a key such as the serial number of the follow. It needs declared counts.
	KeyedLists bool
	// ListsInProfile is set when the profile page also holds the first page of
	// one or more lists, so that asking for it is never wasted.
	ListsInProfile bool
	// Threads is set when accounts are linked through things that are none. The only
	// list then holds an account's threads, or a thread's accounts. A thread is read as
	// an account is, has no fields, and is known by its [ThreadPrefix].
	Threads bool
	// OneWay is set when a link need not be returned, as between web pages.
	OneWay bool
	// Tidy is set when every link is returned, every count is exact and there
	// are no walls, duplicates or aliases, as in an edge list.
	Tidy bool

	// EntryFields is set when list entries carry their account's fields, apart
	// from those marked [FieldSpec.ProfileOnly].
	EntryFields bool
	// EntryCounts is set when list entries carry the counts that their
	// account's own profile would give.
	EntryCounts bool
	// EntryWalls is set when a listed account that shows no wall has none.
	EntryWalls bool

	// LookupSize is the most ids that a [KindLookup] request takes; 0 if the
	// site has no such request.
	LookupSize int
	// Posts is set when the site answers [KindPosts].
	Posts bool
	// PostCount may name a numeric field that is 0 only if the account's feed is empty.
	PostCount string
	// LastPost may name a date field, after which the account has not posted. Allow
	// a day more, as some sites give no time of day. A missing date shows nothing.
	LastPost string
	// Totals is set when the site answers [KindTotals].
	Totals bool
	// ManyHosts is set when accounts live on many hosts, each with its own limit.
	// An entry then has counts only if it comes from the account's own host.
	ManyHosts bool
	// Index describes the site's own list of accounts, if it has one.
	Index Index
}

// List is one of an account's lists of neighbors.
type List struct {
	Name string
	// Inverse is the position in [Traits.Lists] of the list that holds the way
	// back: following for followers, and its own position for friends.
	Inverse int
}

// IndexKind says how a site's list of accounts is read with [KindIndex].
type IndexKind uint8

// The kinds of index. A page with a [Wall] says that the index is closed, or is
// not of the kind that the site's traits declare.
const (
	// NoIndex means that the site cannot be listed.
	NoIndex IndexKind = iota
	// CursorIndex is read from its start to its end, by cursor.
	CursorIndex
	// PagedIndex gives any page by [Request.Page]. Those past its end are empty.
	PagedIndex
	// KeyedIndex gives the accounts whose keys lie in [Request.Keys]. A key is a
	// lasting number such as a serial id, and keys may have gaps.
	KeyedIndex
	// ShuffledIndex is read as a [KeyedIndex], and its keys are uniform random
	// numbers below [ShuffledKeys]. So any run of its rows is a random sample.
	ShuffledIndex
	// SerialIndex gives by [Request.Page] the row with that number, if there is one.
	// Page 0 has no row, and the highest number as its [Chunk.Total].
	SerialIndex
)

// ShuffledKeys is the number of keys that a [ShuffledIndex] has room for.
const ShuffledKeys = 1_000_000_000_000

// Index describes a site's own list of accounts.
type Index struct {
	Kind IndexKind
	// PageSize is the most accounts that a page holds.
	PageSize int
	// Full is set when the entries are whole profiles, with all their fields.
	Full bool
	// Shows names the fields that the entries have although they are not Full. A
	// question about just those needs no profiles.
	Shows []string
	// Members is set for an index that holds only some accounts, such as an opt-in
	// directory. It names the yes-or-no field that is true for just those.
	Members string
	// PostCount is set for a paged or serial index whose rows are posts. Each entry is
	// then the author of the post at the same position in [Page.Feed]. It names the
	// numeric field that counts an account's posts in the index.
	PostCount string
	// Covers says who is in the index and who is not.
	Covers string
}
