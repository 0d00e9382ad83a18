package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/overlay"
	"github.com/crawlsample/crawlsample/overlay/natsoverlay"
)

func init() { commands = append(commands, overlayCommand) }

const overlaySampleExample = "  crawlsample overlay sample --nats nats://127.0.0.1:4222 -n 100 --start 42 --ttl 60"

func overlayCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "overlay",
		Short:   "Sample or change a running overlay",
		Example: overlaySampleExample,
		GroupID: groupCluster,
	}, overlaySampleCommand(), overlayLeaveCommand())
}

type overlaySampleFlags struct {
	overlayFlags
	draw   natsoverlay.Draw
	chain  string
	asJSON bool
}

func overlaySampleCommand() *cobra.Command {
	var f overlaySampleFlags
	cmd := &cobra.Command{
		Use:   "sample",
		Short: "Draw uniform nodes from a running overlay",
		Long: `Wait for the peers' set-up, send N walks from one node, and print the id of the
node at which each one's TTL ran out. 'crawlsample lab rwd EDGES' prints the steps
that each chain needs on a graph.`,
		Example: overlaySampleExample,
		Args:    needs(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.add(cmd)
	flags := cmd.Flags()
	flags.IntVarP(&f.draw.N, "samples", "n", 1, "draw `N` nodes, with replacement")
	flags.StringVar(&f.draw.Start, "start", "", "the `ID` of the node at which walks begin")
	flags.IntVar(&f.draw.TTL, "ttl", 0, "a walk's length in `STEPS`, self-loops included")
	flags.StringVar(&f.chain, "chain", overlay.RWD.String(), "the walk's `CHAIN`: rwd, levelled, metropolis or max-degree")
	flags.Uint64Var(&f.draw.Seed, "seed", 1, "seed `N` of the walks")
	flags.BoolVar(&f.asJSON, "json", false, "print the samples and the message counts as JSON")
	return cmd
}

func (f *overlaySampleFlags) check(cmd *cobra.Command) (err error) {
	switch {
	case f.draw.Start == "":
		return badinput.Errorf("give the id of the node at which walks begin with --start")
	case !cmd.Flags().Changed("ttl"):
		return badinput.Errorf("give --ttl, since no length suits every overlay; 'crawlsample lab rwd EDGES' prints the steps that yours needs")
	}
	f.draw.Name = f.name
	f.draw.Chain, err = overlay.ParseChain(f.chain)
	return cmp.Or(err, f.draw.Check())
}

func (f *overlaySampleFlags) run(cmd *cobra.Command) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	conn, notice, err := f.connect(cmd)
	if err != nil {
		return err
	}
	defer conn.Close()
	settle := natsoverlay.Settle
	if f.draw.Chain == overlay.Levelled {
		settle = natsoverlay.Level // so that the census counts its messages
	}
	census, err := settle(cmd.Context(), conn, f.name, notice)
	if err != nil {
		return err
	}
	if missing := census.Missing(); missing != "" {
		say(cmd, "The peers %s are gone, so the samples are of the other %d nodes.", missing, census.Nodes())
	}
	samples, err := natsoverlay.Sample(cmd.Context(), conn, f.draw)
	if len(samples.IDs) == 0 {
		return err
	}
	if f.asJSON {
		return cmp.Or(err, writeOverlayJSON(cmd.OutOrStdout(), census, samples))
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, id := range samples.IDs {
		fmt.Fprintln(out, safetext.Line(id))
	}
	err = cmp.Or(err, out.Flush())
	say(cmd, "%d samples from an overlay of %d nodes, at %.1f messages each; %d walks sent again. Set-up and repairs took %d messages.",
		len(samples.IDs), census.Nodes(), float64(samples.Messages)/float64(len(samples.IDs)), samples.Resent, census.Messages())
	return err
}

func writeOverlayJSON(w io.Writer, census natsoverlay.Census, samples natsoverlay.Samples) error {
	type sample struct {
		ID string `json:"id"`
	}
	result := struct {
		Samples  []sample       `json:"samples"`
		Messages map[string]int `json:"messages"`
		Nodes    int            `json:"nodes"`
		Resent   int            `json:"resent"`
	}{Messages: map[string]int{"setup": census.Messages(), "walk": samples.Messages}, Nodes: census.Nodes(), Resent: samples.Resent}
	for _, id := range samples.IDs {
		result.Samples = append(result.Samples, sample{id})
	}
	return json.NewEncoder(w).Encode(result)
}

func overlayLeaveCommand() *cobra.Command {
	var f overlayFlags
	cmd := &cobra.Command{
		Use:     "leave ID...",
		Short:   "Make nodes leave a running overlay",
		Long:    "Make nodes leave. Their neighbors hand the freed weight to their other edges.",
		Example: "  crawlsample overlay leave --nats nats://127.0.0.1:4222 17 23",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			conn, _, err := f.connect(cmd)
			if err != nil {
				return err
			}
			defer conn.Close()
			for left, id := range ids {
				if err := natsoverlay.Leave(cmd.Context(), conn, f.name, id); err != nil {
					return fmt.Errorf("%d of %d nodes have left: %w", left, len(ids), err)
				}
			}
			return nil
		},
	}
	f.add(cmd)
	return cmd
}
