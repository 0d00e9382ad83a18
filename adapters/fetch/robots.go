package fetch

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// robotsLife is the longest that RFC 9309 §2.4 lets a robots.txt be kept.
const robotsLife = 24 * time.Hour

// robotsFile is one origin's robots.txt. Its other fields are set once ready is closed.
type robotsFile struct {
	ready   chan struct{}
	expires time.Time
	rules   robotsRules
	err     error
	// abandoned says that the caller who was fetching it gave up.
	abandoned bool
}

// obeyRobots fails if target is disallowed, and gives the host's Crawl-delay.
func (c *Client) obeyRobots(ctx context.Context, h *host, call *call, target *url.URL) (time.Duration, error) {
	if call.robots || c.policy.SkipRobots && h.own {
		return 0, nil
	}
	rules, err := c.robotsOf(ctx, h, target)
	if err != nil {
		return 0, err
	}
	if !rules.allow(target.RequestURI()) {
		err := wallf(adapters.OptedOut, "the robots.txt of %s disallows %s", h.name, target.RequestURI())
		if _, answered := h.lastGood(""); h.own && !answered {
			c.notice("robots", err.Error())
		}
		return 0, err
	}
	return rules.delay, nil
}

// robotsOf fetches an origin's robots.txt once, however many callers want it.
func (c *Client) robotsOf(ctx context.Context, h *host, target *url.URL) (robotsRules, error) {
	for {
		h.mu.Lock()
		file := h.robots[target.Scheme]
		mine := file == nil || time.Now().After(file.expires)
		if mine {
			file = &robotsFile{ready: make(chan struct{}), expires: time.Now().Add(robotsLife)}
			h.robots[target.Scheme] = file
		}
		h.mu.Unlock()
		if mine {
			if file.rules, file.err = c.fetchRobots(ctx, h, target); h.own {
				c.noticeDelay(h, file.rules.delay)
			}
			if file.abandoned = ctx.Err() != nil; file.err != nil && WallOf(file.err) == adapters.NoWall {
				h.mu.Lock()
				delete(h.robots, target.Scheme)
				h.mu.Unlock()
			}
			close(file.ready)
		}
		select {
		case <-file.ready:
			if mine || file.err == nil || !file.abandoned {
				return file.rules, file.err
			}
		case <-ctx.Done():
			return robotsRules{}, ctx.Err()
		}
	}
}

// noticeDelay says at once what a long Crawl-delay costs, which the single waits do not show.
func (c *Client) noticeDelay(h *host, delay time.Duration) {
	const long, pages = 10 * time.Second, 1000
	if delay >= long {
		c.notice("delay", fmt.Sprintf("the robots.txt of %s asks for %.0f s between requests, so %d pages take %.0f hours; its operator can set a shorter Crawl-delay for the user agent crawlsample",
			h.name, delay.Seconds(), pages, pages*delay.Hours()))
	}
}

// fetchRobots follows RFC 9309 §2.3.1: a 4xx allows everything, and while the
// file is unreachable nothing is fetched.
func (c *Client) fetchRobots(ctx context.Context, h *host, target *url.URL) (rules robotsRules, err error) {
	address := &url.URL{Scheme: target.Scheme, Host: target.Host, Path: "/robots.txt"}
	redirected := false
	request := Request{Header: http.Header{"Accept": {"text/plain, */*"}}, Follow: func(*url.URL) bool { redirected = true; return true }}
	err = c.retry(ctx, &call{Request: request, target: address, robots: true, parse: func(r *Response) error {
		if r.Status >= 500 {
			return Transient(statusError(r.Status))
		}
		if r.Status < 300 {
			rules = parseRobots(r.Body)
		}
		return nil
	}})
	// Redirects that lead nowhere leave the file "unavailable", as a 404 does.
	if wall := WallOf(err); redirected && h.closure("") == nil && (wall == adapters.Unreachable || wall == adapters.OutOfScope) {
		return robotsRules{}, nil
	}
	return rules, err
}
