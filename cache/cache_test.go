package cache

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

var testIdentity = config.Identity{Name: "ring https://ring.example"}

// ring is a site on which account n lists the next 20, with their fields.
type ring struct {
	reads atomic.Int64
	// before runs in each read, and can fail it.
	before func(context.Context) error
}

func (*ring) Traits() adapters.Traits {
	return adapters.Traits{Lists: []adapters.List{{Name: "friends"}}, PageSize: 20}
}

func ringID(n int) string { return fmt.Sprintf("id-%d", n) }

func ringProfile(n int) adapters.Profile {
	var w adapters.FieldWriter
	w.Text("handle", fmt.Sprintf("user%d", n)).Text("bio", fmt.Sprintf("Bio %x of birds", uint64(n+1)*0x9E3779B97F4A7C15)).Number("followers", float64(n%97))
	return adapters.Profile{ID: ringID(n), Counts: []int{20}, Fields: w.Fields()}
}

func (r *ring) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	r.reads.Add(1)
	if r.before != nil {
		if err := r.before(ctx); err != nil {
			return adapters.Page{}, err
		}
	}
	var n int
	_, _ = fmt.Sscanf(strings.TrimLeft(req.ID, "iduser-"), "%d", &n)
	switch req.Kind {
	case adapters.KindProfile:
		return adapters.Page{Profile: ringProfile(n)}, nil
	case adapters.KindPosts:
		return adapters.Page{Feed: adapters.Feed{Posts: []adapters.Post{{Text: "post of " + req.ID, Date: time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC), Reply: true}}}}, nil
	default:
		chunk := adapters.Chunk{Next: req.Cursor + "+", Total: 20}
		for i := range 20 {
			chunk.Entries = append(chunk.Entries, ringProfile(n+i+1))
		}
		return adapters.Page{Chunks: []adapters.Chunk{chunk}}, nil
	}
}

func list(n int) adapters.Request { return adapters.Request{Kind: adapters.KindList, ID: ringID(n)} }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openRing(t testing.TB, dir string, inner *ring, o Options) (*Cache, *Site) {
	t.Helper()
	c, err := Open(dir, testIdentity)
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	site, err := c.Wrap(inner, o)
	must(t, err)
	return c, site
}

func read(t testing.TB, site adapters.Site, req adapters.Request) adapters.Page {
	t.Helper()
	page, err := site.Read(t.Context(), req)
	must(t, err)
	return page
}

// checkPage compares a page with what the site itself gives.
func checkPage(t testing.TB, req adapters.Request, got adapters.Page) {
	t.Helper()
	want := read(t, &ring{}, req)
	if want.Fetched = got.Fetched; got.Fetched.IsZero() || !reflect.DeepEqual(got, want) {
		t.Fatalf("page %+v:\n got %+v\nwant %+v", req, got, want)
	}
}

// filled returns a closed folder with the lists of n accounts.
func filled(t testing.TB, n int) string {
	t.Helper()
	dir := t.TempDir() + "/crawl"
	c, site := openRing(t, dir, &ring{}, Options{})
	for i := range n {
		read(t, site, list(i))
	}
	must(t, c.Close())
	return dir
}

func wantBadInput(t *testing.T, err error, words string) {
	t.Helper()
	if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v, want one line of bad input with %q", err, words)
	}
}

