package jsonapi

import (
	"cmp"
	"context"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

// threads are the requests about a thread. An account's own list of threads is the site's only list.
type threads struct {
	// opener has no name on a site whose list of people is complete without it.
	opener, people endpoint
}

// links turns the items of a page, such as comments, into the ids that they name.
type links struct {
	id     test
	counts filter
	prefix string
	// single is set where the page is one item and no list.
	single bool
}

// afterOpener is the cursor of the first page of people, where an opener comes before it.
const afterOpener = "people"

func (c *compiler) threads(s *Site, spec config.JSON, placeholders []string) {
	if spec.Lists != nil || spec.Lookup != nil || spec.EntriesShow != nil {
		c.failf("threads", "takes the place of lists, and goes with neither lookup nor entries_show")
	}
	accountPrefix := ""
	if spec.Ref != "" {
		accountPrefix = IDPrefix
	}
	compile := func(key string, given config.JSONLinks, prefix string, placeholders ...string) endpoint {
		key = "threads: " + key
		e := c.endpoint(key, given.Endpoint(), placeholders...)
		e.paging = c.paging(&e, cmp.Or(given.Paging, spec.Paging))
		e.links = &links{id: c.test(key+": id", given.ID.JSONTest), counts: c.filter(key, given.Keep, given.Skip), prefix: prefix}
		if given.ID.Is != nil || e.links.id.matches != nil && e.links.id.matches.NumSubexp() != 1 {
			c.failf(key+": id", "give a path and, to take a part of its value, matches with one group in parentheses")
		}
		return e
	}
	s.lists = []endpoint{compile("of_account", spec.Threads.OfAccount, adapters.ThreadPrefix, placeholders...)}
	s.threads.people = compile("people", spec.Threads.People, accountPrefix, "{id}")
	if opener := spec.Threads.Opener; opener.URL != "" {
		opener.Paging = &config.JSONPaging{Style: noPaging}
		s.threads.opener = compile("opener", opener, accountPrefix, "{id}")
		s.threads.opener.links.single = true
	}
	t := &s.traits
	t.Threads, t.ListsInProfile, t.Lists = true, true, []adapters.List{{Name: "threads"}}
}

// entries lists each id once. An item that names nobody, such as a deleted comment, is skipped.
func (l *links) entries(items []*fastjson.Value) (entries []adapters.Profile) {
	seen := map[string]bool{"": true}
	for _, item := range items {
		if !l.counts.passes(item) {
			continue
		}
		for _, id := range texts(l.id.find(nil, item)) {
			if l.id.matches != nil {
				found := l.id.matches.FindStringSubmatch(id)
				if found == nil {
					continue
				}
				id = found[1]
			}
			// A name must not pass for a thread's id.
			if !seen[id] && (l.prefix != "" || !strings.HasPrefix(id, adapters.ThreadPrefix)) {
				seen[id], entries = true, append(entries, adapters.Profile{ID: l.prefix + id})
			}
		}
	}
	return entries
}

// readThread reads a page of a thread's people. The first one is its profile too.
func (s *Site) readThread(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	e, asked := &s.threads.people, req
	switch asked.Kind = adapters.KindList; {
	case s.threads.opener.name == "":
	case req.Cursor == "":
		e = &s.threads.opener
	case req.Cursor == afterOpener:
		asked.Cursor = ""
	}
	page, err := s.readPage(ctx, e, e.url.expand("{id}", strings.TrimPrefix(req.ID, adapters.ThreadPrefix)), asked)
	if err != nil || page.Profile.Wall != adapters.NoWall {
		return page, err
	}
	if e == &s.threads.opener {
		page.Chunks[0].Next = afterOpener
	}
	if req.Kind == adapters.KindProfile {
		page.Profile.ID = req.ID
	}
	return page, nil
}
