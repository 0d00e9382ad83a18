package estimators

import (
	"math"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Audience takes one list of one account as the population. A list that fits so many
// pages is read in order, and counted. A longer one is sampled as a [Frame] is, if its
// pages can be drawn. Otherwise only its head can be read, and the rest is a gap.
func Audience(owner, list string, pages int) Method {
	begin := func(g *known.Graph, plan Plan) (Run, error) {
		r := &audienceRun{windowRun: newWindowRun(g, plan), pages: pages}
		var err error
		if r.source.List, err = FindList(&g.Traits, list); err != nil {
			return nil, err
		}
		r.due = []Task{func(yield Yield) error { return r.open(&pageReader{graph: g, yield: yield}, owner) }}
		return r, nil
	}
	return Method{Name: "list", Summary: "reading one list of accounts in order", estimate: begin, sample: begin}
}

// FindList returns the position of a site's list. Its only one serves for either
// direction, if its links are mutual.
func FindList(traits *adapters.Traits, name string) (int, error) {
	var names []string
	for _, list := range traits.Lists {
		names = append(names, list.Name)
	}
	if len(names) == 1 && (!traits.OneWay || name == "following") {
		return 0, nil
	}
	if at := slices.Index(names, name); at >= 0 {
		return at, nil
	}
	return 0, badinput.Errorf("%s has no list called %s; its lists are: %s", traits.Name, name, strings.Join(names, ", "))
}

type audienceRun struct {
	*windowRun
	pages int
	// declared is the list's length by its owner's profile, or 0.
	declared int
	// head holds the entries that were read in order, and unread is set while more follow.
	head   []known.Node
	unread bool
}

func (r *audienceRun) open(reader *pageReader, owner string) error {
	g := r.graph
	if !reader.need(known.Need{Kind: known.NeedProfile, Node: g.Node(owner)}) {
		return nil
	}
	r.source.Owner = g.Real(g.Node(owner))
	if wall := g.WallOf(r.source.Owner); wall != known.NoWall {
		return badinput.Errorf("the account %q cannot be read (%s); check its spelling", owner, wall)
	}
	r.declared = max(0, g.Declared(r.source.Owner, r.source.List))
	if !r.cutIntoWindows(reader) {
		r.readHead(reader)
	}
	if r.count == 0 && !reader.over {
		return badinput.Errorf("the list of %s of %q is empty or hidden", g.Traits.Lists[r.source.List].Name, owner)
	}
	if !reader.over {
		r.setOff()
	}
	return nil
}

// pagesInOrder leaves a third of the pages to the profiles, where entries do not show enough.
func (r *audienceRun) pagesInOrder() int {
	if r.rowsSuffice() {
		return r.pages - 1
	}
	return r.pages * 2 / 3
}

// cutIntoWindows reports whether the list is too long to read, and can be sampled.
func (r *audienceRun) cutIntoWindows(reader *pageReader) bool {
	const precision = 0.03
	traits := &r.graph.Traits
	if traits.PageSize == 0 || r.declared <= r.pagesInOrder()*traits.PageSize {
		return false
	}
	if traits.RandomPages {
		r.count, r.meanRows = int64((r.declared+traits.PageSize-1)/traits.PageSize), float64(traits.PageSize)
		return true
	}
	// The count sets the windows' width. It is no size, as it may include deleted accounts.
	defer func() { r.total = 0 }()
	r.total = r.declared
	return traits.KeyedLists && r.measureKeys(reader, precision)
}

func (r *audienceRun) readHead(reader *pageReader) {
	var pager known.Pager
	traits, seen := &r.graph.Traits, map[known.Node]bool{}
	// Entries that show enough can be counted wherever the budget cuts them off.
	endless := r.rowsSuffice() && !r.plan.Sampling
	for r.unread = true; !pager.Ended() && (endless || pager.Pages() < max(1, r.pagesInOrder())); {
		w := r.source
		if w.Cursor = pager.Next(); traits.RandomPages {
			w.Cursor, w.Page = "", pager.Pages()
		}
		rows, before := reader.rows(w), len(r.head)
		if rows.Closed {
			break
		}
		for _, v := range rows.Nodes {
			if !seen[v] {
				seen[v], r.head = true, append(r.head, v)
			}
		}
		r.declared = max(r.declared, rows.Total)
		pager.Turn(rows.Next, len(rows.Nodes), len(r.head)-before)
		// The last page may still have a cursor, which leads to an empty one.
		if r.unread = (!pager.Ended() || pager.CutShort()) && len(r.head) != r.declared; !r.unread {
			break
		}
	}
	r.list(r.head)
}

func (r *audienceRun) Analyze() *Analysis {
	a := r.windowRun.Analyze()
	if r.slices == 0 && len(r.head) > 0 && r.rowsSuffice() {
		a = r.countHead()
	}
	if !a.Sample.Exact {
		a.Summary = windowsSummary
	}
	if a.Gaps, a.HeadOnly = nil, r.unread; math.IsNaN(a.Size.Value) {
		return a
	}
	closed := 0.0
	for _, share := range a.Walls {
		closed += share
	}
	entries := a.Size.Value / (1 - closed)
	if closed >= 1 {
		entries = float64(len(r.head))
	}
	// Deleted, hidden and opted-out accounts are not public, and so not missing.
	beyond := entries * (a.Walls[adapters.OutOfScope] + a.Walls[adapters.Unreachable])
	if missing := beyond + max(0, float64(r.declared)-entries); missing >= 1 || r.unread {
		if a.Sample.Exact || r.unread || a.Size.High < a.Size.Value+missing {
			a.addShortfall("in the list", missing)
		}
	}
	return a
}

// countHead counts the entries of a list that the budget has cut off.
func (r *audienceRun) countHead() *Analysis {
	a := newAnalysis(r.graph)
	a.useOpen(weights.Census(r.head))
	a.Route, a.Size = ByFrame, a.Sample.Size()
	return a
}

// entriesShow reports whether a list's entries show all that a plan asks of an account.
func entriesShow(traits *adapters.Traits, plan *Plan) bool {
	return traits.EntryFields && (traits.EntryCounts || !plan.Degrees) && !slices.ContainsFunc(traits.Fields, func(f adapters.FieldSpec) bool {
		return f.ProfileOnly && (plan.Sampling || slices.Contains(plan.Fields, f.Name))
	})
}
