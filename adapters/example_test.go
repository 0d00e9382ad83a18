package adapters_test

import (
	"fmt"

	"github.com/crawlsample/crawlsample/adapters"
)

func ExampleFieldWriter() {
	fields := new(adapters.FieldWriter).Text("bio", "Birds, mostly").Bool("bot", false).Fields()
	fmt.Println(fields.Get("bio").Text)
	fmt.Println(fields.Get("age").Type == adapters.Missing)
	// Output:
	// Birds, mostly
	// true
}
