package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// view is how much a site's lists tell about their entries.
type view uint8

const (
	// viewProfiles: entries have fields and degrees, at once or after a lookup.
	viewProfiles view = iota
	// viewMembers: entries are bare, but each is a member of the population.
	viewMembers
	// viewCandidates: only a fetch tells what an entry is.
	viewCandidates
)

// survey is what the walkers of [Auto] share. docs/methods.md derives it.
type survey struct {
	paid *known.Graph
	view view
	// visited holds the nodes that a walker has stood on, and profiled, under
	// viewProfiles, every node whose fields and degree are known.
	visited, profiled growingSet
	// base is the larger of the two. A walk that enters it leaves from a random
	// part of it. It is nil where walkers must not influence one another.
	base *growingSet
	// Lists longer than knee are entered less often, and those longer than
	// longest are read only where a walker goes.
	knee, longest int
	// trusting is set while no entry that showed no wall has turned out to be closed.
	trusting bool

	roamers []*roamer
	// ticks are the steps of all walkers, in order.
	ticks []tick
	stars stars
	bare  bareLists
	// walls counts the slots drawn by their state, as if each were drawn uniformly.
	walls [math.MaxUint8 + 1]float64
}

// tick is what one step showed of the nodes that were not yet known. Its sums
// are divided by the step's stationary weight W.
type tick struct {
	node          known.Node
	walker, pages int32
	mark          epoch
	// steps is 0 for a sighting beside the walk, and above 1 for a run of steps
	// that showed nothing new.
	steps int32
	// hits sums the slots that lead into the marked set.
	hits float32
	// own is the node's weight if it is outside the marked part of visited.
	own float32
	// unlisted is the share of slots to nodes that no marked list holds.
	unlisted float32
	// sightingsEnd is where its part of stars.sightings ends.
	sightingsEnd int32
}

// epoch is a moment in the past: the lengths that the growing sets had then.
type epoch struct{ visited, profiled int32 }

// longestRandomRead is the most pages worth reading of a list whose pages can
// be had in any order.
const longestRandomRead = 8

func newSurvey(g *known.Graph) *survey {
	access := &g.Traits
	s := &survey{paid: g, view: viewCandidates, knee: math.MaxInt, longest: math.MaxInt}
	s.trusting, s.bare.unlisted = access.EntryWalls, 1
	if access.RandomPages {
		s.longest = 0
	}
	s.base = &s.visited
	switch {
	case access.ManyHosts:
		s.base = nil
	case access.OneWay:
	case access.EntryFields && access.EntryCounts, access.LookupSize > 0:
		s.view, s.base, s.stars.lookupSize = viewProfiles, &s.profiled, access.LookupSize
		if access.PageSize > 0 {
			s.knee = max(1, len(access.Lists)*access.PageSize/2)
		}
		if access.RandomPages {
			s.longest = longestRandomRead * access.PageSize
		}
	case access.Tidy && !access.RandomPages:
		s.view = viewMembers
	}
	return s
}

// dampingPower is how fast a slot's weight falls with its node's degree beyond the knee.
const dampingPower = 0.3

// damping is the stationary weight of each of a node's slots. It is below 1 for
// lists that cost several pages.
func (s *survey) damping(degree int) float64 {
	if degree <= s.knee {
		return 1
	}
	return math.Pow(float64(s.knee)/float64(min(degree, max(s.longest, s.knee))), dampingPower)
}

func (s *survey) now() epoch {
	return epoch{int32(len(s.visited.nodes)), int32(len(s.profiled.nodes))}
}

// atHome reports whether v was in the home set at a mark.
func (s *survey) atHome(v known.Node, m epoch) bool {
	if s.base == &s.profiled {
		return s.profiled.had(v, m.profiled)
	}
	return s.base != nil && s.visited.had(v, m.visited)
}

// join adds v, whose degree is known, to a set that may have it already.
func (s *survey) join(set *growingSet, v known.Node) {
	if set.rankOf(v) == 0 {
		degree := s.paid.Degree(v)
		set.add(v, degree, float64(degree)*s.damping(degree))
	}
}

// longestRun is the most steps in one tick, whose sums have single precision.
const longestRun = 4096

// log appends a tick. Steps in a row that show nothing new share one.
func (s *survey) log(t tick) {
	t.pages, t.sightingsEnd = int32(s.paid.Pages()), int32(len(s.stars.sightings))
	if n := len(s.ticks); n > 1 && t.own == 0 && t.steps > 0 {
		last := &s.ticks[n-1]
		if last.own == 0 && last.steps > 0 && last.steps < longestRun && last.walker == t.walker && last.mark == t.mark &&
			last.pages == t.pages && s.ticks[n-2].sightingsEnd == t.sightingsEnd {
			last.steps, last.hits = last.steps+t.steps, last.hits+t.hits
			return
		}
	}
	s.ticks = append(s.ticks, t)
}
