package estimators

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// This file is the walk of [Auto]: a non-backtracking walk on the link weights of
// a [terrain], from which everything known is taken out.
//
//   - Places that have been read are left out, and so are links within the known set K.
//   - Each unread place of K has one more link, its jump, to all the others. Taking
//     it ends a tour and begins the next (Avrachenkov, Ribeiro and Sreedharan 2016).
//   - A tour uses K as it was when the tour began, or some steps ago if it is long.
//     So its own trail never counts as known.
//
// The weights are symmetric, so the walk stands on a place p in proportion to W(p),
// the sum of its links' weights. Its list reveals that sum. A link weighs
//
//	across a list              [terrain.linkWeight], or 1 among bare ids
//	to the owner's other list  [terrain.innerWeight]
//	the jump                   [terrain.jump], which grows with the place's unexplained slots
//
// Those weights change the cost and not the answer, as each step is divided by its W.

// link is one way out of a place.
type link struct {
	to     place
	weight float64
	// slot is its position in the list, or one of the two below.
	slot int
}

const (
	// jumpSlot is the link to all of K.
	jumpSlot = -1 - iota
	// innerSlot leads to another list of the same account.
	innerSlot
)

// visit is one step, with what the estimator needs of it.
type visit struct {
	at     place
	walker int32
	mark   moment
	// entries are those of the list or of one window of it, which has so many slots.
	entries []known.Node
	slots   float64
	// inverse is 1/W, for those slots.
	inverse float64
	// jumped is set for a tour's first step.
	jumped bool
	// listedOnly marks a web page that K links to, but that has no link back to a page already read.
	listedOnly bool
	// taken is the link of its list that it went on through, and wall what it met
	// in place of one. Neither is set for a jump.
	taken link
	wall  known.Wall
}

// tourist is one walker of [Auto].
type tourist struct {
	*exploration
	walker *walker
	reader pageReader
	number int32

	at place
	// came is the link that it came through, as seen from here. Its weight is not set.
	came link
	// trail holds the moment of each step of this tour, and mark is the one in use.
	trail []moment
	mark  moment
	links []link
}

func (e *exploration) walk(w *walker) {
	t := &tourist{exploration: e, walker: w, reader: pageReader{graph: w.graph, yield: w.yield}, number: int32(w.number)}
	t.at, t.came = place{node: w.at}, link{to: place{node: known.NoNode}, slot: innerSlot}
	e.tourists = known.GrowTo(e.tourists, known.Node(w.number))
	e.tourists[w.number] = t
	e.terrain.lookups.busy++
	switch parent := e.tourists[w.number%w.run.first]; {
	case parent != nil && parent != t && e.terrain.regenerates:
		// It goes on with its parent's tour. A jump would count as a return to K.
		t.at, t.came, t.mark, t.trail = parent.at, parent.came, parent.mark, slices.Clone(parent.trail)
	case e.terrain.directory != nil:
		t.jump()
	default:
		if parent != nil {
			t.mark, t.trail = parent.mark, slices.Clone(parent.trail)
		}
		for t.at = range e.terrain.places(w.at) {
			if e.terrain.length(t.at) > 0 && t.leadsOn() {
				break
			}
		}
	}
	for !t.reader.over {
		switch {
		case e.resting || e.overlong.busy:
			e.terrain.lookups.rest(&t.reader)
		case t.mark < e.overlong.joined:
			t.jump()
		default:
			t.step()
			t.readHubs()
		}
	}
}

// leadsOn reports whether the place under the walker has an open link.
func (t *tourist) leadsOn() bool {
	entries, _ := t.read(t.at)
	return slices.ContainsFunc(entries, func(u known.Node) bool { _, open := t.terrain.across(t.at, u); return open })
}

// read returns a place's entries, or reports that its account is closed. For a long
// list, they are those of a window.
func (t *tourist) read(p place) (entries []known.Node, open bool) {
	g, r := t.terrain.graph, &t.reader
	switch {
	case t.terrain.isLong(p):
		entries = t.terrain.longList(p).window(t)
	case t.terrain.profiles:
		r.need(known.Need{Kind: known.NeedList, Node: p.node, Slot: int(p.list)})
		entries = g.Entries(p.node, int(p.list))
	case r.need(known.Need{Kind: known.NeedOpen, Node: p.node, Whole: true}) && g.Slots(p.node) != nil:
		entries = g.Slots(p.node).To
	}
	if t.terrain.profiles {
		t.terrain.showProfiles(r, entries)
	}
	return entries, !r.over && g.WallOf(p.node) == known.NoWall
}

