package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/lab"
)

// printedBy runs the program as a process of its own, and decodes its JSON.
func printedBy[Result any](t *testing.T, args ...string) (result Result) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "crawlsample", append(args, "--json")...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return result
}

type overlayResult struct {
	Samples  []struct{ ID string }
	Messages struct{ Setup, Walk float64 }
	Nodes    int
}

// uniformity is the p-value of a chi-square test against the nodes of g.
func (r overlayResult) uniformity(t *testing.T, g *graph.Graph) float64 {
	t.Helper()
	counts := make([]float64, g.Nodes())
	for _, sample := range r.Samples {
		node, found := g.Node(sample.ID)
		if !found {
			t.Fatalf("%q is not in the overlay", sample.ID)
		}
		counts[node]++
	}
	expected, statistic := float64(len(r.Samples))/float64(len(counts)), 0.0
	for _, count := range counts {
		statistic += (count - expected) * (count - expected) / expected
	}
	return distuv.ChiSquared{K: float64(len(counts) - 1)}.Survival(statistic)
}

func startPeers(t *testing.T, url string, g *graph.Graph, count int) {
	t.Helper()
	edges := filepath.Join(t.TempDir(), "edges.csv")
	if err := atomicfile.Write(edges, g.WriteCSV); err != nil {
		t.Fatal(err)
	}
	for i := range count {
		peer := exec.CommandContext(t.Context(), "crawlsample", "peer", "--nats", url, "--graph", edges, "--shard", fmt.Sprintf("%d/%d", i+1, count))
		peer.Stderr = t.Output()
		if err := peer.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = peer.Wait() }) // killed with the test's context
	}
}

func TestOverlayOfFourPeers(t *testing.T) {
	// RWD's weights depend on the order of delivery, so no seed fixes the p-values.
	const nodes, samples, level = 5000, 25_000, 1e-4
	type row struct {
		Chain           string
		Multiple, Steps int
		Messages        float64
	}
	rows := printedBy[struct{ Uniformity []row }](t, "lab", "rwd", "--nodes", fmt.Sprint(nodes), "--least-degree", "9.5").Uniformity
	g := lab.PaperGraph(nodes, 0.8, 9.5, 1)
	url, startBroker := realBroker(t)
	startBroker()
	startPeers(t, url, g, 4)
	sample := func(chain string, n, ttl int) overlayResult {
		return printedBy[overlayResult](t, "overlay", "sample", "--nats", url, "-n", fmt.Sprint(n), "--start", "2500", "--ttl", fmt.Sprint(ttl), "--chain", chain)
	}

	for chain, multiple := range map[string]int{"rwd": 5, "metropolis": 10, "max-degree": 20} {
		want := rows[slices.IndexFunc(rows, func(r row) bool { return r.Chain == chain && r.Multiple == multiple })]
		got := sample(chain, 1000, want.Steps).Messages.Walk / 1000
		if t.Logf("%s: %.1f messages in %d steps; lab rwd has %.1f", chain, got, want.Steps, want.Messages); math.Abs(got/want.Messages-1) > 0.05 {
			t.Errorf("%s disagrees with lab rwd", chain)
		}
	}
	if p := sample("rwd", samples, 4).uniformity(t, g); p > level {
		t.Errorf("walks too short to mix pass the test, with p = %g", p)
	}
	before := sample("rwd", samples, 26)
	if p := before.uniformity(t, g); p < level || before.Nodes != nodes {
		t.Errorf("%d nodes, p = %g", before.Nodes, p)
	}
	// The levelled walk passes at a length at which RWD does not.
	const short = 9
	if p := sample("rwd", samples, short).uniformity(t, g); p > level {
		t.Errorf("RWD at %d steps: p = %g", short, p)
	}
	levelled := sample("levelled", samples, short)
	if p := levelled.uniformity(t, g); p < level {
		t.Errorf("levelled: p = %g", p)
	}
	if again := sample("levelled", 100, short); !slices.Equal(again.Samples, levelled.Samples[:100]) || again.Messages.Setup != levelled.Messages.Setup {
		t.Errorf("a second levelled draw differs, or took %.0f more set-up messages", again.Messages.Setup-levelled.Messages.Setup)
	}

	leave := []string{"overlay", "leave", "--nats", url}
	var staying []int32
	order := slices.DeleteFunc(rand.New(rand.NewPCG(1, 1)).Perm(nodes), func(node int) bool { return node == 2500 })
	for _, node := range order[:nodes/20] {
		leave = append(leave, g.ID(int32(node)))
	}
	for _, node := range slices.Sorted(slices.Values(append(order[nodes/20:], 2500))) {
		staying = append(staying, int32(node))
	}
	if out, err := exec.CommandContext(t.Context(), "crawlsample", leave...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	after, rest := sample("rwd", samples, 26), g.Induced(staying)
	if p := after.uniformity(t, rest); p < level || after.Nodes != len(staying) {
		t.Errorf("after the departures: %d nodes, p = %g", after.Nodes, p)
	}
	t.Logf("p = %.3f before and %.3f after; %.0f set-up messages, and %.0f for the repair",
		before.uniformity(t, g), after.uniformity(t, rest), before.Messages.Setup, after.Messages.Setup-levelled.Messages.Setup)
	relevelled := sample("levelled", samples, short)
	if p := relevelled.uniformity(t, rest); p < level {
		t.Errorf("levelled, after the departures: p = %g", p)
	}
	t.Logf("levelled: p = %.3f before and %.3f after, at %.1f messages a sample; %.0f set-up messages, and %.0f for the repair",
		levelled.uniformity(t, g), relevelled.uniformity(t, rest), levelled.Messages.Walk/samples,
		levelled.Messages.Setup-before.Messages.Setup, relevelled.Messages.Setup-after.Messages.Setup)
}
