package natsoverlay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/overlay"
	"github.com/crawlsample/crawlsample/overlay/natsoverlay"
)

// Four programs each embed one node and name the neighbors that they know. The
// hub is a neighbor of all, and still is drawn no more often than the others.
func Example() {
	ctx := context.Background()
	conn, stop := connect()
	defer stop()

	for id, neighbors := range map[string][]string{"hub": nil, "ann": {"hub"}, "bob": {"hub"}, "cyd": {"hub"}} {
		host, err := natsoverlay.NewHost(ctx, conn, natsoverlay.Options{Name: "chat"})
		if err != nil {
			log.Panic(err)
		}
		defer host.Close()
		if err := host.Join(ctx, id, neighbors...); err != nil {
			log.Panic(err)
		}
	}
	if _, err := natsoverlay.Settle(ctx, conn, "chat", nil); err != nil {
		log.Panic(err)
	}

	samples, err := natsoverlay.Sample(ctx, conn, natsoverlay.Draw{Name: "chat", Start: "ann", Chain: overlay.Metropolis, TTL: 20, N: 1000, Seed: 1})
	if err != nil {
		log.Panic(err)
	}
	counts := map[string]int{}
	for _, id := range samples.IDs {
		counts[id]++
	}
	fmt.Println(counts)
	// Output: map[ann:248 bob:241 cyd:256 hub:255]
}

// connect stands in for nats.Connect with your own server's URL.
func connect() (conn *nats.Conn, stop func()) {
	embedded, err := server.NewServer(&server.Options{DontListen: true, NoSigs: true})
	if err != nil {
		log.Panic(err)
	}
	embedded.Start()
	if conn, err = nats.Connect("", nats.InProcessServer(embedded)); err != nil {
		log.Panic(err)
	}
	return conn, func() {
		conn.Close()
		embedded.Shutdown()
	}
}
