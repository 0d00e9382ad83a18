package demo

// Census is a set of accounts, over which any figure can be counted exactly.
type Census []*Account

// Population is what a crawl from [Network.Start] is about: the accounts that
// it can reach without passing through a hidden one.
func (n *Network) Population() Census { return n.census(n.population) }

// BreadthFirst is what a naive crawl sees for a number of pages: it reads the
// start's lists, then those of the accounts in them, and counts every open
// account that it meets, in that order.
func (n *Network) BreadthFirst(pages int) Census { return n.census(n.spread(pages)) }

// Share is the fraction of the accounts that match.
func (c Census) Share(matches func(*Account) bool) float64 {
	return float64(len(c.Where(matches))) / float64(len(c))
}

// Where keeps the accounts that match.
func (c Census) Where(matches func(*Account) bool) Census {
	var kept Census
	for _, a := range c {
		if matches(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

// AvgDegree is the mean of [Account.Degree].
func (c Census) AvgDegree() float64 {
	slots := 0
	for _, a := range c {
		slots += a.Degree()
	}
	return float64(slots) / float64(len(c))
}

func (n *Network) census(numbers []int32) Census {
	c := make(Census, len(numbers))
	for i, number := range numbers {
		c[i] = &n.accounts[number]
	}
	return c
}

// spread searches breadth first until it has read so many pages, or all.
func (n *Network) spread(pages int) []int32 {
	met := make([]bool, len(n.accounts))
	met[n.start] = true
	queue := []int32{n.start}
	for next := 0; next < len(queue); next++ {
		for _, list := range n.accounts[queue[next]].lists {
			for page, more := 0, len(list) > 0; more; page++ {
				if pages--; pages < 0 {
					return queue
				}
				var entries []int32
				entries, more = listPage(list, page)
				for _, other := range entries {
					if !met[other] && !n.accounts[other].Hidden {
						met[other] = true
						queue = append(queue, other)
					}
				}
			}
		}
	}
	return queue
}
