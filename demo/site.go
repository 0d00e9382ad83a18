package demo

import (
	"context"
	"errors"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters"
)

// Site returns the network as a site in memory, for tests that poll it many
// times. It shows the same accounts, lists and posts as [Network.Handler].
func (n *Network) Site() adapters.Site {
	s := &site{network: n, profiles: make([]adapters.Profile, len(n.accounts))}
	var w adapters.FieldWriter
	for i := range n.accounts {
		s.profiles[i] = n.accounts[i].profile(&w)
	}
	return s
}

type site struct {
	network  *Network
	profiles []adapters.Profile
}

func (a *Account) profile(w *adapters.FieldWriter) adapters.Profile {
	if a.Hidden {
		return adapters.Profile{ID: a.ID, Wall: adapters.Hidden}
	}
	counts := []int{len(a.lists[followers]), len(a.lists[following])}
	w.Text("handle", a.Handle()).Text("bio", a.Bio).Text("lang", a.Lang).Bool("bot", a.Bot).
		Number("followers", float64(counts[followers])).Number("following", float64(counts[following])).
		Number("post_count", float64(a.PostCount)).
		Set("created", adapters.Value{Type: adapters.Time, Time: a.Created}).
		Set("last_post", adapters.Value{Type: adapters.Time, Time: a.LastPost})
	return adapters.Profile{ID: a.ID, Counts: counts, Fields: w.Fields()}
}

func (*site) Traits() adapters.Traits {
	return adapters.Traits{
		Name: "demo", Unit: "accounts",
		Fields: []adapters.FieldSpec{
			{Name: "handle", Type: adapters.Text}, {Name: "bio", Type: adapters.Text},
			{Name: "lang", Type: adapters.Text}, {Name: "bot", Type: adapters.Bool},
			{Name: "followers", Type: adapters.Number}, {Name: "following", Type: adapters.Number},
			{Name: "post_count", Type: adapters.Number},
			{Name: "created", Type: adapters.Time}, {Name: "last_post", Type: adapters.Time},
		},
		Lists: []adapters.List{
			{Name: listNames[followers], Inverse: following},
			{Name: listNames[following], Inverse: followers},
		},
		PageSize: pageSize, RandomPages: true,
		EntryFields: true, EntryCounts: true, EntryWalls: true, Posts: true,
	}
}

func (s *site) DefaultStarts() []string { return []string{s.network.Start()} }

func (s *site) ReadNow(req adapters.Request) (adapters.Page, bool, error) {
	page, err := s.Read(context.Background(), req)
	return page, true, err
}

func (s *site) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	a := s.network.Account(req.ID)
	switch {
	case a == nil:
		return adapters.Page{Profile: adapters.Profile{ID: req.ID, Wall: adapters.Gone}}, nil
	case req.Kind == adapters.KindProfile, a.Hidden:
		return adapters.Page{Profile: s.profiles[a.number]}, nil
	}
	page := req.Page
	if req.Cursor != "" {
		var err error
		if page, err = strconv.Atoi(req.Cursor); err != nil {
			return adapters.Page{}, err
		}
	}
	switch req.Kind {
	case adapters.KindList:
		return adapters.Page{Chunks: []adapters.Chunk{s.chunk(a, req.List, page)}}, nil
	case adapters.KindPosts:
		posts, more := s.network.feedPage(a, page)
		feed := adapters.Feed{Posts: posts, Next: cursorAfter(page, more)}
		if len(posts) > 0 {
			feed.Oldest = posts[len(posts)-1].Date
		}
		return adapters.Page{Feed: feed}, nil
	default:
		return adapters.Page{}, errors.ErrUnsupported
	}
}

func (s *site) chunk(a *Account, list, page int) adapters.Chunk {
	numbers, more := listPage(a.lists[list], page)
	entries := make([]adapters.Profile, len(numbers))
	for i, number := range numbers {
		entries[i] = s.profiles[number]
	}
	return adapters.Chunk{List: list, Entries: entries, Next: cursorAfter(page, more)}
}

func cursorAfter(page int, more bool) string {
	if !more {
		return ""
	}
	return strconv.Itoa(page + 1)
}
