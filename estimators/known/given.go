package known

// Recall returns the node of an account that an earlier crawl has read, so that its
// id and its ref are the site's own.
func (g *Graph) Recall(id, ref string) Node {
	v := g.node(id)
	g.ids.setRef(v, ref)
	return v
}

// Declared returns the length of one of v's lists by its profile, or -1.
func (g *Graph) Declared(v Node, list int) int { return int(g.countsOf(v)[list]) }
