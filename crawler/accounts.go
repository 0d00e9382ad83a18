package crawler

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Accounts returns nodes with all their fields. The graph keeps no fields, so this
// reads their pages again: from the cache, if the site has one.
func (c *Crawl) Accounts(ctx context.Context, nodes []known.Node) ([]weights.Account, error) {
	g := c.Graph()
	accounts, order := make([]weights.Account, len(nodes)), make([]int, 0, len(nodes))
	for i, v := range nodes {
		request := g.Request(adapters.KindProfile, v)
		accounts[i] = weights.Account{ID: request.ID, Ref: request.Ref, Degree: g.Degree(v), Read: g.ReadAt(v)}
		if entry, atHand := g.Numbered(v); atHand {
			accounts[i].Fields = entry.Fields
		} else if g.HasFields(v) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(g.Source(nodes[i]), g.Source(nodes[j])) })

	fields, last := map[string]adapters.Fields{}, -1
	for _, i := range order {
		if source := g.Source(nodes[i]); source != last {
			page, err := c.reader.read(ctx, g.RequestOfPage(source))
			if err != nil {
				return nil, fmt.Errorf("reading the fields of %q again: %w", accounts[i].ID, err)
			}
			clear(fields)
			for _, chunk := range page.Chunks {
				for _, entry := range slices.Backward(chunk.Entries) {
					fields[entry.ID] = entry.Fields
				}
			}
			// A profile may come without its id.
			fields[cmp.Or(page.Profile.ID, g.RequestOfPage(source).ID)], last = page.Profile.Fields, source
		}
		// A copy lets the page be freed.
		accounts[i].Fields = adapters.Fields(strings.Clone(string(fields[accounts[i].ID])))
	}
	return accounts, nil
}

// Profiles reads accounts by id, such as those of a sheet of labels, outside the budget.
// An account whose fields the crawl has already seen is not read again. If whole is set,
// an entry in a list does not count as seen: only the account's own profile does.
func (c *Crawl) Profiles(ctx context.Context, ids []string, whole bool) ([]adapters.Page, error) {
	seen, err := c.seen(ctx, ids, whole)
	if err != nil {
		return nil, err
	}
	pages, unseen := make([]adapters.Page, len(ids)), []int{}
	for i, id := range ids {
		a, ok := seen[id]
		if pages[i] = (adapters.Page{Profile: adapters.Profile{ID: a.ID, Ref: a.Ref, Fields: a.Fields}, Fetched: a.Read}); !ok {
			unseen = append(unseen, i)
		}
	}
	c.extraPages += len(unseen)
	return pages, inParallel(ctx, len(unseen), func(ctx context.Context, job int) (err error) {
		i := unseen[job]
		if pages[i], err = c.reader.read(ctx, adapters.Request{Kind: adapters.KindProfile, ID: ids[i]}); err != nil {
			return fmt.Errorf("reading the account %s: %w", ids[i], err)
		}
		return nil
	})
}

// seen returns those of some accounts whose fields a page of the crawl has shown.
func (c *Crawl) seen(ctx context.Context, ids []string, whole bool) (map[string]weights.Account, error) {
	g, wanted := c.Graph(), make(map[string]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	var nodes []known.Node
	for v := range known.Node(g.Len()) {
		if g.HasFields(v) && g.WallOf(v) == known.NoWall && (!whole || g.Profiled(v)) && wanted[g.ID(v)] {
			nodes = append(nodes, v)
		}
	}
	accounts, err := c.Accounts(ctx, nodes)
	byID := make(map[string]weights.Account, len(accounts))
	for _, a := range accounts {
		byID[a.ID] = a
	}
	return byID, err
}

// Totals reads the number of accounts that a node's host declares, or the site's for
// [known.NoNode]. The page does not count against the budget.
func (c *Crawl) Totals(ctx context.Context, v known.Node) (adapters.Totals, error) {
	request := adapters.Request{Kind: adapters.KindTotals}
	if v != known.NoNode {
		request = c.Graph().Request(adapters.KindTotals, v)
	}
	c.extraPages++
	page, err := c.reader.read(ctx, request)
	return page.Totals, err
}

// ExtraPages counts the pages of [Crawl.Profiles] and [Crawl.Totals].
func (c *Crawl) ExtraPages() int { return c.extraPages }
