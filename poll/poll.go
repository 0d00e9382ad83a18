package poll

import (
	"context"
	"errors"

	"github.com/crawlsample/crawlsample/adapters"
)

// Estimate crawls a site and answers the questions in the options. When ctx is
// cancelled it returns the result so far, with [StoppedInterrupted] and no error.
func Estimate(_ context.Context, _ adapters.Site, _ Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}

// Sample draws [Options.N] random accounts. It is cancelled as [Estimate] is.
func Sample(_ context.Context, _ adapters.Site, _ Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}
