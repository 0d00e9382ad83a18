package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/cluster"
	"github.com/crawlsample/crawlsample/internal/natsconn"
)

func init() { commands = append(commands, workerCommand) }

func workerCommand() *cobra.Command {
	var (
		broker   natsconn.Options
		worker   cluster.Worker
		bindings []string
	)
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Fetch pages for any estimate or sample that uses the same NATS server",
		Long: `Fetch pages for any estimate or sample that is run with the same --nats, until stopped.

A site's limits hold for all workers together. Workers can start and stop at any
time, and keep nothing. A token never crosses NATS: give a worker its own with --token-for.`,
		Example: `  crawlsample worker --nats nats://broker.example:4222
  crawlsample worker --nats tls://broker.example --nats-creds worker.creds --token-for https://api.github.com=GITHUB_TOKEN`,
		GroupID: groupCluster,
		Args:    needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := config.LoadSettings(cmd.Flags())
			if err != nil {
				return err
			}
			if worker.Connections < 1 {
				return badinput.Errorf("--connections must be at least 1")
			}
			for _, binding := range bindings {
				secret, err := cluster.ParseSecret(binding)
				if err != nil {
					return err
				}
				worker.Secrets = append(worker.Secrets, secret)
			}
			worker.AllowPrivate, worker.Notice = settings.AllowPrivate, notifier(cmd)
			conn, err := broker.Connect("crawlsample worker", worker.Notice)
			if err != nil {
				return err
			}
			defer conn.Close()
			return worker.Run(cmd.Context(), conn)
		},
	}
	broker.AddFlags(cmd.Flags())
	cmd.Flags().IntVar(&worker.Connections, "connections", cluster.DefaultConnections, "fetch at most `N` pages at once")
	cmd.Flags().Bool("allow-private", false, "let the addresses that this worker is sent be private ones")
	cmd.Flags().StringArrayVar(&bindings, "token-for", nil, "`URL=VARIABLE`: use that variable's token or cookie for the site at URL; repeatable")
	return cmd
}

func natsFlags(f *pflag.FlagSet) { new(natsconn.Options).AddFlags(f) }

// throughWorkers gives the hook by which a poll with --nats has workers fetch
// its pages, or nil, and a function that ends their part.
func throughWorkers(cmd *cobra.Command, s config.Settings) (connect func(config.Site, fetch.Options) (adapters.Site, error), finish func()) {
	end := func() {}
	if s.NATS == "" || s.Offline {
		return nil, end
	}
	return func(site config.Site, o fetch.Options) (adapters.Site, error) {
		flag := func(name string) string { return cmd.Flag("nats-" + name).Value.String() }
		broker := natsconn.Options{URL: s.NATS, Creds: flag("creds"), NKey: flag("nkey"), CA: flag("ca"), Cert: flag("cert"), Key: flag("key")}
		conn, err := broker.Connect("crawlsample "+cmd.Name(), o.Notice)
		if err != nil {
			return nil, err
		}
		end = conn.Close
		coordinator, err := cluster.NewCoordinator(cmd.Context(), conn, site, o)
		if err != nil {
			return nil, err
		}
		end = func() { coordinator.Close(); conn.Close() }
		return coordinator, nil
	}, func() { end() }
}
