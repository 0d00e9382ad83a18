package adaptertest

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

var epoch = time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)

// NewAccount returns the open account i with no neighbors. Its bio has
// characters that must survive escaping as HTML and JSON.
func NewAccount(i int, holds bool) Account {
	bio := fmt.Sprintf(`Birds & "bees" <3 é %d`, i)
	if holds {
		bio = Opinion + ". " + bio
	}
	return Account{Bio: bio, Bot: i%7 == 3, Created: epoch.AddDate(0, 0, -i%900)}
}

// The accounts of [Small] that have a part to play.
const (
	Hub      = 0 // followed by nearly all, so its list has several pages
	Author   = 1 // has several pages of posts
	Isolated = 2 // has no neighbors
)

// Small returns the network of the conformance suite: 130 accounts with
// mutuals and one-way follows, and two accounts in each of the closed states.
func Small(closed ...State) *Network {
	const size = 130
	n := &Network{}
	for i := range size {
		n.Accounts = append(n.Accounts, NewAccount(i, i%3 == 0))
	}
	n.Follow(Author, Hub)
	n.Follow(Hub, Author)
	for i := 3; i < size; i++ {
		n.Follow(i, Hub)
		n.Follow(i, 3+(i*7)%(size-3))
		if i%4 == 0 {
			n.Follow(3+(i*7)%(size-3), i)
			n.Follow(Author, i)
		}
	}
	for k, state := range closed {
		n.Accounts[20+k].State, n.Accounts[60+4*k].State = state, state
	}
	for k := range 120 {
		post := adapters.Post{Text: fmt.Sprintf("Post %d: fish & <chips>", k), Date: epoch.Add(-time.Duration(k) * time.Hour), Lang: "en", Reply: k%5 == 1}
		n.Accounts[Author].Posts = append(n.Accounts[Author].Posts, Post{Post: post, Repost: k%5 == 2})
	}
	return n
}

// Shape describes a network for [Generate].
type Shape struct {
	// Hosts are the numbers of accounts on each server.
	Hosts []int
	// Holders is the expected share of each server that holds the [Opinion].
	Holders []float64
	// Follows is the mean number of follows that an account starts.
	Follows int
	// Local is the share of follows that are bound to stay on their server.
	Local float64
	Seed  uint64
}

// Generate returns a network with heavy-tailed degrees. Most follows
// copy an earlier follow's target, a third are returned, and holders of the
// opinion start more of them, so that an unweighted crawl overcounts holders.
func Generate(shape Shape) *Network {
	rng := rand.New(rand.NewPCG(shape.Seed, 0))
	n := &Network{}
	local := make([][]int, len(shape.Hosts))
	for host, size := range shape.Hosts {
		for range size {
			account := NewAccount(len(n.Accounts), rng.Float64() < shape.Holders[host])
			account.Host = host
			local[host] = append(local[host], len(n.Accounts))
			n.Accounts = append(n.Accounts, account)
		}
	}
	anywhere := n.All()
	for _, i := range rng.Perm(len(n.Accounts)) {
		mean := 0.8 * float64(shape.Follows-1)
		if n.Accounts[i].Holds() {
			mean *= 2
		}
		for range 1 + int(rng.ExpFloat64()*mean) {
			pool := &anywhere
			if rng.Float64() < shape.Local {
				pool = &local[n.Accounts[i].Host]
			}
			target := (*pool)[rng.IntN(len(*pool))]
			*pool = append(*pool, target)
			n.Follow(i, target)
			if rng.IntN(3) == 0 {
				n.Follow(target, i)
			}
		}
	}
	return n
}