func TestNoPageIsFetchedTwice(t *testing.T) {
	dir, inner := t.TempDir(), &ring{}
	requests := []adapters.Request{
		{ID: "id-1"}, {ID: "user1"}, list(1), list(2),
		{Kind: adapters.KindList, ID: "id-1", List: 1}, {Kind: adapters.KindList, ID: "id-1", Page: 1},
		{Kind: adapters.KindList, ID: "id-1", Cursor: strings.Repeat("c", 100_000)},
		{Kind: adapters.KindPosts, ID: "id-1"},
		{Kind: adapters.KindLookup, IDs: []string{"a", "bc"}}, {Kind: adapters.KindLookup, IDs: []string{"ab", "c"}},
	}
	var first []adapters.Page
	c, site := openRing(t, dir, inner, Options{})
	for _, req := range requests {
		if _, found, _ := site.ReadNow(req); found {
			t.Fatalf("%+v shares a key with another request", req)
		}
		first = append(first, read(t, site, req))
	}
	must(t, c.Close())

	c, site = openRing(t, dir, inner, Options{})
	for i, req := range requests {
		req.Ref = "no part of the key"
		page, found, err := site.ReadNow(req)
		if err != nil || !found || !reflect.DeepEqual(page, first[i]) || !reflect.DeepEqual(read(t, site, req), page) {
			t.Fatalf("request %d replays differently: %v", i, err)
		}
		checkPage(t, req, page)
	}
	stats, err := c.Stats()
	must(t, err)
	if n := len(requests); int(inner.reads.Load()) != n || stats.Pages != n || stats.Nodes != 2 || stats.PostPages != 1 || stats.Bytes == 0 || stats.Bytes > 1<<20 || stats.To.Before(stats.From) {
		t.Errorf("%d reads, %+v", inner.reads.Load(), stats)
	}
}

func TestConcurrentCallersShareOneFetch(t *testing.T) {
	inner := &ring{before: func(context.Context) error { time.Sleep(time.Millisecond); return nil }}
	_, site := openRing(t, t.TempDir(), inner, Options{})
	var callers sync.WaitGroup
	for i := range 400 {
		callers.Go(func() {
			if page, err := site.Read(t.Context(), list(i%40)); err != nil || page.Chunks[0].Entries[0].ID != ringID(i%40+1) {
				t.Errorf("caller %d: %v", i, err)
			}
		})
	}
	callers.Wait()
	if reads := inner.reads.Load(); reads != 40 {
		t.Errorf("%d fetches of 40 pages", reads)
	}
}

func TestFailureIsNotStoredButALatePageIs(t *testing.T) {
	failure := errors.New("503")
	inner := &ring{before: func(context.Context) error { return failure }}
	_, site := openRing(t, t.TempDir(), inner, Options{})
	if _, err := site.Read(t.Context(), list(1)); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	if _, found, _ := site.ReadNow(list(1)); found {
		t.Fatal("a failure was stored")
	}
	ctx, cancel := context.WithCancel(t.Context())
	inner.before = func(context.Context) error { cancel(); return nil }
	_, _ = site.Read(ctx, list(1))
	if _, found, _ := site.ReadNow(list(1)); !found {
		t.Fatal("a page that came during cancellation was dropped")
	}
}

func TestOfflineSaysWhatIsMissing(t *testing.T) {
	inner := &ring{}
	_, site := openRing(t, filled(t, 2), inner, Options{Offline: true})
	checkPage(t, list(1), read(t, site, list(1)))
	_, err := site.Read(t.Context(), list(5))
	if !errors.Is(err, ErrOffline) || !strings.Contains(err.Error(), `friends of "id-5"`) || inner.reads.Load() != 0 {
		t.Errorf("%v after %d reads", err, inner.reads.Load())
	}
}

func TestValuesAndAnswersLast(t *testing.T) {
	dir := t.TempDir()
	c, _ := openRing(t, dir, &ring{}, Options{})
	must(t, errors.Join(c.Put("k", []byte("old")), c.Put("k", []byte("new")), c.KeepAnswer("a", "bc", nil), c.Close()))
	if err := c.Put("k", nil); err == nil {
		t.Error("a closed cache took a value")
	}
	c, _ = openRing(t, dir, &ring{}, Options{})
	value, _ := c.Get("k")
	none, _ := c.Get("other")
	_, kept, _ := c.Answer("a", "bc")
	_, confused, _ := c.Answer("ab", "c")
	if string(value) != "new" || none != nil || !kept || confused {
		t.Errorf("got %q, %q, %t, %t", value, none, kept, confused)
	}
}
