package html

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
)

// mostRefusals in a row are no chance fault.
const mostRefusals = 6

// visit fetches a page and hands it to read. It gives a wall only while the
// login is known to hold: to a stranger, every page may look closed or gone.
func (s *Site) visit(ctx context.Context, id, endpoint string, read func(*document) error) error {
	if id == "" {
		return wall(adapters.OutOfScope, "not a page of the site")
	}
	loggedIn := false
	err := s.get(ctx, id, endpoint, func(d *document) error {
		loggedIn = true
		return read(d)
	})
	kind := fetch.WallOf(err)
	if s.loggedIn == nil || loggedIn || kind == adapters.NoWall || kind == adapters.OptedOut {
		return err
	}
	witness := *s.witness.Load()
	if witness == id {
		return s.loggedOut(id + ": " + err.Error())
	}
	doubt := s.get(ctx, witness, "profile", func(*document) error { return nil })
	if fetch.WallOf(doubt) != adapters.NoWall {
		return s.loggedOut(witness + ": " + doubt.Error())
	}
	if doubt != nil {
		return doubt
	}
	return err
}

func (s *Site) loggedOut(sign string) error {
	variable := "$" + s.cookieEnv
	if s.cookieEnv == "" {
		variable = "the variable that cookie_env names"
	}
	return fmt.Errorf("not logged in (%s); put a fresh cookie in %s and run the same command again", sign, variable)
}

// get follows a page that refreshes to another, as it would a redirect.
func (s *Site) get(ctx context.Context, id, endpoint string, read func(*document) error) error {
	for range fetch.MaxRedirects + 1 {
		movedTo := ""
		err := s.getOne(ctx, id, endpoint, func(d *document) error {
			switch {
			case !d.refreshes:
			case d.refreshTo == "":
				return wall(adapters.OutOfScope, "refreshes to a page outside the site")
			case d.refreshTo != d.id:
				movedTo = d.refreshTo
				return nil
			case !d.shows(anyLink):
				// It has perhaps set a cookie, which the next try sends.
				return fetch.Refused(adapters.Hidden, errors.New("the page only reloads itself"))
			}
			return read(d)
		})
		if id = movedTo; err != nil || id == "" {
			return err
		}
	}
	return wall(adapters.Unreachable, "refreshes without end")
}

var anyLink = cascadia.MustCompile(everyLink)

func (s *Site) getOne(ctx context.Context, id, endpoint string, read func(*document) error) error {
	request := fetch.Request{
		URL: s.scope.url(id), Endpoint: endpoint, WantBody: isHTML,
		Follow: func(to *url.URL) bool { return s.scope.idOfTyped(to.String()) != "" },
	}
	refusals := 0
	return s.Do(ctx, request, func(r *fetch.Response) error {
		// No wait brings a login back, so here a refusal is not waited out.
		if s.loggedIn != nil && (r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden) {
			if refusals++; refusals == mostRefusals {
				return wall(adapters.Hidden, "the server refuses it")
			}
		}
		if err := checkReply(r); err != nil {
			return err
		}
		d, err := parseDocument(s.scope, r)
		if err != nil {
			return err
		}
		if s.loggedIn != nil && (!d.refreshes || d.refreshTo == d.id) {
			if !d.shows(s.loggedIn) {
				return s.loggedOut(id + " shows nothing for the logged_in selector")
			}
			s.witness.Store(&id)
		}
		return read(d)
	})
}

func checkReply(r *fetch.Response) error {
	switch status := errors.New("the server answered " + strings.ToLower(http.StatusText(r.Status))); {
	case r.Status == http.StatusNotFound || r.Status == http.StatusGone:
		return &fetch.WallError{Wall: adapters.Gone, Err: status}
	case r.Status == http.StatusPartialContent || r.Status == http.StatusAccepted || r.Status >= 500:
		return fetch.Transient(status)
	case r.Status >= 400:
		return fetch.Refused(adapters.Hidden, status)
	case r.Status > http.StatusNonAuthoritativeInfo || !isHTML(r.Header):
		return wall(adapters.OutOfScope, "not a web page")
	}
	return nil
}

// isHTML gives a reply without a type the benefit of the doubt.
func isHTML(header http.Header) bool {
	kind, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	kind = strings.ToLower(strings.TrimSpace(kind))
	return kind == "text/html" || kind == "application/xhtml+xml" || kind == ""
}
