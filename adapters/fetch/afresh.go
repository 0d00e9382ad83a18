package fetch

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// cacheHeaders are those in which proxies and CDNs say how they found a reply.
var cacheHeaders = []string{"X-Cached", "X-Cache", "X-Cache-Status", "Cf-Cache-Status", "Cache-Status"}

// fromCache reports whether a cache gave the reply without asking the server.
func fromCache(header http.Header) bool {
	if age, ok := parseSeconds(header.Get("Age")); ok && age > 0 {
		return true
	}
	for _, name := range cacheHeaders {
		if status := strings.ToLower(header.Get(name)); strings.Contains(status, "hit") || strings.Contains(status, "stale") || status == "updating" {
			return true
		}
	}
	return false
}

// address is where a request is sent: past any cache if it is to be afresh, and
// robots.txt allows that address too.
func (c *Client) address(ctx context.Context, h *host, call *call, target *url.URL, body []byte) *url.URL {
	if !call.afresh || body != nil {
		return target
	}
	unseen := pastCaches(target)
	if _, err := c.obeyRobots(ctx, h, call, unseen); err != nil {
		return target
	}
	return unseen
}

// pastCaches adds a parameter that no cache has seen. A header would not do: by
// default, nginx and the CDNs ignore a client's Cache-Control.
func pastCaches(target *url.URL) *url.URL {
	unseen := *target
	if unseen.RawQuery != "" {
		unseen.RawQuery += "&"
	}
	unseen.RawQuery += cacheBuster + "=" + strconv.FormatUint(rand.Uint64(), 36)
	return &unseen
}

// cacheBuster is the query parameter that takes a request past a cache.
const cacheBuster = "crawlsample_nocache"

var bustingParameter = regexp.MustCompile(`(^|&)` + cacheBuster + `=[0-9a-z]*`)

// WithoutCacheBuster undoes, in a query that a server has echoed, what a read
// marked with [adapters.Afresh] may have added to it.
func WithoutCacheBuster(query string) string {
	if !strings.Contains(query, cacheBuster) {
		return query
	}
	return strings.TrimPrefix(bustingParameter.ReplaceAllString(query, ""), "&")
}
