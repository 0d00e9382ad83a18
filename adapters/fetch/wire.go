package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/http/httpguts"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Only longBodies replies at a time may grow past longBody, which bounds the
// memory that endless replies can take.
const (
	longBody   = 1 << 20
	longBodies = 2
)

var errTooLong = fmt.Errorf("the reply is longer than %d MiB", MaxBody>>20)

// wire sends single requests through colly.
type wire struct {
	*transport
	header   http.Header
	timeout  time.Duration
	requests *atomic.Int64
	// collectors are pooled because colly keeps a request's context in its collector.
	collectors sync.Pool
	long       chan struct{}
	sockets    chan struct{}
}

func newWire(site config.Site, base *url.URL, policy Policy, o Options) (*wire, error) {
	agent := "crawlsample/" + cmp.Or(strings.TrimPrefix(o.Version, "v"), "dev") + " (" + cmp.Or(site.Contact, "no contact given") + ")"
	if !httpguts.ValidHeaderFieldValue(agent) {
		return nil, badinput.Errorf("the contact must be one line: an e-mail address or a URL")
	}
	w := &wire{
		transport: newTransport(base, policy.Credentials, o),
		header:    http.Header{},
		timeout:   cmp.Or(site.Timeout, defaultTimeout),
		requests:  o.Requests,
		long:      make(chan struct{}, longBodies),
		sockets:   make(chan struct{}, socketShare()),
	}
	copyHeader(w.header, policy.Header)
	w.header.Set("User-Agent", agent)

	// NewCollector would let COLLY_* variables overrule these settings.
	model := &colly.Collector{}
	model.Init()
	model.AllowURLRevisit = true
	model.ParseHTTPErrorResponse = true
	model.MaxBodySize = 0 // it would cut silently; see meteredBody
	model.SetClient(&http.Client{
		Transport:     w.transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	w.collectors.New = func() any {
		c := &collector{Collector: model.Clone()}
		c.OnResponse(func(r *colly.Response) { c.reply = r })
		return c
	}
	return w, nil
}

func copyHeader(to, from http.Header) {
	for name, values := range from {
		to[http.CanonicalHeaderKey(name)] = values
	}
}

type collector struct {
	*colly.Collector
	reply *colly.Response
}

// trip is one request and its reply.
type trip struct {
	wire     *wire
	call     *call
	permit   Permit
	written  atomic.Bool
	answered time.Time
	long     bool
	cookies  string
}

type tripKey struct{}

func tripOf(r *http.Request) *trip {
	t, _ := r.Context().Value(tripKey{}).(*trip)
	return t
}

func (w *wire) begin(call *call, permit Permit) *trip {
	return &trip{wire: w, call: call, permit: permit}
}

func (t *trip) end() {
	if t.long {
		<-t.wire.long
	}
}

func (t *trip) wroteHeaders() {
	if !t.written.Swap(true) {
		t.wire.requests.Add(1)
		t.permit.Sent()
	}
}

func (t *trip) send(ctx context.Context, target *url.URL, body []byte) (*Response, error) {
	select {
	case t.wire.sockets <- struct{}{}:
		defer func() { <-t.wire.sockets }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, t.wire.timeout)
	defer cancel()
	header := maps.Clone(t.wire.header)
	method, content := http.MethodGet, io.Reader(nil)
	if body != nil {
		method, content = http.MethodPost, bytes.NewReader(body)
		header.Set("Content-Type", "application/json")
	}
	copyHeader(header, t.call.Header)

	c, _ := t.wire.collectors.Get().(*collector)
	defer t.wire.collectors.Put(c)
	c.Context = httptrace.WithClientTrace(context.WithValue(ctx, tripKey{}, t), &httptrace.ClientTrace{WroteHeaders: t.wroteHeaders})
	err := c.Request(method, target.String(), content, nil, header)
	reply := c.reply
	c.reply, c.Context = nil, nil
	if err != nil {
		return nil, err
	}
	return &Response{URL: target, Status: reply.StatusCode, Header: *reply.Headers, Body: reply.Body}, nil
}

// receive puts the limits on a reply's body before colly reads it.
func (t *trip) receive(ctx context.Context, reply *http.Response) error {
	t.answered = time.Now()
	// Otherwise colly unpacks .gz files itself, where no limit would count the bytes.
	reply.Uncompressed = true
	if t.call.WantBody != nil && !t.call.WantBody(reply.Header) && (reply.ContentLength < 0 || reply.ContentLength > 4096) {
		err := reply.Body.Close()
		reply.Body = http.NoBody
		return err
	}
	if reply.ContentLength > MaxBody {
		return errors.Join(errTooLong, reply.Body.Close())
	}
	reply.Body = &meteredBody{ReadCloser: reply.Body, trip: t, cancelled: ctx.Done()}
	return nil
}

// meteredBody fails a body that is too long, rather than cutting it.
type meteredBody struct {
	io.ReadCloser
	trip      *trip
	cancelled <-chan struct{}
	size      int
}

func (b *meteredBody) Read(p []byte) (int, error) {
	if b.size > longBody && !b.trip.long {
		select {
		case b.trip.wire.long <- struct{}{}:
			b.trip.long = true
		case <-b.cancelled:
			return 0, context.DeadlineExceeded
		}
	}
	n, err := b.ReadCloser.Read(p)
	if b.size += n; b.size > MaxBody {
		return n, errTooLong
	}
	return n, err
}
