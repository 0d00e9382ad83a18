package report

import (
	"cmp"
	"io"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/check"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/texttable"
	"github.com/crawlsample/crawlsample/poll"
)

// Pace is how fast a site may be read, and how much of it.
type Pace struct {
	// Limits words each limit that holds.
	Limits []string
	// RequestsPerHour is 0 where there is no limit.
	RequestsPerHour float64
	Budget          int
}

// Check writes what a few pages showed of a site.
func Check(w io.Writer, f *check.Findings, pace Pace) error {
	var t terminal
	t.fields(f)
	t.paging(f)
	if f.Fault() == nil {
		t.pace(pace)
		t.routes(f, pace.Budget)
	}
	return t.flush(w)
}

var typeNames = map[adapters.Type]string{
	adapters.Missing: "unknown", adapters.Text: "text", adapters.Number: "number", adapters.Bool: "true/false",
	adapters.Time: "date", adapters.TextList: "list of texts",
}

func excerpt(text string) string {
	return runewidth.Truncate(safetext.Line(text), texttable.WidestCell, "…")
}

func (t *terminal) fields(f *check.Findings) {
	t.paragraph("", "Fields that an expression can use, with the start's values:")
	rows := [][]string{{"id", "text", excerpt(f.Start.ID)}, {"degree", "number", "the entries of its lists"}}
	for _, spec := range f.Traits.Fields {
		shown, value := "(missing)", f.Start.Fields.Get(spec.Name)
		if value.Type != adapters.Missing {
			shown = excerpt(valueText(value))
		}
		rows = append(rows, []string{spec.Name, typeNames[cmp.Or(spec.Type, value.Type)], shown})
	}
	switch {
	case f.Feed != nil && len(f.Feed.Posts) > 0:
		rows = append(rows, []string{"posts", "list of posts", excerpt(sprintf("%d on a page; newest: %s", len(f.Feed.Posts), f.Feed.Posts[0].Text))})
	case f.Traits.Posts:
		rows = append(rows, []string{"posts", "list of posts", "(none)"})
	}
	t.table(rows)
}

func (t *terminal) paging(f *check.Findings) {
	t.gap()
	t.paragraph("", "Entries in its lists:")
	for _, list := range f.Lists {
		t.paragraph("  ", list.Name+": "+listWords(list)+".")
	}
	words := "Pages come in order."
	if f.Traits.RandomPages {
		words = "Any page can be asked for."
	}
	switch {
	case f.Traits.EntryCounts:
		words += " Entries show their fields and degrees."
	case f.Traits.EntryFields:
		words += " Entries show their fields, but no degree."
	default:
		words += " Entries are bare ids."
	}
	if f.Traits.LookupSize > 0 {
		words += sprintf(" One request looks up %d profiles.", f.Traits.LookupSize)
	}
	t.paragraph("  ", words)
}

func listWords(list check.List) string {
	if list.Wall != adapters.NoWall {
		return "closed (" + list.Wall.String() + ")"
	}
	words := sprintf("%d on the first page", list.First)
	if list.Declared >= 0 {
		words = sprintf("%d declared, ", list.Declared) + words
	}
	switch {
	case list.More && list.New > 0:
		return words + sprintf(", %d more on the second", list.New)
	case list.More:
		return words + ", and nothing new on the second; if the list is longer, its paging is set up wrongly"
	case list.First == 0 && list.Declared != 0:
		return words + "; if the site shows some, the selector or path of the entries is wrong"
	}
	if list.First < list.Declared {
		return words + ", which is the last; unless the site hides the others, its paging is set up wrongly"
	}
	return words + ", which is the last"
}

func (t *terminal) pace(pace Pace) {
	t.gap()
	if pace.RequestsPerHour == 0 {
		t.paragraph("Limits: ", strings.Join(append(pace.Limits, "no rate is set, so a crawl goes as fast as the site answers."), "; "))
		return
	}
	t.paragraph("Limits: ", strings.Join(pace.Limits, "; ")+".")
	t.paragraph("Time:   ", sprintf("a budget of %d pages takes about %s, and up to as long again if the question needs posts.",
		pace.Budget, span(hours(float64(pace.Budget)/pace.RequestsPerHour))))
}

func (t *terminal) routes(f *check.Findings, budget int) {
	unit, walk := cmp.Or(f.Traits.Unit, "accounts"), f.Walk().Margin(budget)
	t.gap()
	t.paragraph("", sprintf("Routes, with a rough margin for a share of 50%% at %d pages:", budget))
	words := marginWords(walk) + ", and wider on a clustered network. It leaves out the " + unit +
		" that the start cannot reach: isolated, hidden and opted-out ones, and those behind them."
	if f.Traits.Scope != "" {
		words += " Its scope: " + f.Traits.Scope + "."
	}
	if why, _ := f.WalkFault(); why != "" {
		words = "not possible, as " + why + "."
	}
	t.paragraph("  a walk         ", words)

	const lead = "  --frame site   "
	frame, open := f.Frame()
	switch {
	case f.IndexClosed != nil:
		t.paragraph(lead, "not possible, as the site's index cannot be read: "+f.IndexClosed.Error())
	case !open:
		t.paragraph(lead, "not possible, as this site has no index of its "+unit+".")
	default:
		t.paragraph(lead, marginWords(frame.Margin(budget))+". It covers "+strings.TrimSuffix(f.Traits.Index.Covers, ".")+".")
	}
	t.paragraph("Cheaper: ", cheaper(f, budget))
}

func cheaper(f *check.Findings, budget int) string {
	frame, open := f.Frame()
	noWalk, _ := f.WalkFault()
	switch margin := frame.Margin(budget); {
	case noWalk != "":
		return "--frame site."
	case !open:
		return "the walk, unless you have a list of ids for --frame FILE."
	case math.IsNaN(margin):
		return sprintf("--frame site if the index has under about %d entries, else the walk.", budget/2*len(f.Index.Entries))
	case margin < f.Walk().Margin(budget):
		return "--frame site."
	}
	return "the walk."
}

func marginWords(margin float64) string {
	switch {
	case math.IsNaN(margin):
		return "it reads the whole index first, whose length is not known"
	case math.IsInf(margin, 0):
		return "the index alone would use up the budget"
	case margin == 0:
		return "a full count"
	}
	return "about ±" + rough(poll.Number(100*margin)) + " points"
}
