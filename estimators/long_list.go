package estimators

import (
	"math"

	"github.com/crawlsample/crawlsample/estimators/known"
)

// longList is a list that a step reads only a window of.
//
// Windows are drawn uniformly, and each serves for a number of steps in proportion
// to its links' weight. Every slot is then left through as often as if the list
// were whole, and a step may take the window for the list.
type longList struct {
	frame
	at place
	// busy is set while a walker reads for it, and measured once its own keys are known.
	busy, measured bool
	// whole is set once the list has been read to its end.
	whole bool

	// entries and slots are the current window's, together with those before it that
	// were too light for a step of their own. They serve for so many more steps.
	entries []known.Node
	slots   float64
	steps   int
	// unused is the weight that no step has been given for yet.
	unused float64
	// allWeight and allSlots sum over the windows so far.
	allWeight, allSlots float64
}

// longList returns the state of a long list. Where pages go by keys, it first takes
// them to be spread as widely as those of any list so far, which saves measuring.
func (t *terrain) longList(p place) *longList {
	l := t.longLists[p]
	if l != nil {
		return l
	}
	l = &longList{at: p, frame: frame{graph: t.graph, source: known.Window{Owner: p.node, List: int(p.list)}, total: t.length(p)}}
	t.longLists[p] = l
	if size := t.graph.Traits.PageSize; t.graph.Traits.RandomPages {
		l.count, l.measured = int64((l.total+size-1)/size), true
	} else if t.highestKey > 0 {
		l.cut(t.highestKey, float64(t.highestKey)*fill*float64(size)/float64(l.total))
	}
	return l
}

// mostEmptyWindows in a row end the search for one with entries.
const mostEmptyWindows = 20

// window returns the entries for a step, which are new if the last have no step left.
func (l *longList) window(t *tourist) []known.Node {
	for l.busy && !t.reader.over {
		t.terrain.lookups.rest(&t.reader)
	}
	if l.steps > 0 || l.whole || t.reader.over {
		return l.entries
	}
	l.busy, l.entries, l.slots = true, nil, 0
	for empty, windows, links := 0, 1, 0; l.steps == 0 && !t.reader.over; windows++ {
		if !l.measured && (l.count == 0 || empty > 1) {
			l.measure(t)
		}
		entries := l.draw(t)
		if empty++; len(entries) > 0 {
			empty = 0
		}
		slots, meanSlots := float64(len(entries)), float64(l.total)/float64(max(1, l.count))
		if l.width == 0 || empty >= mostEmptyWindows {
			// A page has its slots even where it leaves out entries.
			slots = max(slots, meanSlots)
		}
		l.entries, l.slots = append(l.entries, entries...), l.slots+slots
		weight := t.findLinks(l.at, entries, t.terrain.jump(l.at, t.mark)*slots/float64(l.total), slots)
		l.allWeight, l.allSlots, l.unused = l.allWeight+weight, l.allSlots+slots, l.unused+weight
		for _, link := range t.links {
			if link.slot >= 0 {
				links++
			}
		}
		// A step divides by its links' weight, which a few links among many walls would
		// bias. So it takes more windows, until the whole list would be worth its cost.
		if links < fewestWindowLinks && l.total <= wholePerWindow*windows*t.terrain.graph.Traits.PageSize {
			l.readWhole(t)
			break
		} else if links < fewestWindowLinks && windows < mostWindows && empty < mostEmptyWindows {
			continue
		}
		// The link that led here is one more slot of the list.
		perStep := meanSlots * (l.allWeight + t.terrain.linkWeight(l.at, l.at)) / (l.allSlots + 1) / stepsPerWindow
		if steps := math.Floor(l.unused / perStep); steps > 0 || empty >= mostEmptyWindows {
			l.steps, l.unused = max(1, int(steps)), l.unused-steps*perStep
		}
	}
	l.busy = false
	return l.entries
}

// readWhole makes the list its own window. After one step it counts as read, like any other.
func (l *longList) readWhole(t *tourist) {
	t.reader.need(known.Need{Kind: known.NeedList, Node: l.at.node, Slot: int(l.at.list)})
	l.entries, l.slots, l.steps = t.terrain.graph.Entries(l.at.node, int(l.at.list)), float64(l.total), 1
	l.whole = true
	t.terrain.showProfiles(&t.reader, l.entries)
}

func (l *longList) draw(t *tourist) (entries []known.Node) {
	if l.count > 0 {
		entries = l.frame.window(&t.reader, t.walker.steps.Int64N(l.count))
	}
	t.terrain.showProfiles(&t.reader, entries)
	return entries
}

func (l *longList) measure(t *tourist) {
	const precision = 0.3
	if l.measured = true; !l.measureKeys(&t.reader, precision) {
		l.count = 0
	}
	t.terrain.highestKey = max(t.terrain.highestKey, l.from+l.count*l.width)
}

// use counts a step. The entries join K only after their last, which would
// otherwise find them known.
func (l *longList) use(t *terrain) {
	if l.steps--; l.steps == 0 {
		t.absorb(l.at, l.entries, l.whole)
	}
}
