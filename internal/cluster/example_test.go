package cluster_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/cluster"
)

func Example() {
	store, _ := os.MkdirTemp("", "nats")
	defer os.RemoveAll(store)
	broker, _ := server.NewServer(&server.Options{DontListen: true, NoSigs: true, JetStream: true, StoreDir: store})
	broker.Start()
	defer broker.Shutdown()
	broker.ReadyForConnections(time.Minute)
	conn, _ := nats.Connect("", nats.InProcessServer(broker))
	defer conn.Close()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Hello</title>") }))
	defer web.Close()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	site, err := cluster.NewCoordinator(ctx, conn, config.Site{Adapter: "html", BaseURL: web.URL}, fetch.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer site.Close()
	go func() { _ = cluster.Worker{AllowPrivate: true}.Run(ctx, conn) }()

	page, err := site.Read(ctx, adapters.Request{ID: "/"})
	fmt.Println(page.Profile.Fields.Get("title").Text, err)
	// Output: Hello <nil>
}
