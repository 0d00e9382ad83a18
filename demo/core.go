package demo

import (
	"math"
	"math/bits"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
)

// A stub is one end of a link that has yet to find its other end.
const (
	outward = iota
	inward
	mutual
	stubKinds
)

const (
	open = adapters.NoWall
	// mutualShare is the share of follows that are returned.
	mutualShare = 0.35
	// A farm is a run of so many accounts that a script made and abandoned.
	farmSize = 48
	// pilotSize is the most accounts that calibrate looks at.
	pilotSize = 200_000
)

// core is what links depend on: the part of an account that is quick to draw.
type core struct {
	community int
	wall      adapters.Wall
	// engagement is uniform between 0 and 1. Links, posts and opinions grow with it.
	engagement      float64
	dormant, farmed bool
	weights         [stubKinds]float64
	stubs           [stubKinds]int
	// follows has a bit for each star that the account follows.
	follows uint64
	// fans are a star's followers, which have no stubs.
	fans int
}

// star is the site's own account or a celebrity.
type star struct {
	number int
	// reach is the share of accounts that follow it.
	reach    float64
	official bool
	fans     int
}

func (n *Network) layOutStars(s *stream) {
	if n.shape.Official > 0 {
		n.stars = append(n.stars, star{reach: n.shape.Official, official: true})
	}
	for rank := range min(n.shape.Celebrities, 63, n.size/10) {
		number := 1 + s.below(n.size-1)
		for n.starAt(number) >= 0 {
			number = 1 + s.below(n.size-1)
		}
		n.stars = append(n.stars, star{number: number, reach: n.shape.Fame / float64(rank+1)})
	}
}

func (n *Network) starAt(number int) int {
	return slices.IndexFunc(n.stars, func(s star) bool { return s.number == number })
}

func (n *Network) core(number int) core {
	s, farm, w := n.stream(forAccount, number), n.stream(forFarm, number/farmSize), n.waveOf(number)
	c := core{community: w.community, engagement: s.uniform()}
	if !s.chance(n.shape.Waves) {
		c.community = n.drawCommunity(&s)
	}
	if at := n.starAt(number); at >= 0 {
		c.engagement, c.fans, c.stubs[outward] = 0.99, n.stars[at].fans, 3+s.below(30)
		return c
	}
	// Farms make up a tenth of the dormant accounts at most.
	farmed := w.dormant * n.shape.Waves / 10
	c.farmed = farm.chance(farmed)
	c.dormant = c.farmed || s.chance((w.dormant-farmed)/(1-farmed))
	switch u := s.uniform(); {
	case u < n.shape.Deleted:
		c.wall = adapters.Gone
	case u < n.shape.Deleted+n.shape.Hidden*2*(1-c.engagement):
		c.wall = adapters.Hidden
	case 1-u < n.shape.OptedOut*2*c.engagement:
		c.wall = adapters.OptedOut
	}
	if !s.chance(n.shape.Isolated * 2 * (1 - c.engagement)) {
		n.drawStubs(&c, &s)
	}
	return c
}

// drawStubs gives an account lognormal numbers of links. Followers vary most.
func (n *Network) drawStubs(c *core, s *stream) {
	vigor, curiosity, appeal := probit(c.engagement), s.normal(), s.normal()
	logs := [stubKinds]float64{outward: 0.8*vigor + 0.6*curiosity, inward: 1.1*vigor + 1.1*appeal, mutual: 0.9*vigor + 0.4*curiosity}
	for kind, log := range logs {
		if c.dormant {
			log -= 2.6
		}
		// The bound keeps a list to a few percent of the site.
		c.weights[kind] = min(math.Exp(log), 10+float64(n.size)/70)
		c.stubs[kind] = s.round(c.weights[kind] * n.perWeight[kind])
	}
	for i, star := range n.stars {
		// New accounts follow the site's own by default, and the engaged unfollow it.
		tilt := min(star.reach, 1-star.reach) * (2*c.engagement - 1)
		if star.official {
			tilt = -tilt / 2
		}
		if s.chance(star.reach + tilt) {
			c.follows |= 1 << i
		}
	}
}

// calibrate looks at evenly spaced accounts, to scale the weights to the shape's
// number of follows and to count the stars' followers.
func (n *Network) calibrate() {
	looked := min(n.size, pilotSize)
	var weights [stubKinds]float64
	fans := make([]float64, len(n.stars))
	for i := range looked {
		c := n.core(int(int64(i) * int64(n.size) / int64(looked)))
		for kind, weight := range c.weights {
			weights[kind] += weight
		}
		for rest := c.follows; rest != 0; rest &= rest - 1 {
			fans[bits.TrailingZeros64(rest)]++
		}
	}
	for kind, share := range [stubKinds]float64{outward: 1 - mutualShare, inward: 1 - mutualShare, mutual: mutualShare} {
		n.perWeight[kind] = n.shape.Follows * share * float64(looked) / max(weights[kind], 1)
	}
	// Three standard errors more, so that the count leaves room for the whole list.
	seen := float64(looked) / float64(n.size)
	for i, count := range fans {
		n.stars[i].fans = int((count + 3*math.Sqrt(count*(1-seen))) / seen)
	}
}

// counts are the declared lengths of the account's lists, on its own server.
func (c *core) counts() [2]int {
	return [2]int{
		followers: c.stubs[inward] + c.stubs[mutual] + c.fans,
		following: c.stubs[outward] + c.stubs[mutual] + bits.OnesCount64(c.follows),
	}
}
