package cache

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Purge deletes a crawl folder, even a damaged one. Files that are not the
// crawl's stay, and the folder with them.
func Purge(dir string) error {
	f, err := findFolder(dir)
	if err != nil {
		return err
	}
	// The description goes last, so that a purge that was cut short can be repeated.
	for _, name := range []string{newStoreName, oldStoreName, storeName, studiesName, lastRunName, infoName} {
		if err := os.RemoveAll(f.path(name)); err != nil {
			f.release()
			return unwritable(dir, err)
		}
	}
	f.release()
	if err := os.Remove(f.path(lockName)); err != nil {
		return unwritable(dir, err)
	}
	_ = os.Remove(dir) // fails if it is not empty
	return nil
}

// PurgeAccount deletes an account, named by its id or handle, from every page of
// a crawl folder, and returns how many pages showed it. Only its id stays, so
// that it reads as opted out from then on. The store is written anew, since
// deleting from it would leave the bytes on disk.
func PurgeAccount(dir, account string) (pages int, err error) {
	c, err := OpenExisting(dir)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	ids, err := c.idsOf(account)
	if err != nil {
		return 0, c.failure(err)
	}
	if len(ids) == 0 {
		return 0, badinput.Errorf("the crawl folder %s holds no account %q; give its id as crawlsample cache export shows it", dir, account)
	}
	for id := range c.purged {
		ids[id] = true
	}
	f := c.folder
	if err := f.dropStudies(); err != nil {
		return 0, unwritable(dir, err)
	}
	fresh, err := openStore(f.path(newStoreName))
	if err != nil {
		return 0, c.failure(err)
	}
	pages, err = c.copyWithout(ids, fresh)
	if err = errors.Join(err, fresh.close(), c.store.close()); err == nil {
		err = os.Rename(f.path(storeName), f.path(oldStoreName))
	}
	return pages, c.failure(errors.Join(err, f.finishSwap()))
}

// idsOf finds the accounts that go by a name. An id comes before a handle.
func (c *Cache) idsOf(account string) (purgedSet, error) {
	isID, named := c.purged[account], purgedSet{}
	handle := strings.TrimPrefix(account, "@")
	match := func(p *adapters.Profile, asked string) {
		isID = isID || p.ID == account
		if p.ID != "" && (asked == account || handle != "" && strings.EqualFold(p.Fields.Get("handle").Text, handle)) {
			named[strings.Clone(p.ID)] = true
		}
	}
	_, err := c.eachPage(func(req adapters.Request, page adapters.Page) error {
		isID = isID || req.ID == account && req.Kind != adapters.KindProfile
		match(&page.Profile, req.ID)
		for _, chunk := range page.Chunks {
			for i := range chunk.Entries {
				match(&chunk.Entries[i], "")
			}
		}
		return nil
	})
	if account == "" {
		return nil, err
	}
	if isID {
		return c.withAlias(account), err
	}
	return named, err
}

// withAlias adds the id to which a profile request for this one led, if any.
func (c *Cache) withAlias(id string) purgedSet {
	ids := purgedSet{id: true}
	var page adapters.Page
	if found, _ := c.store.get(pageKey(&adapters.Request{ID: id}), decodeInto(&page)); found && page.Profile.ID != "" {
		ids[page.Profile.ID] = true
	}
	return ids
}

// copyWithout leaves damaged records behind too, as they may hold the account.
func (c *Cache) copyWithout(ids purgedSet, to *store) (pages int, err error) {
	for id := range ids {
		err = errors.Join(err, to.put(accountKey(purgedPrefix, id, 0), nil))
	}
	copyIf := func(prefix byte, keep func(key, record []byte) []byte) error {
		return c.store.each(prefix, func(item *badger.Item) error {
			err := unpack(item, func(record []byte) error {
				if record = keep(item.Key(), record); record == nil {
					return nil
				}
				return to.put(item.KeyCopy(nil), record)
			})
			if errors.Is(err, ErrDamaged) {
				return nil
			}
			return err
		})
	}
	err = errors.Join(err,
		copyIf(pagePrefix, func(key, record []byte) []byte {
			page, err := DecodePage(record)
			switch {
			case err != nil:
				return nil
			case ids[requestOf(key).ID] || ids[page.Profile.ID]:
				pages++
				return nil
			case ids.scrub(&page):
				pages++
				return AppendPage(nil, &page)
			}
			return record
		}),
		copyIf(answerPrefix, func(key, record []byte) []byte { return unless(ids[requestOf(key).ID], record) }),
		copyIf(valuePrefix, func(key, record []byte) []byte { return unless(!bytes.HasPrefix(key, valueKey("pace/")), record) }),
	)
	return pages, err
}

func unless(drop bool, record []byte) []byte {
	if drop {
		return nil
	}
	return record
}

// purgedSet holds the ids of purged accounts.
type purgedSet map[string]bool

func optedOut(id string) adapters.Profile { return adapters.Profile{ID: id, Wall: adapters.OptedOut} }

// scrub turns the purged accounts on a page into walls, and reports whether
// there was anything to remove.
func (ids purgedSet) scrub(page *adapters.Page) (changed bool) {
	if len(ids) == 0 {
		return false
	}
	if ids[page.Profile.ID] {
		*page = adapters.Page{Profile: optedOut(page.Profile.ID), Fetched: page.Fetched}
		return true
	}
	page.Chunks = slices.Clone(page.Chunks) // the site may share its own
	for i := range page.Chunks {
		entries := slices.Clone(page.Chunks[i].Entries)
		for j, entry := range entries {
			if ids[entry.ID] {
				changed = changed || entry.Wall != adapters.OptedOut
				// In an index of posts, each entry has its post beside it.
				if entries[j] = optedOut(entry.ID); j < len(page.Feed.Posts) {
					page.Feed.Posts = slices.Clone(page.Feed.Posts)
					page.Feed.Posts[j] = adapters.Post{}
				}
			}
		}
		page.Chunks[i].Entries = entries
	}
	return changed
}
