// Package adaptertest holds the conformance suite that every adapter passes,
// and the model network that the suite's stand-in servers show.
package adaptertest

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// State says whether an account is open, or how it is closed.
type State uint8

// The states of an account.
const (
	Open      State = iota
	Deleted         // still counted by its neighbors, but in none of their lists
	Suspended       // like Deleted, though a site may go on listing it
	Hidden          // keeps its lists private
	OptedOut        // asks not to be crawled
)

// Email is the address that stand-ins show where their site shows one. No
// adapter may pass it on.
const Email = "private@mail.example"

// Account is one account of a [Network].
type Account struct {
	Bio     string
	Bot     bool
	Created time.Time
	State   State
	// Host numbers the account's home server, from 0.
	Host                 int
	Followers, Following []int
	// Phantoms are followers that the account's count includes and no list shows.
	Phantoms int
	// Posts are newest first.
	Posts []Post
}

// Post is an item of an account's feed.
type Post struct {
	adapters.Post
	Repost bool
	// Thread numbers its thread on a forum, from 1.
	Thread int
}

// Network is a directed graph of accounts, known by their positions.
type Network struct {
	Accounts []Account
}

// Handle is the name of account i.
func Handle(i int) string { return "user" + strconv.Itoa(i) }

// Find returns the account with a handle, whatever its case.
func (n *Network) Find(handle string) (int, bool) {
	return n.Numbered(strings.ToLower(handle), "user", "")
}

// Numbered returns the account whose number stands between a prefix and a suffix.
func (n *Network) Numbered(text, prefix, suffix string) (int, bool) {
	return NumberIn(text, prefix, suffix, len(n.Accounts))
}

// NumberIn is [Network.Numbered] for any network of so many accounts.
func NumberIn(text, prefix, suffix string, accounts int) (int, bool) {
	i, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(text, prefix), suffix))
	return i, err == nil && i >= 0 && i < accounts && text == prefix+strconv.Itoa(i)+suffix
}

// Follow makes a follow b, unless it does already or they are one account.
func (n *Network) Follow(a, b int) {
	if a == b || slices.Contains(n.Accounts[a].Following, b) {
		return
	}
	n.Accounts[a].Following = append(n.Accounts[a].Following, b)
	n.Accounts[b].Followers = append(n.Accounts[b].Followers, a)
}

// Neighbors returns those whom account i follows or is followed by, once each.
func (n *Network) Neighbors(i int) []int {
	both := slices.Concat(n.Accounts[i].Followers, n.Accounts[i].Following)
	slices.Sort(both)
	return slices.Compact(both)
}

// Without returns the accounts of a list that are in none of the states.
func (n *Network) Without(list []int, states ...State) []int {
	return slices.DeleteFunc(slices.Clone(list), func(i int) bool {
		return slices.Contains(states, n.Accounts[i].State)
	})
}

// All returns every account's number.
func (n *Network) All() []int {
	all := make([]int, len(n.Accounts))
	for i := range all {
		all[i] = i
	}
	return all
}

// Population returns the open accounts that start reaches through open ones.
func (n *Network) Population(start int) []int {
	seen := make([]bool, len(n.Accounts))
	seen[start] = true
	reached := []int{start}
	for next := 0; next < len(reached); next++ {
		for _, i := range n.Neighbors(reached[next]) {
			if !seen[i] && n.Accounts[i].State == Open {
				seen[i] = true
				reached = append(reached, i)
			}
		}
	}
	return reached
}

// Opinion is the word that stands in the bios of some accounts.
const Opinion = "PhD"

// Holds reports whether the account's bio has the [Opinion].
func (a *Account) Holds() bool { return strings.Contains(a.Bio, Opinion) }

// Share is the fraction of some accounts that hold the [Opinion].
func (n *Network) Share(accounts []int) float64 {
	holders := 0
	for _, i := range accounts {
		if n.Accounts[i].Holds() {
			holders++
		}
	}
	return float64(holders) / float64(len(accounts))
}
