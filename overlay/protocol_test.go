package overlay

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

// network is a transport whose every delivery the test decides.
type network struct {
	env      *Env
	nodes    map[string]*Node
	inFlight []Message
	// past holds every message ever sent, any of which may come again.
	past []Message
}

func newNetwork(t *rapid.T) *network {
	size := rapid.IntRange(2, 7).Draw(t, "size")
	net := &network{nodes: map[string]*Node{}}
	net.env = &Env{
		Config: Config{Rho: rapid.IntRange(size-1, 12).Draw(t, "rho"), Quantum: rapid.SampledFrom([]float64{0.025, 0.1, 0.25, 0.3}).Draw(t, "quantum")},
		Rand:   rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)),
		Send:   func(m Message) { net.inFlight, net.past = append(net.inFlight, m), append(net.past, m) },
	}
	neighbors := make([][]string, size)
	for u := range size {
		for v := range u {
			if rapid.Bool().Draw(t, "edge") {
				neighbors[u], neighbors[v] = append(neighbors[u], fmt.Sprint(v)), append(neighbors[v], fmt.Sprint(u))
			}
		}
	}
	for u := range size {
		net.join(t, fmt.Sprint(u), neighbors[u])
	}
	return net
}

func (net *network) join(t *rapid.T, id string, neighbors []string) {
	n, err := NewNode(id, neighbors, net.env)
	if err != nil {
		t.Fatal(err)
	}
	net.nodes[id] = n
	n.Start()
}

func (net *network) sorted() []*Node {
	var nodes []*Node
	for _, id := range slices.Sorted(maps.Keys(net.nodes)) {
		nodes = append(nodes, net.nodes[id])
	}
	return nodes
}

func (net *network) take(i int) Message {
	m := net.inFlight[i]
	net.inFlight = slices.Delete(net.inFlight, i, i+1)
	return m
}

func (net *network) deliver(t *rapid.T, m Message) {
	if n := net.nodes[m.To]; n != nil {
		n.Receive(m)
		checkRow(t, n)
	}
}

// disturb delivers, loses or repeats one message, or lets one node's time pass.
func (net *network) disturb(t *rapid.T, rng *rand.Rand) {
	switch draw := rng.IntN(10); {
	case draw < 6 && len(net.inFlight) > 0:
		net.deliver(t, net.take(rng.IntN(len(net.inFlight))))
	case draw == 6 && len(net.inFlight) > 0:
		net.take(rng.IntN(len(net.inFlight)))
	case draw < 9 && len(net.past) > 0:
		net.deliver(t, net.past[rng.IntN(len(net.past))])
	case len(net.nodes) > 0:
		net.sorted()[rng.IntN(len(net.nodes))].Tick()
	}
}

// settle runs a sound transport until all is quiet.
func (net *network) settle(t *rapid.T) {
	for round := range 100 {
		for _, n := range net.sorted() {
			var gone []string
			for id, life := range n.Watched() {
				if net.nodes[id] == nil || net.nodes[id].BornAfter(life) {
					gone = append(gone, id)
				}
			}
			for _, id := range gone {
				n.Unreachable(id)
			}
			n.Recheck()
			n.Tick()
		}
		for steps := 0; len(net.inFlight) > 0; steps++ {
			if steps > 100_000 {
				t.Fatalf("the messages never end: %+v", net.inFlight)
			}
			net.deliver(t, net.take(net.env.Rand.IntN(len(net.inFlight))))
		}
		if round > 0 && !slices.ContainsFunc(net.sorted(), func(n *Node) bool { return !n.Idle() }) {
			return
		}
	}
	for _, n := range net.sorted() {
		for _, l := range n.links {
			t.Logf("%s has %+v", n.id, *l)
		}
	}
	t.Fatal("some node never becomes idle")
}

func checkRow(t *rapid.T, n *Node) {
	for chain := range chains {
		sum := 0.0
		for id, p := range n.Edges(chain) {
			if sum += p; p <= 0 || sum > 1+1e-9 {
				t.Fatalf("%s: %s gives %s the weight %g, and has given %g in all", chain, n.id, id, p, sum)
			}
		}
	}
	var recount tally
	for _, l := range n.links {
		recount.count(l, +1)
	}
	if recount != n.tally {
		t.Fatalf("%s keeps the tally %+v of links that add up to %+v", n.id, n.tally, recount)
	}
}

func (net *network) checkSymmetric(t *rapid.T) {
	for chain := range chains {
		for _, n := range net.sorted() {
			for id, p := range n.Edges(chain) {
				if net.nodes[id] == nil {
					t.Fatalf("%s still walks to %s, which is gone", n.id, id)
				}
				if back := maps.Collect(net.nodes[id].Edges(chain))[n.id]; back != p {
					t.Fatalf("%s: %s to %s is %g, but the way back is %g", chain, n.id, id, p, back)
				}
			}
		}
	}
}

