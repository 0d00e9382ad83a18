package poll

import (
	"context"

	"github.com/crawlsample/crawlsample/adapters"
)

// Estimate crawls a site and answers the questions in the options. When ctx is
// cancelled it returns the result so far, with [StoppedInterrupted] and no error.
//
// Wrap the site in a cache to make a second run, or a new question, free.
func Estimate(ctx context.Context, site adapters.Site, o Options) (*Result, error) {
	return conduct(ctx, site, o, false, (*survey).estimate)
}

// Sample draws [Options.N] random accounts. It is cancelled as [Estimate] is.
func Sample(ctx context.Context, site adapters.Site, o Options) (*Result, error) {
	return conduct(ctx, site, o, true, (*survey).sample)
}

func conduct(ctx context.Context, site adapters.Site, o Options, sampling bool, work func(*survey, context.Context) (*Result, error)) (*Result, error) {
	s, err := newSurvey(site, o, sampling)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if o.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, o.MaxTime, errTimeUp)
		defer cancel()
	}
	return work(s, ctx)
}
