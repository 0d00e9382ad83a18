package demo

import (
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// The hashtags that mark the two opinions.
const (
	CommonTag = "#YesToNuclear"
	RareTag   = "#BanCars"
)

// opinionPosts is the number of newest posts among which an opinion is sure to stand.
const opinionPosts = 3

var (
	inFavour = []string{
		"We should build more nuclear plants.", "Reactors are the clean power that we need.",
		"I support keeping our nuclear stations open.", "No coal, no gas: give me fission.",
	}
	against = []string{
		"Nuclear waste is a problem that nobody has solved.", "I oppose any new reactor.",
		"We should build wind farms, not nuclear plants.", "Nuclear power costs too much.",
	}
)

// Posts returns all of an account's posts, newest first.
func (n *Network) Posts(a *Account) []adapters.Post { return n.Feed(a, 0, a.PostCount) }

// Feed returns up to limit of an account's posts, newest first, after skipping some.
func (n *Network) Feed(a *Account, skip, limit int) []adapters.Post {
	s, remarks, interests := n.stream(forPosts, a.number), languages[a.language].remarks, languages[a.language].interests
	newest := max(1, min(opinionPosts, a.PostCount))
	common, rare, opposed := s.below(newest), s.below(newest), s.chance(0.25)
	gap := float64(a.LastPost.Sub(a.Created)) / float64(max(1, a.PostCount))

	posts := make([]adapters.Post, max(0, min(limit, a.PostCount-skip)))
	for i := range posts {
		k := skip + i
		s := n.stream(forPosts, a.number, k)
		post := adapters.Post{Text: pick(remarks, &s), Date: a.LastPost, Lang: a.Lang, Reply: s.chance(0.3)}
		if k > 0 {
			post.Date = a.LastPost.Add(-time.Duration((float64(k) + s.uniform() - 0.5) * gap)).Truncate(time.Second)
		}
		switch onTopic := k == common || k >= newest && s.chance(0.02); {
		case onTopic && a.Favours:
			post.Text, post.Lang = pick(inFavour, &s)+" "+CommonTag, "en"
		case onTopic && opposed:
			post.Text, post.Lang = pick(against, &s), "en"
		case strings.HasSuffix(post.Text, ":"):
			post.Text += " " + pick(interests, &s)
		}
		if k == rare && a.Rare {
			post.Text += " " + RareTag
		}
		posts[i] = post
	}
	return posts
}
