package fetch

import (
	"context"
	"errors"
	"math/bits"
	"net/http"

	"github.com/crawlsample/crawlsample/adapters"
)

// Doubt says which replies of 404 are checked, by asking again for a page that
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
	reply := *call.missing
	seen := look{reply.contentType, bits.Len(uint(reply.size))}
	h.mu.Lock()
	h.missingRun++
	believed, witness := h.looks[seen] && h.missingRun < longestRun, h.found.request
	h.mu.Unlock()
	wouldBeKept := outcome == nil || WallOf(outcome) != adapters.NoWall
	if witness.URL == "" && h.own && wouldBeKept {
		witness.URL = c.policy.Probe
	}
	if target, err := parseTarget(c.base, witness.URL); err == nil && witness.URL != "" && !believed && c.policy.Doubt != DoubtNone &&
		(witness.Body != nil || target.String() != call.target.String()) {
		if err := c.follow(ctx, newProbe(witness, target, exists)); err != nil && WallOf(err) == adapters.NoWall {
			return err
		}
		h.mu.Lock()
		if c.policy.Doubt == DoubtNew && len(h.looks) < mostLooks {
			h.looks[seen] = true
		}
		h.mu.Unlock()
	}
	if outcome == nil {
		h.succeeded(reply)
	}
	return outcome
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
