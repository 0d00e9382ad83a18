package natsoverlay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/wait"
	"github.com/crawlsample/crawlsample/overlay"
)

// Status is what a host says of itself.
type Status struct {
	Host   uint64         `json:"host"`
	Config overlay.Config `json:"config"`
	Part   Part           `json:"part"`
	// Waiting is set until all parts of a graph have been seen.
	Waiting bool `json:"waiting"`
	Nodes   int  `json:"nodes"`
	// Busy counts the nodes that are not idle.
	Busy int `json:"busy"`
	// Messages counts all that its nodes have sent, apart from walks.
	Messages int `json:"messages"`
}

// Census holds the status of each host that answered.
type Census []Status

// Nodes is the number of nodes on all hosts.
func (c Census) Nodes() int { return c.sum(func(s Status) int { return s.Nodes }) }

// Messages is the cost of the set-up and of all repairs since.
func (c Census) Messages() int { return c.sum(func(s Status) int { return s.Messages }) }

func (c Census) sum(of func(Status) int) int {
	total := 0
	for _, s := range c {
		total += of(s)
	}
	return total
}

// Missing names the parts of the graph that no host has, as in "2/4, 3/4".
func (c Census) Missing() string {
	var missing []string
	count, present := 0, map[int]bool{}
	for _, s := range c {
		count, present[s.Part.Index] = max(count, min(s.Part.Count, MaxParts)), true
	}
	for index := 1; index <= count; index++ {
		if !present[index] {
			missing = append(missing, Part{Index: index, Count: count}.String())
		}
	}
	return strings.Join(missing, ", ")
}

// conflict reports hosts that would give one edge two weights.
func (c Census) conflict() error {
	for i, a := range c {
		for _, b := range c[:i] {
			switch {
			case a.Part.Count > 0 && b.Part.Count > 0 && (a.Part.Graph != b.Part.Graph || a.Part.Count != b.Part.Count):
				return badinput.Errorf("the peers %s and %s differ in their graph or their number of shards; give all the same, or another --overlay name", b.Part, a.Part)
			case a.Config != b.Config:
				return badinput.Errorf("two peers differ in their settings, %+v and %+v; give all the same, or another --overlay name", b.Config, a.Config)
			case a.Part.Count > 0 && a.Part == b.Part:
				return badinput.Errorf("two peers have the shard %s; give each its own", a.Part)
			}
		}
	}
	return nil
}

// What a census asks of each host.
const (
	askStatus = ""
	// askProbe has it probe its neighbors first.
	askProbe = "probe"
	// askLevel has it go on levelling, and count the nodes that need that as busy.
	askLevel = "level"
)

// A census ends when no host has answered for quietWait; it allows slowWait while
// it has reason to expect another.
const (
	quietWait = 100 * time.Millisecond
	slowWait  = 2 * time.Second
)

func takeCensus(ctx context.Context, conn *nats.Conn, prefix subjects, request string, expected int) (Census, error) {
	replies, err := conn.SubscribeSync(conn.NewInbox())
	if err != nil {
		return nil, err
	}
	defer replies.Unsubscribe() //nolint:errcheck // only fails on a closed connection
	if err := conn.PublishRequest(prefix.status(), replies.Subject, []byte(request)); err != nil {
		return nil, err
	}
	var census Census
	for {
		wait := quietWait
		if len(census) < max(1, expected) || expected > 0 && census.Missing() != "" {
			wait = slowWait
		}
		waiting, cancel := context.WithTimeout(ctx, wait)
		msg, err := replies.NextMsgWithContext(waiting)
		cancel()
		if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, context.DeadlineExceeded) {
			slices.SortFunc(census, func(a, b Status) int { return cmp.Compare(a.Host, b.Host) })
			return census, ctx.Err()
		} else if err != nil {
			return nil, err
		}
		var status Status
		if json.Unmarshal(msg.Data, &status) == nil {
			census = append(census, status)
		}
	}
}

// Settle waits until the overlay has hosts and all of their nodes are idle, with
// links to the dead repaired. It tells notice, which may be nil, what it waits for.
//
// Idle answers alone could miss a message between two hosts, so it also takes
// two censuses in a row with the same message counts (Mattern 1987).
func Settle(ctx context.Context, conn *nats.Conn, name string, notice func(string)) (Census, error) {
	return settle(ctx, conn, name, askStatus, notice)
}

// Level is [Settle], and also has the nodes work out the pulls of [overlay.Levelled].
// That costs messages only the first time, and after the overlay has changed.
func Level(ctx context.Context, conn *nats.Conn, name string, notice func(string)) (Census, error) {
	return settle(ctx, conn, name, askLevel, notice)
}

func settle(ctx context.Context, conn *nats.Conn, name, request string, notice func(string)) (Census, error) {
	prefix, err := subjectsOf(name)
	if err != nil {
		return nil, err
	}
	var last Census
	tell := once(notice)
	for probed := false; ; {
		asked := askProbe
		if probed {
			asked = request
		}
		census, err := takeCensus(ctx, conn, prefix, asked, max(1, len(last)))
		if err := cmp.Or(err, census.conflict()); err != nil {
			return nil, err
		}
		waiting := slices.ContainsFunc(census, func(s Status) bool { return s.Waiting })
		switch {
		case len(census) == 0:
			tell("Waiting for peers: none is running.")
		case waiting && census.Missing() != "":
			tell(fmt.Sprintf("Waiting for the peers %s.", census.Missing()))
		case waiting || census.sum(func(s Status) int { return s.Busy }) > 0:
			tell("Waiting for the nodes to agree on their weights.")
		case probed && slices.Equal(census, last):
			return census, nil
		}
		// A host that vanishes leaves links that only another probe finds.
		probed = len(census) > 0 && !waiting && len(census) >= len(last)
		if last = census; len(census) == 0 {
			if err := wait.For(ctx, quietWait); err != nil {
				return nil, err
			}
		}
	}
}

// once passes on a notice unless it repeats the one before.
func once(notice func(string)) func(string) {
	last := ""
	return func(text string) {
		if notice != nil && text != last {
			notice(text)
		}
		last = text
	}
}

// askWait is how long a node may take to answer a request.
const askWait = 30 * time.Second

// ask sends a node a request. The reply is nil if there is no such node.
func ask(ctx context.Context, conn *nats.Conn, subject string, tag byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, askWait)
	defer cancel()
	msg, err := conn.RequestWithContext(ctx, subject, []byte{tag})
	switch {
	case errors.Is(err, nats.ErrNoResponders):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("the node %q does not answer: %w", lastID(subject), err)
	}
	return msg.Data, nil
}

// Leave removes a node from a host that has [Options.RemoteLeave].
func Leave(ctx context.Context, conn *nats.Conn, name, id string) error {
	prefix, err := subjectsOf(name)
	if err := cmp.Or(err, checkIDs(id)); err != nil {
		return err
	}
	switch reply, err := ask(ctx, conn, prefix.node(id), tagLeave); {
	case err != nil:
		return err
	case reply == nil:
		return noSuchNode(id)
	case string(reply) != string(tagLeave):
		return badinput.Errorf("the node %q belongs to a program that does not let others remove it", id)
	}
	return nil
}

func noSuchNode(id string) error {
	return badinput.Errorf("the overlay has no node %q; give an id as the peers' edge list spells it", id)
}
