// Package outage tells a failure that comes as a well-formed reply from the site's
// real answer, for any adapter.
//
// A blank is a reply that a failure could look like: a wall that the site did not
// state in the account's own record, an empty list or feed, or a lookup or web
// page with far less than usual. Most blanks are true, so only some are checked:
// the first few, a steady sample, and any run that is improbable at the usual
// rate. A check asks for a witness, which is a page of the same kind that was
// sound, and then for the blank page again.
//
//   - While the witnesses are blank too, that is an outage, and the caller waits.
//   - If the second reply differs, the host is erratic: every blank is asked for
//     several times, until its failures have died away.
//   - Either way, the blanks that were recently passed on are put in [Doubt].
package outage

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// ErrRevised says that pages which the caller has used are now in doubt.
var ErrRevised = errors.New("the site has passed off failures as answers, so some pages that this run used must be read again; run it again to go on")

// Options are the caller's part. Keep is required.
type Options struct {
	// Doubts are those of earlier runs, and Keep stores them whenever they change.
	Doubts []Doubt
	Keep   func([]Doubt) error
	// Notice hears of outages. It may be nil.
	Notice func(string)
	// FirstRetry is the first pause in an outage (100 ms); later ones double.
	FirstRetry time.Duration
	// Patience is how long an outage is waited out (30 minutes). One host among
	// many gets a thirtieth of it.
	Patience time.Duration
}

// Guard reads a site's pages, and doubts its blanks. It is safe for concurrent use.
type Guard struct {
	site    adapters.Site
	traits  adapters.Traits
	options Options
	revised atomic.Bool

	mu            sync.Mutex
	began, latest time.Time
	doubts        []Doubt
	usual         map[endpoint]*usual
	hosts         map[string]*host
	streams       map[streamKey]*stream
	authors       []witness
	noticed       time.Time
	// worked is set once the site has given a sound page in this run.
	worked bool
}

// New guards a site. It sends no request.
func New(site adapters.Site, o Options) (*Guard, error) {
	o.FirstRetry, o.Patience = cmp.Or(o.FirstRetry, 100*time.Millisecond), cmp.Or(o.Patience, 30*time.Minute)
	g := &Guard{
		site: site, traits: site.Traits(), options: o, doubts: append([]Doubt(nil), o.Doubts...),
		usual: map[endpoint]*usual{}, hosts: map[string]*host{}, streams: map[streamKey]*stream{},
	}
	err := g.closeDoubts()
	g.began = g.now()
	return g, err
}

// now never gives a time twice, so that each page is either in a doubt or after it.
func (g *Guard) now() time.Time {
	now := time.Now().UTC()
	if !now.After(g.latest) {
		now = g.latest.Add(time.Nanosecond)
	}
	g.latest = now
	return now
}

// Revised reports whether the caller has to start again. [Guard.Settle] resets it.
func (g *Guard) Revised() bool { return g.revised.Load() }

// Read gives a page that may be stored, with its [adapters.Page.Fetched].
//
// The lock is held throughout, here and in all that Read calls, except while the
// site is asked or waited for.
func (g *Guard) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	first, err := g.ask(ctx, req)
	if err != nil {
		return adapters.Page{}, err
	}
	final, s := first, g.streamOf(&req)
	if first.evidence && s.usual.isBlank(first.amount) {
		if final, err = g.judge(ctx, s, first); errors.Is(err, errGivenUp) {
			final = reply{page: adapters.Page{Profile: adapters.Profile{Host: s.host.name, Wall: adapters.Unreachable}}}
		} else if err != nil {
			return adapters.Page{}, err
		}
	}
	if final.evidence && !s.usual.isBlank(final.amount) {
		if err := g.acceptSound(ctx, s, &final); err != nil {
			return adapters.Page{}, err
		}
	}
	final.page.Fetched = g.now()
	return final.page, nil
}

// reply is a page with what it yields.
type reply struct {
	blank
	page     adapters.Page
	evidence bool
}

func (g *Guard) ask(ctx context.Context, req adapters.Request) (r reply, err error) {
	r.request, r.asked = req, g.now()
	g.unlocked(func() { r.page, err = g.site.Read(ctx, req) })
	r.came = g.now()
	r.amount, r.evidence = yield(&g.traits, &req, &r.page)
	r.form = form{r.page.Profile.Wall, r.amount == 0}
	return r, err
}

