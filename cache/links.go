package cache

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// Links yields each link in the lists that were read, once whatever its
// direction. It leaves out the accounts that any page shows to be closed.
func (c *Cache) Links(yield func(from, to string) error) error {
	g := linkSet{numbers: map[string]int32{}, alias: map[int32]int32{}, closed: map[int32]bool{}}
	if err := c.Pages(g.add); err != nil {
		return err
	}
	var links [][2]int32
	for _, link := range g.links {
		a, b := g.canonical(link[0]), g.canonical(link[1])
		if a != b && !g.closed[a] && !g.closed[b] {
			links = append(links, [2]int32{min(a, b), max(a, b)})
		}
	}
	slices.SortFunc(links, func(x, y [2]int32) int { return cmp.Or(cmp.Compare(x[0], y[0]), cmp.Compare(x[1], y[1])) })
	for _, link := range slices.Compact(links) {
		if err := yield(g.ids[link[0]], g.ids[link[1]]); err != nil {
			return err
		}
	}
	return nil
}

// linkSet numbers the accounts, since aliases and walls may show only on a later page.
type linkSet struct {
	ids     []string
	numbers map[string]int32
	alias   map[int32]int32
	closed  map[int32]bool
	links   [][2]int32
}

func (g *linkSet) number(id string) int32 {
	number, known := g.numbers[id]
	if !known {
		number, id = int32(len(g.ids)), strings.Clone(id)
		g.ids, g.numbers[id] = append(g.ids, id), number
	}
	return number
}

func (g *linkSet) canonical(number int32) int32 {
	if target, ok := g.alias[number]; ok {
		return target
	}
	return number
}

func (g *linkSet) add(req adapters.Request, page adapters.Page) error {
	owned := req.Kind == adapters.KindProfile || req.Kind == adapters.KindList
	owner := g.number(cmp.Or(page.Profile.ID, req.ID))
	if asked := g.number(req.ID); owned && asked != owner {
		g.alias[asked] = owner
	}
	// A window's wall may only say that the list has no windows.
	if owned && page.Profile.Wall != adapters.NoWall && req.Keys.Len() == 0 {
		g.closed[owner] = true
	}
	for _, chunk := range page.Chunks {
		for _, entry := range chunk.Entries {
			if entry.Wall != adapters.NoWall {
				g.closed[g.number(entry.ID)] = true
			} else if owned {
				g.links = append(g.links, [2]int32{owner, g.number(entry.ID)})
			}
		}
	}
	return nil
}
