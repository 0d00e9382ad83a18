package poll

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// The names of two groups that do not come from a value of [Options.By].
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
	// mostPeriods is the number of latest periods that a trend shows.
	mostPeriods = 120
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
	if t.cells[from] == nil {
		t.cells[from] = from.groups(t.queries.by)
	}
	g := grouping{inside: from.numbers(t.queries.where), names: slices.Clone(t.cells[from])}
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
		if q.kind() != KindTop {
			t.answerGroups(q, names, byGroup)
		}
	}
	if versus := t.options.Versus; versus != "" && !slices.Contains(names, versus) {
		t.warnings.warn(fmt.Sprintf("--versus names no group: they are %s.", joinWords(names, "and")), "No difference is given.", "Spell it as one of those.")
	}
	sizes := t.groupsOf(from, names)
	for g, name := range names {
		size := t.row(Row{Kind: KindSize, Per: t.queries.rowPer(), Where: t.options.Where, Group: name}, from.count(sizes.member(name)))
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
	names := largestFirst(sizes)
	if t.trend = t.queries.groupsArePeriods(names); t.trend {
		if slices.Sort(names); len(names) > mostPeriods {
			names = append(names[len(names)-mostPeriods:], GroupOther)
		}
	} else if len(names) > mostGroups {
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

var periodName = regexp.MustCompile(`^\d{4}(-\d\d){0,2}$`)

// groupsArePeriods reports whether the groups are the years, months, weeks or days of a date.
func (qs *queries) groupsArePeriods(names []string) bool {
	isDate := func(name string) bool { return qs.subject.Fields[name] == adapters.Time }
	return len(qs.by) == 1 && slices.ContainsFunc(qs.by[0].expr.Names(), isDate) && len(names) > 0 &&
		!slices.ContainsFunc(names, func(name string) bool { return !periodName.MatchString(name) })
}

// answerGroups adds a query's rows to each group's, and records the differences.
func (t *tabulator) answerGroups(q *query, names []string, byGroup [][]Row) {
	from := t.data.tableFor(append(t.queries.grouping(), q)...)
	g, values := t.groupsOf(from, names), from.numbers(q)
	var all []measured
	for at, name := range names {
		member := g.member(name)
		if q.kind() == KindQuantile {
			byGroup[at] = append(byGroup[at], t.quantiles(q, from, only(values, member), member, name)...)
			continue
		}
		m := t.measure(q, from, only(values, member), member, name)
		if byGroup[at] = append(byGroup[at], m.Row); m.Value.Known() {
			all = append(all, m)
		}
	}
	t.compare(all)
}

// compare sets each group against [Options.Versus], or else the largest against each other.
func (t *tabulator) compare(groups []measured) {
	add := func(a, b measured) {
		d := Difference{Kind: a.Kind, Expr: a.Expr, Group: a.Group, Versus: b.Group, Interval: interval(a.minus(b.series)), Verdict: OK}
		if a.Thin || b.Thin || a.flawed || b.flawed {
			d.Verdict = Unreliable
		}
		t.differences = append(t.differences, d)
	}
	if t.options.Versus != "" {
		at := slices.IndexFunc(groups, func(m measured) bool { return m.Group == t.options.Versus })
		for i, a := range groups {
			if at >= 0 && i != at {
				add(a, groups[at])
			}
		}
		return
	}
	groups = slices.DeleteFunc(groups, func(m measured) bool { return m.Thin || m.Group == GroupMissing || m.Group == GroupOther })
	groups = groups[:min(mostCompared, len(groups))]
	for i, a := range groups {
		for _, b := range groups[i+1:] {
			add(a, b)
		}
	}
}
