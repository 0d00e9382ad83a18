package jsonapi_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
)

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"id": "ann", "about": "Birds"}`)
	}))
	defer server.Close()

	described, err := config.ParseSite("example.yaml", []byte(`
adapter: json
base_url: `+server.URL+`
profile: /users/{id}
lists:
  friends: /users/{id}/friends
paging: link
fields:
  bio: $.about`))
	if err != nil {
		panic(err)
	}
	site, err := jsonapi.New(described, fetch.Options{})
	if err != nil {
		panic(err)
	}
	page, err := site.Read(context.Background(), adapters.Request{Kind: adapters.KindProfile, ID: "ann"})
	fmt.Println(page.Profile.ID, page.Profile.Fields.Get("bio").Text, err)
	// Output: ann Birds <nil>
}
