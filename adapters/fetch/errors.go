package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// WallError says that a page cannot be had for the rest of this crawl: it is
// disallowed, at a forbidden address, past a limit, or kept failing while other
// pages answered.
type WallError struct {
	Wall adapters.Wall
	Err  error
}

func (e *WallError) Error() string { return e.Err.Error() }
func (e *WallError) Unwrap() error { return e.Err }

func wallf(wall adapters.Wall, format string, args ...any) error {
	return &WallError{wall, fmt.Errorf(format, args...)}
}

// WallOf gives the wall behind an error of [Client.Do], or [adapters.NoWall].
func WallOf(err error) adapters.Wall {
	if wall, ok := errors.AsType[*WallError](err); ok {
		return wall.Wall
	}
	return adapters.NoWall
}

// OrWall turns a [WallError] into the page that says so, and passes on anything
// else. A lookup must not use it: one bad reply would wall a whole batch.
func OrWall(page adapters.Page, err error) (adapters.Page, error) {
	if wall := WallOf(err); wall != adapters.NoWall {
		return adapters.Page{Profile: adapters.Profile{Wall: wall}}, nil
	}
	return page, err
}

// retryError is a failure that may pass.
type retryError struct {
	err error
	// slow marks a request to slow down, which says nothing against the page.
	slow bool
	wait time.Duration
	// refusal is the wall that the failure means if it lasts.
	refusal adapters.Wall
	// wholeEndpoint says that the refusal is of every such request to the host.
	wholeEndpoint bool
}

func (e *retryError) Error() string { return e.err.Error() }
func (e *retryError) Unwrap() error { return e.err }

// Transient marks a parser's error as one that may pass, such as a reply that
// is not JSON. The request is sent again.
func Transient(err error) error { return &retryError{err: err} }

// SlowDown is a parser's way to say that the reply means "too fast". The whole
// host rests until the time in the reply's headers; if they give none, for wait;
// and if that is 0, for a time that doubles. Then the request is sent again.
func SlowDown(wait time.Duration, err error) error {
	return &retryError{err: err, slow: true, wait: wait}
}

// Refused marks a reply that means either "slow down" or a closed page, such as
// a bare 403. It becomes the given wall only if it lasts while other pages answer.
func Refused(wall adapters.Wall, err error) error {
	return &retryError{err: err, refusal: wall}
}

// NotServed marks a reply by which a host turns away every request of this
// endpoint, as when it lacks the API or demands a login. After two such replies
// the others get the wall without being sent. From an endpoint that has
// answered before, it is only [Refused].
func NotServed(wall adapters.Wall, err error) error {
	return &retryError{err: err, refusal: wall, wholeEndpoint: true}
}

// Unexpected is the error for a status that the adapter has no rule for.
func (r *Response) Unexpected() error {
	err := statusError(r.Status)
	switch r.Status {
	case http.StatusForbidden:
		return Refused(adapters.Hidden, err)
	case http.StatusUnauthorized:
		if r.base {
			return badinput.Errorf("%s: %w; it needs a valid token or login", r.URL.Host, err)
		}
		return Refused(adapters.Hidden, err)
	}
	return Transient(err)
}

func statusError(status int) error {
	return errors.New(strings.TrimSpace(fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))))
}

// redactedError hides credentials that a server echoed into an error.
type redactedError struct {
	message string
	err     error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.err }

// newRedactor replaces each credential, whole and in its parts, so that a token
// is found without its "Bearer" and a cookie without its name. It also replaces the
// keys in a site file's addresses.
func newRedactor(credentials http.Header, keys []string) *strings.Replacer {
	const shortestPart = 8
	var pairs []string
	for _, key := range keys {
		pairs = append(pairs, key, "[secret]")
	}
	for _, values := range credentials {
		for _, value := range values {
			for _, part := range append([]string{value}, strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" ;=", r) })...) {
				if len(part) >= shortestPart {
					pairs = append(pairs, part, "[secret]")
				}
			}
		}
	}
	return strings.NewReplacer(pairs...)
}
