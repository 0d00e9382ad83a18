package html

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/config"
)

// pageNumber stands for a page's number, from 1, in the directory's address.
const pageNumber = "{page}"

func (r *rules) compileDirectory(c config.HTML, within scope) error {
	if c.Directory == "" {
		return nil
	}
	r.directory = c.Directory
	if first := r.directoryPage(0); within.idOfTyped(first) == "" || placeholder.MatchString(first) {
		return errors.New("directory: give the address of its first page, within the site, or with {page} for a page's number")
	}
	isFlag := func(f field) bool { return f.Name == c.DirectoryMembers && f.Type == adapters.Bool }
	if c.DirectoryMembers != "" && !slices.ContainsFunc(r.fields, isFlag) {
		return fmt.Errorf("directory_members: %q is not among the fields, with type: bool", c.DirectoryMembers)
	}
	r.index = adapters.Index{Kind: adapters.CursorIndex, Members: c.DirectoryMembers, Covers: "the members whom the site's directory lists"}
	if strings.Contains(c.Directory, pageNumber) {
		r.index.Kind = adapters.PagedIndex
	}
	return nil
}

func (r *rules) directoryPage(page int) string {
	return strings.ReplaceAll(r.directory, pageNumber, strconv.Itoa(page+1))
}

func (s *Site) readDirectory(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	var page adapters.Page
	id := s.scope.idOfTyped(cmp.Or(req.Cursor, s.directoryPage(min(req.Page, indexing.LastPage))))
	err := s.visit(ctx, id, "directory", func(d *document) (err error) {
		if d.noFollow {
			return wall(adapters.OptedOut, "it asks that its links not be followed")
		}
		if page.Chunks, err = d.chunk(s.directoryLinks, s.directoryNext, 0, s.account); err != nil {
			return err
		}
		if len(page.Chunks[0].Entries) == 0 && req.Page == 0 && req.Cursor == "" {
			return indexing.Unlike("it lists nobody")
		}
		return nil
	})
	switch kind := fetch.WallOf(err); {
	case err == nil:
		err = s.plainIDs(ctx, &page)
	case kind == adapters.Gone && req.Page > 0:
		return indexing.Page(adapters.Chunk{}), nil // past the end
	case kind != adapters.NoWall && req.Cursor != "":
		return page, fmt.Errorf("cannot read the directory page %s: %s; walk the site with --frame none", id, err.Error())
	}
	return fetch.OrWall(page, err)
}
