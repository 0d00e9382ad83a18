package demo

import (
	"iter"
	"math"
	"slices"
)

// Population names a set of open accounts: neither deleted, hidden nor opted out.
type Population uint8

// The populations, each of which holds the next.
const (
	// All is every open account.
	All Population = iota
	// Findable accounts are connected to the start or to an account in the view's index.
	Findable
	// Connected accounts are linked to [Network.Start] through open accounts.
	Connected
	// Reached accounts are connected without a link in a list of over 5,000 entries.
	Reached
)

const longList = 5000

// Truth is what a population's figures really are.
type Truth struct {
	Accounts                 int
	AvgDegree, MeanFollowers float64
	// Shares answers [Questions], by their names.
	Shares map[string]float64
}

// Truth counts over a population. It needs no links for [All].
func (v *View) Truth(p Population) Truth {
	t, holders := Truth{Shares: map[string]float64{}}, make([]int, len(Questions))
	var degrees, followers int
	for a := range v.Members(p) {
		t.Accounts, degrees, followers = t.Accounts+1, degrees+a.Degree(), followers+a.Followers
		for i, q := range Questions {
			if q.Holds(a) {
				holders[i]++
			}
		}
	}
	mean := func(total int) float64 { return float64(total) / float64(t.Accounts) }
	t.AvgDegree, t.MeanFollowers = mean(degrees), mean(followers)
	for i, q := range Questions {
		t.Shares[q.Name] = mean(holders[i])
	}
	return t
}

// Members yields the accounts of a population, with the counts that the view shows.
func (v *View) Members(p Population) iter.Seq[*Account] {
	if p == All || p == Findable && v.api == Bluesky {
		return func(yield func(*Account) bool) {
			for number := range v.size {
				if a := v.account(number); a.Wall == open && !yield(a) {
					return
				}
			}
		}
	}
	start, _ := v.number(v.Start())
	starts, longest := []int32{int32(start)}, math.MaxInt
	switch {
	case p == Findable && v.api == Mastodon:
		starts = append(starts, v.roll().directory...)
	case p == Reached:
		longest = longList
	}
	return v.accounts(v.spread(starts, longest, math.MaxInt))
}

func (v *View) accounts(numbers []int32) iter.Seq[*Account] {
	return func(yield func(*Account) bool) {
		for _, number := range numbers {
			if !yield(v.account(int(number))) {
				return
			}
		}
	}
}

// spread searches breadth first through open accounts, until it has read so many
// pages or all. It skips the links that have either end in a list over the longest.
func (v *View) spread(starts []int32, longest, pages int) (queue []int32) {
	l, met := v.links(), make([]bool, v.size)
	meet := func(number int32) {
		if !met[number] && l.walls[number] == open {
			met[number], queue = true, append(queue, number)
		}
	}
	long := make([][2]bool, v.size)
	for number := 0; number < v.size && longest < math.MaxInt; number++ {
		a := v.account(number)
		long[number] = [2]bool{followers: a.Followers > longest, following: a.Following > longest}
	}
	for _, number := range starts {
		meet(number)
	}
	for next := 0; next < len(queue); next++ { //nolint:intrange // meet adds to the queue
		for which := range l.lists {
			if long[queue[next]][which] {
				continue
			}
			for page := range slices.Chunk(l.lists[which].of(int(queue[next])), v.rules.listPage) {
				if pages--; pages < 0 {
					return queue
				}
				for _, other := range page {
					if !long[other][1-which] {
						meet(other)
					}
				}
			}
		}
	}
	return queue
}
