// Package indexing holds what adapters share in reading a site's index: telling
// an index that is absent from one that is failing, and checking that its pages
// are the ones that were asked for.
package indexing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
)

// ErrNotIndex is in a parser's error for a reply that is no page of the index,
// such as a refusal or a web page.
var ErrNotIndex = errors.New("the reply is no page of the index")

// NotIndex is the error for such a reply.
func NotIndex(r *fetch.Response) error {
	return fmt.Errorf("%w (status %d, beginning %.40q)", ErrNotIndex, r.Status, r.Body)
}

// strikes is how many such replies in a row close an index that has never
// answered. One or two may be a passing fault, which must not change the route.
const strikes = 3

// Missing reports whether a status says that there is no such route.
func Missing(status int) bool {
	return status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented
}

// Fetch is [fetch.Client.Do] for a page of an API's index. Where the site has
// none, it soon gives a [fetch.WallError].
func Fetch(ctx context.Context, client *fetch.Client, req fetch.Request, parse func(*fetch.Response) error) error {
	unlike := 0
	return client.Do(ctx, req, func(r *fetch.Response) (err error) {
		switch {
		case Missing(r.Status):
			return &fetch.WallError{Wall: adapters.Gone, Err: NotIndex(r)}
		case bytes.HasPrefix(bytes.TrimLeft(r.Body, "\uFEFF \t\r\n"), []byte("<")):
			err = NotIndex(r)
		default:
			err = parse(r)
		}
		if !errors.Is(err, ErrNotIndex) {
			return err
		}
		if unlike++; unlike < strikes {
			return fetch.Transient(err)
		}
		return fetch.NotServed(adapters.Hidden, err)
	})
}

// Unlike is the wall of an index or a list that does not page as it was assumed to.
func Unlike(why string) error {
	return &fetch.WallError{Wall: adapters.OutOfScope, Err: errors.New(why)}
}

// Page is the page that holds one chunk.
func Page(chunk adapters.Chunk) adapters.Page {
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}
}

// Row is one row of a keyed index. Its entry has no ID if it is no account.
type Row struct {
	Key   int64
	Entry adapters.Profile
}

// Window makes a chunk of the rows that a site lists after the key before a span.
// More says that the site may have further rows.
func Window(keys adapters.Span, rows []Row, more bool) (adapters.Chunk, error) {
	var chunk adapters.Chunk
	// Some sites repeat the row of the key that they were given.
	last := keys.From - 1
	for _, row := range rows {
		if row.Key < last {
			return adapters.Chunk{}, Unlike("the index does not go upwards from the key that it is given")
		}
		if last = row.Key; row.Entry.ID != "" && keys.From <= row.Key && row.Key < keys.To {
			chunk.Entries = append(chunk.Entries, row.Entry)
		}
	}
	if more && keys.From <= last && last < keys.To-1 {
		chunk.Rest = adapters.Span{From: last + 1, To: keys.To}
	}
	return chunk, nil
}

// LastPage is asked for in place of any later page, so that no offset overflows.
const LastPage = math.MaxInt32
