package crawler

import (
	"math"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/packed"
)

const (
	// defaultMaxList is the longest list read by default where pages come only in order.
	defaultMaxList = 5000
	// defaultMaxRandomList bounds the memory of one list whose pages can be read at random.
	defaultMaxRandomList = 1_000_000
	// mostLists is how many lists fit the bits of account.listedIn.
	mostLists = 8
)

// ledger holds what the pages have shown: the ids and lists behind [estimators.Known].
type ledger struct {
	options  Options
	traits   adapters.Traits
	numbered adapters.Numbered
	maxList  int
	// entriesSuffice is set when a list entry shows all that a profile would.
	entriesSuffice bool

	known    *estimators.Known
	accounts []account
	// counts holds each node's declared length of each list, or -1.
	counts []int32
	// ids are numbered as the nodes are. A numbered site has numbers in their
	// place, and strangers leads from the few ids that it lacks to their nodes.
	ids       packed.Set
	strangers []estimators.Node
	// refOf holds each node's position in refs, plus 1.
	refs  packed.List
	refOf []int32
	// byNumber holds each number's node, plus 1.
	byNumber []int32
	// aliases lead from a node that turned out to be another address to the real one.
	aliases map[estimators.Node]estimators.Node
	// startAliases counts those that the user gave.
	startAliases int
	reading      map[estimators.Node]*lists
	hosts        map[string]*Host

	// pages are the asks committed, in order.
	pages   history
	lookups []adapters.Request
	index   index

	// scratch spares an allocation for each entry of a numbered site.
	scratch adapters.Profile

	// requested marks the nodes of which a page of their own was read, and downloaded counts them.
	requested  []bool
	downloaded int
	// unreachable counts the nodes and the later pages of lists that were given up.
	unreachable int
	// thorough is set once the frontier is being read, so the figures may be exact.
	thorough bool
	// untidy is set when a site that calls itself tidy has sent a list shorter than its count.
	untidy bool
}

// account is what the crawler keeps of each node.
type account struct {
	// source is the position in ledger.pages of the best page for its fields.
	source int32
	// number is a numbered site's, or else −1 less the position in ledger.ids.
	number int32
	// listedIn has a bit for each of its lists that a neighbor's list shows not to be empty.
	listedIn uint8
	// listed is set once an entry or a profile has shown it, and profiled for its own profile.
	listed, profiled bool
	// counted is set when all its counts are known.
	counted bool
}

func newLedger(site adapters.Site, o Options) *ledger {
	traits := site.Traits()
	l := &ledger{
		options: o, traits: traits, maxList: o.MaxList, entriesSuffice: traits.EntryFields,
		known:   &estimators.Known{Access: accessOf(traits)},
		aliases: map[estimators.Node]estimators.Node{},
		reading: map[estimators.Node]*lists{}, hosts: map[string]*Host{},
	}
	for _, field := range traits.Fields {
		l.entriesSuffice = l.entriesSuffice && !field.ProfileOnly
	}
	if l.numbered, _ = site.(adapters.Numbered); l.numbered != nil {
		l.byNumber = make([]int32, l.numbered.Accounts())
	}
	switch {
	case l.maxList > 0:
		// A limit puts walls into any site.
		l.known.Access.Tidy = false
		l.known.Access.EntryWalls = l.known.Access.EntryWalls && traits.EntryCounts
	case traits.Tidy:
		l.maxList = math.MaxInt32
	case traits.RandomPages:
		l.maxList = defaultMaxRandomList
	default:
		l.maxList = defaultMaxList
	}
	return l
}

func accessOf(traits adapters.Traits) estimators.Access {
	access := estimators.Access{
		PageSize: traits.PageSize, LookupSize: traits.LookupSize, RandomPages: traits.RandomPages && traits.PageSize > 0,
		EntryFields: traits.EntryFields, EntryDegrees: traits.EntryCounts, Tidy: traits.Tidy, Independent: traits.ManyHosts,
		ListsInProfile: traits.ListsInProfile, OneWay: traits.OneWay,
		// Without counts, a list too long to come back through is a wall that no entry shows.
		EntryWalls: traits.Tidy || traits.EntryWalls && traits.EntryCounts && !traits.OneWay,
	}
	for _, list := range traits.Lists {
		access.Inverse = append(access.Inverse, list.Inverse)
	}
	if traits.OneWay {
		// Only a whole list can show that a link is not returned.
		access.PageSize, access.RandomPages = 0, false
	}
	return access
}

func (l *ledger) add(number int32) estimators.Node {
	l.accounts = append(l.accounts, account{source: -1, number: number})
	l.requested = append(l.requested, false)
	for range l.traits.Lists {
		l.counts = append(l.counts, -1)
	}
	return l.known.Add()
}

// node returns the node of an id, which it adds if it is new.
func (l *ledger) node(id string) estimators.Node {
	if l.numbered != nil {
		if number, ok := l.numbered.Number(id); ok {
			return l.numberedNode(number)
		}
	}
	count := l.ids.Len()
	at := l.ids.Add([]byte(id))
	if at == count {
		if v := l.add(int32(-1 - at)); l.numbered != nil {
			l.strangers = append(l.strangers, v)
		}
	}
	if l.numbered != nil {
		return l.real(l.strangers[at])
	}
	return l.real(estimators.Node(at))
}

func (l *ledger) numberedNode(number int32) estimators.Node {
	if l.byNumber[number] == 0 {
		l.byNumber[number] = int32(l.add(number)) + 1
	}
	return estimators.Node(l.byNumber[number] - 1)
}

// real returns the node that v is another address of, or else v.
func (l *ledger) real(v estimators.Node) estimators.Node {
	if len(l.aliases) > 0 {
		if target, ok := l.aliases[v]; ok {
			return target
		}
	}
	return v
}

func (l *ledger) id(v estimators.Node) string {
	number := l.accounts[v].number
	if number >= 0 {
		return l.numbered.Entry(number).ID
	}
	return l.ids.At(int(-1 - number))
}

func (l *ledger) request(kind adapters.Kind, v estimators.Node) adapters.Request {
	req := adapters.Request{Kind: kind, ID: l.id(v)}
	if int(v) < len(l.refOf) && l.refOf[v] > 0 {
		req.Ref = l.refs.At(int(l.refOf[v] - 1))
	}
	return req
}

func (l *ledger) setRef(v estimators.Node, ref string) {
	if ref != "" {
		l.refs.Append([]byte(ref))
		l.refOf = append(l.refOf, make([]int32, max(0, int(v)+1-len(l.refOf)))...)
		l.refOf[v] = int32(l.refs.Len())
	}
}

func (l *ledger) countsOf(v estimators.Node) []int32 {
	n := len(l.traits.Lists)
	return l.counts[int(v)*n : (int(v)+1)*n]
}

// settled reports whether v is opened or closed.
func (l *ledger) settled(v estimators.Node) bool {
	return l.known.Slots(v) != nil || l.known.Closed(v) != estimators.Open
}

// closeNode keeps walks out of v, unless they have been in: the snapshot holds
// the first state seen.
func (l *ledger) closeNode(v estimators.Node, wall adapters.Wall) {
	if !l.settled(v) {
		l.known.Close(v, estimators.Wall(wall))
		delete(l.reading, v)
		l.countFailure(wall)
	}
}

func (l *ledger) countFailure(wall adapters.Wall) {
	if wall == adapters.Unreachable {
		l.unreachable++
	}
}
