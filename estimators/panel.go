package estimators

import (
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Panel reads the accounts of an earlier weighted sample again. A budget seldom pays
// for all, so they are read in the order of a [weights.Subsample], whose weights hold
// wherever it is cut. They are those of the first date, so the population is the
// earlier one, less those who have left.
func Panel(first *weights.Table) Method {
	begin := func(g *known.Graph, plan Plan) (Run, error) {
		random, ones := Stream(plan.Seed, panelStream), make([]float64, len(first.Nodes))
		for i := range ones {
			ones[i] = 1
		}
		r := &panelRun{windowRun: newWindowRun(g, plan), first: first}
		r.subsample = weights.NewSubsample(first.Sample, ones, func(known.Node) float64 { return 1 - random.Float64() })
		for _, i := range r.subsample.Order {
			r.listed = append(r.listed, g.Recall(first.Accounts[i].ID, first.Accounts[i].Ref))
		}
		// Each account is a cluster, and they are read in turn.
		r.count, r.meanRows, r.slices = int64(len(r.listed)), 1, 1
		r.readers, r.due = 1, []Task{r.read}
		return r, nil
	}
	return Method{
		Name: "panel", estimate: begin,
		Summary: "reading the accounts of an earlier sample again, with its weights, subsampled by priority (Duffield, Lund and Thorup 2007)",
	}
}

const panelStream = 1 << 61

// Revisited is the part of an earlier sample that a panel has looked up, with
// those who have left.
type Revisited struct {
	*weights.Sample
	// First is what the earlier study read of each node.
	First []weights.Account
}

type panelRun struct {
	*windowRun
	first     *weights.Table
	subsample *weights.Subsample
}

func (r *panelRun) Analyze() *Analysis {
	g, a := r.graph, newAnalysis(r.graph)
	if a.Route = ByPanel; r.settled < fewestClusters && !r.Done() {
		a.Findings = append(a.Findings, tooFewRead(r.settled, "accounts of the panel"))
		return a
	}
	all := r.subsample.Weights(r.settled, Stream(r.plan.Seed, resampleStream))
	a.Revisited = &Revisited{Sample: all}
	for j, i := range r.subsample.Order[:r.settled] {
		all.Nodes[j], a.Revisited.First = g.Real(r.listed[j]), append(a.Revisited.First, r.first.Accounts[i])
	}
	if a.useOpen(all); all.Sized {
		a.Size = a.Sample.Size()
	}
	return a
}
