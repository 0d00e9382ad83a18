package check_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/check"
)

func Example() {
	site := demo.Generate(demo.Options{Accounts: 1000}).Site()
	found, err := check.Site(context.Background(), site, nil)
	if err != nil {
		log.Fatal(err)
	}
	_, listed := found.Frame()
	fmt.Println(found.Lists[0].Name, found.Lists[0].First == found.Lists[0].Declared, listed)
	// Output: followers true false
}

// firstPageOnly is a server that ignores paging.
type firstPageOnly struct{ adapters.Site }

func (s firstPageOnly) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	req.Page, req.Cursor = 0, ""
	return s.Site.Read(ctx, req)
}

func TestPagingThatRepeatsIsNoticed(t *testing.T) {
	network := demo.Generate(demo.Options{Accounts: 5000})
	hub := network.Population().Where(func(a *demo.Account) bool { return a.Followers > 160 })[0]
	for want, site := range map[int]adapters.Site{80: network.Site(), 0: firstPageOnly{network.Site()}} {
		found, err := check.Site(t.Context(), site, []string{hub.Handle()})
		if err != nil {
			t.Fatal(err)
		}
		if list := found.Lists[0]; list.First != 80 || !list.More || list.New != want {
			t.Errorf("got %+v, want %d new entries", list, want)
		}
	}
	if _, err := check.Site(t.Context(), network.Site(), []string{"nobody"}); !adapters.IsBadInput(err) {
		t.Errorf("an unknown start gives %v", err)
	}
}

func TestTheMarginOfAnIndexAtAThousandPages(t *testing.T) {
	for name, c := range map[string]struct {
		index adapters.Index
		total int
		want  float64
	}{
		"short, with profiles": {adapters.Index{Kind: adapters.PagedIndex, Full: true}, 5000, 0},
		"long, in any order":   {adapters.Index{Kind: adapters.PagedIndex}, 1e9, 0.98 / math.Sqrt(1000/1.02)},
		"long, in order":       {adapters.Index{Kind: adapters.CursorIndex}, 1e9, math.Inf(1)},
		"of unknown length":    {adapters.Index{Kind: adapters.CursorIndex}, 0, math.NaN()},
		"keyed, with profiles": {adapters.Index{Kind: adapters.KeyedIndex, Full: true}, 0, 0.98 / math.Sqrt(985*50)},
	} {
		c.index.PageSize = 50
		found := check.Findings{Traits: adapters.Traits{Index: c.index}, Index: &adapters.Chunk{Total: c.total, Next: "more"}}
		route, ok := found.Frame()
		if got := route.Margin(1000); !ok || fmt.Sprintf("%.4f", got) != fmt.Sprintf("%.4f", c.want) {
			t.Errorf("%s: got %.4f, want %.4f", name, got, c.want)
		}
	}
}
