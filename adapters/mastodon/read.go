package mastodon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

type parser func(jsonapi.Reply) (adapters.Page, error)

// Read implements [adapters.Site].
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	account, ok := parseAddress(req.ID)
	server := s.host
	if s.fediverse {
		server = cmp.Or(account.host, s.host)
	}
	switch {
	case req.Kind == adapters.KindTotals:
		return s.totals(ctx, server)
	case req.Kind == adapters.KindIndex && !s.fediverse:
		return s.readDirectory(ctx, req.Page)
	case !ok:
		return jsonapi.Walled(adapters.Gone), nil
	case req.Kind == adapters.KindProfile:
		page, err := s.profile(ctx, server, account)
		if err == nil && s.fediverse && page.Profile.Wall == adapters.Unreachable {
			return s.misskeyProfile(ctx, server, account.name)
		}
		return page, err
	case req.Kind == adapters.KindList:
		query := url.Values{"limit": {strconv.Itoa(listPageSize)}}
		askWithin(query, req.Keys)
		return s.paged(ctx, server, req, listNames[req.List], query, func(reply jsonapi.Reply, items []*fastjson.Value) (page adapters.Page, err error) {
			chunk := adapters.Chunk{List: req.List}
			if req.Keys.Len() == 0 {
				chunk.Next = nextCursor(reply)
			} else if chunk.Rest, err = restOf(req.Keys, reply, len(items)); err != nil {
				return page, err
			}
			chunk.Entries, err = s.entries(server, items)
			return adapters.Page{Chunks: []adapters.Chunk{chunk}}, err
		})
	case req.Kind == adapters.KindPosts:
		query := url.Values{"limit": {strconv.Itoa(postsPageSize)}, "exclude_reblogs": {"true"}}
		return s.paged(ctx, server, req, "statuses", query, func(reply jsonapi.Reply, items []*fastjson.Value) (adapters.Page, error) {
			feed := s.mastodon.posts.Feed(items)
			feed.Next = nextCursor(reply)
			return adapters.Page{Feed: feed}, nil
		})
	}
	return adapters.Page{}, fmt.Errorf("mastodon has no such page: %+v", req)
}

func (s *Site) root(server string) string {
	if server == s.host {
		return s.Root()
	}
	return s.scheme + "://" + server
}

func (s *Site) onOwnServer(target *url.URL) bool { return fetch.HostName(target) == s.host }

// get reads one page of a server's API.
func (s *Site) get(ctx context.Context, server string, request fetch.Request, parse parser) (adapters.Page, error) {
	var page adapters.Page
	request.URL = s.root(server) + request.URL
	if !s.fediverse {
		request.Follow = s.onOwnServer
	}
	err := jsonapi.Fetch(ctx, s.Client, request, func(reply jsonapi.Reply) (err error) {
		if reply.Status == http.StatusOK {
			page, err = parse(reply)
		} else {
			page.Profile.Wall, err = s.refusal(server, reply)
		}
		return err
	})
	if server == s.host {
		if fetch.WallOf(err) == adapters.OutOfScope && request.Endpoint == "lookup" {
			return page, badinput.Errorf("%s; give the server's own address as --base-url", err.Error())
		}
		err = jsonapi.StopAtRobots(err)
	}
	if page, err = fetch.OrWall(page, err); s.fediverse && page.Profile.Wall != adapters.NoWall {
		page.Profile.Host = cmp.Or(page.Profile.Host, server)
	}
	return page, err
}

// refusal reads a reply other than 200. Mastodon's own errors are {"error": text}.
func (s *Site) refusal(server string, reply jsonapi.Reply) (adapters.Wall, error) {
	own := len(reply.JSON.GetStringBytes("error")) > 0
	switch reply.Status {
	case http.StatusNotFound, http.StatusGone, http.StatusNotImplemented, http.StatusMethodNotAllowed:
		if own && (reply.Status == http.StatusNotFound || reply.Status == http.StatusGone) {
			return adapters.Gone, nil
		}
		if mayBeMisskey := s.fediverse && reply.JSON.Exists("error", "code"); server == s.host && !mayBeMisskey {
			return 0, badinput.Errorf("%s has no Mastodon API at %s; start from the account's profile URL, or give the server's own address as --base-url", server, reply.URL.Path)
		}
		if !strings.HasSuffix(reply.URL.Path, "/lookup") {
			return 0, reply.Unexpected() // it has given the account, so it has the API
		}
		return 0, fetch.NotServed(adapters.Unreachable, errors.New("the server has no Mastodon API"))
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity:
		if closed := own || reply.Status == http.StatusUnauthorized; closed && server == s.host {
			return 0, s.token.Refusal(reply)
		} else if closed {
			return 0, fetch.NotServed(adapters.Hidden, errors.New("the server demands a login"))
		}
	}
	return 0, reply.Unexpected()
}

