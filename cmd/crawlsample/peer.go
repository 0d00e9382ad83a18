package main

import (
	"cmp"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/natsconn"
	"github.com/crawlsample/crawlsample/overlay/natsoverlay"
)

func init() { commands = append(commands, peerCommand) }

// overlayFlags say which overlay a command means, and on which server.
type overlayFlags struct {
	natsconn.Options
	name string
}

func (f *overlayFlags) add(cmd *cobra.Command) {
	f.AddFlags(cmd.Flags())
	cmd.Flags().StringVar(&f.name, "overlay", natsoverlay.DefaultName, "the overlay's `NAME`, where one server carries several")
}

func (f *overlayFlags) connect(cmd *cobra.Command) (conn *nats.Conn, notice func(string), err error) {
	notice = notifier(cmd)
	conn, err = f.Connect(cmd.CommandPath(), notice)
	return conn, notice, err
}

type peerFlags struct {
	overlayFlags
	graph, shard string
	options      natsoverlay.Options
}

func peerCommand() *cobra.Command {
	var f peerFlags
	cmd := &cobra.Command{
		Use:   "peer",
		Short: "Host part of a sampling overlay",
		Long: `Host one shard of an overlay's nodes until Ctrl-C. Each node knows only its
neighbors, and agrees with them over NATS on the weights of a uniform walk.
Start one peer for each shard, all with the same edge list and settings.`,
		Example: `  crawlsample peer --nats nats://127.0.0.1:4222 --graph edges.csv --shard 1/4`,
		GroupID: groupCluster,
		Args:    needs(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.graph, "graph", "", "the overlay's edge list `FILE`")
	cmd.Flags().StringVar(&f.shard, "shard", "1/1", "host the I-th of N parts, written `I/N`")
	rwdFlags(cmd, &f.options.Config, &f.options.Seed)
	return cmd
}

func (f *peerFlags) run(cmd *cobra.Command) error {
	part, err := natsoverlay.ParsePart(f.shard)
	if err != nil {
		return err
	}
	g, err := f.load(cmd)
	if err != nil {
		return err
	}
	conn, notice, err := f.connect(cmd)
	if err != nil {
		return err
	}
	defer conn.Close()
	f.options.Name, f.options.RemoteLeave = f.name, true
	host, err := natsoverlay.HostPart(cmd.Context(), conn, g, part, f.options, notice)
	if err != nil {
		return err
	}
	say(cmd, "Hosting shard %s of %d nodes. Ctrl-C makes its nodes leave.", part, g.Nodes())
	select {
	case <-cmd.Context().Done():
		return host.Close()
	case <-conn.StatusChanged(nats.CLOSED):
		return cmp.Or(conn.LastError(), nats.ErrConnectionClosed)
	}
}

// load reads the graph and fits the settings to it.
func (f *peerFlags) load(cmd *cobra.Command) (*graph.Graph, error) {
	if f.graph == "" {
		return nil, badinput.Errorf("give the overlay's edge list with --graph")
	}
	g, err := graph.Read(f.graph)
	if err != nil {
		return nil, err
	}
	var note string
	if f.options.Config, note, err = f.options.Config.For(g); note != "" {
		say(cmd, "%s", note)
	}
	if _, sizes := g.Components(); len(sizes) > 1 {
		say(cmd, "The graph has %d components, and a walk samples only the one that it starts in.", len(sizes))
	}
	return g, err
}