func (g *Guard) unlocked(f func()) {
	g.mu.Unlock()
	defer g.mu.Lock()
	f()
}

func (g *Guard) acceptSound(ctx context.Context, s *stream, r *reply) error {
	u := s.usual
	u.count(0)
	g.worked = true
	s.chance, s.run, s.trailing = 1, 0, s.trailing && r.asked.Before(s.last.came)
	s.noteSound(r.asked)
	g.addWitness(s, &r.request, &r.page, r.amount)
	if u.unproven == nil {
		return nil
	}
	// The endpoint works now. If its first blank still is one, it also worked then.
	first, doubt := *u.unproven, u.doubt
	u.unproven, u.doubt = nil, Doubt{}
	again, err := g.ask(adapters.Afresh(ctx), first.request)
	switch {
	case err != nil:
		return err
	case u.overturns(&again, first):
		s.host.noteFailure()
		err = g.revise(Doubt{From: first.asked, To: g.now(), Endpoint: u.String()})
	}
	if doubt == (Doubt{}) {
		return err
	}
	return cmp.Or(g.liftDoubt(doubt), err)
}

// judge gives the reply to believe in place of a blank.
func (g *Guard) judge(ctx context.Context, s *stream, first reply) (final reply, err error) {
	u, h := s.usual, s.host
	u.blanks++
	s.chance, s.run = s.chance*u.rate, s.run+1
	suspect := u.blanks <= firstChecks || s.chance < surprise || h.erratic() || h.outages > 0 || first.asked.Before(s.recovered) || g.lacksProof(u)
	if final = first; suspect || u.blanks%auditEvery == 0 {
		if final, err = g.check(ctx, s, first, suspect); err != nil || u.overturns(&final, first.blank) || !final.evidence {
			return final, err
		}
	}
	if !suspect {
		s.last, s.trailing = first.blank, true
	}
	u.count(1)
	u.noteYield(final.amount)
	if !h.erratic() {
		h.believed, h.unchecked, h.mostBelieved = true, h.unchecked || !suspect, max(h.mostBelieved, final.amount)
	}
	return final, g.noteUnproven(u, first.blank)
}

// silentFeeds in a row are more than a site's inactive accounts explain.
const silentFeeds = 20

// lacksProof reports whether an endpoint has given only blanks, and other
// endpoints can show whether it is right.
func (g *Guard) lacksProof(u *usual) bool {
	return u.sound == 0 && (u.kind == adapters.KindLookup || u.kind == adapters.KindPosts && u.blanks >= silentFeeds && len(g.authors) > 0)
}

// noteUnproven has the next run ask again for the blanks of an endpoint that has
// never given anything else, since its outage may be older than the crawl.
func (g *Guard) noteUnproven(u *usual, b blank) error {
	// A lookup has been compared with a profile, and many a site has no index.
	if u.sound > 0 || u.later || u.kind == adapters.KindLookup || u.kind == adapters.KindIndex {
		return nil
	}
	if u.unproven == nil {
		u.unproven = &b
	}
	if u.doubt != (Doubt{}) || u.kind == adapters.KindPosts && u.blanks < silentFeeds {
		return nil
	}
	u.doubt = Doubt{From: u.unproven.asked, Endpoint: u.String(), Unproven: true}
	return g.addDoubt(u.doubt)
}

// Settle ends a run. It checks the last blanks, which no sound page has followed,
// and returns [ErrRevised] if the run has to start again.
func (g *Guard) Settle(ctx context.Context) (err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var trailing []*stream
	for _, s := range g.streams {
		// Among many hosts, most end in a blank or two by chance.
		// A blank from before the last retraction is in doubt already.
		if s.trailing && s.last.came.After(s.host.since) && len(s.witnesses) > 0 && (!g.traits.ManyHosts || s.run > 2) {
			trailing = append(trailing, s)
		}
	}
	for _, s := range trailing {
		if err == nil && !g.Revised() && ctx.Err() == nil {
			_, err = g.check(ctx, s, reply{blank: s.last, evidence: true}, true)
		}
	}
	if g.revised.Swap(false) {
		return ErrRevised
	}
	return err
}
