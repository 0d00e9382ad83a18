package estimators

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Auto samples windows of whatever can be sampled, and walks for the rest.
//
//   - A complete index leaves nothing to walk: see [Frame].
//   - A partial index is a [directory], at whose members tours begin and end.
//   - With no index there is only the walk. tour.go has its steps, and
//     auto_weights.go its estimator.
var Auto = Method{
	Name:     "auto",
	Summary:  autoSummary,
	estimate: beginAuto, sample: beginAuto,
}

const autoSummary = "non-backtracking random walks on weighted links (Lee, Xu and Eun 2012) that regenerate on the accounts already seen " +
	"(Avrachenkov, Ribeiro and Sreedharan 2016). Those are counted exactly, and the others are weighted by the inverse of " +
	"their chance of being listed (Kurant et al. 2012), with a jackknife over blocks of steps"

// mostPagesInOrder is how far an index is followed that can only be read in order.
const mostPagesInOrder = 30

// autoRun is the run that the site turns out to allow.
type autoRun struct {
	// Run is the frame's until the index has been tried.
	Run
	// directory is set while a partial index is read beside the walk.
	directory *windowRun
}

func beginAuto(g *known.Graph, plan Plan) (Run, error) {
	if plan.Power != 0 {
		return described(MaxDegree, g, plan)
	}
	if plan.Collisions && !plan.Sampling {
		// A walk that never returns to what it has read has no collisions.
		return described(Reweighted, g, plan)
	}
	terrain, index := newTerrain(g, plan), g.Traits.Index
	partial := index.Members != ""
	if index.Kind == adapters.NoIndex || plan.WalkOnly || plan.Links || partial && !terrain.profiles {
		return explore(terrain, plan)
	}
	framePlan := plan
	framePlan.Sampling = plan.Sampling && !partial
	frame := newWindowRun(g, framePlan)
	r := &autoRun{Run: frame}
	frame.due = []Task{func(yield Yield) error {
		reader := &pageReader{graph: g, yield: yield}
		usable := frame.measure(reader, mostPagesInOrder) && (!frame.cutShort || len(plan.Starts) == 0 && !partial)
		switch {
		case reader.over:
			return nil
		case usable && !partial:
			frame.setOff()
			return nil
		case usable:
			frame.setOff()
			r.directory, terrain.directory = frame, &directory{windowRun: frame, terrain: terrain}
		case len(plan.Starts) == 0:
			return badinput.Errorf("the index of %s is closed or cannot be sampled, so a walk is needed: give an account with --start", g.Traits.Name)
		default:
			plan.Note("The site's index is closed or cannot be sampled, so this is a walk.")
		}
		walks, err := explore(terrain, plan)
		if err == nil {
			walks.Draws().Want(frame.draws.wanted)
			r.Run = walks
		}
		return err
	}}
	return r, nil
}

// described begins another method in auto's place.
func described(m Method, g *known.Graph, plan Plan) (Run, error) {
	begin := m.estimate
	if plan.Sampling {
		begin = m.sample
	}
	run, err := begin(g, plan)
	if err == nil {
		run.(*walks).summary = m.Summary
	}
	return run, err
}

func (r *autoRun) NewTasks() []Task {
	if r.directory == nil {
		return r.Run.NewTasks()
	}
	return append(r.directory.NewTasks(), r.Run.NewTasks()...)
}

func (r *autoRun) Analyze() *Analysis {
	a := r.Run.Analyze()
	switch {
	case r.directory != nil:
		a.Route, a.Summary = ByBoth, windowsSummary+", for the accounts in its directory, and for the rest by "+autoSummary
	case a.Route == ByFrame && a.Summary == "":
		a.Summary = windowsSummary
	}
	return a
}

// exploration is what the walkers of [Auto] have done.
type exploration struct {
	terrain  *terrain
	tourists []*tourist
	// first is the number of walkers that did not branch off another.
	first    int
	visits   []visit
	overlong overlong
	// closed counts the listed accounts that turned out to be closed, and belied those
	// whose own list did not bear out the entry in that or any other way.
	closed, belied rate
	// resting is set while no more samples are wanted.
	resting bool
	// pauses counts the times that a walker has gone far without a page.
	pauses int
}

// listsMislead reports whether only visited accounts may be weighed. Where an opt-out
// shows only on an account's own page, being listed is no consent.
func (e *exploration) listsMislead() bool {
	return e.belied.cases > 2 && e.belied.share() > mostBelied || e.terrain.graph.Tally().LateOptOuts > 0
}

