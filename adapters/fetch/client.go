// Package fetch is crawlsample's only HTTP client. From the outside in, a
// request passes retries, redirects, robots.txt, pacing and the address guard.
//
// Invariants:
//   - Every request on the wire holds a permit of the [Pacer] and is counted.
//   - Credentials go to the base URL's exact origin, and appear in no error.
//   - A parser sees a whole body or none.
//   - A failure that may pass is retried, and becomes a wall only on evidence
//     that other pages answer.
package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Request is one thing to fetch.
type Request struct {
	// URL is absolute. Escape ids with [url.PathEscape] or [url.Values]; a path
	// with a "." or ".." segment is refused.
	URL string
	// Body makes the request a POST, as JSON unless Header says otherwise.
	Body   []byte
	Header http.Header
	// Bucket names the [Limit] that the request counts against, besides those
	// that hold for all requests.
	Bucket string
	// Endpoint names the kind of request, such as "followers". When a whole
	// endpoint fails, that is an outage and not many broken pages.
	Endpoint string
	// Follow, if set, says which redirects to follow. Others are out of scope.
	Follow func(*url.URL) bool
	// WantBody, if set, can decline a body by its headers.
	WantBody func(http.Header) bool
	// TimeoutErr, if set, is returned at the first 502 or 504, for a caller that
	// would rather ask for less than repeat the request.
	TimeoutErr error
}

// Response is a whole reply, after redirects.
type Response struct {
	// URL is where the reply came from.
	URL    *url.URL
	Status int
	Header http.Header
	// Body is valid only until the parser returns.
	Body []byte
	base bool
}

// Client fetches from one site. It is safe for concurrent use.
type Client struct {
	site     config.Site
	policy   Policy
	options  Options
	base     *url.URL
	baseHost *host
	wire     *wire
	redactor *strings.Replacer

	mu    sync.Mutex
	hosts map[string]*host
	// noticed holds the time of the last notice on each topic.
	noticed map[string]time.Time
	// cookies are those without which the site does not answer.
	cookies map[string]string
}

// New makes a client for site.BaseURL. It sends no request.
func New(site config.Site, policy Policy, o Options) (*Client, error) {
	base, err := config.ParseBaseURL(site.BaseURL)
	if err != nil {
		return nil, badinput.Errorf("the site's address (base_url or --base-url): %w", err)
	}
	o.FirstRetry = cmp.Or(o.FirstRetry, defaultFirstRetry)
	o.Patience = cmp.Or(o.Patience, defaultPatience)
	o.Requests = cmp.Or(o.Requests, new(atomic.Int64))
	if o.Pacer == nil {
		o.Pacer = NewLimiter(o.Ledger, o.Notice)
	}
	c := &Client{
		site: site, policy: policy, options: o, base: base,
		redactor: newRedactor(policy.Credentials, site.Secrets()),
		hosts:    map[string]*host{}, noticed: map[string]time.Time{}, cookies: map[string]string{},
	}
	if c.wire, err = newWire(site, base, policy, o); err != nil {
		return nil, err
	}
	c.baseHost = c.hostOf(base)
	return c, nil
}

// Base returns a copy of the base URL.
func (c *Client) Base() *url.URL {
	base := *c.base
	return &base
}

// Root returns the base URL without a slash at its end, for a path to be added.
func (c *Client) Root() string { return strings.TrimRight(c.base.String(), "/") }

// Limits gives the limits that hold for the base host before it has answered.
func (c *Client) Limits() []Limit { return c.baseHost.claim.Limits }

// Close drops idle connections.
func (c *Client) Close() { c.wire.close() }

// Do fetches req and hands the reply to parse, again and again while the failure
// is one that may pass. Redirects, 408, 429 and 5xx (but for 501) never reach
// parse. It returns nil to accept the reply, an error made by [Transient],
// [SlowDown], [Refused] or [Response.Unexpected] to have it fetched again, or
// any other error to stop. Since it may run more than once, it must start afresh.
//
// See [WallOf] for the errors that mean a wall.
func (c *Client) Do(ctx context.Context, req Request, parse func(*Response) error) error {
	target, err := parseTarget(nil, req.URL)
	if err == nil {
		// Only where there is a cache: a server need not accept a parameter that it does not know.
		afresh := adapters.IsAfresh(ctx) && (c.policy.Cached || c.hostOf(target).cached.Load())
		err = c.retry(ctx, &call{Request: req, target: target, parse: parse, afresh: afresh})
	}
	if err == nil {
		return nil
	}
	if message := c.redactor.Replace(err.Error()); message != err.Error() {
		return &redactedError{message, err}
	}
	return err
}

// call is a request on its way through the layers.
type call struct {
	Request
	target *url.URL
	parse  func(*Response) error
	// robots marks the request for a robots.txt.
	robots bool
	// rest is how long the host rests if the reply says "slow down" and no more.
	rest time.Duration
	// slowed counts the replies that said so.
	slowed int
	// afresh has the request go past any cache.
	afresh bool
	// status is that of the last reply; 0 if none came.
	status int
	// cookies are those that the site has set during this call, by name.
	cookies map[string]string
}

// notice passes on at most one message a minute on each topic.
func (c *Client) notice(topic, message string) {
	c.mu.Lock()
	due := time.Since(c.noticed[topic]) >= time.Minute
	if due {
		c.noticed[topic] = time.Now()
	}
	c.mu.Unlock()
	if due {
		c.options.Notify(c.redactor.Replace(message))
	}
}
