package adaptertest_test

import (
	"fmt"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

func ExampleNetwork_Population() {
	network := adaptertest.Small(adaptertest.Deleted)
	fmt.Println(len(network.Accounts), len(network.Population(adaptertest.Hub)))
	// Output: 130 127
}
