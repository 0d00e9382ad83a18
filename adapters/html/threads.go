package html

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

// threads is a compiled [config.HTMLThreads].
type threads struct {
	url          *pattern
	people, next selector
}

func (r *rules) compileThreads(spec *config.HTMLThreads, within scope) (err error) {
	switch {
	case spec == nil:
		return nil
	case spec.URL == "" || spec.People == "":
		return errors.New("needs url, the pattern of a thread's address such as /topic/{id}, and people, the selector of the links to its authors")
	case r.profile == nil:
		return errors.New("needs profile, the pattern of an account's address, such as /u/{id}")
	case len(r.lists) > 1:
		return errors.New("goes with one address in lists, the page of an account's posts")
	}
	t := &threads{}
	if t.url, err = compilePattern(spec.URL, within); err != nil {
		return fmt.Errorf("url: %w", err)
	}
	if t.people, err = compileSelector(spec.People); err != nil {
		return fmt.Errorf("people: %w", err)
	}
	if t.next, err = compileSelector(cmp.Or(spec.Next, relNext)); err != nil {
		return fmt.Errorf("next: %w", err)
	}
	r.threads = t
	return nil
}

// at gives the id of the thread at an address, or nothing if it is none. A link to
// a post or a later page often goes on from the thread's path, as in /topic/7/page-2.
func (t *threads) at(address string) string {
	path, query, _ := strings.Cut(address, "?")
	if first, _ := t.url.match(t.url.prefix.FindString(path) + "?" + query); first != "" {
		return adapters.ThreadPrefix + first
	}
	return ""
}

// neighbor gives the id of what an account's link leads to, or nothing if that is no node.
func (s *Site) neighbor(address string) string {
	if s.threads != nil {
		return s.threads.at(address)
	}
	return s.account(address)
}

// readThread reads a page of a thread's people. The first one is its profile too.
func (s *Site) readThread(ctx context.Context, req adapters.Request) (page adapters.Page, err error) {
	address := cmp.Or(req.Cursor, strings.TrimPrefix(req.ID, adapters.ThreadPrefix))
	err = s.visit(ctx, s.scope.idOfTyped(address), "thread", func(d *document) (err error) {
		here := s.threads.at(d.id)
		switch {
		case d.noFollow || d.noIndex && req.Cursor == "":
			return wall(adapters.OptedOut, "asks not to be crawled")
		case here == "" && req.Cursor == "":
			return wall(adapters.Hidden, "redirected to a page that is no thread")
		case req.Kind == adapters.KindProfile:
			page.Profile.ID = here
		}
		page.Chunks, err = d.chunk(s.threads.people, s.threads.next, 0, s.account)
		return err
	})
	return page, err
}
