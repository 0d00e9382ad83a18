package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/poll"
)

// methods is the paragraphs that a paper could quote.
func methods(r *poll.Result, site string) []string {
	when := ""
	if days := dates(r.Crawled); days != "" {
		when = " (" + days + ")"
	}
	text := fmt.Sprintf("crawlsample %s sampled %s%s by %s (method %s, seed %d). ", r.Version, site, when, cmp.Or(r.Design, "the method "+r.Method), r.Method, r.Seed)
	text += sprintf("The study used %d pages, and the run %s. ", pagesInAll(r), stopReasons[r.Stopped])
	if r.Stopped != poll.StoppedSamples && (r.Posts != nil || r.Classifier != nil) {
		text += "Posts and a model's answers are for a second stage, drawn by priority sampling (Duffield, Lund and Thorup 2007) and post-stratified. "
	}
	if len(r.Raked) > 0 {
		text += "The weights were raked to known shares of " + strings.Join(r.Raked, ", ") + " (Deming and Stephan 1940). "
	}
	text += "Intervals come from the replicate weights of a delete-a-group jackknife (Kott 2001); for shares they are Wilson's, " +
		"at the effective sample size (Korn and Graubard 1998). They cover the error of sampling, " +
		"and say nothing about " + unit(r) + " outside the population described above."
	return slices.DeleteFunc([]string{text, coding(r), expressions(r)}, func(paragraph string) bool { return paragraph == "" })
}

// coding says who judged the site's text, and how well.
func coding(r *poll.Result) string {
	var sentences []string
	switch c := r.Classifier; {
	case c == nil:
	case c.Model == "":
		sentences = append(sentences, "The study's own program classified the "+counted(r, r.Per)+".")
	default:
		sentences = append(sentences, classifierName(c)+" judged the "+counted(r, r.Per)+" one at a time, under the prompt below. "+
			"Its answers were held to the choices there, and “cannot tell” counts as missing.")
	}
	if l := r.Labels; l != nil {
		how := "The estimates of " + strings.Join(l.Fields, ", ") + " rest on those alone."
		if l.Corrected {
			how = "They correct its answers by prediction-powered inference (Angelopoulos, Duchi and Zrnic 2023)."
		}
		sentences = append(sentences, sprintf("A sheet gave labels for %d %s, which are taken to be right and a random sample.", l.Rows, unit(r)), how)
		for _, a := range l.Accuracy {
			sentences = append(sentences, agreementNote(r, a))
		}
	}
	if slices.ContainsFunc(r.Estimates, func(row poll.Row) bool { return row.ModelLabelled }) {
		sentences = append(sentences, "For the figures marked "+modelLabelled+", no label has checked the answers, so their accuracy is unknown.")
	}
	return strings.Join(sentences, " ")
}

// expressions gives the definitions that the questions' names stand for.
func expressions(r *poll.Result) string {
	var definitions []string
	for _, row := range r.Estimates {
		if definition := "“" + row.Name + "” stands for " + row.Expr + "."; row.Name != "" && !slices.Contains(definitions, definition) {
			definitions = append(definitions, definition)
		}
	}
	return strings.Join(definitions, " ")
}

const dateLayout = "2 January 2006"

// dates is empty for pages that were never fetched, such as an edge list's.
func dates(p poll.Period) string {
	from, to := p.From.UTC().Format(dateLayout), p.To.UTC().Format(dateLayout)
	switch {
	case p.From.IsZero():
		return ""
	case from == to:
		return from
	}
	return from + " to " + to
}
