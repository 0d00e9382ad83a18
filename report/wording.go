package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/poll"
)

// This file words what the terminal and the page both say.

// partialNote is the first line of a result that speaks for part of the site.
func partialNote(r *poll.Result) string {
	part := "part"
	for _, c := range r.Coverage {
		if c.Share.Value.Known() && (part == "part" || c.Inferred) {
			part = "about " + percent(c.Share.Value)
		}
	}
	return "Partial: these figures speak for " + part + " of the " + polled(r) + "'s " + unit(r) + " only."
}

// polled names what the population is a part of: the site, or one account's list.
func polled(r *poll.Result) string {
	if r.Method == "list" {
		return "list"
	}
	return "site"
}

// verdictNote says what a verdict means.
func verdictNote(r *poll.Result) string {
	note := "The intervals can be trusted for the " + unit(r) + " that are covered"
	switch r.Verdict {
	case poll.Partial:
		note += ", but over a tenth are not, and those may differ."
	case poll.Unreliable:
		return "At least one of the main intervals cannot be trusted. The warnings say why, and what to do."
	default:
		note += ", and nothing shows that over a tenth of the public ones are missing."
	}
	if slices.ContainsFunc(r.Estimates, func(row poll.Row) bool { return row.ModelLabelled }) {
		note += " Those marked " + modelLabelled + " leave out the model's own errors."
	}
	return note
}

var stopReasons = map[poll.Stopped]string{
	poll.StoppedBudget:      "stopped at the budget",
	poll.StoppedMargin:      "stopped on reaching the margin",
	poll.StoppedTime:        "stopped at the time limit",
	poll.StoppedSamples:     "stopped with all samples drawn",
	poll.StoppedExhausted:   "read everything within reach",
	poll.StoppedInterrupted: "was interrupted; the same command goes on from here",
}

var wallNames = map[string]string{
	"gone": "deleted or suspended", "hidden": "hidden", "opted_out": "opted out", "out_of_scope": "out of scope",
	"unreachable": "unreachable", "unlisted": "counted but not listed", "long_list": "in a list too long to read",
	"one_way": "not returned", "duplicate": "duplicate",
}

// wall is the share of slots that the walk could not pass for one reason.
type wall struct{ Name, Share string }

// walls lists the largest share first.
func walls(r *poll.Result) []wall {
	kinds := slices.Sorted(maps.Keys(r.Walls))
	slices.SortStableFunc(kinds, func(a, b string) int { return cmp.Compare(r.Walls[b], r.Walls[a]) })
	var list []wall
	for _, kind := range kinds {
		if share := r.Walls[kind]; share > 0 {
			list = append(list, wall{cmp.Or(wallNames[kind], kind), percent(poll.Number(share))})
		}
	}
	return list
}

// coverageNotes set the population beside what lies outside it.
func coverageNotes(r *poll.Result) []string {
	var notes []string
	for _, c := range r.Coverage {
		if !c.Share.Value.Known() {
			notes = append(notes, "There are more "+c.Of+".")
			continue
		}
		verb := "declares"
		if c.Inferred {
			verb = "has"
		}
		notes = append(notes, sprintf("The site %s %d %s; the population holds %s of that.", verb, c.Declared, c.Of, withInterval(poll.KindFraction, c.Share)))
	}
	if n := len(r.DeadHosts); n > 0 {
		notes = append(notes, sprintf("Hosts that kept failing, and count as walls: %d (%s).", n, firstFew(r.DeadHosts)))
	}
	return notes
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return strings.Join(names[:few], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

// missingNotes say who has no answer. Questions on one field share a note.
func missingNotes(r *poll.Result) (notes []string) {
	var last poll.Answers
	for _, row := range r.Estimates {
		if row.Group != "" && row.Kind != poll.KindTop || row.Answers == nil || row.Missing == 0 || *row.Answers == last {
			continue
		}
		question, _ := askedOf(r, row.Expr)
		note := sprintf("For “%s”, %d of those seen had an answer and %d had none",
			cmp.Or(question, nameOf(r, row.Kind, row.Expr), row.Expr, row.Where), row.Answered, row.Missing)
		if last = *row.Answers; row.MissingShare.Known() {
			note += " (" + percent(row.MissingShare) + " of the population)"
		}
		notes = append(notes, note+"; those are left out.")
	}
	return notes
}

// stageNotes say what was read, asked and labelled after the crawl.
func stageNotes(r *poll.Result) (notes []string) {
	if p := r.Posts; p != nil {
		notes = append(notes, sprintf("Posts were read for %d %s (%s); %d feeds were cut short and %d closed.",
			p.Accounts, unit(r), window(p), p.CutShort, p.Closed))
		if p.Imputed > 0 {
			notes = append(notes, "The unread ends of feeds hold about "+percent(p.Imputed)+" of all posts; those that were read stand in for them.")
		}
	}
	if c := r.Classifier; c != nil {
		notes = append(notes, sprintf("%s was asked about %d %s.", classifierName(c), c.Accounts, counted(r, r.Per)))
	}
	if l := r.Labels; l != nil {
		note := sprintf("A sheet gave labels for %d %s.", l.Rows, unit(r))
		if l.Corrected {
			note += " They correct the model's errors, and the intervals allow for those."
		}
		notes = append(notes, note)
	}
	return notes
}

func classifierName(c *poll.Classified) string {
	if c.Model == "" {
		return "A classifier"
	}
	return "The language model " + c.Model
}

func window(p *poll.PostsRead) string {
	var words []string
	if !p.Since.IsZero() {
		words = append(words, "since "+p.Since.Format(dateLayout))
	}
	if !p.Until.IsZero() {
		words = append(words, "before "+p.Until.Format(dateLayout))
	}
	return cmp.Or(strings.Join(words, " and "), "each one's latest page")
}

func panelNote(r *poll.Result) string {
	p := r.Panel
	if p == nil {
		return ""
	}
	notes := []string{sprintf("%d %s of an earlier poll were read again. %d had gone, who stand for %s of its population. Changes are among those that stayed.",
		p.Accounts, unit(r), p.Gone, withInterval(poll.KindFraction, p.Left))}
	for _, row := range p.Leavers {
		if l := lineOf(r, row); row.Value.Known() && !l.Doubtful {
			notes = append(notes, "Among those that left, “"+l.Label+"” was "+withInterval(row.Kind, row.Interval)+".")
		}
	}
	return strings.Join(notes, " ")
}

// advice says what half the margin would take, without a flag.
func advice(r *poll.Result) string {
	if r.Labels != nil && r.Labels.MoreForHalf > 0 {
		return sprintf("Half the margin would take about %d more labels.", r.Labels.MoreForHalf)
	}
	f := r.Forecast
	if f == nil || !f.Margin.Known() {
		return ""
	}
	s := scaleOf(f.Kind, poll.Interval{Low: -f.Margin, High: f.Margin})
	if isShare(f.Kind) {
		s.unit = " points"
	}
	note := sprintf("Half the margin (±%s for “%s”) would take about %d pages in all",
		s.number(f.Margin), label(r, poll.Row{Kind: f.Kind, Expr: f.Expr}), f.Requests)
	if f.Hours.Known() && f.Hours > 0 {
		note += ", or " + span(hours(float64(f.Hours))) + " at the site's rate"
	}
	return note + "."
}
