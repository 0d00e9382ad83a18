// Ownsite polls a site of its own making: a million accounts on a ring, each
// also linked to two distant ones. Every fourth account is a bot.
package main

import (
	"context"
	"fmt"
	"log"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/poll"
)

type ring struct{}

func (ring) Traits() adapters.Traits {
	return adapters.Traits{
		Name: "ring", Unit: "accounts", ListsInProfile: true,
		Lists:  []adapters.List{{Name: "friends"}},
		Fields: []adapters.FieldSpec{{Name: "bot", Type: adapters.Bool}},
	}
}

// Read answers with a profile and its whole list. A real site would be asked here.
func (ring) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	const size, far, farInverse = 1_000_003, 3, 666_669
	n, err := strconv.Atoi(req.ID)
	var friends adapters.Chunk
	for _, friend := range []int{n + 1, n + size - 1, n * far, n * farInverse} {
		friends.Entries = append(friends.Entries, adapters.Profile{ID: strconv.Itoa(friend % size)})
	}
	fields := new(adapters.FieldWriter).Bool("bot", n%4 == 0).Fields()
	return adapters.Page{Profile: adapters.Profile{ID: req.ID, Fields: fields}, Chunks: []adapters.Chunk{friends}}, err
}

func main() {
	options := poll.Options{Starts: []string{"12345"}, Fractions: []string{"bot"}, Budget: 20_000, Seed: 1}
	result, err := poll.Estimate(context.Background(), ring{}, options)
	if err != nil {
		log.Fatal(err)
	}
	bots := result.Estimates[0]
	fmt.Printf("bots: %.3f (%.3f to %.3f), %s\n", bots.Value, bots.Low, bots.High, result.Verdict)
}
