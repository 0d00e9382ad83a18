package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/wait"
)

// With one reply in ten broken, a sound page fails n times running with
// probability 10^-n.
const (
	// freeFailures go by before a probe is spent.
	freeFailures = 2
	// pageStrikes more failures, each while other pages answer, make a wall.
	pageStrikes = 6
	// refusalStrikes do so for a page that is refused in so many words.
	refusalStrikes = 3
	// firstPages of an endpoint may be broken ones. If more fail before any has
	// answered, the endpoint is down.
	firstPages = 2
	// silentFailures, or fewer slow ones, give up a host that has never answered.
	silentFailures = 6
	silentTime     = 20 * time.Second
	longestBackoff = 30 * time.Second
)

// trouble is the history of one call's failures.
type trouble struct {
	last            *retryError
	first, previous time.Time
	count, strikes  int
}

func (c *Client) retry(ctx context.Context, call *call) error {
	h := c.hostOf(call.target)
	pauses := backoff.ExponentialBackOff{
		InitialInterval: c.options.FirstRetry, MaxInterval: min(longestBackoff, 300*c.options.FirstRetry),
		Multiplier: 2, RandomizationFactor: 0.2,
	}
	t, began := trouble{}, time.Now()
	for call.rest = c.options.FirstRetry; ; {
		if err := h.closure(call.Endpoint); err != nil {
			return err
		}
		err := c.follow(ctx, call)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var mayPass bool
		if t.last, mayPass = errors.AsType[*retryError](err); !mayPass {
			return err
		}
		if t.last.wholeEndpoint {
			if wall := h.turnAway(call.Endpoint, t.last); wall != nil {
				return wall
			}
		}
		failed := time.Now()
		t.first = cmp.Or(t.first, failed)
		t.count++
		if _, answered := h.lastGood(""); h.own && !answered && failed.Sub(began) >= longNotice {
			c.notice("silent", fmt.Sprintf("%s has not answered yet (%v); trying again", h.name, t.last))
		}
		if err := c.judge(ctx, h, call, &t); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		t.previous = failed
		pause := pauses.NextBackOff()
		if t.strikes == 0 {
			call.rest = 2 * pause
		}
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
	}
}

// judge returns the error that ends a call, or nil to try again.
func (c *Client) judge(ctx context.Context, h *host, call *call, t *trouble) error {
	if t.count <= freeFailures {
		return nil
	}
	if !t.last.slow && !call.robots && !h.lacksEndpoint(call.Endpoint) && c.answers(ctx, h, call.Endpoint, t.previous) {
		return c.judgePage(h, call, t)
	}
	t.strikes = 0
	patience := c.options.Patience
	if !h.own {
		patience /= 30
	}
	_, hasAnswered := h.lastGood("")
	lasted := time.Since(t.first)
	silent := !hasAnswered && !t.last.slow && (t.count >= silentFailures || lasted >= silentTime)
	if silent || lasted >= patience && t.count >= silentFailures {
		if err := c.judgeHost(ctx, h, call, t, silent); err != nil {
			return err
		}
	}
	if hasAnswered && lasted >= longNotice {
		c.notice("outage "+h.name, fmt.Sprintf("%s is failing (%v); retrying until %s", h.name, t.last, clockTime(t.first.Add(patience))))
	}
	return nil
}

// judgePage counts a failure against a page whose host answers others.
func (c *Client) judgePage(h *host, call *call, t *trouble) error {
	t.strikes++
	// The cause is flattened, so that no outer loop takes the wall for a retry.
	cause := t.last.Error()
	if t.last.refusal != adapters.NoWall && t.strikes >= refusalStrikes {
		return wallf(t.last.refusal, "%s: %s", call.target, cause)
	}
	if t.strikes < pageStrikes || !h.mayGiveUp(call.Endpoint) {
		return nil
	}
	return c.unreachable("%s keeps failing while other pages answer (%s)", call.target, cause)
}

// judgeHost ends a call to a host that is down. A discovered host becomes a
// wall, unless the base host is down too and the fault may be on our side.
func (c *Client) judgeHost(ctx context.Context, h *host, call *call, t *trouble, silent bool) error {
	cause := t.last.Error()
	if !h.own {
		_, baseKnown := c.baseHost.lastGood("")
		if c.answers(ctx, c.baseHost, "", t.first) || !baseKnown && c.policy.Probe == "" {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			err := c.unreachable("%s does not answer (%s)", h.name, cause)
			h.die(err)
			return err
		}
		if time.Since(t.first) < c.options.Patience {
			return nil
		}
	}
	if silent && call.robots {
		return fmt.Errorf("%s does not answer: %s (asking for robots.txt, without which nothing may be crawled); check the address, and that the site is up", h.name, cause)
	}
	if silent {
		return fmt.Errorf("%s does not answer: %s; check the address, and that the site is up", call.target, cause)
	}
	return fmt.Errorf("%s has been failing for %s: %s; run the same command again to go on", h.name, time.Since(t.first).Round(time.Second), cause)
}

// unreachable makes a wall, and tells the user of it.
func (c *Client) unreachable(format string, args ...any) error {
	err := wallf(adapters.Unreachable, format, args...)
	c.notice("unreachable", err.Error()+"; it counts as unreachable")
	return err
}

// answers reports whether the host has answered well since the given time. If
// nothing was asked of it, answers repeats a request that is known to be good.
func (c *Client) answers(ctx context.Context, h *host, endpoint string, since time.Time) bool {
	good, known := h.lastGood(endpoint)
	if known && good.began.After(since) {
		return true
	}
	if !known {
		if !h.own || c.policy.Probe == "" {
			return false
		}
		good.request = Request{URL: c.policy.Probe}
	}
	target, err := parseTarget(c.base, good.request.URL)
	if err != nil || !h.mayProbe(since) {
		return false
	}
	good.request.TimeoutErr = nil
	// A cache may keep serving the page while the server is down, so the probe goes past it.
	probe := &call{Request: good.request, target: target, parse: good.recognize, afresh: true}
	if err = c.follow(ctx, probe); err != nil && probe.status > 0 && probe.status < 500 && !c.policy.Cached && !h.cached.Load() {
		// The server is there, and may only dislike the added parameter.
		probe.afresh = false
		err = c.follow(ctx, probe)
	}
	return err == nil
}

var errUnlike = errors.New("the reply is unlike the earlier one")

// recognize stands in for the adapter's parser, which belongs to a finished
// call. An error page that comes as 200 differs in its type or its size.
func (s success) recognize(r *Response) error {
	if s.status == 0 && r.Status < 300 {
		return nil
	}
	if r.Status == s.status && r.Header.Get("Content-Type") == s.contentType && 3*len(r.Body) >= 2*s.size && 2*len(r.Body) <= 3*s.size {
		return nil
	}
	return errUnlike
}
