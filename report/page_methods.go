package report

import (
	"cmp"
	"fmt"

	"github.com/crawlsample/crawlsample/poll"
)

// methods is a paragraph that a paper could quote.
func methods(r *poll.Result, site string) string {
	how := cmp.Or(r.Design, "the method "+r.Method)
	when := ""
	if days := dates(r.Crawled); days != "" {
		when = " (" + days + ")"
	}
	text := fmt.Sprintf("crawlsample %s sampled %s%s by %s (method %s, seed %d). ", r.Version, site, when, how, r.Method, r.Seed)
	text += sprintf("The run used %d pages and %s. ", r.Cost.Pages, stopReasons[r.Stopped])
	return text + "Intervals come from replicate weights. They cover the error of sampling, " +
		"and say nothing about " + unit(r) + " outside the population described above."
}

// dates is empty for pages that were never fetched, such as an edge list's.
func dates(p poll.Period) string {
	const layout = "2 January 2006"
	from, to := p.From.UTC().Format(layout), p.To.UTC().Format(layout)
	switch {
	case p.From.IsZero():
		return ""
	case from == to:
		return from
	}
	return from + " to " + to
}
