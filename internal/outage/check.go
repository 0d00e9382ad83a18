package outage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/wait"
)

var errGivenUp = errors.New("the host stays down")

// check asks for a blank page again. With a witness, it first makes sure that
// the stream works: in that order, an outage that ends meanwhile fools neither.
func (g *Guard) check(ctx context.Context, s *stream, first reply, withWitness bool) (reply, error) {
	ctx, h := adapters.Afresh(ctx), s.host
	if withWitness {
		if err := g.awaitSound(ctx, s, first.blank); err != nil {
			return reply{}, err
		}
	}
	blanks := []reply{first}
	for !h.convincedBy(blanks) {
		again, err := g.ask(ctx, first.request)
		switch {
		case err != nil:
			return reply{}, err
		case s.usual.overturns(&again, first.blank):
			h.falseForm = &first.form
			err = g.noteFalseBlank(s, first.blank)
			for range blanks[1:] {
				h.noteFailure()
			}
			return again, err
		case !again.evidence:
			again = first
		case again.form != first.form && len(blanks) == 1:
			// The page is blank either way, but one of the two replies was a failure.
			if err := g.noteFalseBlank(s, first.blank); err != nil {
				return reply{}, err
			}
		}
		blanks = append(blanks, again)
	}
	if last := blanks[len(blanks)-1]; last.form != first.form {
		// An outage may have begun after the first reply.
		if err := g.awaitSound(ctx, s, last.blank); err != nil {
			return reply{}, err
		}
		if last.asked.Before(s.recovered) {
			again, err := g.ask(ctx, first.request)
			if err != nil || !again.evidence || !s.usual.isBlank(again.amount) {
				return again, err
			}
			return g.check(ctx, s, again, withWitness)
		}
	}
	if h.noteCheck(g.now()); withWitness {
		s.chance, s.run, s.trailing = 1, 0, false
	}
	return h.likeliest(blanks), nil
}

// convincedBy reports whether enough replies were blank. If they differ, and it is
// not known which are the failures, one form must lead by as many.
func (h *host) convincedBy(blanks []reply) bool {
	lead := len(blanks)
	if best := h.likeliest(blanks); h.falseForm == nil && h.erratic() && len(blanks) < 3*mostAsks {
		for _, r := range blanks {
			if r.form != best.form {
				lead -= 2
			}
		}
	}
	return lead >= h.asks()
}

// likeliest picks the commonest form of reply, or the later of two, unless the
// host's failures are known to have that form.
func (h *host) likeliest(blanks []reply) reply {
	best, votes := blanks[0], map[form]int{}
	for _, r := range blanks {
		if h.falseForm == nil || r.form != *h.falseForm {
			votes[r.form]++
		}
		if votes[r.form] >= votes[best.form] {
			best = r
		}
	}
	return best
}

func (g *Guard) noteFalseBlank(s *stream, b blank) error {
	h := s.host
	if b.asked.Before(s.recovered) {
		return nil // an outage explains it, and has been dealt with
	}
	if !h.erratic() {
		g.notice(g.nameOf(h) + " has answered an existing page as missing or empty; such replies are now asked for again")
	}
	if h.noteFailure(); h.believed {
		return g.retract(h, b.amount)
	}
	return nil
}

// awaitSound returns once a page that was asked for after the blank has been sound.
func (g *Guard) awaitSound(ctx context.Context, s *stream, b blank) (err error) {
	g.unlocked(func() {
		select {
		case s.probing <- struct{}{}:
		case <-ctx.Done():
			err = ctx.Err()
		}
	})
	if err != nil {
		return err
	}
	defer func() { <-s.probing }()
	pause := g.options.FirstRetry
	for failures := 0; !s.soundAt.After(b.came); failures++ {
		if s.givenUp {
			return errGivenUp
		}
		if works, err := g.probe(ctx, s, b, failures); works || err != nil {
			return err
		}
		if s.host.erratic() && s.down.IsZero() {
			s.host.noteFailure()
		}
		if failures+1 < witnesses {
			continue
		}
		if err := g.endure(s, b, failures+1); err != nil {
			return err
		}
		if g.unlocked(func() { err = wait.For(ctx, pause) }); err != nil {
			return err
		}
		pause = min(2*pause, 300*g.options.FirstRetry)
	}
	return nil
}

// probe asks one witness, the newest first. A stream without any is taken to work.
func (g *Guard) probe(ctx context.Context, s *stream, b blank, turn int) (works bool, err error) {
	known := s.witnesses
	if g.lacksProof(s.usual) {
		known = g.authors
		if s.usual.kind == adapters.KindLookup {
			// A lookup is wrong to leave out an account that has a profile.
			own, err := g.ask(ctx, adapters.Request{Kind: adapters.KindProfile, ID: b.request.IDs[0]})
			if err != nil || own.page.Profile.Wall != adapters.NoWall {
				return true, err
			}
			known = []witness{{b.request, 1}}
		}
	}
	if len(known) == 0 {
		return true, nil
	}
	w := known[len(known)-1-turn%len(known)]
	r, err := g.ask(ctx, w.request)
	if works = err == nil && 2*r.amount >= w.amount; works {
		g.worked = true
		s.noteSound(r.asked)
	}
	return works, err
}

// endure deals with an outage that goes on, and returns nil to wait some more.
func (g *Guard) endure(s *stream, b blank, failures int) error {
	const longOutage, silentFailures = 5 * time.Second, witnesses + 5
	h, patience := s.host, g.options.Patience
	if s.down.IsZero() {
		s.down = g.now()
		if h.outages++; h.unchecked {
			return g.retract(h, b.amount)
		}
	}
	if h.name != "" {
		patience /= 30
	}
	const symptom = "answers 404, or with nothing, for pages that exist"
	switch lasted := time.Since(s.down); {
	case lasted >= patience && h.name != "":
		s.givenUp = true
		return cmp.Or(g.addDoubt(Doubt{From: s.down, Host: h.name, Unproven: true}), errGivenUp)
	case lasted >= patience, !g.worked && failures >= silentFailures && h.name == "":
		return fmt.Errorf("%s %s, and has done so for %s; if it needs a token or a login, check that; run the same command again to go on",
			g.nameOf(h), symptom, lasted.Round(time.Second))
	case lasted >= longOutage:
		g.notice(fmt.Sprintf("%s is failing (it %s); retrying until %s", g.nameOf(h), symptom, s.down.Add(patience).Local().Format(time.TimeOnly)))
	}
	return nil
}

func (g *Guard) nameOf(h *host) string { return cmp.Or(h.name, "the site") }

// notice passes on at most one message a minute.
func (g *Guard) notice(message string) {
	if g.options.Notice != nil && time.Since(g.noticed) >= time.Minute {
		g.noticed = time.Now()
		g.options.Notice(message)
	}
}
