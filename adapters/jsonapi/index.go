package jsonapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/config"
)

func (c *compiler) index(s *Site, spec config.JSONIndex, pages *config.JSONPaging) {
	s.index = c.endpoint("index", config.JSONEndpoint{URL: spec.URL, Method: spec.Method, Body: spec.Body, Items: spec.Items})
	p := c.paging(&s.index, pages)
	index := adapters.Index{
		Kind: adapters.CursorIndex, PageSize: p.Size, Full: spec.Full,
		Members: c.fieldOf(s, "index: members", spec.Members, adapters.Bool),
		Covers:  cmp.Or(spec.Covers, "the accounts that the site's index lists"),
	}
	switch {
	case spec.Numeric && (p.Style != byOffset || p.Size == 0):
		c.failf("index", "numeric needs paging with the style offset and a size")
	case spec.Numeric:
		index.Kind = adapters.KeyedIndex
	case p.Random:
		index.Kind = adapters.PagedIndex
	}
	s.index.paging, s.traits.Index = p, index
}

func (s *Site) readIndex(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page := indexing.Page(adapters.Chunk{})
	req.Page = min(req.Page, indexing.LastPage)
	request, err := s.request(&s.index, s.index.url, req)
	if err != nil {
		return page, err
	}
	err = indexing.Fetch(ctx, s.Client, request, Parser(func(reply Reply) (err error) {
		page, err = s.parseIndex(req, reply)
		return err
	}))
	err = s.stopPresetAtRobots(err)
	switch wall := fetch.WallOf(err); {
	case wall == adapters.Gone && s.index.paging.counts() && s.index.paging.position(req).page > 0 && s.preset.Name == "":
		// Many frameworks answer 404 for a page past the end.
		return indexing.Page(adapters.Chunk{}), nil
	case wall != adapters.NoWall && req.Cursor != "":
		return page, fmt.Errorf("the index breaks off: %s; walk the site with --frame none", err.Error())
	}
	return fetch.OrWall(page, err)
}

func (s *Site) parseIndex(req adapters.Request, reply Reply) (adapters.Page, error) {
	if err := s.inspect(reply); err != nil {
		return adapters.Page{}, err
	}
	// A preset's index takes the same token as the rest. Another site's may be for its admins.
	if reply.Status == http.StatusUnauthorized && s.preset.Name != "" {
		return adapters.Page{}, s.token.Refusal(reply)
	}
	if err := s.index.queryErrors(reply); err != nil {
		return adapters.Page{}, errors.Join(indexing.ErrNotIndex, errors.Unwrap(err))
	}
	items, ok := s.items(&s.index, reply)
	if !ok || reply.Status != http.StatusOK && reply.Status != http.StatusNoContent {
		return adapters.Page{}, indexing.NotIndex(reply.Response)
	}
	if s.postIndex != nil {
		authors, feed := s.indexedPosts(items)
		next, total, err := s.index.paging.turn(req, reply, len(items))
		return adapters.Page{Chunks: []adapters.Chunk{{Entries: authors, Next: next, Total: total}}, Feed: feed}, err
	}
	detail := Detail{}
	if s.traits.Index.Full {
		detail = Whole
	}
	entries, err := s.accounts.Entries(items, detail)
	if err != nil {
		return adapters.Page{}, errors.Join(indexing.ErrNotIndex, errors.Unwrap(err))
	}
	if s.traits.Index.Kind == adapters.KeyedIndex {
		chunk, err := s.window(req.Keys, entries)
		return indexing.Page(chunk), err
	}
	chunk := adapters.Chunk{Entries: entries}
	chunk.Next, chunk.Total, err = s.index.paging.turn(req, reply, len(items))
	return indexing.Page(chunk), err
}

// window takes each id for its key. Only an empty page ends the index, since a
// server may cap or filter its pages without saying so.
func (s *Site) window(keys adapters.Span, entries []adapters.Profile) (adapters.Chunk, error) {
	rows := make([]indexing.Row, len(entries))
	for k, entry := range entries {
		id, _ := s.cutID(entry.ID)
		key, err := strconv.ParseInt(id, 10, 64)
		if err != nil {
			return adapters.Chunk{}, indexing.Unlike("the index has ids that are no numbers")
		}
		rows[k] = indexing.Row{Key: key, Entry: entry}
	}
	return indexing.Window(keys, rows, true)
}
