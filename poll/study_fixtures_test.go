package poll_test

import (
	"context"
	"errors"
	"hash/crc32"
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/poll"
)

// memoryArchive keeps weighted samples as a crawl folder does.
type memoryArchive map[string]*weights.Table

func (m memoryArchive) HasSample(key string) bool { return m[key] != nil }

func (m memoryArchive) KeepSample(key string, s *weights.Sample, accounts func(from, to int) ([]weights.Account, error)) error {
	all, err := accounts(0, len(s.Nodes))
	m[key] = &weights.Table{Accounts: all, Sample: s}
	return err
}

func (m memoryArchive) wave(r *poll.Result) *poll.Wave {
	return &poll.Wave{Result: r, ReadSample: func(key string) (*weights.Table, error) {
		if m[key] == nil {
			return nil, errors.New("no such sample")
		}
		return m[key], nil
	}}
}

func oneIn(n uint32, purpose, id string) bool { return crc32.ChecksumIEEE([]byte(purpose+id))%n == 0 }

// hasChanged and hasLeft say what has become of an account on a [laterSite].
func hasChanged(id string) bool { return oneIn(20, "changed", id) }
func hasLeft(id string) bool    { return oneIn(25, "left", id) }

// laterSite is a view at a second date. One account in twenty has changed both its
// opinion and whether its bio is empty, and some have left. Lists are as they were.
type laterSite struct{ *demo.View }

func (s laterSite) ReadNow(req adapters.Request) (adapters.Page, bool, error) {
	page, err := s.Read(context.Background(), req)
	return page, true, err
}

func (s laterSite) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page, err := s.View.Read(ctx, req)
	page.Profile = asLater(page.Profile)
	for _, chunk := range page.Chunks {
		for i, entry := range chunk.Entries {
			chunk.Entries[i] = asLater(entry)
		}
	}
	if req.Kind == adapters.KindPosts && hasChanged(req.ID) && len(page.Feed.Posts) > 0 {
		text := map[bool]string{false: demo.CommonTag}[s.Account(req.ID).Favours]
		page.Feed = adapters.Feed{Posts: []adapters.Post{{Text: text, Date: s.Now()}}}
	}
	return page, err
}

func asLater(p adapters.Profile) adapters.Profile {
	switch {
	case p.ID == "" || p.Fields == "":
	case hasLeft(p.ID):
		return adapters.Profile{ID: p.ID, Wall: adapters.Gone}
	case hasChanged(p.ID):
		bio := map[bool]string{true: "New here"}[p.Fields.Get("bio").Text == ""]
		p.Fields = new(adapters.FieldWriter).Text("bio", bio).Fields() + p.Fields
	}
	return p
}

func noBio(a *demo.Account) bool      { return a.Bio == "" }
func noBioLater(a *demo.Account) bool { return noBio(a) != hasChanged(a.ID) }
func stays(a *demo.Account) bool      { return !hasLeft(a.ID) }

func favoursLater(a *demo.Account) bool { return a.Favours != (hasChanged(a.ID) && a.PostCount > 0) }

// postsBetween yields the posts of some accounts within a window, with their authors.
func postsBetween(n *demo.Network, accounts demo.Census, since, until time.Time) iter.Seq2[*demo.Account, adapters.Post] {
	return func(yield func(*demo.Account, adapters.Post) bool) {
		const page = 16
		for _, a := range accounts {
			for skip, more := 0, !a.LastPost.Before(since); more && skip < a.PostCount; skip += page {
				for _, post := range n.Feed(a, skip, page) {
					if more = !post.Date.Before(since); more && post.Date.Before(until) && !yield(a, post) {
						return
					}
				}
			}
		}
	}
}

// listed returns the open accounts in one of an account's lists.
func listed(tb testing.TB, view *demo.View, id string, list int) (accounts demo.Census) {
	tb.Helper()
	for req, more := (adapters.Request{Kind: adapters.KindList, ID: id, List: list}), true; more; more = req.Cursor != "" {
		page, err := view.Read(tb.Context(), req)
		if err != nil {
			tb.Fatal(err)
		}
		for _, entry := range page.Chunks[0].Entries {
			if entry.Wall == adapters.NoWall {
				accounts = append(accounts, view.Account(entry.ID))
			}
		}
		req.Cursor = page.Chunks[0].Next
	}
	return accounts
}

// linkQuestions are answered, in this order, by [linkTruths].
var linkQuestions = []string{"from.lang == to.lang", "to.bot", "from.bot", "to.followers > from.followers"}

// linkTruths counts over the follows between some accounts.
func linkTruths(tb testing.TB, view *demo.View, accounts demo.Census) (truths [4]mean) {
	tb.Helper()
	for _, from := range accounts {
		for _, to := range listed(tb, view, from.ID, 1) {
			for i, yes := range []bool{from.Lang == to.Lang, to.Bot, from.Bot, to.Followers > from.Followers} {
				truths[i].addIf(yes)
			}
		}
	}
	return truths
}

// followedBy finds the account whose number of followers is nearest to some.
func followedBy(accounts demo.Census, followers int) *demo.Account {
	away := func(a *demo.Account) int { return max(a.Followers-followers, followers-a.Followers) }
	return slices.MinFunc(accounts, func(a, b *demo.Account) int { return away(a) - away(b) })
}

// mean adds up a true figure.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }

func (m *mean) addIf(yes bool) { m.add(map[bool]float64{true: 1}[yes]) }

func (m mean) value() float64 { return m.sum / m.count }
