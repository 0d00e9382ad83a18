package edgelist_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

func Example() {
	g := graph.FromEdges(3, [][2]int32{{0, 1}, {1, 2}})
	site := edgelist.New(g, edgelist.Rich, edgelist.Numbers("age", []int{31, 45, 27}))
	page, err := site.Read(context.Background(), adapters.Request{ID: "1"})
	if err != nil {
		panic(err)
	}
	for _, number := range page.Chunks[0].Numbers {
		entry := site.Entry(number)
		fmt.Println(entry.ID, entry.Counts[0], entry.Fields.Get("age").Number)
	}
	// Output:
	// 0 1 31
	// 2 1 27
}

func TestConformance(t *testing.T) {
	for _, access := range []edgelist.Access{edgelist.Plain, edgelist.Batched, edgelist.Rich} {
		t.Run(string(access), func(t *testing.T) {
			adaptertest.Run(t, adaptertest.Subject{NoIsolated: true, Open: func(t *testing.T, n *adaptertest.Network, _ string) adapters.Site {
				t.Helper()
				var edges, nodes strings.Builder
				nodes.WriteString("id,bot,created\n")
				for i, account := range n.Accounts {
					fmt.Fprintf(&nodes, "%s,%t,%s\n", adaptertest.Handle(i), account.Bot, account.Created.Format("2006-01-02T15:04:05.999Z07:00"))
					for _, other := range account.Following {
						fmt.Fprintln(&edges, adaptertest.Handle(i), adaptertest.Handle(other))
					}
				}
				site, err := edgelist.Open(testenv.File(t, "edges.txt", edges.String()), testenv.File(t, "nodes.csv", nodes.String()), access)
				if err != nil {
					t.Fatal(err)
				}
				return site
			}})
		})
	}
}

func star(leaves int) *edgelist.Site {
	b := graph.NewBuilder(leaves + 1)
	for leaf := range int32(leaves) {
		b.Add(0, leaf+1)
	}
	return edgelist.New(b.Graph(), edgelist.Plain, edgelist.Indicator("label", make([]bool, leaves+1)))
}

func TestEachAccessModelShowsOnlyWhatItSells(t *testing.T) {
	for access, want := range map[edgelist.Access]struct {
		pages                  []int
		fields, counts, lookup bool
	}{
		edgelist.Plain:   {pages: []int{200}},
		edgelist.Batched: {pages: []int{100, 100}, fields: true, lookup: true},
		edgelist.Rich:    {pages: []int{80, 80, 40}, fields: true, counts: true},
	} {
		site := star(200).As(access)
		var pages []int
		for req := (adapters.Request{ID: "0"}); req.Kind == adapters.KindProfile || req.Cursor != ""; {
			page, err := site.Read(t.Context(), req)
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, len(page.Chunks[0].Numbers))
			req.Kind, req.Cursor = adapters.KindList, page.Chunks[0].Next
		}
		entry := site.Entry(7)
		if !slices.Equal(pages, want.pages) || (entry.Fields != "") != want.fields || (entry.Counts != nil) != want.counts {
			t.Errorf("%s: pages of %v, entry %+v", access, pages, entry)
		}
		if allocs := testing.AllocsPerRun(10, func() { entry = site.Entry(7) }); allocs > 0 {
			t.Errorf("%s: an entry takes %v allocations", access, allocs)
		}
		lookup := adapters.Request{Kind: adapters.KindLookup}
		for i := range 26 {
			lookup.IDs = append(lookup.IDs, strconv.Itoa(i))
			if _, err := site.Read(t.Context(), lookup); (err == nil) != (want.lookup && i < 25) {
				t.Errorf("%s: a lookup of %d ids gives %v", access, i+1, err)
			}
		}
	}
}

func TestDefaultStartIsInTheLargestComponent(t *testing.T) {
	site := edgelist.New(graph.FromEdges(6, [][2]int32{{0, 1}, {2, 3}, {3, 4}, {4, 5}}), edgelist.Plain)
	if starts := site.DefaultStarts(); !slices.Equal(starts, []string{"3"}) {
		t.Errorf("starts %q", starts)
	}
}

func TestNodeTable(t *testing.T) {
	edges := testenv.File(t, "edges.csv", "a,b\nb,c\n")
	site, err := edgelist.Open(edges, testenv.File(t, "nodes.csv", "id,label,degree\na,0,9\nb,1,9\nz,1,9\n"), edgelist.Plain)
	if err != nil {
		t.Fatal(err)
	}
	if a, c := site.Fields(0), site.Fields(2); a.Get("label").Type != adapters.Number || a.Get("table_degree").Number != 9 || c != "" {
		t.Errorf("a has %q, and c, which the table lacks, has %q", a, c)
	}
	if notes := site.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "no row for 1 of the 3 nodes") {
		t.Errorf("notes %q", notes)
	}
	if _, err := edgelist.Open(edges, testenv.File(t, "other.csv", "id,label\n1,0\n2,1\n"), edgelist.Plain); !adapters.IsBadInput(err) {
		t.Errorf("a table of other ids gives %v", err)
	}
}