type rate struct{ cases, trials int }

func (r *rate) add(happened bool) {
	if r.trials++; happened {
		r.cases++
	}
}

func (r rate) share() float64 { return float64(r.cases) / float64(max(1, r.trials)) }

func explore(t *terrain, plan Plan) (Run, error) {
	if t.directory == nil {
		if err := checkWalkable(t.graph, plan); err != nil {
			return nil, err
		}
	}
	// Tours read bare lists whole, and their pages cannot be fetched ahead. A plain walk
	// does better where one page of a list will do, or many hosts must be kept busy.
	if traits := &t.graph.Traits; !plan.Sampling && !t.profiles && (traits.RandomPages || traits.ManyHosts || plan.Links) {
		return described(Reweighted, t.graph, plan)
	}
	e := &exploration{terrain: t, overlong: overlong{allowed: !plan.Sampling && t.regenerates && t.graph.HasUsualMaxList()}}
	r := newWalks(t.graph, plan, e.design(plan))
	if plan.Sampling {
		s := &resampler{exploration: e, draws: &r.draws, random: Stream(plan.Seed, resampleStream)}
		r.helpers = slices.Repeat([]Task{s.work}, 2*fewestWalkers)
	}
	return r, nil
}

func (e *exploration) design(plan Plan) design {
	t := e.terrain
	d := design{
		walk: e.walk, weigh: e.weigh, whole: true, opensItself: true, origins: e.censusOrigins,
		walkersDue: func(pages int) int { return min(mostWalkers, fewestWalkers+pages/pagesPerTourist) },
		starts:     func(yield Yield) ([]known.Node, error) { return e.findStarts(plan, yield) },
	}
	if t.directory != nil {
		pages, pauses := 0, 0
		t.directory.pace = func() bool {
			if now := t.graph.Pages(); now > pages {
				pages, pauses = now, e.pauses
			}
			return !e.resting && float64(len(t.directory.clusters)) < blockCount+directoryShare*float64(pages) || e.pauses > pauses+len(e.tourists)
		}
	}
	return d
}

// findStarts spares the pages of a start that plainly has links.
func (e *exploration) findStarts(plan Plan, yield Yield) (starts []known.Node, err error) {
	t, g := e.terrain, e.terrain.graph
	r := &pageReader{graph: g, yield: yield}
	for _, name := range plan.Starts {
		r.need(known.Need{Kind: known.NeedProfile, Node: g.Node(name)})
		v := g.Real(g.Node(name))
		if t.profiles && len(starts) == 0 && t.directory == nil && g.Degree(v) < 0 {
			// Lookups are of no use where profiles have no counts.
			t.setProfiles(false, plan)
		}
		found := []known.Node{v}
		long := slices.ContainsFunc(slices.Collect(t.places(v)), t.isLong)
		if g.WallOf(v) != known.NoWall || !long && t.directory == nil {
			one := plan
			one.Starts = []string{name}
			if found, err = findStarts(g, one, !t.profiles, r.need); len(found) == 0 {
				return nil, err
			}
		}
		starts = append(starts, found...)
	}
	if d := t.directory; d != nil {
		for d.settled < blockCount && !d.Done() && !r.over {
			r.need(known.Need{Kind: known.Rest})
		}
		t.frontier.advance()
		for _, v := range starts {
			t.admit(v)
		}
		if len(starts) == 0 && !r.over {
			rows := d.weighRows(1).Filter(g.IsOpen).Nodes
			if starts = rows[:min(1, len(rows))]; len(rows) == 0 {
				return nil, badinput.Errorf("the index of %s shows no open account: give one with --start", g.Traits.Name)
			}
		}
	}
	if e.first = max(fewestWalkers, len(starts)); r.over {
		return nil, nil
	}
	return starts, nil
}

// censusOrigins adds the directory's members to the starts, once all of them are known,
// and the entries of [overlong] lists.
func (e *exploration) censusOrigins(starts []known.Node) []known.Node {
	d, starts := e.terrain.directory, append(starts, e.overlong.entries...)
	if d == nil {
		return starts
	}
	if !d.Done() {
		return nil
	}
	if d.all == nil {
		d.all = d.weighRows(1).Nodes
	}
	return slices.Concat(d.all, starts)
}
