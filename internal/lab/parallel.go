package lab

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// InParallel calls job for 0 to n−1 on all cores, and returns the results in order.
func InParallel[Result any](ctx context.Context, n int, job func(ctx context.Context, i int) (Result, error)) ([]Result, error) {
	results := make([]Result, n)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() (err error) {
			results[i], err = job(ctx, i)
			return err
		})
	}
	return results, group.Wait()
}
