package jsonapi

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// compiler turns a description into a site. It keeps the first fault, under the
// site file's key.
type compiler struct {
	base *url.URL
	err  error
}

func (c *compiler) check(key string, err error) {
	if c.err == nil && err != nil {
		c.err = badinput.Errorf("site file: %s: %w", key, err)
	}
}

func (c *compiler) failf(key, format string, args ...any) { c.check(key, fmt.Errorf(format, args...)) }

// path gives nil, which selects nothing, for no text.
func (c *compiler) path(key, text string) *path {
	if text == "" {
		return nil
	}
	p, err := compilePath(text)
	c.check(key, err)
	return p
}

func (c *compiler) test(key string, spec config.JSONTest) test {
	t, err := compileTest(spec)
	c.check(key, err)
	return t
}

func (c *compiler) field(key, name string, spec config.JSONField) field {
	f, err := compileField(name, spec)
	c.check(key, err)
	return f
}

// fieldOf checks that a key names one of the site's fields, if it is given.
func (c *compiler) fieldOf(s *Site, key, name string, kind adapters.Type) string {
	fits := func(f adapters.FieldSpec) bool { return f.Name == name && f.Type == kind }
	if name != "" && !slices.ContainsFunc(s.traits.Fields, fits) {
		typeName := map[adapters.Type]string{adapters.Number: "number", adapters.Time: "time", adapters.Bool: "bool"}[kind]
		c.failf(key, "%q is not among the fields, with type: %s", name, typeName)
	}
	return name
}

// endpoint is one kind of request.
type endpoint struct {
	name   string
	url    template
	items  *path
	paging paging
	// links is set where the items are not accounts, but name accounts or threads.
	links *links
}

func (c *compiler) endpoint(key string, spec config.JSONEndpoint, placeholders ...string) endpoint {
	e := endpoint{name: key, items: c.path(key+": items", cmp.Or(spec.Items, "$"))}
	if spec.URL == "" {
		c.failf(key, "needs a URL, such as /users/{id}")
	}
	var err error
	e.url, err = compileTemplate(c.base, spec.URL, placeholders...)
	c.check(key, err)
	e.url.body, err = compileBody(spec.Method, spec.Body, placeholders)
	c.check(key, err)
	if placeholders != nil && !slices.ContainsFunc(placeholders, e.url.has) {
		if e.url.body != nil {
			c.failf(key, "the URL or the body needs %s; in a body it is a whole value in quotes, such as a GraphQL variable", placeholders[0])
		}
		c.failf(key, "the URL needs %s", placeholders[0])
	}
	return e
}

func (c *compiler) site(spec config.JSON) *Site {
	s := &Site{accounts: c.accounts(spec)}
	s.traits.Fields = s.accounts.Fields()
	s.profile = c.endpoint("profile", spec.Profile, "{id}", "{ref}")
	account := []string{"{id}"}
	if spec.Ref != "" || spec.ProfileByID.URL != "" {
		s.profileByID = c.endpoint("profile_by_id", spec.ProfileByID, "{id}")
		account = append(account, "{ref}")
	}
	if (spec.Ref != "") != s.profile.url.has("{ref}") || spec.Ref == "" && spec.ProfileByID.URL != "" {
		c.failf("ref", "ref, profile_by_id and {ref} in the profile's URL go together")
	}
	if spec.Threads != nil {
		c.threads(s, spec, account)
	} else {
		c.lists(s, spec, account)
	}
	if posts := spec.Posts; posts != nil {
		s.feed, s.posts = c.endpoint("posts", posts.Endpoint(), account...), c.posts("posts", *posts)
		s.feed.paging, s.traits.Posts = c.paging(&s.feed, cmp.Or(posts.Paging, spec.Paging)), true
		s.traits.PostCount = c.fieldOf(s, "posts: count", posts.Count, adapters.Number)
		s.traits.LastPost = c.fieldOf(s, "posts: latest", posts.Latest, adapters.Time)
	}
	if spec.Lookup != nil {
		c.lookup(s, *spec.Lookup)
	}
	if spec.Index != nil {
		c.index(s, *spec.Index, cmp.Or(spec.Index.Paging, spec.Paging))
	}
	if spec.PostIndex != nil {
		c.postIndex(s, spec)
	}
	if spec.Total != nil {
		s.total, s.traits.Totals = c.endpoint("total", *spec.Total), true
	}
	return s
}

func (c *compiler) lists(s *Site, spec config.JSON, placeholders []string) {
	t, names := &s.traits, slices.Sorted(maps.Keys(spec.Lists))
	if len(names) > 2 || len(names) == 2 && spec.Mutual {
		c.failf("lists", "give one list, with mutual: true if every link is returned, or two that are each other's inverse")
	}
	t.OneWay, t.RandomPages = len(names) == 1 && !spec.Mutual, len(names) > 0
	for k, name := range names {
		list, key := spec.Lists[name], "lists: "+name
		e := c.endpoint(key, list, placeholders...)
		e.paging = c.paging(&e, cmp.Or(list.Paging, spec.Paging))
		s.lists, t.Lists = append(s.lists, e), append(t.Lists, adapters.List{Name: name, Inverse: len(names) - 1 - k})
		if t.PageSize = e.paging.Size; t.PageSize != s.lists[0].paging.Size {
			t.PageSize = 0
		}
		t.RandomPages = t.RandomPages && e.paging.Random && list.Count != "" && t.PageSize > 0
		if list.Count == "" && slices.Contains(spec.EntriesShow, "counts") {
			c.failf(key, "entries_show has counts, so the list needs count, the path of its length in an account")
		}
	}
	shown := map[string]*bool{"fields": &t.EntryFields, "counts": &t.EntryCounts, "walls": &t.EntryWalls}
	for _, word := range spec.EntriesShow {
		if shown[word] == nil {
			c.failf("entries_show", "%q is none of fields, counts and walls", word)
			return
		}
		*shown[word] = true
	}
}

func (c *compiler) lookup(s *Site, spec config.JSONLookup) {
	var placeholders []string
	if spec.Param == "" {
		placeholders = []string{"{ids}"}
	}
	s.lookup = c.endpoint("lookup", config.JSONEndpoint{URL: spec.URL, Method: spec.Method, Body: spec.Body, Items: spec.Items}, placeholders...)
	if s.lookupParam, s.traits.LookupSize = spec.Param, spec.Size; spec.Size < 1 {
		c.failf("lookup", "needs size, the most ids that one request takes")
	}
}
