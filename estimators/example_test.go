package estimators_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/estimators"
)

func Example() {
	network := demo.Generate(demo.Options{Accounts: 20_000, Seed: 1})
	crawl, err := crawler.New(network.Site(), crawler.Options{Method: estimators.Reweighted, Budget: 3000})
	if err != nil {
		log.Fatal(err)
	}
	defer crawl.Close()
	if _, err := crawl.Run(context.Background(), crawler.Limit{}); err != nil {
		fmt.Println(err)
	}
	size, truth := crawl.Analyze().Size, float64(len(network.Population()))
	fmt.Println("the interval holds the size:", size.Low < truth && truth < size.High)
	// Output: the interval holds the size: true
}
