package bluesky

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/config"
)

const (
	// plcDirectory registers the public network's accounts. Any other base URL is asked for its own.
	plcDirectory = "https://plc.directory"
	plcBucket    = "plc"
	// exportSize is a quarter of what the directory allows. Accounts that signed up
	// together are alike, so many small windows tell more than a few large ones.
	exportSize = 250
)

// The directory's source states no figure for its limit. This one is cautious.
var plcLimit = fetch.Limit{Bucket: plcBucket, Rate: config.Rate{Count: 500, Per: 5 * time.Minute}}

var index = adapters.Index{
	Kind: adapters.KeyedIndex, PageSize: exportSize,
	Covers: "every account in the PLC directory, isolated ones too, but not the few with a did:web",
}

// directory reads a PLC directory's log of operations (did:plc, "Bulk Export").
// An account's key is the sequence number of its first operation. A directory
// from before 2026 has no such numbers, and there it is the time of that
// operation, in milliseconds from the log's start.
type directory struct {
	client *fetch.Client
	url    string
	// first is the log's first operation, once that has been read.
	first atomic.Pointer[operation]
}

// operation is one line of the log.
type operation struct {
	Seq       *int64
	DID       string
	CreatedAt time.Time
	Operation struct {
		Type string
		// Prev is null in the one operation that creates the DID.
		Prev *string
	}
}

func (op *operation) row(key int64) indexing.Row {
	if op.Operation.Prev != nil {
		return indexing.Row{Key: key}
	}
	return indexing.Row{Key: key, Entry: adapters.Profile{ID: op.DID}}
}

func (d *directory) read(ctx context.Context, keys adapters.Span) (adapters.Chunk, error) {
	if d.first.Load() == nil {
		log, err := d.export(ctx, "0", 1)
		if err != nil {
			return adapters.Chunk{}, err
		}
		if len(log) == 0 {
			return adapters.Chunk{}, indexing.Unlike("the PLC directory is empty")
		}
		d.first.Store(&log[0])
	}
	if first := d.first.Load(); first.Seq == nil {
		return d.byTime(ctx, keys, first.CreatedAt)
	}
	return d.bySequence(ctx, keys)
}

func (d *directory) bySequence(ctx context.Context, keys adapters.Span) (adapters.Chunk, error) {
	count := int(max(1, min(keys.Len(), exportSize)))
	log, err := d.export(ctx, strconv.FormatInt(max(keys.From-1, 0), 10), count)
	if err != nil {
		return adapters.Chunk{}, err
	}
	rows := make([]indexing.Row, len(log))
	for k, op := range log {
		if op.Seq == nil {
			return adapters.Chunk{}, indexing.Unlike("an operation in the PLC directory has no sequence number")
		}
		rows[k] = op.row(*op.Seq)
	}
	return indexing.Window(keys, rows, len(log) >= count)
}

func (d *directory) byTime(ctx context.Context, keys adapters.Span, start time.Time) (adapters.Chunk, error) {
	if keys.From > time.Since(start).Milliseconds()+(24*time.Hour).Milliseconds() {
		return adapters.Chunk{}, nil
	}
	after := start.Add(time.Duration(keys.From-1) * time.Millisecond)
	log, err := d.export(ctx, after.UTC().Format("2006-01-02T15:04:05.000Z"), exportSize)
	if err != nil {
		return adapters.Chunk{}, err
	}
	rows := make([]indexing.Row, len(log))
	for k, op := range log {
		rows[k] = op.row(op.CreatedAt.Sub(start).Milliseconds())
	}
	more := len(rows) >= exportSize
	if more {
		// The page may end inside a millisecond, which is then left for the next.
		last := rows[len(rows)-1].Key
		rows = rows[:slices.IndexFunc(rows, func(row indexing.Row) bool { return row.Key == last })]
		if len(rows) == 0 || rows[len(rows)-1].Key < keys.From && last < keys.To {
			return adapters.Chunk{}, indexing.Unlike("the PLC directory has a whole page of operations at one time")
		}
	}
	return indexing.Window(keys, rows, more)
}

// export reads the operations after a cursor. The reply is JSON lines, and at the
// log's end it is empty.
func (d *directory) export(ctx context.Context, after string, count int) (log []operation, err error) {
	query := url.Values{"after": {after}, "count": {strconv.Itoa(count)}}
	request := fetch.Request{URL: d.url + "/export?" + query.Encode(), Endpoint: "export", Bucket: plcBucket}
	err = indexing.Fetch(ctx, d.client, request, func(reply *fetch.Response) error {
		log = nil
		for lines := json.NewDecoder(bytes.NewReader(reply.Body)); lines.More(); {
			var op operation
			if lines.Decode(&op) != nil || op.Operation.Type == "" || !didSyntax.MatchString(op.DID) {
				return indexing.NotIndex(reply)
			}
			log = append(log, op)
		}
		if reply.Status != http.StatusOK || len(log) == 0 && !strings.Contains(reply.Header.Get("Content-Type"), "json") {
			return indexing.NotIndex(reply)
		}
		return nil
	})
	return log, err
}
