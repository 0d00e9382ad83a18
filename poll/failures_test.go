package poll_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/poll"
)

// editedSite is the tiny site, whose pages a test decides.
type editedSite struct {
	traits adapters.Traits
	edit   func(adapters.Request, *adapters.Page) error
}

func edited(edit func(adapters.Request, *adapters.Page) error) *editedSite {
	return &editedSite{tiny().Site().Traits(), edit}
}

func (s *editedSite) Traits() adapters.Traits { return s.traits }

func (s *editedSite) DefaultStarts() []string { return []string{tiny().Start()} }

func (s *editedSite) Read(ctx context.Context, req adapters.Request) (page adapters.Page, err error) {
	if req.Kind != adapters.KindTotals && req.Kind != adapters.KindIndex {
		page, err = tiny().Site().Read(ctx, req)
	}
	page.Chunks = slices.Clone(page.Chunks)
	err = errors.Join(err, s.edit(req, &page))
	return page, err
}

func TestPagesInDoubtEndARunThatAnIdleFolderDoesNot(t *testing.T) {
	for _, failure := range []error{cache.ErrRevised, cache.ErrIdle} {
		site := edited(func(req adapters.Request, _ *adapters.Page) error {
			if req.Kind == adapters.KindTotals {
				return fmt.Errorf("totals: %w", failure)
			}
			return nil
		})
		site.traits.Totals = true
		notes := ""
		r, err := poll.Estimate(t.Context(), site, poll.Options{Note: func(text string) { notes += text }})
		if errors.Is(failure, cache.ErrRevised) && (!errors.Is(err, failure) || r != nil || notes != "") {
			t.Errorf("with pages in doubt: %v, and the notes %q", err, notes)
		}
		if errors.Is(failure, cache.ErrIdle) && (err != nil || !strings.Contains(notes, "no coverage")) {
			t.Errorf("with an idle folder: %v, and the notes %q", err, notes)
		}
	}
}

func TestFeedsThatAreAllEmptyAreNotBelieved(t *testing.T) {
	site := edited(func(_ adapters.Request, page *adapters.Page) error {
		page.Feed = adapters.Feed{}
		return nil
	})
	for _, o := range []poll.Options{
		{Fractions: []string{"bot", inFavour}},
		{Fractions: []string{"bot"}, Means: []string{"len(posts)"}},
		{Where: inFavour},
		{Fractions: []string{"reply"}, Per: poll.PerPost},
	} {
		r := estimate(t, site, o)
		if r.Verdict != poll.Unreliable || !warned(r, "feeds that were read are empty") || find(t, r, poll.KindAvgDegree, "", "").Verdict != poll.OK {
			t.Errorf("%+v: %s with %v", o, r.Verdict, r.Warnings)
		}
		if slices.Contains(o.Fractions, "bot") && (r.Estimates[0].Verdict != poll.OK || r.Estimates[1].Verdict != poll.Unreliable) {
			t.Errorf("got %s", asJSON(t, r.Estimates))
		}
	}
	// Feeds with nothing in the window are an answer.
	r := estimate(t, edited(func(_ adapters.Request, page *adapters.Page) error {
		page.Feed = adapters.Feed{Posts: []adapters.Post{{Date: tiny().Now().AddDate(-1, 0, 0)}}}
		return nil
	}), poll.Options{Fractions: []string{inFavour}, PostsSince: tiny().Now().AddDate(0, -1, 0)})
	if r.Verdict != poll.OK || r.Estimates[0].Value != 0 {
		t.Errorf("%s with %v", r.Verdict, r.Warnings)
	}
}

func TestACountOfPostsIsNotExactWhereFeedsGoOn(t *testing.T) {
	for next, want := range map[string]poll.Verdict{"": poll.OK, "more": poll.Unreliable} {
		r := estimate(t, edited(func(_ adapters.Request, page *adapters.Page) error {
			page.Feed = adapters.Feed{Posts: slices.Repeat([]adapters.Post{{Text: "a", Date: tiny().Now()}}, 20), Next: next}
			return nil
		}), poll.Options{Means: []string{"len(posts)"}})
		if row := r.Estimates[0]; r.Verdict != want || (row.Low == row.High) != (want == poll.OK) {
			t.Errorf("with the cursor %q: %s, %+v", next, r.Verdict, row.Interval)
		}
	}
}

