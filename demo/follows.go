package demo

import (
	"math"
	"math/rand/v2"
	"slices"
)

// community is a group whose members mostly follow each other.
type community struct {
	share float64
	lang  string
	// favour scales its members' chance of holding the common opinion.
	favour float64
}

var communities = []community{
	{0.20, "en", 1.35}, {0.15, "en", 0.75}, {0.10, "en", 1.1},
	{0.12, "de", 0.55}, {0.08, "de", 0.7},
	{0.11, "fr", 1.5}, {0.06, "fr", 1.25},
	{0.10, "es", 0.85}, {0.08, "ja", 0.65},
}

const (
	followsPerAccount = 5
	// withinCommunity is the share of follows aimed at the follower's community.
	withinCommunity = 0.75
	followBack      = 0.35
	// Prominence is Pareto with this exponent, which gives degrees a power law.
	prominenceTail = 1.35
	// maxProminence keeps the longest list under the default of --max-list.
	maxProminence = 1200
)

// assignCommunities places each account, and returns each community's members.
func assignCommunities(accounts []Account, rng *rand.Rand) [][]int32 {
	members := make([][]int32, len(communities))
	for i := range accounts {
		c := 0
		for u := rng.Float64(); c < len(communities)-1 && u >= communities[c].share; c++ {
			u -= communities[c].share
		}
		accounts[i].community = c
		members[c] = append(members[c], int32(i))
	}
	return members
}

// link draws follows between accounts in proportion to their prominence, as in
// the model of Chung and Lu, mostly within communities.
func link(accounts []Account, members [][]int32, rng *rand.Rand) {
	// An urn holds an account once per ticket, so that a weighted draw is one look-up.
	var sources, anyone []int32
	neighbors := make([][]int32, len(members))
	for c := range members {
		for _, i := range members[c] {
			prominence := min(math.Pow(1-rng.Float64(), -1/prominenceTail), maxProminence)
			sources = append(sources, slices.Repeat([]int32{i}, int(3*math.Pow(prominence, 0.85)-1))...)
			neighbors[c] = append(neighbors[c], slices.Repeat([]int32{i}, int(3*prominence-2))...)
		}
		anyone = append(anyone, neighbors[c]...)
	}
	for range followsPerAccount * len(accounts) {
		from, urn := pick(sources, rng), anyone
		if rng.Float64() < withinCommunity {
			urn = neighbors[accounts[from].community]
		}
		to := pick(urn, rng)
		if to == from {
			continue
		}
		accounts[from].lists[following] = append(accounts[from].lists[following], to)
		if rng.Float64() < followBack {
			accounts[to].lists[following] = append(accounts[to].lists[following], from)
		}
	}
	listFollowers(accounts)
}

// listFollowers drops repeated follows and fills in the other end of each.
func listFollowers(accounts []Account) {
	for i := range accounts {
		followed := &accounts[i].lists[following]
		slices.Sort(*followed)
		*followed = slices.Compact(*followed)
		for _, to := range *followed {
			accounts[to].lists[followers] = append(accounts[to].lists[followers], int32(i))
		}
	}
}

func pick[T any](items []T, rng *rand.Rand) T { return items[rng.IntN(len(items))] }
