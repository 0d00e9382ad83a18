package fetch

import (
	"context"
	"errors"
	"net"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestADroppedConnectionIsTriedAgainSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dials := 0
		dial := redialing(func(ctx context.Context, _, _ string) (net.Conn, error) {
			switch dials++; dials {
			case 2, 3:
				<-ctx.Done()
				return nil, ctx.Err()
			case 5:
				return nil, syscall.ECONNREFUSED
			}
			return &net.TCPConn{}, nil
		})
		began := time.Now()
		for i, want := range []error{nil, nil, syscall.ECONNREFUSED} {
			if _, err := dial(t.Context(), "tcp", "site.example:80"); !errors.Is(err, want) {
				t.Errorf("connection %d: got %v, want %v", i, err, want)
			}
		}
		if dials != 5 || time.Since(began) != 60*time.Millisecond {
			t.Errorf("%d dials in %v, want 5 in 60 ms", dials, time.Since(began))
		}
	})
}
