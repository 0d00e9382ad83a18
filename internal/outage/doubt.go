package outage

import (
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// Doubt names stored pages that may be failures, and are to be asked for again:
// those read between two times that yield no more than some amount.
type Doubt struct {
	From time.Time `json:"from"`
	// To is zero while the doubt is open. It then takes effect in the next run.
	To    time.Time `json:"to,omitzero"`
	Yield int       `json:"yield,omitempty"`
	// Unproven marks pages that nothing has shown to be wrong, or to be right.
	Unproven bool `json:"unproven,omitempty"`
	// Host and Endpoint narrow the doubt, where they are set.
	Host     string `json:"host,omitempty"`
	Endpoint string `json:"endpoint,omitempty"`
}

// Trusts reports whether a stored page may be used. A page that may also serves
// as a witness, so that a resumed crawl has some from the start.
func (g *Guard) Trusts(req *adapters.Request, page *adapters.Page) bool {
	amount, evidence := yield(&g.traits, req, page)
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, d := range g.doubts {
		if !page.Fetched.Before(d.From) && !page.Fetched.After(d.To) && (amount <= d.Yield && (evidence || amount == 0) || holdsUnreachable(page)) &&
			(d.Host == "" || d.Host == hostOf(&g.traits, req)) && (d.Endpoint == "" || d.Endpoint == endpointOf(req).String()) {
			return false
		}
	}
	if s := g.streamOf(req); evidence && !s.usual.isBlank(amount) {
		g.addWitness(s, req, page, amount)
	} else if evidence {
		s.usual.noteYield(amount)
	}
	return true
}

// holdsUnreachable finds a lookup of which one account kept failing.
func holdsUnreachable(page *adapters.Page) bool {
	return len(page.Chunks) > 0 && slices.ContainsFunc(page.Chunks[0].Entries, func(p adapters.Profile) bool { return p.Wall == adapters.Unreachable })
}

// closeDoubts ends those that an earlier run left open.
func (g *Guard) closeDoubts() error {
	open := false
	for i := range g.doubts {
		if g.doubts[i].To.IsZero() {
			g.doubts[i].To, open = g.now(), true
		}
	}
	if !open {
		return nil
	}
	return g.options.Keep(g.doubts)
}

func (g *Guard) addDoubt(d Doubt) error {
	g.doubts = append(slices.Clip(g.doubts), d)
	return g.options.Keep(g.doubts)
}

func (g *Guard) liftDoubt(d Doubt) error {
	g.doubts = slices.DeleteFunc(slices.Clone(g.doubts), func(other Doubt) bool { return other == d })
	return g.options.Keep(g.doubts)
}

// retract puts a host's recent blanks in doubt. The caller has used them, so it
// has to start again.
func (g *Guard) retract(h *host, amount int) error {
	d := Doubt{From: h.trustedUntil(), To: g.now(), Yield: max(amount, h.mostBelieved), Host: h.name}
	h.checks, h.since, h.believed, h.unchecked, h.mostBelieved = nil, d.To, false, false, 0
	return g.revise(d)
}

func (g *Guard) revise(d Doubt) error {
	g.revised.Store(true)
	if err := g.addDoubt(d); err != nil {
		return err
	}
	return ErrRevised
}
