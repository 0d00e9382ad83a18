package demo

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/crawlsample/crawlsample/adapters"
)

// API names the kind of site that a [View] imitates.
type API uint8

// The kinds of view.
const (
	// Own is the demo's own site. Its lists show fields and counts, and can be
	// read at any page. It has no index.
	Own API = iota
	// Bluesky has lists that show fields, leave out deleted accounts and are read
	// in order, lookups of 25 with counts, and a complete keyed index of ids.
	Bluesky
	// Mastodon has keyed lists that show fields, counts and accounts on other
	// servers, a paged directory of some accounts, and a total.
	Mastodon
)

// rules are the page sizes and the fields of an API.
type rules struct {
	name               string
	listPage, feedPage int
	fields             []adapters.FieldSpec
}

func fieldSpecs(countsOnProfile bool, more ...adapters.FieldSpec) []adapters.FieldSpec {
	return append([]adapters.FieldSpec{
		{Name: "handle", Type: adapters.Text}, {Name: "bio", Type: adapters.Text},
		{Name: "bot", Type: adapters.Bool}, {Name: "created", Type: adapters.Time},
		{Name: "followers", Type: adapters.Number, ProfileOnly: countsOnProfile},
		{Name: "following", Type: adapters.Number, ProfileOnly: countsOnProfile},
		{Name: "post_count", Type: adapters.Number, ProfileOnly: countsOnProfile},
	}, more...)
}

var (
	lastPostField = adapters.FieldSpec{Name: "last_post", Type: adapters.Time}
	rulesOf       = [...]rules{
		Own:      {"demo", 80, 20, fieldSpecs(false, lastPostField, adapters.FieldSpec{Name: "lang", Type: adapters.Text})},
		Bluesky:  {"demo-bluesky", 100, 100, fieldSpecs(true)},
		Mastodon: {"demo-mastodon", 80, 40, fieldSpecs(false, lastPostField, adapters.FieldSpec{Name: "in_directory", Type: adapters.Bool})},
	}
)

// View is a network as a site in memory, with its truth.
type View struct {
	*Network
	api   API
	rules *rules
	// recent keeps packed profiles, each in the place that its number gives.
	recent []atomic.Pointer[shown]
	roll   func() roll
}

// View shows the network as one kind of site would.
func (n *Network) View(api API) *View {
	v := &View{Network: n, api: api, rules: &rulesOf[api], recent: make([]atomic.Pointer[shown], min(n.size, 1<<17))}
	v.roll = sync.OnceValue(v.callRoll)
	return v
}

// Site returns the network as a site in memory, for tests that poll it many
// times. It shows the same accounts, lists and posts as [Network.Handler].
func (n *Network) Site() adapters.Site { return n.View(Own) }

// Traits implements [adapters.Site].
func (v *View) Traits() adapters.Traits {
	t := adapters.Traits{
		Name: v.rules.name, Unit: "accounts", Fields: slices.Clone(v.rules.fields),
		Lists: []adapters.List{
			{Name: listNames[followers], Inverse: following},
			{Name: listNames[following], Inverse: followers},
		},
		PageSize: v.rules.listPage, EntryFields: true, EntryWalls: true, Posts: true, PostCount: "post_count",
	}
	switch v.api {
	case Own:
		t.RandomPages, t.EntryCounts, t.LastPost = true, true, "last_post"
	case Bluesky:
		t.LookupSize = 25
		t.Index = adapters.Index{Kind: adapters.KeyedIndex, PageSize: logPage, Covers: "every account"}
	case Mastodon:
		t.KeyedLists, t.EntryCounts, t.Totals, t.LastPost, t.Scope = true, true, true, "last_post", "on this server only"
		t.Index = adapters.Index{
			Kind: adapters.PagedIndex, PageSize: v.rules.listPage, Full: true,
			Members: "in_directory", Covers: "the accounts that chose to be in the directory",
		}
	}
	return t
}

// DefaultStarts implements [adapters.Starter].
func (v *View) DefaultStarts() []string { return []string{v.Start()} }

// ReadNow implements [adapters.Instant].
func (v *View) ReadNow(req adapters.Request) (adapters.Page, bool, error) {
	page, err := v.Read(context.Background(), req)
	return page, true, err
}

// Read implements [adapters.Site].
func (v *View) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	switch {
	case req.Kind == adapters.KindLookup && v.api == Bluesky && len(req.IDs) <= 25:
		return oneChunk(v.lookUp(req.IDs)), nil
	case req.Kind == adapters.KindIndex && v.api == Bluesky:
		return oneChunk(v.log(req.Keys)), nil
	case req.Kind == adapters.KindIndex && v.api == Mastodon:
		return oneChunk(v.directory(req.Page)), nil
	case req.Kind == adapters.KindTotals && v.api == Mastodon:
		return adapters.Page{Totals: v.roll().totals}, nil
	case req.Kind == adapters.KindProfile, req.Kind == adapters.KindPosts,
		req.Kind == adapters.KindList && (req.Keys.Len() == 0 || v.api == Mastodon) && (req.Page == 0 || v.api == Own):
		return v.readAccount(req)
	}
	return adapters.Page{}, errors.ErrUnsupported
}

func (v *View) readAccount(req adapters.Request) (adapters.Page, error) {
	number, ok := v.number(req.ID)
	if !ok {
		return adapters.Page{Profile: adapters.Profile{ID: req.ID, Wall: adapters.Gone}}, nil
	}
	shown := v.shown(number)
	if req.Kind == adapters.KindProfile || shown.profile.Wall != open {
		return adapters.Page{Profile: shown.profile}, nil
	}
	from := req.Page * v.rules.listPage
	if req.Cursor != "" {
		position, err := strconv.ParseUint(req.Cursor, 10, 31)
		if err != nil {
			return adapters.Page{}, err
		}
		from = int(position)
	}
	if req.Kind == adapters.KindList {
		return oneChunk(v.chunk(shown.account, req.List, from, req.Keys)), nil
	}
	feed := adapters.Feed{Posts: v.Feed(shown.account, from, v.rules.feedPage), Next: cursorAt(from+v.rules.feedPage, shown.account.PostCount)}
	if len(feed.Posts) > 0 {
		feed.Oldest = feed.Posts[len(feed.Posts)-1].Date
	}
	return adapters.Page{Feed: feed}, nil
}

func (v *View) lookUp(ids []string) (chunk adapters.Chunk) {
	for _, id := range ids {
		if number, ok := v.number(id); ok && v.shown(number).profile.Wall != adapters.Gone {
			chunk.Entries = append(chunk.Entries, v.shown(number).profile)
		}
	}
	return chunk
}

func oneChunk(chunk adapters.Chunk) adapters.Page {
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}
}

// cursorAt names a position, unless the list ends before it.
func cursorAt(position, length int) string {
	if position >= length {
		return ""
	}
	return strconv.Itoa(position)
}
