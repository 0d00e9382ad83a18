package estimators

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// resampler turns the weights of [Auto] into uniform draws.
//
// It waits until the steps since its last batch are worth enough independent
// draws. It then draws each account in proportion to its weight. The part that was
// counted exactly is drawn from at random. The rest is laid out in the order of the
// steps and drawn at even gaps, so that few draws come from one tour.
type resampler struct {
	*exploration
	draws  *Draws
	random *rand.Rand
	// used counts the steps behind the batches so far, and due is the number of pages for the next look.
	used, due int
	// reserve holds the draws that have not been checked yet.
	reserve []known.Node
}

// work is one of the tasks that check draws and hand them out.
func (s *resampler) work(yield Yield) error {
	g := s.terrain.graph
	t := &tourist{exploration: s.exploration, reader: pageReader{graph: g, yield: yield}}
	for turn := 1; !t.reader.over; turn++ {
		wanted := s.draws.wanted - len(s.draws.nodes) - len(s.draws.begun)
		if wanted > 0 && len(s.reserve) == 0 {
			s.refill(wanted)
		}
		if s.resting = len(s.reserve) > 0 || wanted <= 0; wanted <= 0 || len(s.reserve) == 0 || turn%pauseEvery == 0 {
			t.reader.need(known.Need{Kind: known.Rest})
			continue
		}
		v, ticket := s.reserve[0], s.draws.reserve()
		if s.reserve = s.reserve[1:]; g.Population() != nil || t.isMember(v) {
			s.draws.finish(ticket, v)
		} else {
			s.draws.finish(ticket, withdrawn)
		}
	}
	return nil
}

// isMember reads what it takes to be sure of a drawn account, and to have its fields.
func (t *tourist) isMember(v known.Node) bool {
	terrain, g := t.terrain, t.terrain.graph
	if !terrain.profiles {
		t.mark = terrain.frontier.now()
		_, open := t.read(place{node: v})
		return open && (g.Traits.Tidy || terrain.frontier.isRead(place{node: v}, t.mark) || t.linksToRead(place{node: v}))
	}
	if !g.EntriesSuffice() {
		t.reader.need(known.Need{Kind: known.NeedProfile, Node: v})
	}
	if t.listsMislead() {
		t.reader.need(known.Need{Kind: known.NeedOpen, Node: v})
	}
	return g.WallOf(v) == known.NoWall
}

// refill draws a batch, if the steps allow one that is large enough.
func (s *resampler) refill(wanted int) {
	g := s.terrain.graph
	if population := g.Population(); population != nil {
		for range wanted {
			s.reserve = append(s.reserve, population[s.random.IntN(len(population))])
		}
		return
	}
	if g.Pages() < s.due || len(s.visits)-s.used < fewestSteps {
		return
	}
	const growth = 1.08
	s.due = int(growth*float64(g.Pages())) + 1
	t := s.newEstimator(0)
	if t.find.pending {
		return
	}
	t.leaveOutBefore(s.used)
	if batch := t.newBatch(); batch.capacity() >= min(float64(wanted), largestBatch) {
		s.reserve, s.used = batch.draw(min(int(batch.capacity()), 2*wanted), s.random), len(s.visits)
	}
}

// largestBatch bounds the draws that are waited for, so that a crawl that is cut short has some.
const largestBatch = 2000

// batch is the weights of some steps, in the two parts that are drawn from.
type batch struct {
	// exact and seen are running sums of the weights of their nodes.
	exactNodes, seenNodes []known.Node
	exact, seen           []float64
	// squares sums the squared weights of the runs of steps.
	squares float64
}

func (t *estimator) newBatch() *batch {
	var s *ledger
	if t.profiles {
		s = t.byEntries(math.Inf(1))
	} else {
		s = t.byListings()
	}
	b := new(batch)
	factors := t.factors(weights.NoGroup)
	add := func(nodes *[]known.Node, sums *[]float64, v known.Node, weight float64) {
		if weight > 0 && t.graph.WallOf(v) == known.NoWall {
			*nodes, *sums = append(*nodes, v), append(*sums, lastOf(*sums)+weight)
		}
	}
	runs, runWeights := t.runsOfSteps(), make([]float64, len(t.terms))
	credited, credits := make([]float64, len(s.nodes)), []int{}
	for _, e := range s.Entries() {
		weight := e.Share * factors[e.Factor]
		if e.Factor >= s.steps {
			add(&b.exactNodes, &b.exact, s.nodes[e.Row], weight)
			continue
		}
		credited[e.Row] += weight
		runWeights[runs[e.Factor]] += weight
		credits = append(credits, e.Row)
	}
	// An account's credits lie together, so that even gaps seldom draw it twice.
	for _, row := range credits {
		add(&b.seenNodes, &b.seen, s.nodes[row], credited[row])
		credited[row] = 0
	}
	if t.members != nil {
		for i, v := range t.members.Nodes {
			add(&b.seenNodes, &b.seen, v, t.members.Full[i])
		}
		b.squares += square(t.members.Sizes()[0]) / float64(t.directory.settled) * (1 - 1/t.directory.represents())
	}
	b.squares += floats.Dot(runWeights, runWeights)
	return b
}

func lastOf(sums []float64) float64 {
	if len(sums) == 0 {
		return 0
	}
	return sums[len(sums)-1]
}

// capacity is the most draws for which a run of steps expects about one at most, and
// few fall on an account that is heavier than the gap between them.
func (b *batch) capacity() float64 {
	total := lastOf(b.exact) + lastOf(b.seen)
	n := min(drawsPerRun*square(total)/b.squares, math.MaxInt32)
	for n >= 1 && b.beyondGap(total/n) > mostRepeated*total {
		n *= 0.9
	}
	return n
}

// beyondGap sums the weight by which accounts exceed a gap. It gives repeated draws.
func (b *batch) beyondGap(gap float64) (excess float64) {
	before := 0.0
	for _, sum := range b.seen {
		excess, before = excess+max(0, sum-before-gap), sum
	}
	return excess
}

func (b *batch) draw(n int, random *rand.Rand) (drawn []known.Node) {
	fromSeen := 0
	for range n {
		if point := random.Float64() * (lastOf(b.exact) + lastOf(b.seen)); point < lastOf(b.exact) {
			drawn = append(drawn, b.exactNodes[sort.SearchFloat64s(b.exact, point)])
		} else {
			fromSeen++
		}
	}
	offset := random.Float64()
	for i := range fromSeen {
		drawn = append(drawn, b.seenNodes[sort.SearchFloat64s(b.seen, (offset+float64(i))/float64(fromSeen)*lastOf(b.seen))])
	}
	random.Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return drawn
}

// runsOfSteps numbers the runs of steps that may resemble each other: those in a
// row of one tour.
func (t *estimator) runsOfSteps() []int {
	runs, length := make([]int, len(t.terms)), 0
	for i := 1; i < len(runs); i++ {
		if runs[i], length = runs[i-1], length+1; length == stepsPerRun || t.terms[i].jumped || t.terms[i].walker != t.terms[i-1].walker {
			runs[i], length = runs[i]+1, 0
		}
	}
	return runs
}
