package poll

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// Demand is what a study needs to read about each account. Its cost follows from that.
type Demand struct {
	estimators.Plan
	// Posts and Classifier are set if a second stage reads posts, or classifies.
	Posts, Classifier bool
}

// Examine checks the options and their questions against a site, as [Estimate] does
// before it crawls. It sends no request, and runs no classifier.
func Examine(traits adapters.Traits, o Options) (Demand, error) {
	o = o.withDefaults(false)
	if err := o.validate(traits, false); err != nil {
		return Demand{}, err
	}
	qs, err := newQueries(traits, o)
	if err != nil {
		return Demand{}, err
	}
	if qs.classifier != nil {
		qs.classifier.Close()
	}
	return Demand{o.plan(qs, false), qs.needs().any(needPosts), qs.needs().any(needClassifier)}, nil
}
