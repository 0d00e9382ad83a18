package cache

import (
	"errors"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/crawlsample/crawlsample/adapters"
)

// pageHeader begins every encoded page, so that an empty or zeroed record can
// never be read as an empty list.
const pageHeader = 0xC1

// cutHeader takes its place where the page ends with each chunk's Rest.
const cutHeader = 0xC2

// ErrDamaged says that a record is not a whole page.
var ErrDamaged = errors.New("damaged record")

// AppendPage encodes a page as varints and length-prefixed texts, in the order
// of the page's fields. [adapters.Chunk.Numbers] is left out: it has a meaning
// only beside a graph in memory.
func AppendPage(buf []byte, page *adapters.Page) []byte {
	header, counts := byte(pageHeader), len(page.Profile.Counts)
	for _, chunk := range page.Chunks {
		if chunk.Rest != (adapters.Span{}) {
			header = cutHeader
		}
		for i := range chunk.Entries {
			counts += len(chunk.Entries[i].Counts)
		}
	}
	e := encoder(append(buf, header))
	e.number(counts)
	e.time(page.Fetched)
	e.profile(&page.Profile)
	e.number(len(page.Chunks))
	for _, chunk := range page.Chunks {
		e.number(chunk.List)
		e.text(chunk.Next)
		e.number(chunk.Total)
		e.number(len(chunk.Entries))
		for i := range chunk.Entries {
			e.profile(&chunk.Entries[i])
		}
	}
	e.feed(&page.Feed)
	e.number(page.Totals.Accounts)
	e.number(page.Totals.ActiveMonth)
	for i := 0; header == cutHeader && i < len(page.Chunks); i++ {
		e.span(page.Chunks[i].Rest)
	}
	return e
}

type encoder []byte

func (e *encoder) long(n int64)  { *e = protowire.AppendVarint(*e, protowire.EncodeZigZag(n)) }
func (e *encoder) number(n int)  { e.long(int64(n)) }
func (e *encoder) text(s string) { e.number(len(s)); *e = append(*e, s...) }

func (e *encoder) span(s adapters.Span) { e.long(s.From); e.long(s.To) }

func (e *encoder) time(t time.Time) {
	e.long(t.Unix())
	e.number(t.Nanosecond())
}

func (e *encoder) profile(p *adapters.Profile) {
	e.text(p.ID)
	e.text(p.Ref)
	e.text(p.Host)
	e.number(int(p.Wall))
	e.number(len(p.Counts))
	for _, count := range p.Counts {
		e.number(count)
	}
	e.text(string(p.Fields))
}

func (e *encoder) feed(feed *adapters.Feed) {
	e.number(len(feed.Posts))
	for _, post := range feed.Posts {
		e.text(post.Text)
		e.time(post.Date)
		e.text(post.Lang)
		e.number(int(protowire.EncodeBool(post.Reply)))
	}
	e.time(feed.Oldest)
	e.text(feed.Next)
}

// DecodePage reverses [AppendPage], with times in UTC. All the page's texts are
// parts of one copy of data, so whoever keeps one for long should clone it.
func DecodePage(data []byte) (page adapters.Page, err error) {
	if len(data) == 0 || data[0] != pageHeader && data[0] != cutHeader {
		return page, ErrDamaged
	}
	d := decoder{data: data, texts: string(data), at: 1}
	d.counts = slab[int](&d, 1)
	page.Fetched = d.time()
	d.profile(&page.Profile)
	page.Chunks = slab[adapters.Chunk](&d, 4)
	for i := range page.Chunks {
		chunk := &page.Chunks[i]
		chunk.List, chunk.Next, chunk.Total = d.number(), d.text(), d.number()
		chunk.Entries = slab[adapters.Profile](&d, 6)
		for j := range chunk.Entries {
			d.profile(&chunk.Entries[j])
		}
	}
	d.feed(&page.Feed)
	page.Totals = adapters.Totals{Accounts: d.number(), ActiveMonth: d.number()}
	for i := 0; data[0] == cutHeader && i < len(page.Chunks); i++ {
		page.Chunks[i].Rest = d.span()
	}
	if d.broken || d.at != len(data) {
		return adapters.Page{}, ErrDamaged
	}
	return page, nil
}

// decoder gives only zeros once it has met damage.
type decoder struct {
	data   []byte
	texts  string
	at     int
	counts []int
	broken bool
}

func (d *decoder) fail() { d.broken, d.at = true, len(d.data) }

func (d *decoder) long() int64 {
	value, size := protowire.ConsumeVarint(d.data[d.at:])
	if size < 0 {
		d.fail()
		return 0
	}
	d.at += size
	return protowire.DecodeZigZag(value)
}

func (d *decoder) number() int { return int(d.long()) }

// length reads a number that must lie between 0 and most.
func (d *decoder) length(most int) int {
	n := d.number()
	if n < 0 || n > most {
		d.fail()
		return 0
	}
	return n
}

// slab reads a length and allocates that many items, if the rest of the data
// can hold them at itemSize bytes each.
func slab[T any](d *decoder, itemSize int) []T {
	if n := d.length((len(d.data) - d.at) / itemSize); n > 0 {
		return make([]T, n)
	}
	return nil
}

func (d *decoder) text() string {
	n := d.number()
	if n < 0 || n > len(d.data)-d.at {
		d.fail()
		return ""
	}
	d.at += n
	return d.texts[d.at-n : d.at]
}

func (d *decoder) span() adapters.Span { return adapters.Span{From: d.long(), To: d.long()} }

func (d *decoder) time() time.Time { return time.Unix(d.long(), int64(d.length(1e9-1))).UTC() }

func (d *decoder) profile(p *adapters.Profile) {
	p.ID, p.Ref, p.Host, p.Wall = d.text(), d.text(), d.text(), adapters.Wall(d.length(255))
	if n := d.length(len(d.counts)); n > 0 {
		p.Counts, d.counts = d.counts[:n:n], d.counts[n:]
		for i := range p.Counts {
			p.Counts[i] = d.number()
		}
	}
	p.Fields = adapters.Fields(d.text())
}

func (d *decoder) feed(feed *adapters.Feed) {
	feed.Posts = slab[adapters.Post](d, 5)
	for i := range feed.Posts {
		feed.Posts[i] = adapters.Post{Text: d.text(), Date: d.time(), Lang: d.text(), Reply: d.number() != 0}
	}
	feed.Oldest, feed.Next = d.time(), d.text()
}
