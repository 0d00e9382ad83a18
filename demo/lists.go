package demo

import (
	"fmt"
	"math"
	"sort"

	"github.com/crawlsample/crawlsample/adapters"
)

// list is one of an account's lists as a view shows it, newest entry first.
type list struct {
	owner, which int
	// local are the entries that are accounts of the network, oldest first.
	local []int32
	// length is the declared count, of which remote entries are on other servers.
	length, remote int
	// The keys of its follows run from firstKey over about keyRange numbers.
	firstKey int64
	keyRange float64
	keys     stream
}

// followsPerKey is how much faster the serial numbers of follows grow than those of accounts.
const followsPerKey = 20

func (v *View) list(a *Account, which int) list {
	l := list{
		owner: a.number, which: which, local: v.links().lists[which].of(a.number),
		length: [...]int{followers: a.Followers, following: a.Following}[which],
		keys:   v.stream(forList, a.number, which), firstKey: followsPerKey * v.key(a.number),
	}
	l.keyRange = float64(followsPerKey*(v.LastKey()+1) - l.firstKey)
	if v.api == Mastodon {
		l.remote = a.remote[which]
	}
	return l
}

// at returns the number of the account at a position. An entry that is no
// account of the network has a wall instead.
func (l *list) at(position int) (number int, wall adapters.Wall) {
	// Remote entries are spread evenly through the list.
	remoteBefore := func(position int) int { return int(int64(position) * int64(l.remote) / int64(l.length)) }
	switch newer := position - remoteBefore(position); {
	case remoteBefore(position+1) > remoteBefore(position):
		return 0, adapters.OutOfScope
	case newer >= len(l.local):
		return 0, adapters.Gone
	default:
		return int(l.local[len(l.local)-1-newer]), open
	}
}

// outsider is the entry at a position that holds no account of the network.
func (l *list) outsider(position int, wall adapters.Wall) adapters.Profile {
	return adapters.Profile{ID: fmt.Sprintf("%s-%d-%d-%d", wall, l.owner+1, l.which, position), Wall: wall}
}

// key is the serial number of the follow at a position, so it falls along the
// list. Some accounts gained their links early, and others late.
func (l *list) key(position int) int64 {
	own, s, age := l.keys, l.keys+stream(position+1), l.length-1-position
	share := math.Pow((float64(age)+s.uniform())/float64(l.length), 0.4+2*own.uniform())
	return l.firstKey + int64(age) + int64(share*l.keyRange)
}

// positions returns the range of the entries whose keys lie in a span.
func (l *list) positions(keys adapters.Span) (from, to int) {
	from = sort.Search(l.length, func(p int) bool { return l.key(p) < keys.To })
	return from, sort.Search(l.length, func(p int) bool { return l.key(p) < keys.From })
}

// chunk reads the page that starts at a position, or the first page of a span of keys.
func (v *View) chunk(a *Account, which, from int, keys adapters.Span) adapters.Chunk {
	l, size := v.list(a, which), v.rules.listPage
	chunk, to := adapters.Chunk{List: which}, l.length
	if keys.Len() > 0 {
		// As on Mastodon, a full page does not show whether it was the last.
		if from, to = l.positions(keys); to-from >= size {
			chunk.Rest = adapters.Span{From: keys.From, To: l.key(from + size - 1)}
		}
	} else {
		chunk.Next = cursorAt(from+size, to)
	}
	to = min(to, from+size)
	chunk.Entries = make([]adapters.Profile, 0, max(0, to-from))
	for position := from; position < to; position++ {
		var entry adapters.Profile
		if number, wall := l.at(position); wall == open {
			entry = v.shown(number).entry
		} else {
			entry = l.outsider(position, wall)
		}
		if entry.Wall != adapters.Gone || v.api != Bluesky {
			chunk.Entries = append(chunk.Entries, entry)
		}
	}
	return chunk
}
