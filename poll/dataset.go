package poll

import (
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// dataset is the weighted sample of a crawl, with its second stages.
type dataset struct {
	queries  *queries
	accounts *accounts
	analysis *estimators.Analysis
	feeds    *crawler.Feeds
	seed     uint64
	// stage and sheet are nil until they have been read, if they are needed at all.
	stage *secondStage
	sheet *labelled
	// tables caches the tables, whose weights are costly to compute.
	tables map[tableKey]*table
}

// tableKey names a table by what it is made of.
type tableKey struct {
	per   Per
	first *weights.Sample
	stage *secondStage
}

func (d *dataset) keep(key tableKey, build func() *table) *table {
	if d.tables[key] == nil {
		d.tables[key] = build()
	}
	return d.tables[key]
}

// firstStage returns the largest sample of the crawl in which every account has what is
// needed. Listed accounts have fields; fewer have a degree, or their own profile read.
func (d *dataset) firstStage(n needs) *weights.Sample {
	switch n |= d.queries.base; {
	case n.any(needProfile):
		return d.analysis.Visited
	case n.any(needDegree):
		return d.analysis.WithDegrees()
	}
	return d.analysis.Sample
}

// tableFor returns the accounts, posts or links that can answer some queries. It is
// empty while their second stage is still to come.
func (d *dataset) tableFor(queries ...*query) *table {
	switch d.queries.per {
	case PerPost:
		if d.queries.indexed {
			return d.keep(tableKey{per: PerPost}, d.indexedPosts)
		}
		return d.keep(tableKey{per: PerPost, stage: d.stage}, func() *table { return d.postsOf(d.accountsFor(needPosts)) })
	case PerLink:
		return d.keep(tableKey{per: PerLink}, d.linksTable)
	default:
		return d.accountsFor(needsOfAll(queries...) | d.queries.base)
	}
}

func (d *dataset) accountsFor(n needs) *table {
	var subsample *table
	if n.usesSubsample() {
		subsample = d.keep(tableKey{per: PerAccount, stage: d.stage}, d.subsampleTable)
	}
	switch {
	case !n.any(needSubsample | needLabels):
		first := d.firstStage(n)
		return d.keep(tableKey{per: PerAccount, first: first}, func() *table {
			from := d.accounts.table(first)
			if first != d.firstStage(0) {
				from.stage = stageProfile
			}
			return d.raked(from)
		})
	case n.any(needLabels) && d.sheet != nil:
		return d.sheet.table(d.queries, d.analysis.Sample, subsample)
	case !n.any(needLabels) && subsample != nil:
		return subsample
	}
	return listTable(&weights.Sample{}, nil)
}

// subsampleTable is nil until some of the second stage has been read.
func (d *dataset) subsampleTable() *table {
	from := d.stage.table(d.seed)
	if from == nil {
		return nil
	}
	if from.stage = stageClassifier; d.queries.needs().any(needPosts) {
		from.stage = stagePosts
	}
	return d.raked(from)
}
