package demo

import (
	"math"
	"math/bits"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// An account's lists.
const (
	followers = iota
	following
)

var listNames = [...]string{followers: "followers", following: "following"}

// withinCommunity is the share of a small account's links, of those within its
// language, that stay in its community.
const withinCommunity = 0.75

// links holds every follow at both of its ends. A list has room for its declared
// count. What stays empty stands for accounts that were deleted long ago.
type links struct {
	lists [2]adjacency
	walls []adapters.Wall
}

type adjacency struct {
	// Account i has the room from begin[i] to begin[i+1], and has used it up to end[i].
	begin, end []int
	entries    []int32
}

func (a *adjacency) of(number int) []int32 { return a.entries[a.begin[number]:a.end[number]] }

func (a *adjacency) full(number int32) bool { return a.end[number] == a.begin[number+1] }

func (a *adjacency) add(number, entry int32) {
	a.entries[a.end[number]] = entry
	a.end[number]++
}

// pool holds stubs that will be joined to each other, as their accounts' numbers.
type pool [stubKinds][]int32

// link builds a configuration model: the stubs of each community, then of each
// language, and then of the site are joined at random. So the counts, which an
// account knows alone, agree with the lists.
func (n *Network) link() *links {
	l := &links{walls: make([]adapters.Wall, n.size)}
	for list := range l.lists {
		l.lists[list].begin = make([]int, n.size+1)
	}
	s := n.stream(forLinks)
	var site pool
	byCommunity, byLanguage := make([]pool, len(n.communities)), make([]pool, len(languages))
	starsFollowed := make([]uint64, n.size)
	for number := range n.size {
		c := n.core(number)
		l.walls[number], starsFollowed[number] = c.wall, c.follows
		for list, count := range c.counts() {
			l.lists[list].begin[number+1] = l.lists[list].begin[number] + count
		}
		for kind, count := range c.stubs {
			// A large account outgrows its community.
			near := n.shape.Across + (1-n.shape.Across)*withinCommunity*math.Sqrt(min(1, 50/float64(count)))
			for range count {
				p := &byLanguage[n.communities[c.community].language]
				if u := s.uniform(); u < n.shape.Across {
					p = &site
				} else if u < near {
					p = &byCommunity[c.community]
				}
				p[kind] = append(p[kind], int32(number))
			}
		}
	}
	for list := range l.lists {
		a := &l.lists[list]
		a.end, a.entries = slices.Clone(a.begin[:n.size]), make([]int32, a.begin[n.size])
	}
	out := &l.lists[following]
	for number, stars := range starsFollowed {
		for ; stars != 0; stars &= stars - 1 {
			out.add(int32(number), int32(n.stars[bits.TrailingZeros64(stars)].number))
		}
	}
	for c, home := range n.communities {
		for kind, left := range byCommunity[c].join(out, &s) {
			byLanguage[home.language][kind] = append(byLanguage[home.language][kind], left...)
		}
	}
	for _, p := range append(byLanguage, site) {
		p.join(out, &s)
	}
	l.listFollowers()
	return l
}

// join pairs the pool's stubs at random, and returns those that are left over.
func (p pool) join(following *adjacency, s *stream) pool {
	pairs := min(len(p[outward]), len(p[inward]))
	// One side in order is as random, and kinder to the processor's cache.
	if len(p[outward]) > pairs {
		shuffle(p[outward], s)
	} else {
		shuffle(p[inward], s)
	}
	for i := range pairs {
		following.add(p[outward][i], p[inward][i])
	}
	shuffle(p[mutual], s)
	rest := p[mutual]
	for ; len(rest) >= 2; rest = rest[2:] {
		following.add(rest[0], rest[1])
		following.add(rest[1], rest[0])
	}
	return pool{outward: p[outward][pairs:], inward: p[inward][pairs:], mutual: rest}
}

// listFollowers drops loops and repeated follows, and fills in the other end of
// each. Both lists then have the oldest accounts first.
func (l *links) listFollowers() {
	in, out := &l.lists[followers], &l.lists[following]
	for number := range l.walls {
		followed := out.of(number)
		slices.Sort(followed)
		out.end[number] = out.begin[number]
		for _, to := range slices.Compact(followed) {
			if int(to) != number && !in.full(to) {
				out.add(int32(number), to)
				in.add(to, int32(number))
			}
		}
	}
}
