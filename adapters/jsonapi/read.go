package jsonapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Read implements [adapters.Site].
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	switch t := &s.traits; {
	case t.IsThread(req.ID) && (req.Kind == adapters.KindProfile || req.Kind == adapters.KindList):
		return s.readThread(ctx, req)
	case req.Kind == adapters.KindProfile:
		return s.readProfile(ctx, req)
	case req.Kind == adapters.KindList && req.List >= 0 && req.List < len(s.lists):
		return s.readAbout(ctx, &s.lists[req.List], req)
	case req.Kind == adapters.KindPosts && t.Posts:
		return s.readAbout(ctx, &s.feed, req)
	case req.Kind == adapters.KindLookup && t.LookupSize > 0:
		page, err := s.readPage(ctx, &s.lookup, s.lookupURL(req.IDs), req)
		return OrOneByOne(ctx, s, req, page, err)
	case req.Kind == adapters.KindIndex && t.Index.Kind == adapters.SerialIndex:
		return s.readSerial(ctx, req.Page)
	case req.Kind == adapters.KindIndex && t.Index.Kind != adapters.NoIndex:
		return s.readIndex(ctx, req)
	case req.Kind == adapters.KindTotals && t.Totals:
		return s.readTotal(ctx, req)
	}
	return adapters.Page{}, fmt.Errorf("%s has no such page: %+v", s.traits.Name, req)
}

// cutID gives an id as the site writes it, and whether it is known to be one.
func (s *Site) cutID(id string) (string, bool) {
	if s.accounts.ref == nil {
		return id, false
	}
	return strings.CutPrefix(id, IDPrefix)
}

func (s *Site) readProfile(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	read := func(e *endpoint, name string) (adapters.Page, error) {
		if name == "" {
			return Walled(adapters.Gone), nil
		}
		return s.readPage(ctx, e, e.url.expand("{id}", name).expand("{ref}", name), req)
	}
	name, isID := s.cutID(req.ID)
	if !isID {
		if s.preset.Handle != nil {
			name = s.preset.Handle(name)
		}
		return read(&s.profile, name)
	}
	if page, err := read(&s.profile, req.Ref); err != nil || page.Profile.ID == req.ID {
		return page, err
	}
	page, err := read(&s.profileByID, name)
	if req.Ref != "" && errors.Is(err, ErrNoIDs) {
		return Walled(adapters.Gone), nil
	}
	if page.Profile.ID != "" && page.Profile.ID != req.ID {
		return Walled(adapters.Gone), err // a search that ignores a malformed id finds anyone
	}
	return page, err
}

// readAbout reads a page of an account's list or posts.
func (s *Site) readAbout(ctx context.Context, e *endpoint, req adapters.Request) (adapters.Page, error) {
	id, _ := s.cutID(req.ID)
	first := e.url.expand("{id}", id)
	if !first.has("{ref}") {
		return s.readPage(ctx, e, first, req)
	}
	return WithRef(ctx, s, req, func(ref string) (adapters.Page, error) {
		return s.readPage(ctx, e, first.expand("{ref}", ref), req)
	})
}

func (s *Site) lookupURL(ids []string) template {
	address, bare := s.lookup.url, make([]string, len(ids))
	for k, id := range ids {
		if bare[k], _ = s.cutID(id); s.lookupParam != "" {
			address = address.with(s.lookupParam, bare[k])
		}
	}
	return address.expand("{ids}", bare...)
}

func (s *Site) readPage(ctx context.Context, e *endpoint, first template, req adapters.Request) (adapters.Page, error) {
	var page adapters.Page
	request, err := s.request(e, first, req)
	if err == nil {
		err = Fetch(ctx, s.Client, request, func(reply Reply) (err error) {
			page, err = s.parse(e, req, reply)
			return err
		})
	}
	err = s.stopPresetAtRobots(err)
	if !aboutOne(req) {
		return page, err
	}
	return fetch.OrWall(page, err)
}

// stopPresetAtRobots is [StopAtRobots] for a preset. A site file's page stays a wall.
func (s *Site) stopPresetAtRobots(err error) error {
	if s.preset.Name == "" {
		return err
	}
	return StopAtRobots(err)
}

// aboutOne reports whether a request is about one account, which may be a wall.
func aboutOne(req adapters.Request) bool {
	return req.Kind != adapters.KindLookup
}

func (s *Site) inspect(reply Reply) error {
	if s.preset.Inspect == nil {
		return nil
	}
	return s.preset.Inspect(reply, s.token)
}

