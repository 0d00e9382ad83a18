// Package cache keeps a crawl folder: one snapshot of one site, as parsed pages.
//
// Invariants:
//   - A stored page is whole, and a failure that may pass is never stored.
//   - A page is stored before its caller sees it, and is seen as a replay would
//     see it.
//   - A page that [outage] has put in doubt is fetched again.
//   - The pages are one view of one moment: see [View] and [ErrIdle].
//   - A damaged record is never read as a page.
//   - One process at a time has a folder open.
package cache

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Cache is an open crawl folder. It is safe for concurrent use.
type Cache struct {
	folder *folder
	store  *store
	purged purgedSet

	// mu guards info.Doubts, which changes during a crawl.
	mu   sync.Mutex
	info Info
}

// Open opens the crawl folder of a site, and creates it if need be. A folder
// that holds another site's pages is refused.
func Open(dir string, site config.Identity) (*Cache, error) {
	f, err := makeFolder(dir)
	if err != nil {
		return nil, err
	}
	site = site.WithoutSecrets()
	fresh := Info{Format: Format, Site: site, Began: time.Now().UTC().Truncate(time.Second)}
	if !f.has(infoName) {
		if err := f.writeInfo(fresh); err != nil {
			f.release()
			return nil, err
		}
	}
	c, err := open(f)
	if err != nil {
		return nil, err
	}
	switch held := c.info.Site; {
	case c.Empty():
		c.info = fresh
		err = f.writeInfo(fresh)
	case held.Name != site.Name:
		err = badinput.Errorf("the crawl folder %s was made for another site (%s, not %s); choose another with --dir", dir, held.Name, site.Name)
	case held.Rules != site.Rules:
		err = badinput.Errorf("the crawl folder %s was made for another site file: its pages were read with other links, lists or fields; choose another with --dir, or run crawlsample cache purge %s", dir, dir)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// OpenExisting opens a crawl folder, whatever its site.
func OpenExisting(dir string) (*Cache, error) {
	f, err := findFolder(dir)
	if err != nil {
		return nil, err
	}
	return open(f)
}

// open takes over the folder's lock.
func open(f *folder) (c *Cache, err error) {
	defer func() {
		if err != nil {
			f.release()
		}
	}()
	c = &Cache{folder: f, purged: purgedSet{}}
	if c.info, err = f.readInfo(); err != nil {
		return nil, err
	}
	if err := f.finishSwap(); err != nil {
		return nil, unwritable(f.dir, err)
	}
	if c.store, err = openStore(f.path(storeName)); errors.Is(err, errStoreDamaged) {
		return nil, f.damaged(err)
	} else if err != nil {
		return nil, c.failure(err)
	}
	return c, c.store.each(purgedPrefix, func(item *badger.Item) error {
		c.purged[requestOf(item.Key()).ID] = true
		return nil
	})
}

func (c *Cache) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("crawl folder %s: %w", c.folder.dir, err)
}

// Empty reports whether the folder holds no page.
func (c *Cache) Empty() bool {
	return c.store.each(pagePrefix, func(*badger.Item) error { return fs.ErrExist }) == nil
}

// Close writes everything to disk and frees the folder for other processes.
func (c *Cache) Close() error {
	defer c.folder.release()
	return c.failure(c.store.close())
}

// Info describes the folder.
func (c *Cache) Info() Info {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.info
}

func (c *Cache) updateInfo(change func(*Info)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.info)
	return c.folder.writeInfo(c.info)
}

// Get returns the value that was put under key, or nil.
func (c *Cache) Get(key string) ([]byte, error) {
	value, _, err := c.get(valueKey(key))
	return value, c.failure(err)
}

// Put keeps a value beside the pages. Purging any account deletes it, since it
// may speak of that account; only the spent allowance stays.
func (c *Cache) Put(key string, value []byte) error {
	return c.failure(c.store.put(valueKey(key), value))
}

// Answer returns what [Cache.KeepAnswer] kept. A damaged answer is missing.
func (c *Cache) Answer(id, key string) (answer []byte, found bool, err error) {
	answer, found, err = c.get(answerKey(id, key))
	if errors.Is(err, ErrDamaged) {
		return nil, false, nil
	}
	return answer, found, c.failure(err)
}

// KeepAnswer keeps something derived from one account, until that is purged.
func (c *Cache) KeepAnswer(id, key string, answer []byte) error {
	return c.failure(c.store.put(answerKey(id, key), answer))
}

func (c *Cache) get(key []byte) (value []byte, found bool, err error) {
	found, err = c.store.get(key, func(record []byte) error {
		value = bytes.Clone(record)
		return nil
	})
	return value, found, err
}
