package standin

import (
	"iter"
	"math"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/demo"
)

// blueskyAccounts are the accounts behind a Bluesky stand-in, known by their numbers.
type blueskyAccounts interface {
	size() int
	// account may leave out the lists and the posts, which its counts declare.
	account(i int) (a *adaptertest.Account, followers, following, posts int)
	feed(i, offset, limit int) (posts []adaptertest.Post, more bool)
	// signups yields the sequence number and the account of each DID created after a number.
	signups(after int64) iter.Seq2[int64, int]
}

type modelAccounts struct{ *adaptertest.Network }

func (m modelAccounts) size() int { return len(m.Accounts) }

func (m modelAccounts) account(i int) (a *adaptertest.Account, followers, following, posts int) {
	a = &m.Accounts[i]
	return a, len(a.Followers) + a.Phantoms, len(a.Following), len(a.Posts)
}

func (m modelAccounts) feed(i, offset, limit int) ([]adaptertest.Post, bool) {
	return window(m.Accounts[i].Posts, offset, limit)
}

func (m modelAccounts) signups(after int64) iter.Seq2[int64, int] {
	const stride = 3
	return func(yield func(int64, int) bool) {
		for i := after / stride; i < int64(m.size()); i++ {
			if seq := stride*i + 1; seq > after && !yield(seq, int(i)) {
				return
			}
		}
	}
}

// generatedAccounts numbers a generated network's accounts from 0.
type generatedAccounts struct{ *demo.Network }

func (g generatedAccounts) size() int { return g.Len() }

var stateOf = map[adapters.Wall]adaptertest.State{
	adapters.Gone: adaptertest.Deleted, adapters.Hidden: adaptertest.Hidden, adapters.OptedOut: adaptertest.OptedOut,
}

func (g generatedAccounts) account(i int) (a *adaptertest.Account, followers, following, posts int) {
	own := g.Account(strconv.Itoa(i + 1))
	return &adaptertest.Account{Bio: own.Bio, Bot: own.Bot, Created: own.Created, State: stateOf[own.Wall]}, own.Followers, own.Following, own.PostCount
}

func (g generatedAccounts) feed(i, offset, limit int) (posts []adaptertest.Post, more bool) {
	own := g.Account(strconv.Itoa(i + 1))
	for _, post := range g.Feed(own, offset, limit) {
		posts = append(posts, adaptertest.Post{Post: post})
	}
	return posts, offset+limit < own.PostCount
}

func (g generatedAccounts) signups(after int64) iter.Seq2[int64, int] {
	return func(yield func(int64, int) bool) {
		for seq, id := range g.Signups(adapters.Span{From: after + 1, To: math.MaxInt64}) {
			if number, _ := strconv.Atoi(id); !yield(seq, number-1) {
				return
			}
		}
	}
}
