package crawler

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// task is a coroutine that needs pages: a walker, a start or a frame's drawer.
type task struct {
	next func() (estimators.Need, bool)
	stop func()
	// need is what the task waits for, while blocked is set.
	need    estimators.Need
	blocked bool
	// pauses counts the task's pauses since it last waited for a page.
	pauses int
	// chores is how many pages of the frontier it reads before it walks on.
	chores int
	// walk is the task's position in the run's walks, or -1.
	walk int
}

// engine turns the tasks' needs into an ordered queue of requests. It does no I/O.
type engine struct {
	*ledger
	run *estimators.Run

	tasks []*task
	// ready tasks can go on now, and resting ones after the next page.
	ready, resting []*task
	queue          []*pending
	asked          map[ask]*pending
	failure        error

	// origins are the nodes at which each walker began.
	origins []estimators.Node
	// follows is set for a scout, which is given its walkers and does no chores.
	follows  bool
	frontier frontier
	drawer   *drawer

	oldest, newest time.Time
}

func newEngine(site adapters.Site, o Options) *engine {
	e := &engine{ledger: newLedger(site, o), asked: map[ask]*pending{}}
	e.run = estimators.NewRun(e.known, o.plan())
	switch {
	case o.Frame != nil:
		e.drawer = newDrawer(e)
		e.addTask(e.drawer.listAndDraw, -1)
	case len(o.Starts) > 0:
		e.addTask(e.findStarts, -1)
	}
	return e
}

func (e *engine) addTask(work iter.Seq[estimators.Need], walk int) {
	t := &task{walk: walk}
	t.next, t.stop = iter.Pull(work)
	e.tasks, e.ready = append(e.tasks, t), append(e.ready, t)
}

func (e *engine) addWalker(start estimators.Node) {
	e.addTask(e.run.Walker(start), len(e.origins))
	e.origins = append(e.origins, start)
}

func (e *engine) stopTasks() {
	for _, t := range e.tasks {
		t.stop()
	}
}

// branch adds the walkers that are due, each where an older one stands.
func (e *engine) branch() {
	if len(e.origins) == 0 || e.follows || e.run.IsBaseline() {
		return
	}
	due := e.run.WalkersDue()
	// Keeping every host's allowance in use takes a few walkers for each.
	due = max(due, min(walkersPerHost*len(e.hosts), e.known.Pages/pagesPerWalker, mostWalkers))
	for len(e.origins) < due {
		parent := e.run.Walks[len(e.origins)%estimators.FirstWalkers].Nodes
		e.addWalker(parent[len(parent)-1])
	}
}

const (
	walkersPerHost = 3
	pagesPerWalker = 8
	mostWalkers    = 512
)

func (e *engine) wake() {
	e.ready, e.resting = append(e.ready, e.resting...), e.resting[:0]
}

// finished reports whether nothing is left to read or to draw.
func (e *engine) finished() bool {
	if e.drawer != nil {
		return e.drawer.finished()
	}
	if e.run.Population == nil {
		return false
	}
	return !e.options.Sampling || e.options.Distinct && len(e.run.Samples()) == len(e.run.Population)
}

// advanceNext runs the first ready task until it waits for a page, rests or ends.
func (e *engine) advanceNext() {
	t := e.ready[0]
	if e.untidy {
		e.failure = fmt.Errorf("%s is declared tidy, yet one of its lists is shorter than its count", e.traits.Name)
	}
	e.ready = slices.Delete(e.ready, 0, 1)
	if t.chores > 0 {
		e.doChore(t)
		return
	}
	for {
		if t.blocked {
			if next, lacking := e.lacks(&t.need); lacking {
				e.wait(t, next)
				return
			}
		}
		need, alive := t.next()
		if !alive {
			return
		}
		t.need, t.blocked = need, need.Kind != estimators.Pause && need.Kind != estimators.Rest
		if !t.blocked {
			e.pause(t)
			return
		}
	}
}

// patience is how many pauses without a new page make a walker idle.
const patience = 3

// pause lets the others go on. A walker that has stopped finding new pages is
// given some of the frontier to read: the more, the more often that has happened.
func (e *engine) pause(t *task) {
	if t.need.Kind == estimators.Pause {
		t.pauses++
		if t.pauses >= patience && e.readsFrontier() {
			t.pauses, t.chores = 0, e.frontier.share()
		}
		if t.pauses < patience && !e.follows {
			e.ready = append(e.ready, t)
			return
		}
	}
	e.resting = append(e.resting, t)
}

// readsFrontier reports whether knowing the whole population would end the run.
func (e *engine) readsFrontier() bool {
	return !e.follows && e.run.Population == nil && (!e.options.Sampling || e.options.Distinct)
}

// doChore lends a task's turn to the frontier.
func (e *engine) doChore(t *task) {
	t.chores--
	if next, lacking := e.nextOfFrontier(); lacking {
		e.wait(t, next)
		return
	}
	t.chores = 0
	e.resting = append(e.resting, t)
}

// wait blocks a task until a page is committed. Tasks that need the same page share it.
func (e *engine) wait(t *task, a ask) {
	p := e.enqueue(a)
	p.waiting, t.pauses = append(p.waiting, t), 0
	// Many hosts allow more requests at once than there should be walkers.
	if e.traits.ManyHosts && a.kind == adapters.KindList && !e.settled(a.node) {
		for list := int(a.list) + 1; list < len(e.traits.Lists); list++ {
			if e.wantsPage(a.node, list, false) {
				e.enqueue(e.nextPage(a.node, list))
			}
		}
	}
}

func (e *engine) enqueue(a ask) *pending {
	p := e.asked[a]
	if p == nil {
		p = &pending{ask: a, request: e.requestFor(a)}
		e.asked[a], e.queue = p, append(e.queue, p)
	}
	return p
}

// commit makes a page that has arrived known, and readies the tasks that wait for it.
func (e *engine) commit(p *pending) {
	if p.err != nil {
		e.failure = p.err
		return
	}
	e.queue = slices.DeleteFunc(e.queue, func(q *pending) bool { return q == p })
	delete(e.asked, p.ask)
	if err := e.enter(p.ask, p.request, &p.page); err != nil {
		e.failure = fmt.Errorf("%s sent a page that does not fit its request: %w", e.traits.Name, err)
		return
	}
	if when := p.page.Fetched; !when.IsZero() {
		if e.oldest.IsZero() || when.Before(e.oldest) {
			e.oldest = when
		}
		if when.After(e.newest) {
			e.newest = when
		}
	}
	e.ready = append(e.ready, p.waiting...)
	e.branch()
}
