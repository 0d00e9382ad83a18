package poll

import (
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// dataset is the weighted sample of a crawl, with its second stages.
type dataset struct {
	queries  *queries
	accounts *accounts
	analysis *estimators.Analysis
	seed     uint64
	// stage and sheet are nil until they have been read, if they are needed at all.
	stage *secondStage
	sheet *labelled
}

// firstStage returns the largest sample in which every node has what is needed.
func (d *dataset) firstStage(n needs) *weights.Sample {
	switch {
	case n.any(needProfile):
		return d.analysis.Visited
	case n.any(needDegree):
		return d.analysis.WithDegrees()
	}
	return d.analysis.Sample
}

// tableFor returns the accounts that can answer some queries. It is empty while
// their second stage is still to come.
func (d *dataset) tableFor(queries ...*query) *table {
	n := needsOfAll(queries...)
	var subsample *table
	if n.any(needClassifier) || n&(needPosts|needLabels) == needPosts {
		subsample = d.stage.table(d.seed)
	}
	switch {
	case !n.any(needSubsample | needLabels):
		return d.accounts.table(d.firstStage(n))
	case n.any(needLabels) && d.sheet != nil:
		return d.sheet.table(d.queries, d.analysis.Sample, subsample)
	case !n.any(needLabels) && subsample != nil:
		return subsample
	}
	return listTable(&weights.Sample{}, nil)
}
