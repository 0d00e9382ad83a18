package cache

import (
	"errors"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

func fullPage() adapters.Page {
	date := time.Date(1969, 1, 2, 3, 4, 5, 678, time.UTC)
	return adapters.Page{
		Profile: adapters.Profile{ID: "é", Ref: "r", Host: "h", Counts: []int{-1, 1 << 30}},
		Chunks: []adapters.Chunk{
			{List: 1, Entries: []adapters.Profile{ringProfile(1), {ID: "x", Wall: adapters.Hidden}}, Next: "n", Total: 7}, {},
		},
		Feed:    adapters.Feed{Posts: []adapters.Post{{Text: "t", Date: date, Lang: "en", Reply: true}, {}}, Oldest: date, Next: "f"},
		Totals:  adapters.Totals{Accounts: 9, ActiveMonth: 3},
		Fetched: date,
	}
}

func TestCodecKeepsEverything(t *testing.T) {
	window := fullPage()
	window.Chunks[1].Rest = adapters.Span{From: 5, To: math.MaxInt64}
	for _, page := range []adapters.Page{{}, fullPage(), window} {
		data := AppendPage(nil, &page)
		if got, err := DecodePage(data); err != nil || !reflect.DeepEqual(got, page) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, page)
		}
		for cut := range data {
			if _, err := DecodePage(data[:cut]); !errors.Is(err, ErrDamaged) {
				t.Errorf("the first %d bytes decode: %v", cut, err)
			}
		}
	}
}

// A field added to a page needs a place in the codec that leaves older records as they are.
func TestCodecKnowsEveryField(t *testing.T) {
	for kind, fields := range map[reflect.Type]int{
		reflect.TypeFor[adapters.Page](): 5, reflect.TypeFor[adapters.Chunk](): 6, reflect.TypeFor[adapters.Profile](): 6,
		reflect.TypeFor[adapters.Feed](): 3, reflect.TypeFor[adapters.Post](): 4, reflect.TypeFor[adapters.Totals](): 2,
		reflect.TypeFor[adapters.Request](): 9,
	} {
		if kind.NumField() != fields {
			t.Errorf("%v has changed", kind)
		}
	}
}

func TestDecodingAllocatesPerPageNotPerEntry(t *testing.T) {
	page := read(t, &ring{}, list(1))
	data := AppendPage(nil, &page)
	if allocations := testing.AllocsPerRun(20, func() { _, _ = DecodePage(data) }); allocations > 4 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzDecodePage(f *testing.F) {
	page := fullPage()
	f.Add(AppendPage(nil, &page))
	f.Fuzz(func(t *testing.T, data []byte) {
		requestOf(append([]byte{pagePrefix}, data...))
		page, err := DecodePage(data)
		if err != nil {
			return
		}
		page.Profile.Fields.Get("bio")
		if again, err := DecodePage(AppendPage(nil, &page)); err != nil || !reflect.DeepEqual(again, page) {
			t.Errorf("%+v became %+v, %v", page, again, err)
		}
	})
}
