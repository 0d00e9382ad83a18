package jsonapi

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// The styles of paging.
const (
	noPaging = "none"
	byCursor = "cursor"
	byLink   = "link"
	byURL    = "url"
	byPage   = "page"
	byOffset = "offset"
)

// paging is a compiled [config.JSONPaging].
type paging struct {
	config.JSONPaging
	first             int
	next, more, total *path
}

func (c *compiler) paging(e *endpoint, spec *config.JSONPaging) paging {
	key := e.name + ": paging"
	if spec == nil {
		// To guess would be to take the first page of each list for all of it.
		c.failf(key, "say how the list goes on: none, cursor, link, url, page or offset")
		return paging{}
	}
	p := paging{JSONPaging: *spec, first: 1, next: c.path(key+": next", spec.Next), more: c.path(key+": more", spec.More)}
	p.Param = cmp.Or(p.Param, p.Style)
	if spec.First != nil {
		p.first = *spec.First
	}
	if strings.HasPrefix(p.Total, "$") {
		p.total = c.path(key+": total", p.Total)
	}
	switch {
	case !slices.Contains([]string{noPaging, byCursor, byLink, byURL, byPage, byOffset}, p.Style):
		c.failf(key, "style %q is not none, cursor, link, url, page or offset", p.Style)
	case (p.Style == byCursor || p.Style == byURL) != (p.Next != ""):
		c.failf(key, "next, the path of the next cursor or URL, goes with the styles cursor and url, and they need it")
	case p.Size < 0 || p.Size == 0 && (p.Random || p.Full || p.SizeParam != ""):
		c.failf(key, "size must be the number of entries on a full page")
	case (p.Random || p.Most != 0) && !p.counts():
		c.failf(key, "random and most need the style page or offset")
	}
	for _, name := range pagingPlaceholders {
		if e.url.body.has(name) && name != "{"+p.Style+"}" {
			c.failf(key, "the body has %s, which is not for the style %s", name, p.Style)
		}
	}
	return p
}

// counts reports whether the client works out where a page begins.
func (p *paging) counts() bool { return p.Style == byPage || p.Style == byOffset }

// position is where a page begins, in pages and in entries.
type position struct{ page, offset int }

func (p *paging) position(req adapters.Request) position {
	if req.Keys.Len() > 0 {
		return position{offset: int(max(req.Keys.From-1, 0))} // the id after which the page begins
	}
	page, offset, ok := strings.Cut(req.Cursor, " ")
	if !ok {
		return position{req.Page, req.Page * p.Size}
	}
	var at position
	at.page, _ = strconv.Atoi(page)
	at.offset, _ = strconv.Atoi(offset)
	return at
}

// request asks for the page that req names.
func (s *Site) request(e *endpoint, first template, req adapters.Request) (request fetch.Request, err error) {
	page := e.paging.page(first, req)
	request = fetch.Request{URL: page.String(), Endpoint: e.name, Bucket: s.preset.Bucket}
	if req.Kind == adapters.KindPosts {
		request.Bucket = cmp.Or(s.preset.PostsBucket, request.Bucket)
	}
	if req.Cursor != "" && (e.paging.Style == byLink || e.paging.Style == byURL) {
		request.URL = req.Cursor
	}
	if page.body != nil {
		request.Body, err = page.body.encode(page.values)
	}
	return request, err
}

// page puts the cursor or position into the body, if that has a place for it, and else into the query.
func (p *paging) page(first template, req adapters.Request) template {
	if p.SizeParam != "" {
		first = first.with(p.SizeParam, strconv.Itoa(p.Size))
	}
	value := req.Cursor
	switch {
	case p.Style == byPage:
		value = strconv.Itoa(p.first + p.position(req).page)
	case p.Style == byOffset:
		value = strconv.Itoa(p.position(req).offset)
	case value == "":
		return first
	}
	if name := "{" + p.Style + "}"; first.body.has(name) {
		return first.expand(name, value)
	}
	return first.with(p.Param, value)
}

// turn reads the next page's cursor, and the list's length if the reply states it.
func (p *paging) turn(req adapters.Request, reply Reply, entries int) (next string, total int, err error) {
	total = toCount(p.total.first(reply.JSON))
	if p.total == nil && p.Total != "" {
		if stated, err := strconv.Atoi(reply.Header.Get(p.Total)); err == nil {
			total = stated
		}
	}
	switch more := p.more.first(reply.JSON); {
	case more != nil && !truthy(more), p.Full && entries < p.Size, p.Most > 0 && p.position(req).page+1 >= p.Most:
	case p.Style == byCursor:
		next = cursorText(p.next.first(reply.JSON))
	case p.Style == byURL:
		if text := cursorText(p.next.first(reply.JSON)); text != "" {
			target, err := reply.URL.Parse(text)
			if err != nil {
				return "", 0, fetch.Transient(fmt.Errorf("the next page's address: %w", err))
			}
			next = onSameServer(target, reply.URL)
		}
	case p.Style == byLink:
		next = onSameServer(reply.Link("next"), reply.URL)
	case p.counts():
		next, err = p.nextPosition(p.position(req), reply, entries, total)
	}
	return next, max(total, 0), err
}

// cursorText takes false and the number 0 for the end, as sites mean them.
func cursorText(v *fastjson.Value) string {
	if v == nil || v.Type() != fastjson.TypeString && !truthy(v) {
		return ""
	}
	return Text(v)
}

// onSameServer mends the scheme and port of a link that a server behind a proxy wrote.
func onSameServer(target, from *url.URL) string {
	if target == nil {
		return ""
	}
	if strings.EqualFold(target.Hostname(), from.Hostname()) {
		target.Scheme, target.Host = from.Scheme, from.Host
	}
	target.RawQuery = fetch.WithoutCacheBuster(target.RawQuery)
	return target.String()
}

// nextPosition takes a short page for the last only where pages are known to be
// full, since a server may cap their size without saying so.
func (p *paging) nextPosition(at position, reply Reply, entries, total int) (string, error) {
	end := at.offset + entries
	// One entry's slack allows for a list that changed between the page and its count.
	if p.Random && entries > 0 && entries < p.Size && end+1 < total {
		return "", badinput.Errorf("%s gives %d entries a page, not %d: set that size in the site file (paging: size, or page_size for a preset), and use a new crawl folder",
			reply.URL.Host, entries, p.Size)
	}
	if reply.Link("next") == nil && (entries == 0 || total >= 0 && end >= total || p.Random && entries != p.Size) {
		return "", nil
	}
	return strconv.Itoa(at.page+1) + " " + strconv.Itoa(end), nil
}
