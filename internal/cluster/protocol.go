// Package cluster spreads a crawl's fetches over worker processes, through NATS.
//
// The [Coordinator] is a site whose pages are read elsewhere. It puts each
// request on a JetStream work queue. A [Worker] takes it, claims it from the
// coordinator, reads it through the usual adapter and sends back the parsed page.
//
// Invariants:
//   - A worker sends no request without a permit from the coordinator's one
//     limiter, so a site's limits hold for the whole cluster.
//   - The coordinator alone knows which jobs are open. Any message may be lost or
//     repeated: every call is idempotent, and is repeated until it is answered.
//   - A job has one owner at a time, and goes back on the queue when that owner
//     falls silent.
//   - No token or cookie is in any message.
package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

const (
	streamName   = "CRAWLSAMPLE_JOBS"
	consumerName = "workers"
	// Each is followed by a crawl's id.
	jobSubject   = "crawlsample.jobs."
	crawlSubject = "crawlsample.crawl."

	// defaultPulse is how often a worker shows that it is alive. After
	// leasePulses of silence, its jobs and permits are taken back.
	defaultPulse = time.Second
	leasePulses  = 5
	// queueLife clears the jobs of a coordinator that was killed.
	queueLife = 10 * time.Minute
)

// job is what the queue holds.
type job struct {
	Crawl   string
	ID      uint64
	Request adapters.Request
	// Afresh carries [adapters.Afresh] to the worker.
	Afresh bool `json:",omitzero"`
}

// description tells a worker which site a crawl reads.
type description struct {
	Site         config.Site
	Traits       adapters.Traits
	Version      string
	AllowPrivate bool
	// SignedIn is set when the coordinator has a token or cookie for the site.
	SignedIn bool
}

type operation string

const (
	opJoin    operation = "join"
	opPulse   operation = "pulse"
	opLeave   operation = "leave"
	opClaim   operation = "claim"
	opResult  operation = "result"
	opAcquire operation = "acquire"
	opSent    operation = "sent"
	opDone    operation = "done"
	opNotice  operation = "notice"
)

// call is a worker's message to a coordinator.
type call struct {
	Op      operation
	Session string
	Job     uint64 `json:",omitzero"`
	// Ticket numbers a claim or a permit within its session.
	Ticket uint64 `json:",omitzero"`

	Claim  *fetch.Claim  `json:",omitzero"`
	Report *fetch.Report `json:",omitzero"`
	Sent   bool          `json:",omitzero"`

	// Text is a notice, or why a job failed.
	Text     string `json:",omitzero"`
	BadInput bool   `json:",omitzero"`
	// part is the piece of an encoded page that begins at Offset, of Size in all.
	// It follows the JSON, after a line break.
	Offset, Size int `json:",omitzero"`
	part         []byte
}

// answer is a coordinator's reply to a call.
type answer struct {
	// Over says that the session has ended, and Refused that the job is not its own.
	Over, Refused bool         `json:",omitzero"`
	Description   *description `json:",omitzero"`
}

func (c *call) encode() ([]byte, error) {
	data, err := json.Marshal(c)
	return append(append(data, '\n'), c.part...), err
}

func decodeCall(data []byte) (c call, err error) {
	data, c.part, _ = bytes.Cut(data, []byte("\n"))
	err = json.Unmarshal(data, &c)
	return c, err
}

// openQueue creates the queue unless it exists, so that any process can start first.
func openQueue(ctx context.Context, js jetstream.JetStream, pulse time.Duration) (jetstream.Consumer, error) {
	consumer, err := js.Consumer(ctx, streamName, consumerName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = js.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{jobSubject + "*"}, Retention: jetstream.WorkQueuePolicy, MaxAge: queueLife,
		})
		if err == nil || errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			err = jetstream.ErrConsumerNotFound
		}
	}
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		consumer, err = js.CreateOrUpdateConsumer(ctx, streamName, jetstream.ConsumerConfig{
			Durable: consumerName, AckWait: leasePulses * pulse, MaxAckPending: -1, MaxWaiting: 4096,
		})
	}
	switch {
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return nil, badinput.Errorf("the NATS server offers no JetStream; start it with -js, or enable JetStream for this account")
	case err != nil:
		return nil, fmt.Errorf("cannot open the job queue on NATS: %w", err)
	}
	return consumer, nil
}
