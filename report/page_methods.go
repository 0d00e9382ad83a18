package report

import (
	"cmp"
	"fmt"

	"github.com/crawlsample/crawlsample/poll"
)

var methodWords = map[string]string{
	"auto":       "random walks, with each node weighted to undo the walks' leaning towards well-connected ones",
	"reweighted": "non-backtracking random walks, with each visit weighted by one over the node's degree",
	"rejection":  "random walks with rejection sampling, which keeps a node with probability one over its degree",
	"max-degree": "random walks on which self-loops give every node the same degree",
	"metropolis": "Metropolis-Hastings random walks, which visit every node equally often",
}

// methods is a paragraph that a paper could quote.
func methods(r *poll.Result, site string) string {
	how := cmp.Or(methodWords[r.Method], "random draws from a list of "+unit(r))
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
