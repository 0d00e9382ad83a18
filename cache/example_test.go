package cache_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/config"
)

type loudSite struct{}

func (loudSite) Traits() adapters.Traits { return adapters.Traits{} }

func (loudSite) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	fmt.Println("fetching", req.ID)
	return adapters.Page{Profile: adapters.Profile{ID: req.ID}}, nil
}

func Example() {
	dir, _ := os.MkdirTemp("", "crawl")
	folder, err := cache.Open(dir, config.Identity{Name: "example"})
	if err != nil {
		log.Fatal(err)
	}
	site, err := folder.Wrap(loudSite{}, cache.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		page, err := site.Read(context.Background(), adapters.Request{ID: "ann"})
		fmt.Println(page.Profile.ID, err)
	}
	fmt.Println(folder.Close(), cache.Purge(dir))
	// Output:
	// fetching ann
	// ann <nil>
	// ann <nil>
	// <nil> <nil>
}
