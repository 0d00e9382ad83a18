package html

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
)

// Read implements [adapters.Site].
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	switch {
	case s.threads != nil && strings.HasPrefix(req.ID, adapters.ThreadPrefix) && (req.Kind == adapters.KindProfile || req.Kind == adapters.KindList):
		return fetch.OrWall(s.readThread(ctx, req))
	case req.Kind == adapters.KindProfile:
		return fetch.OrWall(s.readProfile(ctx, req.ID))
	case req.Kind == adapters.KindList && req.List >= 0 && req.List < max(1, len(s.lists)):
		return fetch.OrWall(s.readList(ctx, req))
	case req.Kind == adapters.KindPosts && s.feed != nil:
		return fetch.OrWall(s.readPosts(ctx, req))
	case req.Kind == adapters.KindIndex && s.directory != "":
		return s.readDirectory(ctx, req)
	}
	return adapters.Page{}, errors.New("the html adapter has no page of kind " + strconv.Itoa(int(req.Kind)))
}

func wall(kind adapters.Wall, why string) error {
	return &fetch.WallError{Wall: kind, Err: errors.New(why)}
}

func (s *Site) readProfile(ctx context.Context, name string) (page adapters.Page, err error) {
	id := s.idOfName(name)
	if id == "" {
		return page, wall(adapters.OutOfScope, "not a page of the site")
	}
	var here string
	var claimsHome content
	err = s.visit(ctx, id, "profile", func(d *document) (err error) {
		if here = s.account(d.id); here == "" {
			return wall(adapters.Hidden, "redirected to a page that is no profile")
		}
		if d.noIndex || d.noFollow {
			return wall(adapters.OptedOut, "asks not to be crawled")
		}
		page, claimsHome = adapters.Page{Profile: adapters.Profile{ID: cmp.Or(s.account(d.canonical), here)}}, nil
		if page.Profile.ID != here && s.isHome(page.Profile.ID) {
			claimsHome = d.content(s.links)
		}
		if page.Profile.Fields, err = extract(s.fields, d.root); err != nil {
			return err
		}
		// A page that names another as canonical may hold only some of its links.
		if len(s.lists) == 0 && (page.Profile.ID == here || page.Profile.ID == id || claimsHome != nil) {
			page.Chunks, err = d.chunk(s.links, s.next, 0, s.neighbor)
		}
		return err
	})
	if err == nil && claimsHome != nil {
		var same bool
		if same, err = s.isLikeHome(ctx, claimsHome, page.Profile.ID); !same {
			page.Profile.ID = here
		}
	}
	if err != nil {
		return page, err
	}
	err = s.plainIDs(ctx, &page)
	return page, err
}

func (s *Site) readList(ctx context.Context, req adapters.Request) (page adapters.Page, err error) {
	address := cmp.Or(req.Cursor, req.ID)
	if len(s.lists) > 0 && req.Cursor == "" {
		if address, err = s.pageOf(req.ID, s.lists[req.List]); err != nil {
			return page, err
		}
	}
	err = s.visit(ctx, s.scope.idOfTyped(address), "list", func(d *document) (err error) {
		if d.noFollow {
			return wall(adapters.OptedOut, "asks that its links not be followed")
		}
		if len(s.lists) > 0 && req.Cursor == "" && !s.lists[req.List].begins(d.id) {
			return wall(adapters.Hidden, "redirected to a page that is not the list")
		}
		page.Chunks, err = d.chunk(s.links, s.next, req.List, s.neighbor)
		return err
	})
	if err == nil {
		err = s.plainIDs(ctx, &page)
	}
	return page, err
}

// pageOf gives the address of one of an account's further pages, such as a list.
func (s *Site) pageOf(account string, page *pattern) (string, error) {
	_, values := s.profile.match(account)
	if values == nil {
		return "", wall(adapters.OutOfScope, "not an account")
	}
	return page.fill(values), nil
}

// chunk lists the nodes that a page links to, once each.
func (d *document) chunk(links, next selector, list int, nodeAt func(address string) string) ([]adapters.Chunk, error) {
	chunk := adapters.Chunk{List: list, Next: d.nextPage(next)}
	seen := map[string]bool{"": true, d.id: true}
	for id := range d.targets(links, false) {
		if node := nodeAt(id); !seen[node] && id != chunk.Next {
			seen[node] = true
			chunk.Entries = append(chunk.Entries, adapters.Profile{ID: node})
		}
	}
	return []adapters.Chunk{chunk}, d.err
}
