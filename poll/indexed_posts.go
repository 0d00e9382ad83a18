package poll

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

// postsFromIndex reports whether the questions are about posts that the site's index
// gives, so that no feed need be read.
func (o Options) postsFromIndex(traits adapters.Traits) bool {
	return o.AllowsIndex() && o.Per == PerPost && traits.Index.PostCount != "" && o.ofWholeSite()
}

// indexedPosts returns those of the index's posts that lie between the options' dates.
func (d *dataset) indexedPosts() *table {
	read, authors := d.analysis.Posts, d.accountsFor(0)
	if read == nil || authors.size == 0 {
		return listTable(&weights.Sample{}, nil)
	}
	since, until := d.feeds.Since, d.feeds.Until
	rows, sample := &postRows{}, read.Filter(func(row known.Node) bool {
		date := read.Posts[row].Date
		return !date.Before(since) && (until.IsZero() || date.Before(until))
	})
	// Raking has moved the authors' weights, and moves those of their posts alike.
	sample = sample.Take(weights.Positions(len(sample.Nodes)))
	for i, row := range sample.Nodes {
		owner := read.Authors[row]
		rows.add(owner, read.Posts[row], 1, false)
		sample.Full[i] *= authors.sample.Full[owner] / d.analysis.Sample.Full[owner]
		for r, replicate := range d.analysis.Sample.Replicates() {
			if replicate[owner] > 0 {
				sample.Replicates()[r][i] *= authors.sample.Replicates()[r][owner] / replicate[owner]
			}
		}
	}
	sample.Nodes, rows.authors = weights.Rows(len(rows.posts)), make([]question.Account, authors.size)
	for owner := range rows.authors {
		rows.authors[owner] = authors.account(owner, true)
	}
	posts := rows.table(sample, d.queries.shown)
	posts.troubles = authors.troubles
	return posts
}
