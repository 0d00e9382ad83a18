package estimators

import (
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// overlong holds what has been read of the lists that come only in order, and are
// too long for a step. Their slots are walls, so those who have no other link lie
// outside the walk's population. Such a list is read when they would make the result
// partial, and it costs no more than the crawl has so far. Its entries then join K.
type overlong struct {
	// allowed is not set where samples are handed out, as those would be of another population.
	allowed bool
	// busy is set while a walker reads one. The others wait.
	busy bool
	// joined is when the latest entries joined K. Earlier steps do not count.
	joined  moment
	entries []known.Node
}

// countedVisits returns the steps that are of the present population.
func (e *exploration) countedVisits() []*visit {
	visits := make([]*visit, 0, len(e.visits))
	for i := range e.visits {
		if e.visits[i].mark >= e.overlong.joined {
			visits = append(visits, &e.visits[i])
		}
	}
	return visits
}

// readOverlong reads the longest such list, if the estimate so far finds it worth its cost.
func (t *tourist) readOverlong(soFar *estimator) {
	terrain, g, o := t.terrain, t.terrain.graph, &t.overlong
	list := g.Tally().LongestUnread
	if !o.allowed || o.busy || !terrain.profiles || list.Entries == 0 || list.EndedEarly ||
		g.WallOf(list.Owner) != known.NoWall || terrain.requestsFor(list.Entries) > float64(g.Pages()) {
		return
	}
	if size := soFar.size(); size > enoughCovered*(size+float64(list.Entries)-soFar.slotsTo(list.Owner)) {
		return
	}
	o.busy = true
	defer func() { o.busy = false }()
	f := frame{graph: g, source: known.Window{Owner: list.Owner, List: list.List}}
	if !f.readInOrder(&t.reader, 2*list.Entries/max(1, g.Traits.PageSize)) || f.cutShort ||
		float64(len(f.listed)) < enoughCovered*float64(list.Entries) {
		o.allowed = false
		return
	}
	if terrain.showProfiles(&t.reader, f.listed); t.reader.over {
		return
	}
	terrain.absorb(place{list.Owner, int32(list.List)}, f.listed, false)
	o.joined, o.entries = terrain.frontier.now(), slices.Concat(o.entries, f.listed, []known.Node{list.Owner})
	g.NoteRead(list)
}
