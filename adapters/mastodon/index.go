package mastodon

import (
	"context"
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
)

// memberField is true for the accounts of Mastodon's scope Account.discoverable,
// which is what the directory lists.
const memberField = "discoverable"

var directory = adapters.Index{
	Kind: adapters.PagedIndex, PageSize: listPageSize, Full: true, Members: memberField,
	Covers: "the server's accounts that chose to be in its directory",
}

// discoverable holds for an account that has opted in, and has neither moved nor
// been limited by the moderators.
func discoverable(account *fastjson.Value) bool {
	return account.GetBool("discoverable") && !account.GetBool("limited") && account.GetObject("moved") == nil
}

func (s *Site) readDirectory(ctx context.Context, page int) (adapters.Page, error) {
	offset := min(page, indexing.LastPage) * listPageSize
	entries, err := s.membersFrom(ctx, offset)
	// Other software gives shorter pages, so that some accounts would be on none.
	// One more account may be one that has just signed up.
	if err == nil && len(entries) > 0 && len(entries) < listPageSize {
		var beyond []adapters.Profile
		if beyond, err = s.membersFrom(ctx, offset+len(entries)); len(beyond) > 1 {
			err = indexing.Unlike("the directory's pages are shorter than Mastodon's")
		}
	}
	return fetch.OrWall(indexing.Page(adapters.Chunk{Entries: entries}), err)
}

// membersFrom lists the newest accounts first. The other order, by the last post,
// changes from one request to the next.
func (s *Site) membersFrom(ctx context.Context, offset int) (entries []adapters.Profile, err error) {
	query := url.Values{"local": {"true"}, "order": {"new"}, "limit": {strconv.Itoa(listPageSize)}, "offset": {strconv.Itoa(offset)}}
	request := fetch.Request{URL: s.root(s.host) + "/api/v1/directory?" + query.Encode(), Endpoint: "directory", Follow: s.onOwnServer}
	err = indexing.Fetch(ctx, s.Client, request, jsonapi.Parser(func(reply jsonapi.Reply) (err error) {
		switch {
		case reply.Status == http.StatusUnauthorized:
			return s.token.Refusal(reply)
		case reply.Status != http.StatusOK || reply.JSON.Type() != fastjson.TypeArray:
			return indexing.NotIndex(reply.Response)
		}
		entries, err = s.entries(s.host, reply.JSON.GetArray())
		return err
	}))
	return entries, err
}

// askWithin narrows a list to the follows whose ids lie in a span. Both of
// Mastodon's bounds are exclusive.
func askWithin(query url.Values, keys adapters.Span) {
	if keys.From > 1 {
		query.Set("since_id", strconv.FormatInt(keys.From-1, 10))
	}
	if keys.Len() > 0 && keys.To < math.MaxInt64 {
		query.Set("max_id", strconv.FormatInt(keys.To, 10))
	}
}

// restOf gives the part of a span below a page. The Link header has the id of the
// page's first follow, and of its last if the page is full. Other software with
// this API has ids that are no numbers, or ignores a bound.
func restOf(keys adapters.Span, reply jsonapi.Reply, entries int) (adapters.Span, error) {
	inside := func(link *url.URL, name string) (int64, bool) {
		id, err := strconv.ParseInt(link.Query().Get(name), 10, 64)
		return id, err == nil && keys.From <= id && id < keys.To
	}
	unlike := indexing.Unlike("the list does not page by the ids of its follows")
	prev, next := reply.Link("prev"), reply.Link("next")
	if prev != nil {
		if _, ok := inside(prev, "since_id"); !ok {
			return adapters.Span{}, unlike
		}
	}
	if next == nil {
		if entries > 0 && prev == nil {
			return adapters.Span{}, unlike
		}
		return adapters.Span{}, nil
	}
	last, ok := inside(next, "max_id")
	switch {
	case !ok:
		return adapters.Span{}, unlike
	case last == keys.From:
		return adapters.Span{}, nil
	}
	return adapters.Span{From: keys.From, To: last}, nil
}
