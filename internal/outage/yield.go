package outage

import (
	"fmt"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// yield is how much a page holds, on a scale that suits its kind: 0 for a wall
// or an empty page. A lookup yields the percentage of its ids that were found, a
// web page its links, and any other page 1.
//
// A page is no evidence if it says nothing about the site's health: the site
// stated its wall in the account's own record, or the fetcher gave it up.
func yield(traits *adapters.Traits, req *adapters.Request, page *adapters.Page) (amount int, evidence bool) {
	if wall := page.Profile.Wall; wall != adapters.NoWall {
		if page.Profile.ID != "" {
			return 1, false
		}
		return 0, wall != adapters.Unreachable
	}
	entries, goesOn := 0, page.Feed.Next != ""
	for i := range page.Chunks {
		chunk := &page.Chunks[i]
		entries, goesOn = entries+len(chunk.Entries), goesOn || chunk.Next != "" || chunk.Rest.Len() > 0
	}
	switch {
	case req.Kind == adapters.KindTotals:
		return min(1, page.Totals.Accounts), true
	case req.Kind == adapters.KindIndex && req.Page == 0 && traits.Index.Kind == adapters.SerialIndex:
		return 1, false
	case req.Kind == adapters.KindLookup:
		return (100*entries + len(req.IDs) - 1) / max(1, len(req.IDs)), true
	case req.Kind == adapters.KindProfile && len(page.Chunks) == 0:
		return 1, !traits.ListsInProfile || !traits.OneWay
	case req.Kind == adapters.KindProfile && traits.OneWay && entries > 0:
		return entries, true
	case entries > 0, len(page.Feed.Posts) > 0, !page.Feed.Oldest.IsZero():
		return 1, true
	case goesOn, declaresNoLinks(&page.Profile):
		return 1, false
	}
	return 0, true
}

func declaresNoLinks(profile *adapters.Profile) bool {
	for _, count := range profile.Counts {
		if count != 0 {
			return false
		}
	}
	return len(profile.Counts) > 0
}

// endpoint is a kind of page with its own share of blanks. Later pages are apart
// from first ones, since many lists end in an empty page.
type endpoint struct {
	kind  adapters.Kind
	list  int
	later bool
}

func endpointOf(req *adapters.Request) endpoint {
	return endpoint{req.Kind, req.List, req.Cursor != "" || req.Page > 0 || req.Keys.Len() > 0}
}

// String is the endpoint's name in a [Doubt].
func (e endpoint) String() string { return fmt.Sprintf("%d/%d/%t", e.kind, e.list, e.later) }

// hostOf is empty on a site with one host, and for a request about no account.
func hostOf(traits *adapters.Traits, req *adapters.Request) string {
	if at := strings.LastIndexByte(req.ID, '@'); traits.ManyHosts && at >= 0 {
		return req.ID[at+1:]
	}
	return ""
}
