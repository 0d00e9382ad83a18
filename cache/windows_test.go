package cache

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

// keyedRing cuts every window in half, and has no windows of account 2's list.
type keyedRing struct{ ring }

func (r *keyedRing) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page, err := r.ring.Read(ctx, req)
	if req.Keys.Len() > 0 {
		page.Chunks[0].Rest = adapters.Span{From: req.Keys.From, To: req.Keys.To / 2}
		if req.ID == ringID(2) {
			page = adapters.Page{Profile: adapters.Profile{Wall: adapters.OutOfScope}}
		}
	}
	return page, err
}

func TestWindowsAreKeptApartAndSurviveAPurge(t *testing.T) {
	dir, inner := t.TempDir(), &keyedRing{}
	open := func(o Options) (*Cache, *Site) {
		c, err := Open(dir, testIdentity)
		must(t, err)
		site, err := c.Wrap(inner, o)
		must(t, err)
		return c, site
	}
	spans := []adapters.Span{{From: 0, To: 100}, {From: 0, To: math.MaxInt64}, {From: 1, To: 100}}
	c, site := open(Options{})
	for _, keys := range spans {
		read(t, site, adapters.Request{Kind: adapters.KindIndex, Keys: keys})
		read(t, site, adapters.Request{Kind: adapters.KindList, ID: ringID(1), Keys: keys})
		read(t, site, adapters.Request{Kind: adapters.KindList, ID: ringID(2), Keys: keys})
	}
	stats, err := c.Stats()
	must(t, err)
	links := 0
	must(t, c.Links(func(_, _ string) error { links++; return nil }))
	if stats.Pages != 9 || stats.Nodes != 2 || links != 20 {
		t.Errorf("got %+v and %d links", stats, links)
	}
	must(t, c.Pages(func(req adapters.Request, _ adapters.Page) error {
		if !slices.Contains(spans, req.Keys) {
			t.Errorf("a page was asked for as %+v", req)
		}
		return nil
	}))
	must(t, c.Close())

	_, err = PurgeAccount(dir, ringID(5))
	must(t, err)
	c, site = open(Options{Offline: true})
	defer c.Close()
	for _, keys := range spans {
		chunk := read(t, site, adapters.Request{Kind: adapters.KindIndex, Keys: keys}).Chunks[0]
		if chunk.Rest != (adapters.Span{From: keys.From, To: keys.To / 2}) || chunk.Entries[4].Wall != adapters.OptedOut {
			t.Errorf("the window %v is now %+v", keys, chunk)
		}
	}
}

func TestAPageWithoutKeysIsStoredAsInFormat1(t *testing.T) {
	if key := string(pageKey(&adapters.Request{Kind: adapters.KindList, ID: "a", List: 1, Page: 2, Cursor: "c"})); key != "p\x02a\x02\x02\x04\x02c" {
		t.Errorf("the key is %q", key)
	}
	page := adapters.Page{Chunks: []adapters.Chunk{{Next: "n", Total: 1}}}
	const zeroTime = "\xff\xdb\x8f\xf9\xce\x03\x00"
	want := "\xc1\x00" + zeroTime + "\x00\x00\x00\x00\x00\x00" + "\x02\x00\x02n\x02\x00" + "\x00" + zeroTime + "\x00\x00\x00"
	if record := string(AppendPage(nil, &page)); record != want {
		t.Errorf("the record is %q", record)
	}
}
