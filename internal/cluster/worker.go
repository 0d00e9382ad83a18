package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/wait"
)

// DefaultConnections is how many pages a worker fetches at once, unless told.
const DefaultConnections = 256

// Worker fetches pages for any coordinator on its NATS server. Its zero value works.
type Worker struct {
	// Connections is the most pages that it works on, and so the most requests
	// that it has open, at once.
	Connections int
	// AllowPrivate lets it fetch from a private address that it is sent. Those
	// that a crawl discovers also need the coordinator's leave.
	AllowPrivate bool
	// Secrets are its own tokens and cookies. It reads no variable that a
	// coordinator names.
	Secrets []Secret
	// Notice hears what the worker is doing. It may be nil.
	Notice func(string)

	pulse      time.Duration
	firstRetry time.Duration
}

// Secret is a token or cookie for the site at one origin.
type Secret struct {
	Origin *url.URL
	Value  string
}

// ParseSecret reads a binding of the form URL=VARIABLE.
func ParseSecret(binding string) (Secret, error) {
	address, variable, _ := strings.Cut(binding, "=")
	origin, err := config.ParseBaseURL(address)
	if err != nil || variable == "" {
		return Secret{}, badinput.Errorf("--token-for takes a site's address and a variable's name, as in https://api.github.com=GITHUB_TOKEN")
	}
	value, err := fetch.Options{}.Secret(variable)
	if err == nil && value == "" {
		// The name is not repeated: it may be the token itself.
		err = badinput.Errorf("--token-for %s names a variable that is not set", address)
	}
	return Secret{origin, value}, err
}

// shift is one run of a worker.
type shift struct {
	Worker
	conn    *nats.Conn
	running sync.WaitGroup

	mu       sync.Mutex
	sessions map[string]*session // by crawl
}

// Run works until ctx ends, and then hands back the jobs that it holds.
func (w Worker) Run(ctx context.Context, conn *nats.Conn) error {
	w.Connections, w.pulse = cmp.Or(w.Connections, DefaultConnections), cmp.Or(w.pulse, defaultPulse)
	if w.Notice == nil {
		w.Notice = func(string) {}
	}
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	queue, err := openQueue(ctx, js, w.pulse)
	if err != nil {
		return err
	}
	w.Notice("Ready to fetch.")
	ctx, cancel := context.WithCancel(ctx)
	s := &shift{Worker: w, conn: conn, sessions: map[string]*session{}}
	defer s.running.Wait()
	defer cancel()
	for busy := make(chan struct{}, w.Connections); ctx.Err() == nil; {
		if conn.IsClosed() {
			return errors.Join(errors.New("the connection to NATS is closed"), conn.LastError())
		}
		if s.pull(ctx, queue, busy) != nil && wait.For(ctx, w.pulse/4) == nil {
			// The server may have come back without its store.
			_, _ = openQueue(ctx, js, w.pulse)
		}
	}
	return nil
}

// pull takes only as many jobs as there is room for, so that none waits here
// while another worker is idle.
func (s *shift) pull(ctx context.Context, queue jetstream.Consumer, busy chan struct{}) error {
	select {
	case busy <- struct{}{}:
		<-busy
	case <-ctx.Done():
		return nil
	}
	batch, err := queue.Fetch(cap(busy)-len(busy), jetstream.FetchMaxWait(s.pulse))
	if err != nil {
		return err
	}
	for message := range batch.Messages() {
		busy <- struct{}{}
		s.running.Go(func() {
			defer func() { <-busy }()
			s.work(ctx, message)
		})
	}
	return batch.Error()
}

// work does one job. The queue is done with it once the coordinator has heard
// the claim: from then on it is the coordinator that hands it to another.
func (s *shift) work(ctx context.Context, message jetstream.Msg) {
	var j job
	if json.Unmarshal(message.Data(), &j) != nil || message.Subject() != jobSubject+j.Crawl {
		_ = message.Term()
		return
	}
	session := s.sessionFor(ctx, j.Crawl)
	mine := session.claim(j.ID)
	if ctx.Err() != nil {
		_ = message.Nak()
		return
	}
	_ = message.Ack() // if it is lost, the job comes again and its claim is refused
	if mine {
		session.fetch(j)
	}
}

func (s *shift) sessionFor(ctx context.Context, crawl string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.sessions[crawl]; known != nil && known.ctx.Err() == nil {
		return known
	}
	fresh := newSession(ctx, s, crawl)
	s.sessions[crawl] = fresh
	s.running.Go(func() {
		fresh.run()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.sessions[crawl] == fresh {
			delete(s.sessions, crawl)
		}
	})
	return fresh
}
