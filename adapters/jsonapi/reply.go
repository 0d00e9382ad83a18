package jsonapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// MaxValues is the most commas and opening brackets in a reply. A parsed value
// takes some 100 bytes, so a body of nothing but values must be refused long
// before [fetch.MaxBody]. Nesting ends at [fastjson.MaxDepth].
const MaxValues = 1_000_000

// Reply is a response with its parsed body. It is valid only until the function
// that was given it returns.
type Reply struct {
	*fetch.Response
	// JSON is nil if the status is not 200 and the body is no JSON.
	JSON *fastjson.Value
}

// Message gives the server's words on an error, cut to a line's length.
func (r Reply) Message() string {
	for _, keys := range [][]string{{"message"}, {"error"}, {"error", "message"}, {"detail"}} {
		if text := Text(r.JSON.Get(keys...)); text != "" {
			return fmt.Sprintf("%.200q", text)
		}
	}
	return http.StatusText(r.Status)
}

// Unexpected is the error for a status that the adapter has no rule for, with
// the server's words.
func (r Reply) Unexpected() error {
	if r.Status == http.StatusBadRequest || r.Status == http.StatusUnprocessableEntity {
		return fetch.Transient(fmt.Errorf("the server answered %d: %s", r.Status, r.Message()))
	}
	return r.Response.Unexpected()
}

var parsers = sync.Pool{New: func() any { return new(fastjson.Parser) }}

// Fetch is [fetch.Client.Do] for JSON. A 200 whose body is no JSON is fetched again.
func Fetch(ctx context.Context, client *fetch.Client, req fetch.Request, read func(Reply) error) error {
	return client.Do(ctx, req, Parser(read))
}

// Parser makes a parser for [fetch.Client.Do] that hands on the reply as JSON.
func Parser(read func(Reply) error) func(*fetch.Response) error {
	return func(response *fetch.Response) error {
		// PHP passes on the byte-order mark of each file that it includes.
		response.Body = bytes.Trim(response.Body, "\uFEFF \t\r\n")
		body := response.Body
		if len(body) > MaxValues && bytes.Count(body, []byte(","))+bytes.Count(body, []byte("["))+bytes.Count(body, []byte("{")) > MaxValues {
			return &fetch.WallError{Wall: adapters.Unreachable, Err: fmt.Errorf("%s: the reply has more than %d values", response.URL, MaxValues)}
		}
		parser, _ := parsers.Get().(*fastjson.Parser)
		if len(body) < 1<<20 {
			defer parsers.Put(parser) // a pooled parser keeps the memory of its largest reply
		}
		root, err := parser.ParseBytes(body)
		if err != nil && response.Status == http.StatusOK {
			if strings.Contains(err.Error(), "too big depth") { // the library has no value for this error
				return &fetch.WallError{Wall: adapters.Unreachable, Err: fmt.Errorf("%s: the reply nests deeper than %d", response.URL, fastjson.MaxDepth)}
			}
			return fetch.Transient(fmt.Errorf("the reply is not JSON (it begins %.40q)", body))
		}
		return read(Reply{response, root})
	}
}

// Walled is the page of an account that cannot be walked through.
func Walled(wall adapters.Wall) adapters.Page {
	return adapters.Page{Profile: adapters.Profile{Wall: wall}}
}

// StopAtRobots turns a refusal by robots.txt into an error. On a preset's own
// server it closes the API and not one account, and must not be cached.
func StopAtRobots(err error) error {
	if fetch.WallOf(err) == adapters.OptedOut {
		return badinput.Errorf("%s; ask the server's operator to allow the user agent crawlsample", err.Error())
	}
	return err
}

// ErrNoIDs is in the error of a server that finds accounts by name only. There,
// an account whose name no longer finds it is gone.
var ErrNoIDs = errors.New("takes no numeric ids")

// WithRef runs a read that needs the account's [adapters.Profile.Ref]. It asks
// for the profile when the request has none, or one that no longer finds the
// account, as after a rename.
func WithRef(ctx context.Context, site adapters.Site, req adapters.Request, read func(ref string) (adapters.Page, error)) (adapters.Page, error) {
	if req.Ref != "" {
		if page, err := read(req.Ref); err != nil || page.Profile.Wall != adapters.Gone {
			return page, err
		}
	}
	own, err := site.Read(ctx, adapters.Request{Kind: adapters.KindProfile, ID: req.ID})
	if req.Ref != "" && errors.Is(err, ErrNoIDs) {
		return Walled(adapters.Gone), nil
	}
	if err != nil || own.Profile.Wall != adapters.NoWall {
		return Walled(own.Profile.Wall), err
	}
	if own.Profile.Ref == req.Ref {
		return Walled(adapters.Gone), nil
	}
	return read(own.Profile.Ref)
}

// OrOneByOne passes on the outcome of a lookup, unless it fails for good. It then
// reads each profile alone, so that one broken account does not stop the crawl.
func OrOneByOne(ctx context.Context, site adapters.Site, lookup adapters.Request, page adapters.Page, err error) (adapters.Page, error) {
	if fetch.WallOf(err) != adapters.Unreachable {
		return page, err
	}
	var chunk adapters.Chunk
	for _, id := range lookup.IDs {
		own, err := site.Read(ctx, adapters.Request{Kind: adapters.KindProfile, ID: id})
		if err != nil {
			return adapters.Page{}, err
		}
		own.Profile.ID = cmp.Or(own.Profile.ID, id)
		chunk.Entries = append(chunk.Entries, own.Profile)
	}
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}, nil
}
