package report

import (
	"cmp"
	"io"
	"math"
	"net/url"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/check"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/texttable"
	"github.com/crawlsample/crawlsample/internal/textvalue"
	"github.com/crawlsample/crawlsample/poll"
)

// Plan is what a study would take.
type Plan struct {
	// Limits words each limit that holds.
	Limits []string      `json:"limits"`
	Routes []check.Route `json:"routes"`
	// Options and Demand describe the study.
	Options poll.Options `json:"-"`
	Demand  poll.Demand  `json:"-"`
}

// JSON writes the plan for a program.
func (p Plan) JSON(w io.Writer) error { return writeJSON(w, p, "  ") }

// Check writes what a few pages showed of a site, and what a study would take there.
func Check(w io.Writer, f *check.Findings, plan Plan) error {
	var t terminal
	t.fields(f)
	t.paging(f)
	if len(plan.Routes) > 0 {
		t.limits(plan)
		t.routes(plan)
		t.spending(plan)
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
			shown = excerpt(textvalue.Format(value))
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
	if len(f.Lists) == 0 {
		return
	}
	t.gap()
	t.paragraph("", "Entries in its lists:")
	for _, list := range f.Lists {
		t.paragraph("  ", list.Name+": "+listWords(list)+".")
	}
	if f.Thread != nil {
		t.paragraph("  ", sprintf("people of one of those: %d on its first pages.", *f.Thread))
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

func (t *terminal) limits(plan Plan) {
	t.gap()
	limits := plan.Limits
	if plan.Options.RequestsPerHour == 0 {
		limits = append(limits, "no rate is set, so a crawl goes as fast as the site answers")
	}
	t.paragraph("Limits: ", strings.Join(limits, "; ")+".")
}

func (t *terminal) routes(plan Plan) {
	t.gap()
	t.paragraph("", "Routes, with a rough margin for a share of 50% of all:")
	rows := [][]string{{"", "requests", "time", "margin", ""}}
	var notes []string
	cheapest := plan.Routes[0]
	for _, r := range plan.Routes {
		name := r.Name
		if r.Flag != "" {
			name += " (" + r.Flag + ")"
		}
		if r.Closed != "" {
			notes = append(notes, "No "+r.Name+" can be used, as "+r.Closed+".")
			continue
		}
		row := []string{name, "unknown", "", marginWords(r.Margin), ""}
		if r.Requests.Known() {
			row[1] = sprintf("%.0f", float64(r.Requests))
		}
		if r.Hours.Known() {
			row[2] = span(hours(float64(r.Hours)))
		}
		if r.Chosen {
			row[4] = "this study's route"
		}
		rows, notes = append(rows, row), append(notes, "The "+r.Name+" covers "+r.Covers+".")
		if work := r.Requests * r.Margin * r.Margin; work.Known() && !(work >= cheapest.Requests*cheapest.Margin*cheapest.Margin) || cheapest.Closed != "" {
			cheapest = r
		}
	}
	t.table(rows, 1, 2)
	t.paragraph("  ", strings.Join(notes, " "))
	t.paragraph("Cheaper: ", "the "+cheapest.Name+".")
}

// spending says what a study can spend at most, and what its margins depend on.
func (t *terminal) spending(plan Plan) {
	o, words := plan.Options, "A margin sets no limit: give a --budget too."
	if most := o.MostPages(); most > 0 {
		words = sprintf("At most %d pages, posts included.", most)
	}
	words += " On top come robots.txt, the site's total, retries, and a few requests in a hundred that tell an outage from a deleted account."
	if o.Where != "" || len(o.By) > 0 {
		words += " A part of the population that is a tenth of all takes ten times the requests for that margin."
	}
	t.paragraph("Spends:  ", words)
	if plan.Demand.Classifier && o.Classifier != "" {
		t.paragraph("Runs:    ", o.Classifier)
	}
	if plan.Demand.Classifier && o.Model.URL != "" {
		address, _ := url.Parse(o.Model.URL)
		t.paragraph("Sends:   ", "accounts and their posts to the model at "+cmp.Or(address, &url.URL{}).Host+".")
	}
}

func marginWords(margin poll.Number) string {
	switch {
	case math.IsNaN(float64(margin)):
		return "unknown, as is the length of what must be read first"
	case !margin.Known():
		return "none: the budget ends before the list does"
	case margin == 0:
		return "a full count"
	}
	return "±" + rough(100*margin) + " points"
}
