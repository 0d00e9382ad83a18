package html

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

// selector is nil where a site file gives none.
type selector = cascadia.Matcher

const (
	everyLink = "a[href], area[href]"
	relNext   = "a[rel~=next], link[rel~=next]"
)

// rules are a site file's html keys, checked and compiled.
type rules struct {
	links, next, loggedIn         selector
	fields                        []field
	profile                       *pattern
	lists                         []*pattern
	directory                     string
	directoryLinks, directoryNext selector
	index                         adapters.Index
	feed                          *feed
	threads                       *threads
}

func compileRules(c config.HTML, within scope) (r rules, err error) {
	if err := checkKeys(c); err != nil {
		return r, err
	}
	listNext := c.Next
	if len(c.Lists) > 0 || c.Threads != nil {
		listNext = cmp.Or(c.Next, relNext)
	}
	directoryLinks := everyLink
	if c.Profile == "" {
		directoryLinks = cmp.Or(c.Links, everyLink)
	}
	for _, key := range []struct {
		name, text string
		into       *selector
	}{
		{"links", cmp.Or(c.Links, everyLink), &r.links},
		{"next", listNext, &r.next},
		{"logged_in", c.LoggedIn, &r.loggedIn},
		{"directory_links", cmp.Or(c.DirectoryLinks, directoryLinks), &r.directoryLinks},
		{"directory_next", cmp.Or(c.DirectoryNext, c.Next, relNext), &r.directoryNext},
	} {
		if *key.into, err = compileSelector(key.text); err != nil {
			return r, fmt.Errorf("%s: %w", key.name, err)
		}
	}
	if r.fields, err = compileFields(c.Fields); err != nil {
		return r, err
	}
	if err = r.compileDirectory(c, within); err != nil {
		return r, err
	}
	if err = r.compilePatterns(c, within); err != nil {
		return r, err
	}
	if err = r.compileThreads(c.Threads, within); err != nil {
		return r, fmt.Errorf("threads: %w", err)
	}
	if err = r.compileFeed(c.Posts, within); err != nil {
		return r, fmt.Errorf("posts: %w", err)
	}
	return r, nil
}

func checkKeys(c config.HTML) error {
	switch {
	case c.CookieEnv != "" && c.Links == "":
		return errors.New("cookie_env needs links: a logged-in crawl that followed every link could log out, or delete things")
	case c.CookieEnv != "" && c.LoggedIn == "":
		return errors.New("cookie_env needs logged_in, a selector for something that only a logged-in reader sees")
	case len(c.Lists) > 0 && c.Profile == "":
		return errors.New("lists needs profile, the pattern of an account's address, such as /u/{id}")
	case len(c.Lists) > 2:
		return errors.New("lists: give one address (friends) or two (followers and following)")
	}
	return nil
}

func (r *rules) compilePatterns(c config.HTML, within scope) (err error) {
	if c.Profile == "" {
		return nil
	}
	if r.profile, err = compilePattern(c.Profile, within); err != nil {
		return fmt.Errorf("profile: %w", err)
	}
	for _, text := range c.Lists {
		list, err := compilePattern(text, within)
		if err != nil {
			return fmt.Errorf("lists: %w", err)
		}
		for _, name := range list.names {
			if !slices.Contains(r.profile.names, name) {
				return fmt.Errorf("lists: {%s} is not in profile; for paging, give next", name)
			}
		}
		r.lists = append(r.lists, list)
	}
	return nil
}

func compileSelector(text string) (selector, error) {
	if text == "" {
		return nil, nil
	}
	group, err := cascadia.ParseGroup(strings.Join(strings.Fields(text), " ")) // a pasted no-break space would match nothing
	if err != nil {
		return nil, fmt.Errorf("%q is not a CSS selector: %w", text, err)
	}
	return group, nil
}
