package mediawiki

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// answer is a reply of action=query with formatversion=2.
type answer struct {
	Error *struct{ Code, Info string }
	// Continue is absent on the last page, and BatchComplete on one that goes on.
	Continue      map[string]string
	BatchComplete bool
	Query         struct {
		Pages      []article
		Backlinks  []article
		Redirects  []struct{ From, To string }
		Statistics struct{ Articles int }
		Namespaces map[string]struct {
			ID      int
			Content bool
		}
	}
}

// article is a page of the wiki, or a title that has none.
type article struct {
	PageID       int64
	NS           int
	Title        string
	Redirect     bool
	Length       int
	PageLanguage string
	Categories   []struct{ Title string }
	// RedirLinks link to this page, which is a redirect.
	RedirLinks []article
}

func (a *article) exists() bool { return a.PageID > 0 }

// query sends one request. A page id that the wiki does not have gives an empty answer.
func (s *Site) query(ctx context.Context, endpoint string, parameters ...url.Values) (answer, error) {
	all := url.Values{"action": {"query"}, "format": {"json"}, "formatversion": {"2"}, "maxlag": {"5"}}
	for _, some := range parameters {
		maps.Copy(all, some)
	}
	var a answer
	request := fetch.Request{URL: s.Base().String() + "?" + all.Encode(), Endpoint: endpoint}
	err := jsonapi.Fetch(ctx, s.Client, request, func(reply jsonapi.Reply) error {
		a = answer{}
		switch {
		case reply.Status == http.StatusNotFound && reply.JSON != nil && (endpoint == "random" || endpoint == "siteinfo"):
			// Some API answers there, and a walk needs neither module.
			return indexing.Unlike("the wiki does not serve the module " + endpoint)
		case reply.Status == http.StatusNotFound:
			return badinput.Errorf("there is no wiki API at %s; give the address of api.php, from the wiki's page Special:Version, as --base-url", s.Base())
		case reply.Status != http.StatusOK:
			return reply.Unexpected()
		case json.Unmarshal(reply.Body, &a) != nil || a.Error == nil && a.Continue == nil && !a.BatchComplete:
			return fetch.Transient(errors.New("the reply is not that of MediaWiki 1.25 or later"))
		}
		return a.failure(reply.URL.Host)
	})
	return a, jsonapi.StopAtRobots(err)
}

// failure reads the errors, which come with status 200.
func (a *answer) failure(host string) error {
	if a.Error == nil {
		return nil
	}
	err := fmt.Errorf("the wiki answered %.40q: %.200q", a.Error.Code, a.Error.Info)
	switch a.Error.Code {
	case "nosuchpageid":
		return nil
	case "maxlag", "ratelimited":
		return fetch.SlowDown(5*time.Second, err)
	case "readapidenied", "mwoauth-invalid-authorization":
		return badinput.Errorf("%s is a private wiki, or refuses the token (%w); name the variable of an OAuth 2 token with token_env in a site file", host, err)
	}
	return fetch.Transient(err)
}

// after goes on with one module. Each keeps its whole position in its own key,
// so a later page need not repeat the modules that came with the first.
func after(key, cursor string) url.Values {
	if cursor == "" {
		return nil
	}
	return url.Values{key: {cursor}}
}
