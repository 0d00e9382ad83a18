package poll_test

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// TestMain lets the test binary stand in as a classifier.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "classify" {
		classify()
		return
	}
	os.Exit(m.Run())
}

var noisyClassifier = `"` + os.Args[0] + `" classify`

// classify finds the two opinions' hashtags, and is wrong about 15% of the accounts.
func classify() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var account struct{ ID string }
		if json.Unmarshal(lines.Bytes(), &account) != nil {
			os.Exit(1)
		}
		guess := func(tag string) bool {
			return strings.Contains(lines.Text(), tag) != (crc32.ChecksumIEEE([]byte(tag+account.ID))%100 < 15)
		}
		fmt.Printf(`{"favours":%t,"rare":%t}`+"\n", guess(demo.CommonTag), guess(demo.RareTag))
	}
}

var (
	network    = sync.OnceValue(func() *demo.Network { return demo.Generate(demo.Options{Accounts: 50_000, Seed: 1}) })
	demoSite   = sync.OnceValue(func() adapters.Site { return network().Site() })
	population = sync.OnceValue(func() demo.Census { return network().Population() })
	tiny       = sync.OnceValue(func() *demo.Network { return demo.Generate(demo.Options{Accounts: 300, Seed: 1}) })
)

func favours(a *demo.Account) bool { return a.Favours }

func speaks(lang string) func(*demo.Account) bool {
	return func(a *demo.Account) bool { return a.Lang == lang }
}

const inFavour = `tagged(posts, "` + demo.CommonTag + `")`

// cachedSite counts the distinct pages asked of a site, as a cache would send them.
type cachedSite struct {
	adapters.Site
	// onSend, if set, is called with the number of each new page.
	onSend func(ctx context.Context, sent int, kind adapters.Kind) error

	mu    sync.Mutex
	pages map[string]adapters.Page
	kinds map[adapters.Kind]int
}

func cached(site adapters.Site) *cachedSite {
	return &cachedSite{Site: site, pages: map[string]adapters.Page{}, kinds: map[adapters.Kind]int{}}
}

func (c *cachedSite) DefaultStarts() []string {
	starter, _ := c.Site.(adapters.Starter)
	return starter.DefaultStarts()
}

func (c *cachedSite) ReadNow(req adapters.Request) (adapters.Page, bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	page, ok := c.pages[fmt.Sprint(req)]
	return page, ok, nil
}

func (c *cachedSite) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if page, ok := c.pages[fmt.Sprint(req)]; ok {
		return page, nil
	}
	if c.onSend != nil {
		if err := c.onSend(ctx, len(c.pages), req.Kind); err != nil {
			return adapters.Page{}, err
		}
	}
	page, err := c.Site.Read(ctx, req)
	c.pages[fmt.Sprint(req)] = page
	c.kinds[req.Kind]++
	return page, err
}

func (c *cachedSite) sent() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.pages)
}

type memoryStore map[string][]byte

func (m memoryStore) Answer(id, key string) ([]byte, bool, error) {
	answer, ok := m[id+key]
	return answer, ok, nil
}

func (m memoryStore) KeepAnswer(id, key string, answer []byte) error {
	m[id+key] = answer
	return nil
}

func estimate(tb testing.TB, site adapters.Site, o poll.Options) *poll.Result {
	tb.Helper()
	o.Snapshot = network().Now()
	r, err := poll.Estimate(tb.Context(), site, o)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func sample(tb testing.TB, site adapters.Site, o poll.Options) *poll.Result {
	tb.Helper()
	r, err := poll.Sample(tb.Context(), site, o)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func find(t *testing.T, r *poll.Result, kind poll.Kind, where, group string) poll.Row {
	t.Helper()
	at := slices.IndexFunc(r.Estimates, func(row poll.Row) bool { return row.Kind == kind && row.Where == where && row.Group == group })
	if at < 0 {
		t.Fatalf("no %s for %q in the group %q among %+v", kind, where, group, r.Estimates)
	}
	return r.Estimates[at]
}

func holds(i poll.Interval, truth float64) bool {
	return float64(i.Low) <= truth && truth <= float64(i.High)
}

// wantNear allows twice the margin, so that a test of one seed outlives a change of walk.
func wantNear(t *testing.T, what string, i poll.Interval, truth float64) {
	t.Helper()
	if !holds(poll.Interval{Low: 2*i.Low - i.Value - 1e-9, High: 2*i.High - i.Value + 1e-9}, truth) {
		t.Errorf("%s: got %+v, want about %v", what, i, truth)
	}
}

func warned(r *poll.Result, text string) bool {
	return slices.ContainsFunc(r.Warnings, func(w poll.Warning) bool { return strings.Contains(w.Found, text) })
}

func writeFile(tb testing.TB, text string) string {
	tb.Helper()
	return testenv.File(tb, "labels.csv", text)
}

// fillIn writes a sheet with the true labels in one column.
func fillIn(tb testing.TB, samples []poll.Account, column string, truth func(*demo.Account) bool) string {
	tb.Helper()
	return fillInFrom(tb, network(), samples, column, truth)
}

func fillInFrom(tb testing.TB, n *demo.Network, samples []poll.Account, column string, truth func(*demo.Account) bool) string {
	tb.Helper()
	rows := [][]string{{"id", "degree", "weight", column}}
	for _, a := range samples {
		label := map[bool]string{true: "yes", false: "no"}[truth(n.Account(a.ID))]
		rows = append(rows, []string{a.ID, strconv.Itoa(a.Degree), fmt.Sprint(a.Weight), label})
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		tb.Fatal(err)
	}
	return writeFile(tb, text.String())
}
