package adaptertest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// Message is a post of a forum, with its author.
type Message struct {
	Post
	Author int
}

// Messages returns all posts, oldest first.
func (n *Network) Messages() (all []Message) {
	for i, account := range n.Accounts {
		for _, post := range account.Posts {
			all = append(all, Message{post, i})
		}
	}
	slices.SortFunc(all, func(a, b Message) int { return a.Date.Compare(b.Date) })
	return all
}

// writer adds posts to a network, a minute apart.
type writer struct {
	*Network
	posts int
	begun map[int]bool
}

func (w *writer) write(author, thread int) {
	w.posts++
	post := adapters.Post{Text: fmt.Sprintf("Post %d: fish & <chips>", w.posts), Date: epoch.Add(time.Duration(w.posts) * time.Minute), Reply: w.begun[thread]}
	if w.Accounts[author].Holds() {
		post.Text = Opinion + ". " + post.Text
	}
	w.begun[thread] = true
	w.Accounts[author].Posts = slices.Insert(w.Accounts[author].Posts, 0, Post{Post: post, Thread: thread})
}

// SmallForum is [Small] with threads. The hub has begun 70 of them. Nearly all have
// written in the first, where the author alone fills pages before the others come.
func SmallForum(closed ...State) *Network {
	w := writer{Network: Small(closed...), begun: map[int]bool{}}
	w.Accounts[Author].Posts = nil
	for thread := 1; thread <= 70; thread++ {
		w.write(Hub, thread)
		w.write(Hub, thread)
	}
	for range 160 {
		w.write(Author, 1)
	}
	for i := Isolated + 1; i < len(w.Accounts); i++ {
		w.write(i, 1)
		w.write(i, 2+i%90)
	}
	return w.Network
}

// GenerateForum returns a forum of which 30% hold the [Opinion], and write five times
// as many posts as the others. Those posts have that word too. A post begins a thread,
// or more often joins that of an earlier one, so a few threads are very long.
func GenerateForum(accounts int, seed uint64) *Network {
	rng, w := rand.New(rand.NewPCG(seed, 0)), writer{Network: &Network{}, begun: map[int]bool{}}
	var authors, threads []int
	for i := range accounts {
		w.Accounts = append(w.Accounts, NewAccount(i, rng.Float64() < 0.3))
		posts := 1 + int(2*rng.ExpFloat64())
		if w.Accounts[i].Holds() {
			posts *= 5
		}
		authors = append(authors, slices.Repeat([]int{i}, posts)...)
	}
	rng.Shuffle(len(authors), func(a, b int) { authors[a], authors[b] = authors[b], authors[a] })
	for _, author := range authors {
		thread := len(w.begun) + 1
		if len(threads) > 0 && rng.Float64() > 0.1 {
			// Half of the replies go to recent threads, so that no single one holds everybody.
			recent := []int{len(threads), min(len(threads), 100)}[rng.IntN(2)]
			thread = threads[len(threads)-1-rng.IntN(recent)]
		}
		threads = append(threads, thread)
		w.write(author, thread)
	}
	return w.Network
}

// Met returns the open accounts that start reaches through threads.
func (n *Network) Met(start int) []int {
	linked, last := &Network{Accounts: make([]Account, len(n.Accounts))}, map[int]int{}
	for i, account := range n.Accounts {
		linked.Accounts[i].State = account.State
	}
	for _, m := range n.Messages() {
		if n.Accounts[m.Author].State != Open {
			continue
		}
		if before, begun := last[m.Thread]; begun {
			linked.Follow(m.Author, before)
		}
		last[m.Thread] = m.Author
	}
	return linked.Population(start)
}
