package cache

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/crawlsample/crawlsample/adapters"
)

// A key's first byte says what it holds. In the keys of pages and answers the
// account's id comes next, so that an account's records lie together.
const (
	pagePrefix   = 'p'
	answerPrefix = 'a'
	valuePrefix  = 'v'
	// purgedPrefix marks an id that was purged.
	purgedPrefix = 'x'
)

// longestPart keeps keys within the store's limit of 65,000 bytes.
const longestPart = 20_000

func shortened(part string) string {
	if len(part) <= longestPart {
		return part
	}
	sum := sha256.Sum256([]byte(part))
	return hex.EncodeToString(sum[:])
}

func accountKey(prefix byte, id string, room int) encoder {
	e := append(make(encoder, 0, len(id)+room+16), prefix)
	e.text(shortened(id))
	return e
}

func pageKey(req *adapters.Request) []byte {
	e := accountKey(pagePrefix, req.ID, len(req.Cursor))
	e.number(int(req.Kind))
	e.number(req.List)
	e.number(req.Page)
	e.text(shortened(req.Cursor))
	if req.Keys != (adapters.Span{}) {
		e.span(req.Keys)
	}
	if len(req.IDs) == 0 {
		return e
	}
	var ids encoder
	for _, id := range req.IDs {
		ids.text(id)
	}
	sum := sha256.Sum256(ids)
	return append(e, sum[:16]...)
}

// requestOf reverses pageKey, but for a lookup's ids. Of any other key that
// begins with an account, it gives the ID.
func requestOf(key []byte) adapters.Request {
	d := decoder{data: key, texts: string(key), at: 1}
	req := adapters.Request{ID: d.text(), Kind: adapters.Kind(d.length(255)), List: d.number(), Page: d.number(), Cursor: d.text()}
	if req.Kind != adapters.KindLookup {
		req.Keys = d.span()
	}
	return req
}

func answerKey(id, key string) []byte {
	return append(accountKey(answerPrefix, id, len(key)), shortened(key)...)
}

func valueKey(key string) []byte { return append([]byte{valuePrefix}, shortened(key)...) }