func (s *Site) parse(e *endpoint, req adapters.Request, reply Reply) (adapters.Page, error) {
	if err := s.inspect(reply); err != nil {
		return adapters.Page{}, err
	}
	switch wall := s.accounts.wall(reply.Status, reply.JSON); {
	case wall != adapters.NoWall && aboutOne(req):
		return Walled(wall), nil
	case wall != adapters.NoWall && e.queryErrors(reply) != nil:
		return s.parseItems(e, req, reply) // the error is about one of the lookup's accounts
	case wall != adapters.NoWall:
		return adapters.Page{}, badinput.Errorf("%s has no %s at %s (%s)", reply.URL.Host, e.name, reply.URL.Path, reply.Message())
	case reply.Status == http.StatusUnauthorized:
		return adapters.Page{}, s.token.Refusal(reply)
	case e.queryErrors(reply) != nil:
		return adapters.Page{}, e.queryErrors(reply)
	case req.Kind == adapters.KindProfile && reply.Status == http.StatusOK:
		return s.parseProfile(e, reply)
	case reply.Status == http.StatusOK, reply.Status == http.StatusNoContent && req.Kind != adapters.KindProfile:
		return s.parseItems(e, req, reply)
	}
	return adapters.Page{}, reply.Unexpected()
}

// parseProfile takes null or an empty list, as from a search, for no account.
func (s *Site) parseProfile(e *endpoint, reply Reply) (adapters.Page, error) {
	found := e.items.appendAll(nil, reply.JSON)
	if len(found) == 0 {
		return adapters.Page{}, e.lacks("account", reply)
	}
	if account := found[0]; account.Type() == fastjson.TypeNull || account.Type() == fastjson.TypeArray {
		if found = account.GetArray(); len(found) == 0 {
			return Walled(adapters.Gone), nil
		}
	}
	profile, err := s.accounts.Profile(found[0], Whole, new(adapters.FieldWriter))
	if err != nil {
		return adapters.Page{}, fetch.Transient(fmt.Errorf("%w; it begins %.80q", err, reply.Body))
	}
	return adapters.Page{Profile: profile}, nil
}

func (s *Site) parseItems(e *endpoint, req adapters.Request, reply Reply) (page adapters.Page, err error) {
	items, ok := s.items(e, reply)
	if !ok {
		return page, e.lacks("list", reply)
	}
	next, total, err := e.paging.turn(req, reply, len(items))
	if err != nil {
		return page, err
	}
	if e.links != nil {
		// The total counts items, of which many may name the same.
		return adapters.Page{Chunks: []adapters.Chunk{{Entries: e.links.entries(items), Next: next}}}, nil
	}
	detail := Detail{Fields: s.traits.EntryFields, Counts: s.traits.EntryCounts}
	switch req.Kind {
	case adapters.KindPosts:
		page.Feed = s.feedOf(s.posts, items)
		page.Feed.Next = next
		return page, nil
	case adapters.KindLookup:
		detail = Whole
	}
	entries, err := s.accounts.Entries(items, detail)
	page.Chunks = []adapters.Chunk{{List: req.List, Entries: entries, Next: next, Total: total}}
	return page, err
}

func (s *Site) items(e *endpoint, reply Reply) (items []*fastjson.Value, ok bool) {
	if e.links != nil && e.links.single {
		item := e.items.first(reply.JSON)
		return []*fastjson.Value{item}, item != nil && len(e.links.id.paths[0].appendAll(nil, item)) > 0
	}
	if items, ok = e.list(reply); e.links != nil {
		items = joined(items)
	}
	// The presets' services always write a list out, so nothing in its place is a fault.
	return items, ok && (s.preset.Name == "" || e.hasArray(reply))
}

// joined puts the items of arrays in their place, for a path that selects several lists.
func joined(values []*fastjson.Value) (items []*fastjson.Value) {
	for _, v := range values {
		if v.Type() == fastjson.TypeArray {
			items = append(items, v.GetArray()...)
		} else {
			items = append(items, v)
		}
	}
	return items
}

// list finds a reply's items. It tells an empty list from a reply that has none,
// such as an error that came with status 200.
func (e *endpoint) list(reply Reply) (items []*fastjson.Value, ok bool) {
	root := reply.JSON
	if root == nil || root.Type() == fastjson.TypeObject && root.GetObject().Len() == 0 && len(e.items.segments) > 0 {
		return nil, true // some encoders leave out an empty list
	}
	holderPath := e.items.holder()
	holder := holderPath.appendAll(nil, root)
	switch {
	case len(holder) == 0:
		return nil, false
	case holderPath != e.items:
		items = e.items.appendAll(nil, root)
		// A wildcard over something that is not empty must find items, unlike a filter.
		return items, len(items) > 0 || len(children(holder[0])) == 0 || strings.Contains(e.items.text, "?")
	}
	return holder[0].GetArray(), holder[0].Type() == fastjson.TypeArray || holder[0].Type() == fastjson.TypeNull
}

func (e *endpoint) hasArray(reply Reply) bool {
	if reply.JSON == nil {
		return false
	}
	found := e.items.first(reply.JSON)
	if found == nil || found.Type() != fastjson.TypeArray {
		found = e.items.holder().first(reply.JSON)
	}
	return found != nil && found.Type() == fastjson.TypeArray
}

func (e *endpoint) lacks(what string, reply Reply) error {
	return fetch.Transient(fmt.Errorf("the reply has no %s at %s (%s: items); it begins %.80q", what, e.items.text, e.name, reply.Body))
}
