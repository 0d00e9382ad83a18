package crawler

import (
	"fmt"
	"iter"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// task is one of a method's coroutines.
type task struct {
	next func() (known.Need, bool)
	stop func()
	// need is what the task waits for, while blocked is set.
	need    known.Need
	blocked bool
	// pauses counts the task's pauses since it last waited for a page.
	pauses int
	// censusPages is how many pages the task reads for the census before it goes on. The
	// census is a breadth-first pass, which counts a small graph exactly.
	censusPages int
}

// scheduler turns the needs of a run's tasks into an ordered queue of requests.
// It does no I/O.
type scheduler struct {
	graph *known.Graph
	run   estimators.Run

	tasks []*task
	// ready tasks can go on now, and resting ones after the next page.
	ready, resting []*task
	queue          []*pending
	asked          map[known.Ask]*pending
	failure        error
	// idled counts the times that a task has stopped finding new pages.
	idled int
}

func newScheduler(g *known.Graph, run estimators.Run) *scheduler {
	s := &scheduler{graph: g, run: run, asked: map[known.Ask]*pending{}}
	s.addNewTasks()
	return s
}

func (s *scheduler) addNewTasks() {
	for _, work := range s.run.NewTasks() {
		t := &task{}
		t.next, t.stop = iter.Pull(func(yield func(known.Need) bool) {
			if err := work(yield); err != nil {
				s.failure = err
			}
		})
		s.tasks, s.ready = append(s.tasks, t), append(s.ready, t)
	}
}

func (s *scheduler) stopTasks() {
	for _, t := range s.tasks {
		t.stop()
	}
}

func (s *scheduler) wake() {
	s.ready, s.resting = append(s.ready, s.resting...), s.resting[:0]
}

// advanceNext runs the first ready task until it waits for a page, rests or ends.
func (s *scheduler) advanceNext() {
	t := s.ready[0]
	s.ready = slices.Delete(s.ready, 0, 1)
	if t.censusPages > 0 {
		s.lendToCensus(t)
		return
	}
	for {
		if t.blocked {
			if next, lacking := s.graph.Lacks(&t.need); lacking {
				s.wait(t, next)
				return
			}
		}
		need, alive := t.next()
		if !alive {
			s.addNewTasks()
			return
		}
		t.need, t.blocked = need, need.Kind != known.Pause && need.Kind != known.Rest
		if !t.blocked {
			s.pause(t)
			return
		}
	}
}

// patience is how often a task may pause without needing a new page before it counts as
// idle.
const patience = 3

// pause lets the other tasks go on. An idle task suggests that the graph is small, so it
// reads some pages for the census. It reads more each time that a task falls idle, so that
// steps over known ground stay a small part of the crawl.
func (s *scheduler) pause(t *task) {
	if t.need.Kind == known.Pause {
		t.pauses++
		if t.pauses >= patience && s.graph.Population() == nil && s.run.Origins() != nil {
			s.idled++
			t.pauses, t.censusPages = 0, 1+s.idled/8
		}
		if t.pauses < patience {
			s.ready = append(s.ready, t)
			return
		}
	}
	s.resting = append(s.resting, t)
}

func (s *scheduler) lendToCensus(t *task) {
	t.censusPages--
	unasked := func(a known.Ask) bool { return s.asked[a] == nil }
	if next, lacking := s.graph.LacksForCensus(s.run.Origins(), unasked); lacking {
		s.wait(t, next)
		return
	}
	t.censusPages = 0
	s.resting = append(s.resting, t)
}

// wait blocks a task until a page is committed. Tasks that need the same page share it.
func (s *scheduler) wait(t *task, a known.Ask) {
	p := s.enqueue(a)
	p.waiting, t.pauses = append(p.waiting, t), 0
	// A site with many hosts takes more requests at once than there are tasks, so the pages
	// that will be needed with this one are asked for too.
	if s.graph.Traits.ManyHosts {
		for _, other := range s.graph.Alongside(a) {
			s.enqueue(other)
		}
	}
}

func (s *scheduler) enqueue(a known.Ask) *pending {
	p := s.asked[a]
	if p == nil {
		p = &pending{ask: a, request: s.graph.RequestFor(a)}
		s.asked[a], s.queue = p, append(s.queue, p)
	}
	return p
}

// commit makes a page that has arrived known, and readies the tasks that wait for it.
func (s *scheduler) commit(p *pending) {
	if p.err != nil {
		s.failure = p.err
		return
	}
	s.queue = slices.DeleteFunc(s.queue, func(q *pending) bool { return q == p })
	delete(s.asked, p.ask)
	if err := s.graph.Enter(p.ask, &p.page); err != nil {
		s.failure = fmt.Errorf("%s sent a page that does not fit its request: %w", s.graph.Traits.Name, err)
		return
	}
	s.ready = append(s.ready, p.waiting...)
	s.addNewTasks()
}
