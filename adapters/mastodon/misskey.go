package mastodon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/adapters/misskey"
	"github.com/crawlsample/crawlsample/config"
)

// This file reads the servers of the fediverse that have Misskey's API in place of Mastodon's.

// misskeyRef begins the [adapters.Profile.Ref] of an account there.
const misskeyRef = "misskey:"

// newMisskeyReaders fits the description of one Misskey server to the fediverse's fields.
func newMisskeyReaders(shared map[string]config.JSONField) (readers, error) {
	spec := misskey.Description()
	spec.Ref = ""
	maps.DeleteFunc(spec.Fields, func(name string, _ config.JSONField) bool { _, ok := shared[name]; return !ok })
	spec.Walls = slices.DeleteFunc(spec.Walls, func(rule config.JSONWall) bool { return rule.Wall == adapters.OutOfScope.String() })
	return newReaders(spec, func(config.JSONWall) bool { return true })
}

type misskeyQuery struct {
	Username    string `json:"username,omitempty"`
	UserID      string `json:"userId,omitempty"`
	UntilID     string `json:"untilId,omitempty"`
	Limit       int    `json:"limit,omitempty"`
	WithReplies bool   `json:"withReplies,omitempty"`
	WithRenotes *bool  `json:"withRenotes,omitempty"`
}

func (s *Site) askMisskey(ctx context.Context, server, route string, query misskeyQuery, parse parser) (page adapters.Page, err error) {
	request := fetch.Request{URL: s.root(server) + "/api/users/" + route, Endpoint: "misskey " + route}
	if request.Body, err = json.Marshal(query); err != nil {
		return page, err
	}
	err = jsonapi.Fetch(ctx, s.Client, request, func(reply jsonapi.Reply) (err error) {
		switch code := jsonapi.Text(reply.JSON.Get("error", "code")); {
		case reply.Status == http.StatusOK:
			page, err = parse(reply)
		case code == "NO_SUCH_USER":
			page = jsonapi.Walled(adapters.Gone)
		case code == "FORBIDDEN":
			page = jsonapi.Walled(adapters.Hidden)
		case route == "show":
			err = fetch.NotServed(adapters.Unreachable, errors.New("the server has the API of neither Mastodon nor Misskey"))
		default:
			err = reply.Unexpected()
		}
		return err
	})
	if page, err = fetch.OrWall(page, err); page.Profile.Wall != adapters.NoWall {
		page.Profile.Host = server
	}
	return page, err
}

func (s *Site) misskeyProfile(ctx context.Context, server, name string) (adapters.Page, error) {
	page, err := s.askMisskey(ctx, server, "show", misskeyQuery{Username: name}, func(reply jsonapi.Reply) (adapters.Page, error) {
		// A server may speak for its own accounts only.
		if jsonapi.Text(reply.JSON.Get("host")) != "" || !strings.EqualFold(jsonapi.Text(reply.JSON.Get("username")), name) {
			return adapters.Page{}, fetch.NotServed(adapters.Unreachable, errors.New("the reply is not that account"))
		}
		profile, err := s.misskeyAccount(reply.JSON, server, true)
		return adapters.Page{Profile: profile}, err
	})
	if err != nil || page.Profile.Wall != adapters.NoWall {
		return page, err
	}
	wall, err := misskey.PageWall(ctx, s.Client, s.root(server), name)
	if err != nil || wall != adapters.NoWall {
		return adapters.Page{Profile: adapters.Profile{ID: page.Profile.ID, Host: server, Wall: wall}}, err
	}
	return page, nil
}

// misskeyAccount gives counts only for an account's own profile, so that no walk
// passes through one whose opt-out has not been read.
func (s *Site) misskeyAccount(user *fastjson.Value, server string, own bool) (adapters.Profile, error) {
	home := address{strings.ToLower(jsonapi.Text(user.Get("username"))), server}
	if host := jsonapi.Text(user.Get("host")); host != "" {
		if uri := jsonapi.WebAddress(jsonapi.Text(user.Get("uri"))); uri != nil {
			host = fetch.HostName(uri)
		}
		home.host = strings.ToLower(host)
	}
	w := new(adapters.FieldWriter).Text("handle", home.String()).Text("host", home.host)
	profile, err := s.misskey.profile(user, own, w)
	if err != nil || home.name == "" {
		return profile, fetch.Transient(cmp.Or(err, errors.New("an account in the reply has no name")))
	}
	if own && profile.Wall == adapters.NoWall {
		profile.Ref = misskeyRef + profile.ID
	}
	profile.ID, profile.Host = home.String(), home.host
	return profile, nil
}

// misskeyPage reads a page of an account's list or posts.
func (s *Site) misskeyPage(ctx context.Context, server, id string, req adapters.Request) (adapters.Page, error) {
	route, query := "notes", misskeyQuery{UserID: id, UntilID: req.Cursor, Limit: listPageSize}
	if req.Kind == adapters.KindList {
		route = listNames[req.List]
	} else {
		query.WithReplies, query.WithRenotes = true, new(false)
	}
	return s.askMisskey(ctx, server, route, query, func(reply jsonapi.Reply) (page adapters.Page, err error) {
		items, err := reply.JSON.Array()
		if err != nil {
			return page, fetch.Transient(errors.New("the reply is no list"))
		}
		chunk := adapters.Chunk{List: req.List, Entries: make([]adapters.Profile, len(items))}
		// Notes are filtered, so only among follows is a short page the last.
		if len(items) >= query.Limit || len(items) > 0 && req.Kind == adapters.KindPosts {
			chunk.Next = jsonapi.Text(items[len(items)-1].Get("id"))
		}
		if req.Kind == adapters.KindPosts {
			page.Feed = s.misskey.posts.Feed(items)
			page.Feed.Next = chunk.Next
			return page, nil
		}
		for k := 0; k < len(items) && err == nil; k++ {
			chunk.Entries[k], err = s.misskeyAccount(items[k].Get([]string{"follower", "followee"}[req.List]), server, false)
		}
		return adapters.Page{Chunks: []adapters.Chunk{chunk}}, err
	})
}
