package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/crawlsample/crawlsample/adapters"
)

// Stats counts what a crawl folder holds.
type Stats struct {
	Pages int `json:"pages"`
	// PostPages is the part of Pages that holds posts.
	PostPages int `json:"post_pages"`
	// Nodes counts the downloaded nodes: those whose own profile or list was read.
	Nodes   int `json:"nodes_downloaded"`
	Answers int `json:"answers"`
	Purged  int `json:"purged"`
	Damaged int `json:"damaged"`
	// Bytes is the size on disk.
	Bytes int64 `json:"bytes"`
	// From and To are when the first and the last page were fetched.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// Stats reads every page, and so also finds the damaged ones.
func (c *Cache) Stats() (Stats, error) {
	stats := Stats{Purged: len(c.purged)}
	nodes := map[string]bool{}
	damaged, err := c.eachPage(func(req adapters.Request, page adapters.Page) error {
		stats.Pages++
		switch id := req.ID; req.Kind {
		case adapters.KindProfile, adapters.KindList:
			if page.Profile.ID != "" && page.Profile.ID != id {
				id = strings.Clone(page.Profile.ID)
			}
			nodes[id] = true
		case adapters.KindPosts:
			stats.PostPages++
		default:
		}
		if stats.From.IsZero() || page.Fetched.Before(stats.From) {
			stats.From = page.Fetched
		}
		if page.Fetched.After(stats.To) {
			stats.To = page.Fetched
		}
		return nil
	})
	stats.Nodes, stats.Damaged = len(nodes), damaged
	err = errors.Join(err, c.store.each(answerPrefix, func(*badger.Item) error { stats.Answers++; return nil }))
	stats.Bytes = c.store.size()
	return stats, c.failure(err)
}

// size leaves out the logs that are open, which are mostly holes.
func (s *store) size() (bytes int64) {
	var openLog int64
	_ = eachFile(s.dir, func(path string, info fs.FileInfo) error {
		switch filepath.Ext(path) {
		case ".sst":
			bytes += info.Size()
		case ".vlog":
			bytes, openLog = bytes+openLog, info.Size()
		}
		return nil
	})
	return bytes
}

// Pages visits every page, an account's pages together. The requests lack Ref
// and IDs. If any record is damaged it visits the others, and then fails with
// [ErrDamaged]. visit must not use the cache.
func (c *Cache) Pages(visit func(adapters.Request, adapters.Page) error) error {
	damaged, err := c.eachPage(visit)
	if err == nil && damaged > 0 {
		return c.failure(fmt.Errorf("%w in place of %d of its pages; run the crawl again to fetch them", ErrDamaged, damaged))
	}
	return err
}

func (c *Cache) eachPage(visit func(adapters.Request, adapters.Page) error) (damaged int, err error) {
	err = c.store.each(pagePrefix, func(item *badger.Item) error {
		var page adapters.Page
		if unpack(item, decodeInto(&page)) == nil {
			return visit(requestOf(item.Key()), page)
		}
		damaged++
		return nil
	})
	return damaged, err
}

func decodeInto(page *adapters.Page) func([]byte) error {
	return func(record []byte) (err error) {
		*page, err = DecodePage(record)
		return err
	}
}
