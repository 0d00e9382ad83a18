package mediawiki

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
)

// randomSize is the most pages that the module "random" gives to a client that is no bot.
const randomSize = 500

// A reply holds 500 categories in all, and a page of Wikipedia has a dozen. So
// the index leaves them to lookups, for the questions that need them.
var index = adapters.Index{
	Kind: adapters.ShuffledIndex, PageSize: randomSize, Shows: []string{"handle", "name", "lang", "length"},
	Covers: "every article, unlinked ones too",
}

// random reads the articles whose page_random lies in a span. The wiki draws that
// number below 1, with twelve decimals, when a page is made.
//
// The module's continuation is END|START|PAGEID|WRAPPED. Once it has wrapped
// around, it lists from START up to END, and stops there (ApiQueryRandom.php).
func (s *Site) random(ctx context.Context, keys adapters.Span) (adapters.Chunk, error) {
	var chunk adapters.Chunk
	if keys.From >= adapters.ShuffledKeys {
		return chunk, nil
	}
	end := fraction(keys.To)
	a, err := s.query(ctx, "random", url.Values{
		"generator": {"random"}, "grnnamespace": {"0"}, "grnfilterredir": {"nonredirects"}, "grnlimit": {strconv.Itoa(randomSize)},
		"grncontinue": {end + "|" + fraction(keys.From) + "|0|1"}, "prop": {"info"},
	})
	if err != nil {
		return chunk, err
	}
	for _, page := range a.Query.Pages {
		chunk.Entries = append(chunk.Entries, page.profile(false))
	}
	next, more := a.Continue["grncontinue"]
	if !more {
		return chunk, nil
	}
	unlike := indexing.Unlike("the wiki's random pages do not go on from the number that they are given")
	parts := strings.Split(next, "|")
	if len(parts) != 4 || parts[0] != end {
		return chunk, unlike
	}
	start, err := strconv.ParseFloat(parts[1], 64)
	chunk.Rest = adapters.Span{From: int64(start * adapters.ShuffledKeys), To: keys.To}
	if err != nil || chunk.Rest.From <= keys.From || chunk.Rest.Len() == 0 {
		return chunk, unlike
	}
	return chunk, nil
}

// fraction writes a key as the module takes it, which is always below 1.
func fraction(key int64) string {
	if key >= adapters.ShuffledKeys {
		return "0.9999999999999"
	}
	return fmt.Sprintf("0.%012d", key)
}

// totals gives the wiki's own count of articles, unless that includes other
// namespaces. It leaves out articles without a link, so it can be too low.
func (s *Site) totals(ctx context.Context) (adapters.Page, error) {
	a, err := s.query(ctx, "siteinfo", url.Values{"meta": {"siteinfo"}, "siprop": {"statistics|namespaces"}})
	for _, namespace := range a.Query.Namespaces {
		if namespace.Content && namespace.ID != 0 {
			return adapters.Page{}, err
		}
	}
	return adapters.Page{Totals: adapters.Totals{Accounts: max(a.Query.Statistics.Articles, 0)}}, err
}