func (s *Site) profile(ctx context.Context, server string, account address) (adapters.Page, error) {
	if account.host == server {
		account.host = ""
	}
	request := fetch.Request{URL: "/api/v1/accounts/lookup?acct=" + url.QueryEscape(account.String()), Endpoint: "lookup"}
	return s.get(ctx, server, request, func(reply jsonapi.Reply) (adapters.Page, error) {
		home := homeOf(reply.JSON)
		// A server may speak for its own accounts only. The base server is believed,
		// as the user may reach it under another name.
		if home.name != "" && server != s.host && home.host != server && home.host != fetch.HostName(reply.URL) {
			return jsonapi.Walled(adapters.Unreachable), nil
		}
		profile, err := s.account(reply.JSON, home.host, new(adapters.FieldWriter))
		return adapters.Page{Profile: profile}, err
	})
}

// paged reads a page of an account's list or posts.
func (s *Site) paged(ctx context.Context, server string, req adapters.Request, name string, query url.Values,
	parse func(reply jsonapi.Reply, items []*fastjson.Value) (adapters.Page, error),
) (adapters.Page, error) {
	request := fetch.Request{Endpoint: name}
	if req.Cursor != "" {
		query.Set("max_id", req.Cursor)
	}
	if query.Has("max_id") || query.Has("since_id") {
		request.Bucket = pagingBucket
	}
	return jsonapi.WithRef(ctx, s, req, func(ref string) (adapters.Page, error) {
		if id, isMisskey := strings.CutPrefix(ref, misskeyRef); isMisskey && s.fediverse {
			return s.misskeyPage(ctx, server, id, req)
		}
		request.URL = "/api/v1/accounts/" + url.PathEscape(ref) + "/" + name + "?" + query.Encode()
		return s.get(ctx, server, request, func(reply jsonapi.Reply) (adapters.Page, error) {
			items, err := reply.JSON.Array()
			if err != nil {
				return adapters.Page{}, fetch.Transient(errors.New("the reply is no list"))
			}
			return parse(reply, items)
		})
	})
}

// nextCursor is the max_id of the Link header, so a reply cannot send the crawl to another address.
func nextCursor(reply jsonapi.Reply) string {
	if next := reply.Link("next"); next != nil {
		return next.Query().Get("max_id")
	}
	return ""
}

func (s *Site) entries(server string, items []*fastjson.Value) (entries []adapters.Profile, err error) {
	var w adapters.FieldWriter
	entries = make([]adapters.Profile, len(items))
	for k := 0; k < len(items) && err == nil; k++ {
		entries[k], err = s.account(items[k], server, &w)
	}
	return entries, err
}

// account reads an account as a server shows it. Of a remote one that is a
// copy, whose id is valid only there and whose counts are stale.
func (s *Site) account(account *fastjson.Value, server string, w *adapters.FieldWriter) (adapters.Profile, error) {
	home, acct := homeOf(account), jsonapi.Text(account.Get("acct"))
	if home.name == "" {
		return adapters.Profile{}, fetch.Transient(errors.New("an account in the reply has no name"))
	}
	local := !strings.Contains(acct, "@")
	if !s.fediverse && !local {
		return adapters.Profile{ID: home.String(), Wall: adapters.OutOfScope}, nil
	}
	atHome := local && (!s.fediverse || home.host == server)
	w.Text("handle", home.String()).Text("host", home.host).Bool(memberField, discoverable(account))
	profile, err := s.mastodon.profile(account, atHome, w)
	if err != nil {
		return profile, fetch.Transient(err)
	}
	if atHome && profile.Wall == adapters.NoWall {
		profile.Ref = profile.ID
	}
	if profile.ID = home.name; s.fediverse {
		profile.ID, profile.Host = home.String(), home.host
		// One server's block of an account does not close it for the others.
		if !atHome && profile.Wall == adapters.Gone {
			profile.Wall = adapters.NoWall
		}
	}
	return profile, nil
}

// totals reads NodeInfo. A server that has none says nothing, which is no failure.
func (s *Site) totals(ctx context.Context, server string) (adapters.Page, error) {
	var page adapters.Page
	request := fetch.Request{URL: s.root(server) + nodeInfo, Endpoint: "nodeinfo"}
	request.Follow = func(target *url.URL) bool { return fetch.HostName(target) == server }
	err := jsonapi.Fetch(ctx, s.Client, request, func(reply jsonapi.Reply) error {
		users := reply.JSON.Get("usage", "users")
		page.Totals = adapters.Totals{Accounts: max(users.GetInt("total"), 0), ActiveMonth: max(users.GetInt("activeMonth"), 0)}
		return nil
	})
	return fetch.OrWall(page, err)
}
