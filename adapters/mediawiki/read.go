package mediawiki

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
)

// Read implements [adapters.Site].
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	switch {
	case req.Kind == adapters.KindProfile:
		return fetch.OrWall(s.profile(ctx, req.ID))
	case req.Kind == adapters.KindList && req.List == backlinks:
		a, err := s.query(ctx, "backlinks", backlinksOf(pageID(req.ID)), after("blcontinue", req.Cursor))
		if err == nil && a.Error != nil {
			return jsonapi.Walled(adapters.Gone), nil
		}
		return fetch.OrWall(indexing.Page(a.backlinks()), err)
	case req.Kind == adapters.KindList:
		// Only as a generator does the list of links resolve redirects and leave out missing pages.
		a, err := s.query(ctx, "links", url.Values{
			"pageids": {pageID(req.ID)}, "generator": {"links"}, "gplnamespace": {"0"}, "gpllimit": {"max"}, "redirects": {"1"},
		}, after("gplcontinue", req.Cursor))
		return fetch.OrWall(indexing.Page(a.links()), err)
	case req.Kind == adapters.KindLookup:
		page, err := s.lookup(ctx, req.IDs)
		return jsonapi.OrOneByOne(ctx, s, req, page, err)
	case req.Kind == adapters.KindIndex:
		chunk, err := s.random(ctx, req.Keys)
		return fetch.OrWall(indexing.Page(chunk), err)
	case req.Kind == adapters.KindTotals:
		return fetch.OrWall(s.totals(ctx))
	}
	return adapters.Page{}, fmt.Errorf("mediawiki has no such page: %+v", req)
}

var idSyntax = regexp.MustCompile(`^` + jsonapi.IDPrefix + `([1-9]\d{0,9})$`)

// pageID gives the digits of an id, and nothing for a title.
func pageID(id string) string {
	if found := idSyntax.FindStringSubmatch(id); found != nil {
		return found[1]
	}
	return ""
}

func (a *article) id() string { return jsonapi.IDPrefix + strconv.FormatInt(a.PageID, 10) }

func backlinksOf(id string) url.Values {
	return url.Values{"list": {"backlinks"}, "blpageid": {id}, "blnamespace": {"0"}, "blredirect": {"1"}, "bllimit": {"max"}}
}

// profile brings the first backlinks too, unless it is asked by title.
func (s *Site) profile(ctx context.Context, name string) (adapters.Page, error) {
	title := titleOf(name)
	id := pageID(title)
	which, beside := url.Values{"pageids": {id}, "redirects": {"1"}}, backlinksOf(id)
	if id == "" {
		// Those two characters would make several titles of one.
		if strings.TrimSpace(title) == "" || strings.ContainsAny(title, "|\x1f") {
			return jsonapi.Walled(adapters.Gone), nil
		}
		which, beside = url.Values{"titles": {title}, "redirects": {"1"}, "converttitles": {"1"}}, nil
	}
	a, err := s.describe(ctx, which, beside)
	if err != nil || len(a.Query.Pages) == 0 {
		return jsonapi.Walled(adapters.Gone), err
	}
	found := &a.Query.Pages[0]
	page := adapters.Page{Profile: found.profile(true)}
	if page.Profile.Wall == adapters.NoWall && found.id() == title {
		page.Chunks = []adapters.Chunk{a.backlinks()}
	}
	return page, nil
}

func (s *Site) lookup(ctx context.Context, ids []string) (adapters.Page, error) {
	digits := make([]string, len(ids))
	for k, id := range ids {
		digits[k] = pageID(id)
	}
	a, err := s.describe(ctx, url.Values{"pageids": {strings.Join(digits, "|")}}, nil)
	var chunk adapters.Chunk
	for _, found := range a.Query.Pages {
		if found.exists() {
			chunk.Entries = append(chunk.Entries, found.profile(true))
		}
	}
	return indexing.Page(chunk), err
}

// mostCategoryPages bounds the replies that one description may take.
const mostCategoryPages = 40

// describe reads pages with all of their categories, which may take more than one reply.
func (s *Site) describe(ctx context.Context, which, beside url.Values) (answer, error) {
	properties := url.Values{"prop": {"info|categories"}, "cllimit": {"max"}}
	first, err := s.query(ctx, "info", which, properties, beside)
	for more, replies := first, 1; err == nil && more.Continue["clcontinue"] != ""; replies++ {
		if replies == mostCategoryPages {
			return first, &fetch.WallError{Wall: adapters.Unreachable, Err: fmt.Errorf("the categories of %s have no end", which.Encode())}
		}
		more, err = s.query(ctx, "info", which, properties, after("clcontinue", more.Continue["clcontinue"]))
		for _, later := range more.Query.Pages {
			for k := range first.Query.Pages {
				if page := &first.Query.Pages[k]; page.PageID == later.PageID {
					page.Categories = append(page.Categories, later.Categories...)
				}
			}
		}
	}
	return first, err
}

func (a *article) profile(withCategories bool) adapters.Profile {
	if !a.exists() {
		return adapters.Profile{Wall: adapters.Gone}
	}
	if a.NS != 0 || a.Redirect {
		return adapters.Profile{ID: a.id(), Wall: adapters.OutOfScope}
	}
	categories := adapters.Value{Type: adapters.TextList}
	for _, category := range a.Categories {
		_, name, _ := strings.Cut(category.Title, ":") // the prefix is in the wiki's language
		categories.List = append(categories.List, name)
	}
	var w adapters.FieldWriter
	w.Text("handle", a.Title).Text("name", a.Title).Text("lang", a.PageLanguage).Number("length", float64(a.Length))
	if withCategories {
		w.Set("categories", categories)
	}
	return adapters.Profile{ID: a.id(), Fields: w.Fields()}
}

// entries keeps the articles among some pages.
func entries(pages []article) []adapters.Profile {
	var kept []adapters.Profile
	for _, page := range pages {
		if page.exists() && page.NS == 0 && !page.Redirect {
			kept = append(kept, adapters.Profile{ID: page.id()})
		}
	}
	return kept
}

func (a *answer) backlinks() adapters.Chunk {
	chunk := adapters.Chunk{List: backlinks, Entries: entries(a.Query.Backlinks), Next: a.Continue["blcontinue"]}
	for _, source := range a.Query.Backlinks {
		chunk.Entries = append(chunk.Entries, entries(source.RedirLinks)...)
	}
	return chunk
}

// links leaves out the targets of double redirects, which the wiki resolves
// here but not among backlinks.
func (a *answer) links() adapters.Chunk {
	redirectedTo, oneHop := map[string]bool{}, map[string]bool{}
	for _, redirect := range a.Query.Redirects {
		redirectedTo[redirect.To] = true
	}
	for _, redirect := range a.Query.Redirects {
		oneHop[redirect.To] = oneHop[redirect.To] || !redirectedTo[redirect.From]
	}
	var targets []article
	for _, page := range a.Query.Pages {
		if oneHop[page.Title] || !redirectedTo[page.Title] {
			targets = append(targets, page)
		}
	}
	return adapters.Chunk{List: links, Entries: entries(targets), Next: a.Continue["gplcontinue"]}
}
