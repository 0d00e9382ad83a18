package demo

import (
	"math/rand/v2"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// The hashtags that mark the two opinions.
const (
	CommonTag = "#YesToNuclear"
	RareTag   = "#BanCars"
)

const (
	feedSize = 20
	// opinionPosts is the number of newest posts among which opinions stand.
	opinionPosts = 3
	postGap      = 50 * time.Hour
)

var (
	inFavour = []string{
		"We should build more nuclear plants.", "Reactors are the clean power that we need.",
		"I support keeping our nuclear stations open.", "No coal, no gas: give me fission.",
	}
	against = []string{
		"Nuclear waste is a problem that nobody has solved.", "I oppose any new reactor.",
		"We should build wind farms, not nuclear plants.", "Nuclear power costs too much.",
	}
	smallTalk = []string{
		"Rain again.", "The bread came out well today.", "Does anyone know a good dentist?",
		"Ten kilometres before breakfast.", "The train is late, so I am reading.",
		"Look at this sunset.", "The cat has opinions about the new sofa.", "Back at work.",
	}
)

// Posts returns all of an account's posts, newest first.
func (n *Network) Posts(a *Account) []adapters.Post {
	rng := rand.New(rand.NewPCG(n.seed, uint64(a.number)+1))
	posts := make([]adapters.Post, a.PostCount)
	for i := range posts {
		posts[i] = adapters.Post{
			Text: pick(smallTalk, rng), Date: a.LastPost.Add(-time.Duration(i) * postGap),
			Lang: a.Lang, Reply: rng.IntN(5) == 0,
		}
	}
	places := rng.Perm(opinionPosts)
	if a.Favours {
		posts[places[0]].Text = pick(inFavour, rng) + " " + CommonTag
	} else if rng.IntN(4) == 0 {
		posts[places[0]].Text = pick(against, rng)
	}
	if a.Rare {
		posts[places[1]].Text = "Streets are for people. " + RareTag
	}
	return posts
}

// feedPage returns one page of posts, counted from 0, and whether more follow.
func (n *Network) feedPage(a *Account, page int) (posts []adapters.Post, more bool) {
	from := min(min(page, a.PostCount)*feedSize, a.PostCount)
	to := min(from+feedSize, a.PostCount)
	return n.Posts(a)[from:to], to < a.PostCount
}