// step records the place under the walker, and leaves it.
func (t *tourist) step() {
	terrain, p := t.terrain, t.at
	entries, open := t.read(p)
	if t.reader.over {
		return
	}
	if !open || terrain.regenerates && terrain.frontier.isRead(p, t.mark) {
		t.jump()
		return
	}
	v := visit{at: p, walker: t.number, mark: t.mark, entries: entries, slots: float64(terrain.length(p)), jumped: t.came.slot == jumpSlot}
	jump := terrain.jump(p, t.mark)
	if terrain.isLong(p) {
		v.slots = terrain.longList(p).slots
		jump *= v.slots / float64(terrain.length(p))
	} else if terrain.absorb(p, entries, true); t.terrain.graph.Traits.OneWay && terrain.isKnown(p.node, t.mark) && !t.linksToRead(p) {
		v.listedOnly, jump = true, 0
	}
	total := t.findLinks(p, entries, jump, v.slots)
	if total == 0 {
		t.jump()
		return
	}
	v.inverse = 1 / total
	at := len(t.visits)
	t.visits = append(t.visits, v)
	t.walker.at = p.node
	t.walker.record(0)
	if terrain.isLong(p) {
		terrain.longList(p).use(terrain)
	}
	t.follow(t.choose(total), at)
	t.age()
}

// findLinks lists the ways out of a place, and returns their weight W.
func (t *tourist) findLinks(p place, entries []known.Node, jump, slots float64) (total float64) {
	terrain, traits := t.terrain, &t.terrain.graph.Traits
	t.links = t.links[:0]
	add := func(l link) { t.links, total = append(t.links, l), total+l.weight }
	inK := terrain.regenerates && terrain.isKnown(p.node, t.mark)
	// Where an entry may be no member, a link within K may be the only way to one.
	dropsInner := inK && (terrain.profiles || traits.Tidy) && !terrain.isLong(p)
	for slot, u := range entries {
		q, open := terrain.across(p, u)
		switch {
		case !open, terrain.regenerates && terrain.frontier.isRead(q, t.mark):
		case dropsInner && terrain.isKnown(u, t.mark) && !terrain.isLong(q):
		default:
			add(link{q, terrain.linkWeight(p, q), slot})
		}
	}
	for q := range terrain.places(p.node) {
		if q != p && !inK {
			add(link{q, terrain.innerWeight(p, q, t.mark) * slots / float64(terrain.length(p)), innerSlot})
		}
	}
	if jump > 0 {
		add(link{weight: jump, slot: jumpSlot})
	}
	return total
}

// choose proposes any link but the one that the walk came through, by weight. It
// accepts with probability min(1, (W − w_in)/(W − w_out)), and else turns back. That
// keeps the stationary weights (Diaconis, Holmes and Neal 2000; Lee, Xu and Eun 2012).
func (t *tourist) choose(total float64) link {
	var back link
	at := slices.IndexFunc(t.links, t.cameThrough)
	if at >= 0 && !t.terrain.isLong(t.at) {
		back = t.links[at]
		t.links = slices.Delete(t.links, at, at+1)
	}
	if len(t.links) == 0 {
		return back
	}
	chosen, point := t.links[0], t.walker.steps.Float64()*(total-back.weight)
	for _, chosen = range t.links {
		if point -= chosen.weight; point < 0 {
			break
		}
	}
	if back.weight > 0 && t.walker.steps.Float64()*(total-chosen.weight) > total-back.weight {
		return back
	}
	return chosen
}

func (t *tourist) cameThrough(l link) bool {
	if t.came.slot == jumpSlot || l.slot == jumpSlot {
		return l.slot == t.came.slot
	}
	return l.to == t.came.to
}

// follow moves along a link. One that turns out to be a wall is a self-loop.
func (t *tourist) follow(l link, step int) {
	if l.slot == jumpSlot {
		t.jump()
		return
	}
	wall := t.cross(&l)
	if t.visits[step].wall = wall; wall == known.NoWall && l.slot != innerSlot {
		t.visits[step].taken = l
	}
	if wall != known.NoWall || t.terrain.regenerates && t.terrain.frontier.isRead(l.to, t.mark) {
		t.came = l
	} else {
		t.at, t.came = l.to, link{to: t.at}
	}
	t.move()
}

// cross reads the place behind a link, and returns the wall that keeps a walk from
// coming back, if there is one.
func (t *tourist) cross(l *link) (wall known.Wall) {
	g, terrain := t.terrain.graph, t.terrain
	if !terrain.profiles {
		slots := g.Slots(t.at.node)
		u := slots.To[l.slot]
		untried := g.WallOf(u) == known.NoWall && g.Slots(u) == nil
		t.reader.need(known.Need{Kind: known.NeedCross, Node: t.at.node, Slot: l.slot, Whole: true})
		if l.to.node = slots.To[l.slot]; untried {
			t.tried(u)
		}
		return slots.State(l.slot)
	}
	if terrain.isLong(l.to) {
		t.readListed(l.to)
		return g.WallOf(l.to.node)
	}
	t.reader.need(known.Need{Kind: known.NeedList, Node: l.to.node, Slot: int(l.to.list)})
	if wall = g.WallOf(l.to.node); wall == known.NoWall && l.slot != innerSlot && !slices.Contains(g.Entries(l.to.node, int(l.to.list)), t.at.node) {
		wall = adapters.OneWay
	}
	t.closed.add(g.WallOf(l.to.node) != known.NoWall)
	t.belied.add(wall != known.NoWall || len(g.Entries(l.to.node, int(l.to.list))) > terrain.length(l.to)*11/10)
	return wall
}