func TestWeightsUnderAnyDelivery(t *testing.T) {
	testenv.SeedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		net := newNetwork(t)
		degrees := map[string]int{}
		for id, n := range net.nodes {
			degrees[id] = n.degree
		}
		for range rapid.IntRange(0, 2000).Draw(t, "disturbances") {
			net.disturb(t, net.env.Rand)
		}
		net.settle(t)
		net.checkSymmetric(t)
		for id, n := range net.nodes {
			d := float64(degrees[id])
			bound := (1-d/float64(net.env.Rho))/net.env.Quantum + d
			if sent := n.traffic.First[Increase]; float64(sent) > bound+1e-9 {
				t.Fatalf("%s sent %d INCREASE messages, over the bound of %g", id, sent, bound)
			}
			if open := len(maps.Collect(n.Edges(RWD))); open != degrees[id] {
				t.Fatalf("%s has %d of its %d edges", id, open, degrees[id])
			}
			if n.spare() > 0 && len(n.candidates) > 0 {
				t.Fatalf("%s stopped with weight and candidates left", id)
			}
		}
	})
}

// churn has a node join, restart, leave, crash, link, unlink or be taken for dead.
func (net *network) churn(t *rapid.T, rng *rand.Rand) {
	id, other := fmt.Sprint(rng.IntN(9)), fmt.Sprint(rng.IntN(9))
	n := net.nodes[id]
	switch draw := rng.IntN(8); {
	case n == nil || draw == 0:
		net.join(t, id, []string{other, fmt.Sprint(rng.IntN(9))}[:min(2, net.env.Rho)])
		return
	case draw == 1:
		n.Leave()
		delete(net.nodes, id)
	case draw == 2:
		delete(net.nodes, id)
	case draw == 3:
		n.Unlink(other)
	case draw == 4:
		n.Unreachable(other)
	default:
		if err := n.Link(other); err != nil && n.degree < net.env.Rho {
			t.Fatal(err)
		}
	}
	checkRow(t, n)
}

func TestWeightsUnderChurn(t *testing.T) {
	testenv.SeedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		net := newNetwork(t)
		for range rapid.IntRange(1, 20).Draw(t, "changes") {
			for range rapid.SampledFrom([]int{0, 3, 30, 300}).Draw(t, "disturbances") {
				net.disturb(t, net.env.Rand)
			}
			net.churn(t, net.env.Rand)
		}
		net.settle(t)
		net.checkSymmetric(t)
	})
}

// level lets all nodes tell their levels until none has news.
func (net *network) level(t *rapid.T) {
	for range len(Levels{}) + 1 {
		for _, n := range net.sorted() {
			n.Level()
		}
		net.settle(t)
	}
}

func TestLevelsSettleOnTheModelsPullsUnderChurn(t *testing.T) {
	testenv.SeedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		net := newNetwork(t)
		net.level(t)
		for range rapid.IntRange(0, 10).Draw(t, "changes") {
			for range rapid.SampledFrom([]int{0, 3, 100}).Draw(t, "disturbances") {
				if net.disturb(t, net.env.Rand); len(net.nodes) > 0 {
					net.sorted()[net.env.Rand.IntN(len(net.nodes))].Level()
				}
			}
			net.churn(t, net.env.Rand)
		}
		net.settle(t)
		net.level(t)

		ids := slices.Sorted(maps.Keys(net.nodes))
		var edges [][2]int32
		for u, n := range net.sorted() {
			for id := range n.Edges(Levelled) {
				edges = append(edges, [2]int32{int32(u), int32(slices.Index(ids, id))})
			}
		}
		want := NewLevelled(graph.FromEdges(len(ids), edges), Rounds).pull
		for _, n := range net.sorted() {
			for _, l := range n.links {
				if v := slices.Index(ids, l.id); l.open() && (!n.IsLevel() || !(math.Abs(l.theirLevels.pull()/want[v]-1) < 1e-12)) {
					t.Fatalf("%s takes the pull of %s for %g, want %g", n.id, l.id, l.theirLevels.pull(), want[v])
				}
			}
		}
	})
}

// The paper's pseudocode fails here: b asks c for its last quantum, and while it
// waits, grants the same one to a.
func TestLastQuantumIsSpentOnce(t *testing.T) {
	var inFlight []Message
	env := &Env{Config: Config{Rho: 4, Quantum: 0.5}, Rand: rand.New(rand.NewPCG(1, 1)), Send: func(m Message) { inFlight = append(inFlight, m) }}
	nodes := map[string]*Node{}
	for id, neighbors := range map[string][]string{"a": {"b"}, "b": {"a", "c"}, "c": {"b"}} {
		nodes[id], _ = NewNode(id, neighbors, env)
		nodes[id].Start()
	}
	for ; len(inFlight) > 0; inFlight = inFlight[1:] {
		nodes[inFlight[0].To].Receive(inFlight[0])
	}
	sum := 0.0
	for _, p := range nodes["b"].Edges(RWD) {
		sum += p
	}
	if math.Abs(sum-1) > 1e-12 {
		t.Errorf("b's edges weigh %g", sum)
	}
}
