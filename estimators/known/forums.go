package known

import "github.com/crawlsample/crawlsample/adapters"

// IsThread reports whether v is a thread, which links accounts and is none.
func (g *Graph) IsThread(v Node) bool { return g.Traits.Threads && g.Traits.IsThread(g.ID(v)) }

// PostCount is the number of v's posts in the site's index of posts, by its profile, or 0.
func (g *Graph) PostCount(v Node) float64 {
	if int(v) < len(g.postCounts) {
		return g.postCounts[v]
	}
	return 0
}

func (g *Graph) keepPostCount(v Node, fields adapters.Fields) {
	if name := g.Traits.Index.PostCount; name != "" {
		g.postCounts = GrowTo(g.postCounts, v)
		g.postCounts[v] = fields.Get(name).Number
	}
}

// repeatable is how many of a page's entries would show, if none is new, that the
// site ignores the paging. Two people can fill many pages of a thread.
func (g *Graph) repeatable(entries int) int {
	if g.Traits.Threads {
		return 0
	}
	return entries
}