func TestAListWhoseCursorLoopsIsNotTakenForWhole(t *testing.T) {
	// Each fan follows the hub alone, whose followers come round again after 20 of 200.
	site := edited(nil)
	site.traits = adapters.Traits{Name: "fans", Unit: "accounts", PageSize: 10, Lists: []adapters.List{{Name: "friends"}}}
	r := estimate(t, loopingSite{site}, poll.Options{Starts: []string{"hub"}})
	if size := find(t, r, poll.KindSize, "", ""); r.Verdict == poll.OK || size.Value != 21 || len(r.Coverage) == 0 || r.Coverage[0].Missing.High < 180 {
		t.Errorf("%s, with the size %v and %s", r.Verdict, size.Value, asJSON(t, r.Coverage))
	}
}

type loopingSite struct{ *editedSite }

func (loopingSite) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	if req.ID != "hub" {
		return adapters.Page{Profile: adapters.Profile{ID: req.ID, Counts: []int{1}}, Chunks: []adapters.Chunk{{Entries: []adapters.Profile{{ID: "hub"}}}}}, nil
	}
	first, _ := strconv.Atoi(req.Cursor)
	chunk := adapters.Chunk{Next: strconv.Itoa((first + 10) % 20)}
	for i := range 10 {
		chunk.Entries = append(chunk.Entries, adapters.Profile{ID: fmt.Sprint("fan", first+i)})
	}
	return adapters.Page{Profile: adapters.Profile{ID: "hub", Counts: []int{200}}, Chunks: []adapters.Chunk{chunk}}, nil
}

func TestAnIndexThatEndsBeforeItsTotalIsNotTakenForWhole(t *testing.T) {
	accounts := tiny().Population()
	for _, kind := range []adapters.IndexKind{adapters.CursorIndex, adapters.PagedIndex} {
		for shown, want := range map[int]poll.Verdict{100: poll.Partial, len(accounts): poll.OK} {
			site := edited(func(req adapters.Request, page *adapters.Page) error {
				if req.Kind != adapters.KindIndex {
					return nil
				}
				first, _ := strconv.Atoi(req.Cursor)
				first += 20 * req.Page
				chunk := adapters.Chunk{Total: len(accounts)}
				for _, a := range accounts[min(first, shown):min(first+20, shown)] {
					chunk.Entries = append(chunk.Entries, adapters.Profile{ID: a.ID})
				}
				if first+20 < shown {
					chunk.Next = strconv.Itoa(first + 20)
				}
				page.Chunks = []adapters.Chunk{chunk}
				return nil
			})
			site.traits.Index = adapters.Index{Kind: kind, PageSize: 20}
			if r := estimate(t, site, poll.Options{Frame: poll.FrameSite, Fractions: []string{"bot"}}); r.Verdict != want {
				t.Errorf("index %d with %d of %d: %s, %v", kind, shown, len(accounts), r.Verdict, r.Warnings)
			}
		}
	}
}

func TestWallsAddUpToAtMostAllSlots(t *testing.T) {
	// Lists turn empty under positive counts, as in an outage that no cache has noticed.
	for _, budget := range []int{100, 200, 3000} {
		for _, emptied := range []int{2, 3} {
			r := estimate(t, edited(func(req adapters.Request, page *adapters.Page) error {
				if req.ID != tiny().Start() && req.ID != "" && int(req.ID[len(req.ID)-1])%emptied != 0 {
					for i, chunk := range page.Chunks {
						page.Chunks[i] = adapters.Chunk{List: chunk.List}
					}
				}
				return nil
			}), poll.Options{Budget: budget})
			sum := 0.0
			for _, share := range r.Walls {
				sum += share
			}
			if !(sum > 0.1 && sum <= 1+1e-9) {
				t.Errorf("at %d pages, the walls are %v", budget, r.Walls)
			}
		}
	}
}