// tried notes whether an account that a bare list showed has turned out to be closed.
func (t *tourist) tried(v known.Node) {
	f, g := t.terrain.frontier, t.terrain.graph
	closed := g.WallOf(v) != known.NoWall
	if t.closed.add(closed); closed && f.has(v, f.now()) && !f.isRead(place{node: v}, f.now()) {
		// It is no longer one of those that a jump could find.
		f.advance().spent++
	}
}

// linksToRead reports whether an opened node has an open link to one that was read.
func (t *tourist) linksToRead(p place) bool {
	slots := t.terrain.graph.Slots(p.node)
	for slot, u := range slots.To {
		if u == known.NoNode || !t.terrain.frontier.isRead(place{node: t.terrain.graph.Real(u)}, t.mark) {
			continue
		}
		if t.reader.need(known.Need{Kind: known.NeedCross, Node: p.node, Slot: slot, Whole: true}) && slots.State(slot) == known.NoWall {
			return true
		}
	}
	return false
}

// jump begins a tour at an unread place of K, drawn by its jump weight.
func (t *tourist) jump() {
	if !t.terrain.regenerates {
		// Only a list that changed while it was read can leave a walker no way out.
		t.at, t.came = place{node: t.walker.run.paths[0].nodes[0]}, link{}
		t.move()
		return
	}
	for landed := false; !landed && t.move(); {
		t.mark, t.trail, t.came = t.terrain.frontier.now(), t.trail[:0], link{slot: jumpSlot}
		if t.at, landed = t.drawFromK(); landed {
			landed = t.land()
		}
	}
}

// drawFromK is rejection sampling. It draws a place by its first jump weight, and keeps it
// with the probability present weight / first weight.
func (t *tourist) drawFromK() (p place, kept bool) {
	terrain, random := t.terrain, t.walker.steps
	keep := func(p place) bool { return random.Float64()*terrain.highestJump(p) < terrain.relativeJump(p, t.mark) }
	urn := &terrain.frontier.urn
	listed, sampled := urn.total(), terrain.directory.jumpWeight()
	switch {
	case listed+sampled == 0:
		return p, false
	case random.Float64()*(listed+sampled) < sampled:
		return terrain.directory.draw(random, keep)
	}
	p = urn.draw(random)
	return p, keep(p)
}

// readListed reads a place of K, and notes whether it has turned out to be closed.
func (t *tourist) readListed(p place) (entries []known.Node, open bool) {
	untried := t.terrain.graph.Slots(p.node) == nil
	entries, open = t.read(p)
	switch {
	case t.reader.over:
	case t.terrain.profiles:
		t.closed.add(!open)
		t.belied.add(!open)
	case untried:
		t.tried(p.node)
	}
	return entries, open
}

// land reads the place that a jump has led to, and reports whether it is a member.
func (t *tourist) land() bool {
	g, v := t.terrain.graph, t.at.node
	if t.terrain.isLong(t.at) || g.WallOf(v) != known.NoWall {
		return g.WallOf(v) == known.NoWall
	}
	_, open := t.readListed(t.at)
	if open && !t.terrain.profiles && !g.Traits.Tidy && !t.linksToRead(t.at) {
		// It is in the urn all the same, so the estimator must know of it.
		t.visits = append(t.visits, visit{at: t.at, walker: t.number, mark: t.mark, inverse: 1 / bareJump, jumped: true})
		return false
	}
	return open
}

// move lets the crawler notice a walker that finds no new page.
func (t *tourist) move() bool {
	if t.walker.moves++; t.walker.moves%pauseEvery == 0 {
		t.reader.need(known.Need{Kind: known.Pause})
		t.pauses++
	}
	return !t.reader.over
}

// age lets a long tour learn of new ground, up to some steps behind it. That cuts
// tours short where they are trapped, so it waits until K has grown.
func (t *tourist) age() {
	t.trail = append(t.trail, t.terrain.frontier.now())
	lag := max(shortestLag, int(lagShare*float64(len(t.visits)/len(t.tourists))))
	if back := len(t.trail) - 1 - lag; back >= 0 && float64(t.trail[back]) >= growthToAge*float64(t.trail[0]) {
		t.mark = max(t.mark, t.trail[back])
	}
}
