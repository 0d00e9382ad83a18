package fetch

import (
	"context"
	"time"
)

// Pacer decides when a request may be sent. [Limiter] is the one that decides;
// a cluster's workers have one that asks their coordinator's.
type Pacer interface {
	// Acquire waits for a permit, which the caller must end with Done.
	Acquire(ctx context.Context, claim Claim) (Permit, error)
}

// Permit is leave to send one request.
type Permit interface {
	// Sent says that the request has left. Until then the pacer has to assume
	// that it may leave at any moment.
	Sent()
	// Done ends the permit. The report is zero if no reply came.
	Done(report Report)
}

// Claim describes a request to a [Pacer], with the rules of its host.
type Claim struct {
	Host string
	// SignedIn separates the allowance of a token from the anonymous one.
	SignedIn bool
	Bucket   string
	Limits   []Limit
	InFlight int
	// Gap is the least time between two requests, from Crawl-delay.
	Gap time.Duration
}

// Report is what a reply says about pacing.
type Report struct {
	// Good is set when the adapter accepted the reply.
	Good bool
	// TooFast is set when the server refused the request for its rate.
	TooFast bool
	// Rest is how long the host is to be left alone.
	Rest time.Duration
	// Age is the time from the reply's headers to this report.
	Age time.Duration
	// Date is the server's clock, rounded down to the second.
	Date      time.Time
	Allowance *Allowance
}

// Allowance is a server's statement of what is left of its limit.
type Allowance struct {
	// Limit and Window are 0 where the server does not state them.
	Limit, Remaining int
	Window           time.Duration
	// ResetAt is by the server's clock. If it is zero, ResetIn counts from the reply.
	ResetAt time.Time
	ResetIn time.Duration
}
