package poll_test

import (
	"context"
	"fmt"

	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/poll"
)

func ExampleEstimate() {
	site := demo.Generate(demo.Options{Accounts: 20_000, Seed: 1}).Site()
	result, err := poll.Estimate(context.Background(), site, poll.Options{
		Fractions: []string{`tagged(posts, "#YesToNuclear")`},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	share := result.Estimates[0]
	fmt.Printf("About %.1f of %s, from %d pages.\n", share.Value, share.Denominator, result.Cost.Pages+result.Posts.Pages)
	// Output: About 0.3 of all accounts, from 3000 pages.
}

func ExampleSample() {
	site := demo.Generate(demo.Options{Accounts: 20_000, Seed: 1}).Site()
	result, err := poll.Sample(context.Background(), site, poll.Options{N: 3, Where: `lang == "de"`})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, account := range result.Samples {
		fmt.Println(account.Fields.Get("lang").Text, account.Weight)
	}
	// Output:
	// de 1
	// de 1
	// de 1
}
