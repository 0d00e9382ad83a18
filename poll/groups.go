package poll

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
)

// The groups that are no value of [Options.By].
const (
	// GroupMissing holds the accounts with no answer, or with empty text.
	GroupMissing = "(missing)"
	// GroupOther pools the smallest groups, when there are too many.
	GroupOther = "(other)"
)

const (
	mostGroups = 50
	// mostCompared is the number of largest groups that are compared in pairs.
	mostCompared = 6
)

// grouping says which group each account of a panel is in.
type grouping struct {
	inside []float64
	names  []string
}

// groupsOf assigns the accounts to known groups, and any others to [GroupOther].
func (t *tally) groupsOf(p *panel, known []string) grouping {
	g := grouping{inside: p.numbers(t.where), names: p.groups(t.by)}
	for i, name := range g.names {
		if known != nil && !slices.Contains(known, name) {
			g.names[i] = GroupOther
		}
	}
	return g
}

func (g grouping) member(name string) func(i int) bool {
	return func(i int) bool { return g.inside[i] == 1 && g.names[i] == name }
}

// tabulateGroups adds each group's estimates and size, largest group first.
func (t *tally) tabulateGroups() {
	p := t.panelFor(t.where, t.by)
	names := t.rankGroups(p)
	byGroup := make([][]Row, len(names))
	for _, q := range t.asked {
		for g, row := range t.answerGroups(q, names) {
			byGroup[g] = append(byGroup[g], row)
		}
	}
	sizes := t.groupsOf(p, names)
	for g, name := range names {
		size := t.row(Row{Kind: KindSize, Where: t.options.Where, Group: name}, p.weigh(indicator(p.size, sizes.member(name))))
		t.rows = append(append(t.rows, byGroup[g]...), size)
	}
}

func (t *tally) rankGroups(p *panel) []string {
	g, sizes := t.groupsOf(p, nil), map[string]float64{}
	inside, weights := p.own(g.inside)
	for i := range inside {
		if inside[i] == 1 {
			sizes[g.names[i]] += weights[i]
		}
	}
	_, someMissing := sizes[GroupMissing]
	delete(sizes, GroupMissing)
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	if len(names) > mostGroups {
		t.findings = append(t.findings, estimators.Finding{
			Found: fmt.Sprintf("--by '%s' makes %d groups.", t.by.source, len(names)),
			Means: fmt.Sprintf("All but the largest %d are pooled as %s.", mostGroups, GroupOther),
			Do:    "Group by something coarser, such as followers > 100 or created.Year().",
		})
		names = append(names[:mostGroups], GroupOther)
	}
	if someMissing {
		names = append(names, GroupMissing)
	}
	return names
}

// answerGroups returns a query's row for each group, and records the differences.
func (t *tally) answerGroups(q *query, names []string) []Row {
	p := t.panelFor(q, t.where, t.by)
	g, values := t.groupsOf(p, names), p.numbers(q)
	t.tune(p, only(values, func(i int) bool { return g.inside[i] == 1 }))
	var rows []Row
	var compared []measured
	for _, name := range names {
		m := t.measure(q, p, only(values, g.member(name)), g.member(name), name)
		rows = append(rows, m.Row)
		if len(compared) < mostCompared && !m.Thin && m.Value.Known() && name != GroupMissing && name != GroupOther {
			compared = append(compared, m)
		}
	}
	for i, a := range compared {
		for _, b := range compared[i+1:] {
			t.differences = append(t.differences, Difference{
				Kind: q.kind(), Expr: q.source, Group: a.Group, Versus: b.Group, Interval: interval(a.minus(b.series)),
			})
		}
	}
	return rows
}
