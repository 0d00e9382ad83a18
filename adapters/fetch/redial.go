package fetch

import (
	"context"
	"net"
	"sync"
	"time"
)

// redialing gives up on a connection that takes far longer than the last one to
// the same address, and tries again. A small server drops connections when its
// short queue is full; the system would try again only after a second, and every
// walker would wait for that page.
func redialing(dial dialFunc) dialFunc {
	const shortest, longest, slack = 20 * time.Millisecond, time.Second, 8
	var took sync.Map // address to time.Duration
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		patience := longest
		if last, known := took.Load(address); known {
			patience = max(shortest, slack*last.(time.Duration))
		}
		for ; ; patience *= 2 {
			attempt, cancel := ctx, context.CancelFunc(func() {})
			if patience < longest {
				attempt, cancel = context.WithTimeout(ctx, patience)
			}
			began := time.Now()
			conn, err := dial(attempt, network, address)
			cancel()
			if err == nil {
				took.Store(address, time.Since(began))
			}
			if err == nil || patience >= longest || time.Since(began) < patience || ctx.Err() != nil {
				return conn, err
			}
		}
	}
}
