package crawler

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// Profiles calls each once for every distinct node whose fields are known, in no
// stated order. The crawl keeps no fields, so it reads their pages again: from
// the cache, if the site has one.
func (c *Crawl) Profiles(ctx context.Context, nodes []estimators.Node, each func(estimators.Node, *adapters.Profile)) error {
	source := func(v estimators.Node) int32 { return c.accounts[v].source }
	nodes = slices.Clone(nodes)
	slices.SortFunc(nodes, func(u, v estimators.Node) int { return cmp.Or(cmp.Compare(source(u), source(v)), cmp.Compare(u, v)) })
	nodes = slices.DeleteFunc(slices.Compact(nodes), func(v estimators.Node) bool { return source(v) < 0 })

	var page adapters.Page
	for i, v := range nodes {
		if a := c.accounts[v]; a.number >= 0 && !a.profiled {
			entry := c.numbered.Entry(a.number)
			each(v, &entry)
			page.Chunks = nil
			continue
		}
		if i == 0 || source(v) != source(nodes[i-1]) || page.Chunks == nil {
			var err error
			if page, err = c.reader.site.Read(ctx, c.requestFor(c.pages.at(source(v)))); err != nil {
				return fmt.Errorf("reading the fields of %q again: %w", c.id(v), err)
			}
		}
		if profile := c.findProfile(&page, v); profile != nil {
			each(v, profile)
		}
	}
	return nil
}

func (c *Crawl) findProfile(page *adapters.Page, v estimators.Node) *adapters.Profile {
	if a := c.pages.at(c.accounts[v].source); a.kind == adapters.KindProfile && c.real(a.node) == v {
		return &page.Profile
	}
	id := c.id(v)
	for _, chunk := range page.Chunks {
		if at := slices.IndexFunc(chunk.Entries, func(p adapters.Profile) bool { return p.ID == id }); at >= 0 {
			return &chunk.Entries[at]
		}
	}
	return nil
}
