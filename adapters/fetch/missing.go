package fetch

import (
	"context"
	"errors"
	"math/bits"
	"net/http"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/wait"
)

// Doubt says which replies of 404 are checked against a page that
// exists. A proxy answers 404 to everything while the site behind it restarts,
// and a 404 that is believed stays in the crawl folder.
type Doubt uint8

// The kinds of doubt.
const (
	// DoubtNew checks the first 404 of each type and rough size, and the fourth in a row.
	DoubtNew Doubt = iota
	// DoubtAll is for a site that may answer so when a login has expired.
	DoubtAll
	// DoubtNone is for an adapter that checks for itself.
	DoubtNone
)

// look is what tells one server's 404 from another's.
type look struct {
	contentType string
	magnitude   int
}

func lookOf(reply *success) look { return look{reply.contentType, bits.Len(uint(reply.size))} }

const (
	// mostLooks bounds what a host that varies its replies can make a client keep.
	mostLooks = 64
	// longestRun of 404s is checked even if they look like the site's own.
	longestRun = 4
)

var errAllMissing = errors.New("the server answers 404 Not Found, also for pages that exist")

// checkMissing passes on the outcome of a call that met a 404, unless the whole
// host answers so.
func (c *Client) checkMissing(ctx context.Context, h *host, call *call, outcome error) error {
	seen := lookOf(call.missing)
	h.mu.Lock()
	h.missingRun++
	h.missingTotal++
	believed, witness := h.looks[seen] && h.missingRun < longestRun, h.found.request
	h.mu.Unlock()
	wouldBeKept := outcome == nil || WallOf(outcome) != adapters.NoWall
	if witness.URL == "" && h.own && wouldBeKept {
		witness.URL = c.policy.Probe
	}
	if target, err := parseTarget(c.base, witness.URL); err == nil && witness.URL != "" && !believed && c.policy.Doubt != DoubtNone &&
		(witness.Body != nil || target.String() != call.target.String()) {
		if c.policy.Doubt == DoubtAll || !c.othersAreFound(ctx, h) {
			if err := c.follow(ctx, newProbe(witness, target, exists)); err != nil && WallOf(err) == adapters.NoWall {
				h.noteOutage()
				return err
			}
			// The outage may have ended between the 404 and the probe.
			if c.policy.Doubt == DoubtNew || h.hadOutage() {
				call.missing = nil
				if outcome = c.follow(ctx, call); call.missing == nil {
					return outcome
				}
				seen = lookOf(call.missing)
			}
		}
		h.mu.Lock()
		if c.policy.Doubt == DoubtNew && len(h.looks) < mostLooks {
			h.looks[seen] = true
		}
		h.mu.Unlock()
	}
	if outcome == nil {
		h.succeeded(*call.missing)
	}
	return outcome
}

// othersAreFound waits a moment for the crawl's next page on the host. If that
// exists, the 404 before it is the site's own, and no page has to be asked for twice.
func (c *Client) othersAreFound(ctx context.Context, h *host) bool {
	const looksTaken, perRetry = 200, 10
	since := time.Now()
	c.mu.Lock()
	// Among many hosts, this one's next page may be too far off to tell.
	onlyHost := len(c.hosts) == 1
	c.mu.Unlock()
	h.mu.Lock()
	total, alone := h.missingTotal, onlyHost && h.missingRun == 1 && !h.outage && h.found.request.URL != ""
	h.mu.Unlock()
	for range looksTaken {
		if !alone || wait.For(ctx, c.options.FirstRetry/perRetry) != nil {
			break
		}
		h.mu.Lock()
		found := h.found.began.After(since)
		alone = h.missingTotal == total
		h.mu.Unlock()
		if found && alone {
			return true
		}
	}
	return false
}

func (h *host) noteOutage() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.outage = true
}

func (h *host) hadOutage() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.outage
}

func exists(r *Response) error {
	switch {
	case r.Status == http.StatusNotFound:
		return Transient(errAllMissing)
	case r.Status >= 300:
		return r.Unexpected()
	}
	return nil
}
