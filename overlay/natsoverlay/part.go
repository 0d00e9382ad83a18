package natsoverlay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

// MaxParts is the most hosts that a graph can be dealt to.
const MaxParts = 1000

// Part is a host's share of a graph: in the order of their ids, every Count-th
// node from the Index-th on. Index counts from 1.
type Part struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Graph is a digest of the whole graph. [HostPart] sets it.
	Graph uint64 `json:"graph"`
}

// ParsePart reads a part written as "2/4".
func ParsePart(text string) (Part, error) {
	index, count, _ := strings.Cut(text, "/")
	var p Part
	p.Index, _ = strconv.Atoi(index) // 0 is refused below
	p.Count, _ = strconv.Atoi(count)
	if p.Index < 1 || p.Index > p.Count || p.Count > MaxParts {
		return Part{}, badinput.Errorf("the shard %q is not I/N with 1 ≤ I ≤ N ≤ %d, such as 1/4", text, MaxParts)
	}
	return p, nil
}

func (p Part) String() string { return fmt.Sprintf("%d/%d", p.Index, p.Count) }

// HostPart hosts one part of a graph, and gives each node only its neighbors.
// It returns once the hosts of all other parts have been seen, since nodes that
// began sooner would hand all their weight to the neighbors on their own host.
func HostPart(ctx context.Context, conn *nats.Conn, g *graph.Graph, part Part, o Options, notice func(string)) (*Host, error) {
	if _, err := ParsePart(part.String()); err != nil {
		return nil, err
	}
	digest := fnv.New64a()
	if err := g.WriteCSV(digest); err != nil {
		return nil, err
	}
	part.Graph = digest.Sum64()
	h, err := prepareHost(ctx, conn, o, part)
	if err != nil {
		return nil, err
	}
	h.paused = true
	for u := part.Index - 1; u < g.Nodes() && err == nil; u += part.Count {
		err = h.add(g.ID(int32(u)), overlay.NeighborIDs(g, int32(u)))
	}
	if err = cmp.Or(err, h.open()); err == nil {
		err = h.awaitParts(ctx, once(notice))
	}
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// awaitParts also ends if another part is past waiting, as when this one is
// restarted in an overlay that has lost others.
func (h *Host) awaitParts(ctx context.Context, tell func(string)) error {
	for {
		census, err := takeCensus(ctx, h.conn, h.subjects, askStatus, 0)
		if err := cmp.Or(err, census.conflict()); err != nil {
			return err
		}
		if len(census) > 0 && census.Missing() == "" || slices.ContainsFunc(census, func(s Status) bool { return s.Part.Count > 0 && !s.Waiting }) {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.paused = false
			return nil
		}
		if len(census) > 0 {
			tell(fmt.Sprintf("Waiting for the peers %s.", census.Missing()))
		}
	}
}
