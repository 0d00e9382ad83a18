package estimators

import (
	"math/rand/v2"
	"sort"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// place is what one step of [Auto] reads: one list of an account or, on a site
// whose lists show no profiles, all its lists.
type place struct {
	node known.Node
	list int32
}

// moment counts the lists that have been taken in. The walk's knowledge is kept
// with the moment at which it came, so that any earlier state of it can be used.
type moment int32

// never is the moment of what has not happened.
const never moment = 0

func (m moment) by(mark moment) bool { return m != never && m <= mark }

// frontier is the known set K: the accounts that the lists read so far have shown.
// Its places that are still unread are where tours begin.
type frontier struct {
	lists int
	// joined is by node, and places by node and list.
	joined packed.Array[moment]
	places packed.Array[placeRecord]
	// listings are linked lists, from each place's latest one back.
	listings packed.Array[listing]
	// members lists K, and read the places that have been read, in order.
	members []known.Node
	read    []place
	urn     urn
	// changes lists how the open slots of K's accounts have changed.
	changes packed.Array[slotChange]
	// history holds the totals at each moment.
	history []frontierTotals
}

type placeRecord struct {
	read moment
	// latest is a position in frontier.listings.
	latest int32
}

// listing is the count-th time that a list showed a place's account.
type listing struct {
	when           moment
	count, earlier int32
}

type slotChange struct {
	when  moment
	node  known.Node
	slots int32
}

type frontierTotals struct {
	// owned counts the members of K by the share 1/d of each that one list accounts
	// for, or whole where d is not known.
	owned float64
	// gained is the mass that has joined K, and spent the part of it that is no
	// longer open. slotsSpent counts the slots that are left out of a step's mass.
	gained, spent, slotsSpent float64
	// explained counts the slots of unread places that read lists account for.
	explained float64
	// openShares sums over so many lists the share of their entries that are no walls.
	openShares, lists float64
	// open and walls count the entries of all lists and windows that were read.
	open, walls float64
}

// openness is the share of the usual list that is no walls.
func (t frontierTotals) openness() float64 { return (1 + t.openShares) / (1 + t.lists) }

func newFrontier(lists int) *frontier {
	f := &frontier{lists: lists, history: make([]frontierTotals, 1)}
	f.listings.Append(listing{})
	return f
}

func (f *frontier) now() moment { return moment(len(f.history) - 1) }

// advance begins the next moment, and returns its totals for changing.
func (f *frontier) advance() *frontierTotals {
	f.history = append(f.history, f.history[f.now()])
	return f.latest()
}

func (f *frontier) latest() *frontierTotals { return &f.history[f.now()] }

func (f *frontier) has(v known.Node, mark moment) bool {
	return f.joined.Get(int(v)).by(mark)
}

func (f *frontier) record(p place) *placeRecord {
	return f.places.Reach(f.position(p))
}

func (f *frontier) position(p place) int { return int(p.node)*f.lists + int(p.list) }

func (f *frontier) isRead(p place, mark moment) bool {
	return f.places.Get(f.position(p)).read.by(mark)
}

// listed counts the read lists that had shown a place by some moment.
func (f *frontier) listed(p place, mark moment) int {
	l := f.listings.At(int(f.places.Get(f.position(p)).latest))
	for l.when > mark {
		l = f.listings.At(int(l.earlier))
	}
	return int(l.count)
}

func (f *frontier) join(v known.Node) {
	*f.joined.Reach(int(v)), f.members = f.now(), append(f.members, v)
}

func (f *frontier) markRead(p place) {
	f.record(p).read, f.read = f.now(), append(f.read, p)
}

func (f *frontier) addListing(p place) {
	record := f.record(p)
	f.listings.Append(listing{f.now(), f.listings.At(int(record.latest)).count + 1, record.latest})
	record.latest = int32(f.listings.Len() - 1)
}

// change adds to the open slots of one of K's accounts, or spends some of them.
func (f *frontier) change(v known.Node, slots int) {
	f.changes.Append(slotChange{f.now(), v, int32(slots)})
	if totals := f.latest(); slots > 0 {
		totals.gained += float64(slots)
	} else {
		totals.spent, totals.slotsSpent = totals.spent-float64(slots), totals.slotsSpent-float64(slots)
	}
}

// urn draws places in proportion to a weight.
type urn struct {
	places packed.Array[place]
	sums   packed.Array[float64]
	sum    float64
}

func (u *urn) add(p place, weight float64) {
	u.sum += weight
	u.places.Append(p)
	u.sums.Append(u.sum)
}

func (u *urn) total() float64 { return u.sum }

func (u *urn) draw(random *rand.Rand) place {
	point := random.Float64() * u.total()
	return *u.places.At(sort.Search(u.sums.Len(), func(i int) bool { return *u.sums.At(i) >= point }))
}
