package poll

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The groups that are no value of [Options.By].
const (
	// GroupMissing holds the accounts with no answer, or with empty text.
	GroupMissing = "(missing)"
	// GroupOther pools the smallest groups, when there are too many.
	GroupOther = "(other)"
)

// GroupJoint stands between the values that name a cell of a cross-table.
const GroupJoint = " × "

const (
	mostGroups = 50
	// mostCompared is the number of largest groups that are compared in pairs.
	mostCompared = 6
)

// grouping says which group each account of a table is in.
type grouping struct {
	inside []float64
	names  []string
}

// groupsOf assigns the accounts to the named groups, and any others to [GroupOther].
func (t *tabulator) groupsOf(from *table, named []string) grouping {
	g := grouping{inside: from.numbers(t.queries.where), names: from.groups(t.queries.by)}
	for i, name := range g.names {
		if named != nil && !slices.Contains(named, name) {
			g.names[i] = GroupOther
		}
	}
	return g
}

func (g grouping) member(name string) func(i int) bool {
	return func(i int) bool { return g.inside[i] == 1 && g.names[i] == name }
}

// tabulateGroups adds each group's estimates and size, largest group first.
func (t *tabulator) tabulateGroups() {
	from := t.data.tableFor(t.queries.grouping()...)
	names := t.rankGroups(from)
	byGroup := make([][]Row, len(names))
	for _, q := range t.queries.asked {
		for g, row := range t.answerGroups(q, names) {
			byGroup[g] = append(byGroup[g], row)
		}
	}
	sizes := t.groupsOf(from, names)
	for g, name := range names {
		size := t.row(Row{Kind: KindSize, Where: t.options.Where, Group: name}, from.weigh(indicator(from.size, sizes.member(name))))
		t.rows = append(append(t.rows, byGroup[g]...), size)
	}
}

func (t *tabulator) rankGroups(from *table) []string {
	g, sizes := t.groupsOf(from, nil), map[string]float64{}
	inside, own := from.own(g.inside)
	for i := range inside {
		if inside[i] == 1 {
			sizes[g.names[i]] += own[i]
		}
	}
	_, someMissing := sizes[GroupMissing]
	delete(sizes, GroupMissing)
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	if len(names) > mostGroups {
		t.warnings.warn(fmt.Sprintf("--by '%s' makes %d groups.", strings.Join(t.options.By, "' --by '"), len(names)),
			fmt.Sprintf("All but the largest %d are pooled as %s.", mostGroups, GroupOther),
			"Group by something coarser, such as followers > 100 or created.Year().")
		names = append(names[:mostGroups], GroupOther)
	}
	if someMissing {
		names = append(names, GroupMissing)
	}
	return names
}

// answerGroups returns a query's row for each group, and records the differences.
func (t *tabulator) answerGroups(q *query, names []string) []Row {
	from := t.data.tableFor(append(t.queries.grouping(), q)...)
	g, values := t.groupsOf(from, names), from.numbers(q)
	t.tune(from, only(values, func(i int) bool { return g.inside[i] == 1 }))
	var rows []Row
	var compared []measured
	for _, name := range names {
		m := t.measure(q, from, only(values, g.member(name)), g.member(name), name)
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
