package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// follow makes one attempt at a call, through its redirects.
func (c *Client) follow(ctx context.Context, call *call) error {
	target, body := call.target, call.Body
	for range MaxRedirects + 1 {
		h := c.hostOf(target)
		delay, err := c.obeyRobots(ctx, h, call, target)
		if err != nil {
			return err
		}
		moved, err := c.exchange(ctx, h, call, target, body, delay)
		if moved == nil {
			return err
		}
		if target, err = parseTarget(target, moved.location); err != nil {
			return err
		}
		target.RawQuery = WithoutCacheBuster(target.RawQuery)
		if _, answered := h.lastGood(""); h.own && !answered && !call.robots && !SameOrigin(target, c.base) {
			c.notice("moved", fmt.Sprintf("%s redirects to %s://%s; if the site has moved there, give that as its base URL", call.target, target.Scheme, target.Host))
		}
		if call.Follow != nil && !call.Follow(target) {
			return wallf(adapters.OutOfScope, "%s redirects to %s, outside the site", call.target, target)
		}
		if !moved.keepsBody {
			body = nil
		}
	}
	if call.robots {
		return wallf(adapters.Unreachable, "%s redirects without end", call.target)
	}
	return c.unreachable("%s redirects more than %d times", call.target, MaxRedirects)
}

type redirect struct {
	location  string
	keepsBody bool
}

func redirectOf(r *Response) *redirect {
	location := r.Header.Get("Location")
	switch r.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		if location != "" {
			return &redirect{location, r.Status >= http.StatusTemporaryRedirect}
		}
	}
	return nil
}

// exchange sends one request under a permit. The permit is held while the reply
// is parsed, since only the parser may know that it means "slow down".
func (c *Client) exchange(ctx context.Context, h *host, call *call, target *url.URL, body []byte, delay time.Duration) (*redirect, error) {
	sent, claim := c.address(ctx, h, call, target, body), h.claim
	claim.Bucket, claim.Gap = call.Bucket, min(delay, h.longestWait())
	permit, err := c.options.Pacer.Acquire(ctx, claim)
	if err != nil {
		return nil, err
	}
	var report Report
	defer func() { permit.Done(report) }()

	// The host may have been given up while this request waited for its turn.
	if err := h.closure(call.Endpoint); err != nil {
		return nil, err
	}

	began := time.Now()
	trip := c.wire.begin(call, permit)
	defer trip.end()
	call.status, trip.cookies = 0, c.cookiesFor(call, target)
	reply, err := trip.send(ctx, sent, body)
	if err != nil {
		return nil, c.wireError(h, call, target, err)
	}
	reply.URL, reply.base, call.status = target, h.own, reply.Status
	report = readReport(reply.Header, c.policy.RateHeaders, h.longestWait())
	if report.Age = time.Since(trip.answered); time.Since(began) > time.Second {
		report.Rest = c.policy.SlowPause
	}
	if moved := redirectOf(reply); moved != nil {
		c.takeCookies(call, reply)
		return moved, nil
	}
	if c.policy.Wait != nil && !call.robots {
		wait, tooFast := c.policy.Wait(reply)
		if report.Rest = max(report.Rest, min(wait, h.longestWait())); tooFast {
			err = SlowDown(wait, errors.New("the server says that requests come too fast"))
		}
	}
	if err == nil {
		err = c.classify(call, reply)
	}
	if err == nil {
		err = call.parse(reply)
	}
	// An adapter may take a 404 for a wrong address, but not of an endpoint that has answered.
	if reply.Status == http.StatusNotFound && adapters.IsBadInput(err) && h.hasAnswered(call.Endpoint) {
		err = Transient(statusError(reply.Status))
	}
	if failure, ok := errors.AsType[*retryError](err); ok {
		c.takeCookies(call, reply)
		report.addRest(failure, reply.Header, c.restAfter(call, failure), h.longestWait())
	} else if !call.robots {
		seen := success{call.Request, began, reply.Status, reply.Header.Get("Content-Type"), len(reply.Body)}
		if fromCache(reply.Header) {
			h.cached.Store(true)
			seen.began = time.Time{} // it does not show when the server last worked
		}
		if report.Good = err == nil; report.Good {
			c.hostOf(call.target).succeeded(seen)
			c.keepCookies(call, target)
		}
	}
	return nil, err
}

// classify catches the statuses that mean the same on every site.
func (c *Client) classify(call *call, r *Response) error {
	switch {
	case call.TimeoutErr != nil && (r.Status == http.StatusBadGateway || r.Status == http.StatusGatewayTimeout):
		return call.TimeoutErr
	case r.Status == http.StatusTooManyRequests:
		return SlowDown(0, statusError(r.Status))
	case r.Status == http.StatusRequestTimeout, r.Status >= 500 && r.Status != http.StatusNotImplemented:
		return Transient(statusError(r.Status))
	case c.policy.Vet != nil && !call.robots:
		return c.policy.Vet(r)
	}
	return nil
}

// restAfter gives the host's rest after a failure whose reply names no time.
func (c *Client) restAfter(call *call, failure *retryError) time.Duration {
	const mostDoublings = 4
	if !failure.slow || c.policy.LimitPause == 0 {
		return call.rest
	}
	call.slowed++
	return c.policy.LimitPause << min(call.slowed-1, mostDoublings)
}

// addRest says how long the host is to be left alone after a failure.
func (r *Report) addRest(failure *retryError, header http.Header, fallback, longest time.Duration) {
	spent := r.Allowance != nil && r.Allowance.Remaining == 0
	if spent && failure.refusal != adapters.NoWall {
		failure.slow = true
	}
	wait, stated := RetryAfter(header, r.Date)
	if !stated && !spent && (failure.slow || failure.refusal != adapters.NoWall) {
		wait = cmp.Or(failure.wait, fallback)
	}
	r.TooFast = failure.slow
	r.Rest = max(r.Rest, min(wait, longest))
}

// wireError sorts the failures that left no reply.
func (c *Client) wireError(h *host, call *call, target *url.URL, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	switch {
	case isForbidden(err) && h.own:
		return badinput.Errorf("%s is a private address; pass --allow-private to this process to fetch it", h.name)
	case isForbidden(err):
		c.notice("private", h.name+" is a private address and is not fetched; --allow-private allows it")
		return wallf(adapters.OutOfScope, "%s is a private address", h.name)
	case errors.Is(err, errTooLong) && call.robots:
		return &WallError{adapters.OptedOut, err}
	case errors.Is(err, errTooLong):
		return c.unreachable("%s: %w", target, err)
	case errors.Is(err, context.DeadlineExceeded):
		return Transient(errors.New("no whole reply within " + c.wire.timeout.String()))
	}
	return Transient(err)
}
