package fetch

import (
	"cmp"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// host is what a client remembers of one server.
type host struct {
	name string
	// own is set for the base URL's host, and unset for a discovered one.
	own   bool
	claim Claim
	// cached is set once a reply has come from a cache.
	cached atomic.Bool

	mu sync.Mutex
	// good holds the last success of each endpoint, and last that of any.
	good map[string]success
	last success
	// givenUp counts each endpoint's pages that became walls.
	givenUp map[string]int
	// turnedAway counts each endpoint's replies of [NotServed], and closed holds the last.
	turnedAway map[string]int
	closed     map[string]error
	// probed is when the last probe began.
	probed time.Time
	dead   error
	robots map[string]*robotsFile // by scheme
}

// success is enough of a good exchange to repeat it and know the reply again.
type success struct {
	request     Request
	began       time.Time
	status      int
	contentType string
	size        int
}

func (c *Client) hostOf(u *url.URL) *host {
	name := HostName(u)
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.hosts[name]
	if h == nil {
		h = &host{name: name, own: name == HostName(c.base), good: map[string]success{}, robots: map[string]*robotsFile{}}
		h.givenUp, h.turnedAway, h.closed = map[string]int{}, map[string]int{}, map[string]error{}
		h.claim = Claim{
			Host:     name,
			SignedIn: h.own && len(c.policy.Credentials) > 0,
			Limits:   EffectiveLimits(c.site, c.policy, u.Hostname()),
			InFlight: min(cmp.Or(c.site.MaxInFlight, MaxInFlight), MaxInFlight),
		}
		if c.policy.Serial {
			h.claim.InFlight = 1
		}
		c.hosts[name] = h
	}
	return h
}

// longestWait caps what a server may ask for. A stranger's host must not be
// able to hold the whole crawl for a day.
func (h *host) longestWait() time.Duration {
	if h.own {
		return 24 * time.Hour
	}
	return 16 * time.Minute
}

func (h *host) succeeded(s success) {
	h.mu.Lock()
	defer h.mu.Unlock()
	// Only a page that exists makes a good probe: 404s can outlast an outage.
	if old, known := h.good[s.request.Endpoint]; known && s.status >= 300 && old.status < 300 {
		return
	}
	h.good[s.request.Endpoint], h.last = s, s
}

// lastGood is the endpoint's last success, or else the host's.
func (h *host) lastGood(endpoint string) (s success, known bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s, known = h.good[endpoint]; known {
		return s, true
	}
	return h.last, h.last.status != 0
}

func (h *host) hasAnswered(endpoint string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, answered := h.good[endpoint]
	return answered
}

// lacksEndpoint reports whether an endpoint of the base host has only ever failed.
// That other endpoints answer then says nothing against the next page.
func (h *host) lacksEndpoint(endpoint string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.onlyFailed(endpoint)
}

func (h *host) onlyFailed(endpoint string) bool {
	_, answered := h.good[endpoint]
	return h.own && !answered && h.givenUp[endpoint] >= firstPages
}

// mayGiveUp counts a page that becomes a wall, unless its whole endpoint is down.
func (h *host) mayGiveUp(endpoint string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.onlyFailed(endpoint) {
		return false
	}
	h.givenUp[endpoint]++
	return true
}

// mayProbe lets one of the requests that failed before since send a probe.
func (h *host) mayProbe(since time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.probed.After(since) {
		return false
	}
	h.probed = time.Now()
	return true
}

// turnAway gives the wall for a reply of [NotServed], or nil if the endpoint has answered before.
func (h *host) turnAway(endpoint string, refusal *retryError) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, answered := h.good[endpoint]; answered {
		return nil
	}
	h.turnedAway[endpoint]++
	h.closed[endpoint] = wallf(refusal.refusal, "%s: %s", h.name, refusal.Error())
	return h.closed[endpoint]
}

// closure gives the wall of a host that is down, or does not serve an endpoint.
func (h *host) closure(endpoint string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, answered := h.good[endpoint]; !answered && h.turnedAway[endpoint] >= firstPages {
		return h.closed[endpoint]
	}
	return h.dead
}

func (h *host) die(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.dead = err
}
