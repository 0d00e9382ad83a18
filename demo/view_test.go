package demo

import (
	"math"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

// readAll follows a request's cursor or the rest of its span to the end.
func readAll(t *testing.T, v *View, req adapters.Request) (ids []string) {
	t.Helper()
	for {
		page, err := v.Read(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		chunk := page.Chunks[0]
		for _, entry := range chunk.Entries {
			ids = append(ids, entry.ID)
		}
		if req.Cursor, req.Keys = chunk.Next, chunk.Rest; req.Cursor == "" && req.Keys.Len() == 0 {
			return ids
		}
	}
}

func TestWindowsOfTheKeyedIndexGiveEachAccountOnce(t *testing.T) {
	v := live().View(Bluesky)
	var ids []string
	for from := int64(0); from <= v.LastKey(); from += 333 {
		ids = append(ids, readAll(t, v, adapters.Request{Kind: adapters.KindIndex, Keys: adapters.Span{From: from, To: from + 333}})...)
	}
	for number := range v.Len() {
		if len(ids) != v.Len() || ids[number] != idOf(number) {
			t.Fatalf("the index has %d ids, and differs at %d", len(ids), number)
		}
	}
	if top := v.log(adapters.Span{From: v.LastKey() + 1, To: math.MaxInt64}); len(top.Entries) > 0 || top.Rest.Len() > 0 {
		t.Errorf("above the last key: %+v", top)
	}
}

func TestTheIndexOfFortyMillionNeedsNoLinks(t *testing.T) {
	n := Generate(Options{Accounts: 40_000_000, Shape: Live()})
	n.links = func() *links { panic("links were built") }
	v := n.View(Bluesky)
	ids := readAll(t, v, adapters.Request{Kind: adapters.KindIndex, Keys: adapters.Span{From: n.LastKey() - 200, To: math.MaxInt64}})
	found := v.lookUp(ids[:25]).Entries
	if _, err := v.Read(t.Context(), adapters.Request{Kind: adapters.KindPosts, ID: found[0].ID}); err != nil || ids[len(ids)-1] != "40000000" || len(found) < 15 {
		t.Errorf("got %v, %d profiles and the ids %v", err, len(found), ids)
	}
}

func TestWindowsOfAListAgreeWithItsPagesAndItsCount(t *testing.T) {
	v := live().View(Mastodon)
	for _, id := range append(v.Starts(20), "1") {
		req := adapters.Request{Kind: adapters.KindList, ID: id, List: followers}
		inOrder := readAll(t, v, req)
		var windows []string
		width := v.LastKey()
		for from := 2 * followsPerKey * width; from >= 0; from -= width {
			req.Keys = adapters.Span{From: from, To: from + width}
			windows = append(windows, readAll(t, v, req)...)
		}
		number, _ := v.number(id)
		if !slices.Equal(inOrder, windows) || len(slices.Compact(slices.Sorted(slices.Values(inOrder)))) != v.account(number).Followers {
			t.Errorf("account %s declares %d, its pages hold %d and its windows %d", id, v.account(number).Followers, len(inOrder), len(windows))
		}
	}
}

func TestTheDirectoryListsJustItsMembers(t *testing.T) {
	v, listed := live().View(Mastodon), 0
	for page := 0; len(v.directory(page).Entries) > 0; page++ {
		for _, entry := range v.directory(page).Entries {
			if entry.Wall == open {
				listed++
				if !entry.Fields.Get(v.Traits().Index.Members).Bool {
					t.Fatalf("%s is listed and no member", entry.ID)
				}
			}
		}
	}
	if members := Census(slices.Collect(v.Members(All))).Where(func(a *Account) bool { return a.InDirectory }); listed != len(members) {
		t.Errorf("%d of %d members are listed", listed, len(members))
	}
}
