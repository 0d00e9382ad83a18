// Package wait sleeps in a way that a context can end.
package wait

import (
	"context"
	"time"
)

// For returns nil after d, or the context's error if it ends first.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
