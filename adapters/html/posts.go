package html

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

// feed is a compiled [config.HTMLPosts].
type feed struct {
	// url is nil where the posts stand on the account's own page.
	url         *pattern
	items, next selector
	fields      []field
}

func (r *rules) compileFeed(spec *config.HTMLPosts, within scope) (err error) {
	if spec == nil {
		return nil
	}
	f := &feed{}
	if spec.Items == "" || spec.Text.Selector == "" {
		return errors.New("needs items, the selector of each post, and text, that of its words within it")
	}
	if f.items, err = compileSelector(spec.Items); err != nil {
		return fmt.Errorf("items: %w", err)
	}
	if f.next, err = compileSelector(cmp.Or(spec.Next, relNext)); err != nil {
		return fmt.Errorf("next: %w", err)
	}
	for _, part := range []struct {
		adapters.FieldSpec
		rule config.HTMLField
	}{
		{adapters.FieldSpec{Name: "text", Type: adapters.Text}, spec.Text}, {adapters.FieldSpec{Name: "date", Type: adapters.Time}, spec.Date},
		{adapters.FieldSpec{Name: "lang", Type: adapters.Text}, spec.Lang}, {adapters.FieldSpec{Name: "reply", Type: adapters.Bool}, spec.Reply},
	} {
		selector, err := compileSelector(part.rule.Selector)
		if err != nil {
			return fmt.Errorf("%s: %w", part.Name, err)
		}
		if selector != nil {
			f.fields = append(f.fields, field{FieldSpec: part.FieldSpec, selector: selector, attribute: strings.ToLower(part.rule.Attr)})
		}
	}
	if r.feed = f; spec.URL == "" {
		return nil
	}
	if f.url, err = compilePattern(spec.URL, within); err != nil {
		return err
	}
	if r.profile == nil || slices.ContainsFunc(f.url.names, func(name string) bool { return !slices.Contains(r.profile.names, name) }) {
		return errors.New("url needs profile, and can have only the placeholders of that; for paging, give next")
	}
	return nil
}

func (s *Site) readPosts(ctx context.Context, req adapters.Request) (page adapters.Page, err error) {
	address, ownPage := cmp.Or(req.Cursor, req.ID), s.feed.url != nil && req.Cursor == ""
	if ownPage {
		if address, err = s.pageOf(req.ID, s.feed.url); err != nil {
			return page, err
		}
	}
	err = s.visit(ctx, s.scope.idOfTyped(address), "posts", func(d *document) (err error) {
		switch {
		case d.noIndex:
			return wall(adapters.OptedOut, "asks not to be indexed")
		case ownPage && !s.feed.url.begins(d.id):
			return wall(adapters.Hidden, "redirected to a page that does not hold the posts")
		}
		page.Feed, err = s.feed.read(d)
		return err
	})
	return page, err
}

// read takes the items that have a text.
func (f *feed) read(d *document) (read adapters.Feed, err error) {
	for _, item := range cascadia.QueryAll(d.root, f.items) {
		fields, err := extract(f.fields, item)
		if err != nil {
			return read, err
		}
		text, date := fields.Get("text"), fields.Get("date").Time
		if !date.IsZero() {
			read.Oldest = date
		}
		if text.Type != adapters.Missing {
			read.Posts = append(read.Posts, adapters.Post{Text: text.Text, Date: date, Lang: fields.Get("lang").Text, Reply: fields.Get("reply").Bool})
		}
	}
	read.Next = d.nextPage(f.next)
	return read, d.err
}
