package config_test

import (
	"fmt"
	"log"

	"github.com/crawlsample/crawlsample/config"
)

func ExampleParseSite() {
	site, err := config.ParseSite("forum.yaml", []byte(`
adapter: html
base_url: https://forum.example
start: /u/ann
rate: 30/min
links: ul.friends a
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(site.Start, site.Rate.Count, site.Rate.Per)
	// Output: [/u/ann] 30 1m0s
}
