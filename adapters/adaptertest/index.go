package adaptertest

import (
	"math"
	"net/http"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

// window reads all of a span, by following what each page leaves of it.
func (s *suite) window(t *testing.T, req adapters.Request) (all []adapters.Profile) {
	t.Helper()
	for range maxPages {
		chunk := s.chunk(t, req)
		all = append(all, s.entries(chunk)...)
		rest, asked := chunk.Rest, req.Keys
		if rest.Len() == 0 {
			return all
		}
		if rest.Len() >= asked.Len() || rest.From != asked.From && rest.To != asked.To || rest.From < asked.From || rest.To > asked.To {
			t.Fatalf("Read(%+v) leaves %+v, which is no end of that span", req, rest)
		}
		req.Keys = rest
	}
	t.Fatalf("Read(%+v): the window does not end", req)
	return nil
}

// lowestWhere finds the lowest key up to 2^62 for which a test holds.
func lowestWhere(holds func(key int64) bool) int64 {
	low, high := int64(0), int64(1)<<62
	for low < high {
		if middle := low + (high-low)/2; holds(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// byKeys reads a list or the index in one span, and checks that disjoint spans
// of several widths give each of its entries exactly once.
func (s *suite) byKeys(t *testing.T, req adapters.Request) []adapters.Profile {
	t.Helper()
	within := func(from, to int64) adapters.Request {
		req.Keys = adapters.Span{From: from, To: to}
		return req
	}
	whole := s.window(t, within(0, math.MaxInt64))
	end := lowestWhere(func(key int64) bool {
		chunk := s.chunk(t, within(key, math.MaxInt64))
		return len(s.entries(chunk)) == 0 && chunk.Rest.Len() == 0
	})
	begin := lowestWhere(func(key int64) bool { return key >= end || len(s.window(t, within(0, key+1))) > 0 })
	for _, windows := range []int64{2, 37} {
		width := (end-begin)/windows + 1
		var parts []adapters.Profile
		for from := begin; from < end; from += width {
			parts = append(parts, s.window(t, within(from, from+width))...)
		}
		if got, want := sortedIDs(parts), sortedIDs(whole); !slices.Equal(got, want) {
			t.Errorf("windows of %d keys from %d to %d give %v, and one window %v", width, begin, end, got, want)
		}
	}
	return whole
}

func sortedIDs(entries []adapters.Profile) []string {
	ids := make([]string, len(entries))
	for k, entry := range entries {
		ids[k] = entry.ID
	}
	slices.Sort(ids)
	return ids
}

// byPage reads a paged index up to its first empty page.
func (s *suite) byPage(t *testing.T, req adapters.Request) (all []adapters.Profile) {
	t.Helper()
	total := s.chunk(t, req).Total
	for ; req.Page < maxPages; req.Page++ {
		entries := s.entries(s.chunk(t, req))
		if all = append(all, entries...); len(entries) == 0 {
			break
		}
	}
	if total != 0 && total != len(all) {
		t.Errorf("the index declares %d entries, and has %d", total, len(all))
	}
	for _, req.Page = range []int{req.Page + 1, 1 << 30, math.MaxInt} {
		if entries := s.entries(s.chunk(t, req)); len(entries) > 0 {
			t.Errorf("page %d is past the end, and has %d entries", req.Page, len(entries))
		}
	}
	return all
}

func (s *suite) checkIndex(t *testing.T) {
	index, req := s.traits.Index, adapters.Request{Kind: adapters.KindIndex}
	if index.PostCount != "" {
		s.checkPostIndex(t)
		return
	}
	var entries []adapters.Profile
	switch index.Kind {
	case adapters.CursorIndex:
		entries = s.byCursor(t, req, s.chunk(t, req))
	case adapters.PagedIndex:
		entries = s.byPage(t, req)
	case adapters.KeyedIndex, adapters.ShuffledIndex:
		entries = s.byKeys(t, req)
	default:
		t.Skip("the site has no index")
	}
	if ids := sortedIDs(entries); len(slices.Compact(ids)) != len(entries) {
		t.Error("the index has an account twice")
	}
	var members []int
	for i, page := range s.pages {
		if index.Members == "" || page.Profile.Fields.Get(index.Members).Bool {
			members = append(members, i)
		}
	}
	slices.Sort(members)
	if got := s.openAmong(t, entries, index.Full, index.Full, index.Full); len(got) == 0 || !slices.Equal(got, members) {
		t.Errorf("the index has the open accounts %v, want %v", got, members)
	}
	for _, entry := range entries {
		for _, name := range index.Shows {
			if entry.Wall == adapters.NoWall && entry.Fields.Get(name).Type == adapters.Missing {
				t.Fatalf("the index does not show the %s of %s", name, entry.ID)
			}
		}
	}
}

// checkKeyedLists reads the hub's lists by windows.
func (s *suite) checkKeyedLists(t *testing.T) {
	if !s.traits.KeyedLists {
		t.Skip("the site's lists have no keys")
	}
	req := s.request(adapters.KindList, Hub)
	for req.List = range s.traits.Lists {
		s.checkList(t, Hub, req.List, s.byKeys(t, req))
	}
}

// checkIndexFaults checks that no failure under the index passes for a page of it,
// be that an empty one. It may be an error, or a wall.
func (s *suite) checkIndexFaults(t *testing.T) {
	req := adapters.Request{Kind: adapters.KindIndex}
	switch s.traits.Index.Kind {
	case adapters.NoIndex:
		t.Skip("the site has no index")
	case adapters.KeyedIndex, adapters.ShuffledIndex:
		req.Keys = adapters.Span{To: math.MaxInt64}
	default:
	}
	faults := s.faults()
	faults["404"] = replying(http.StatusNotFound, "")
	defer s.fault.Store(nil)
	for name, broken := range faults {
		s.fault.Store(&broken)
		if page, err := s.readBriefly(t, req); err == nil && page.Profile.Wall == adapters.NoWall {
			t.Errorf("%s: Read(%+v) = %+v, want an error or a wall", name, req, page)
		}
	}
}
