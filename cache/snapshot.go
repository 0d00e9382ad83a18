package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// View says as whom a site is read. A token can change what any page shows.
type View string

// The views. The zero View is not known, and fits both.
const (
	Anonymous View = "anonymous"
	SignedIn  View = "signed-in"
)

// longestIdle is how long a crawl may lie before new pages no longer fit with its own.
const longestIdle = 7 * 24 * time.Hour

// ErrIdle is wrapped by the error for a page that would extend a crawl which has
// lain idle for over a week. See [Cache.StartAnew].
var ErrIdle = errors.New("has lain idle for over a week")

// View is the folder's view, and zero if that is not known. In a folder of release
// 0.1 it shows in whose allowance was spent on host, if that has a limit.
func (c *Cache) View(host string) View {
	if view := c.Info().View; view != "" {
		return view
	}
	anonymous, _ := c.Get("pace/" + host)
	signedIn, _ := c.Get("pace/" + host + "/signed-in")
	switch {
	case signedIn != nil:
		return SignedIn
	case anonymous != nil:
		return Anonymous
	}
	return ""
}

// SetView records the folder's view.
func (c *Cache) SetView(view View) error {
	if c.Info().View == view {
		return nil
	}
	return c.updateInfo(func(info *Info) { info.View = view })
}

// checkIdle returns an [ErrIdle] if every page is over a week old.
func (c *Cache) checkIdle() error {
	if time.Since(c.Info().Began) <= longestIdle {
		return nil
	}
	var newest time.Time
	errRecent := errors.New("a recent page")
	_, err := c.eachPage(func(_ adapters.Request, page adapters.Page) error {
		if page.Fetched.After(newest) {
			newest = page.Fetched
		}
		if time.Since(newest) <= longestIdle {
			return errRecent
		}
		return nil
	})
	if errors.Is(err, errRecent) || err == nil && newest.IsZero() {
		return nil
	} else if err != nil {
		return c.failure(err)
	}
	return badinput.Errorf("the crawl in %s %w (since %s), and this run needs pages that it lacks. Old and new pages would describe no one moment: "+
		"give a new --dir, or ask only what the old pages answer", c.folder.dir, ErrIdle, newest.Format(time.DateOnly))
}

// StartAnew closes the folder, moves it to a name with its date, and opens an
// empty one in its place. Purged accounts stay purged in both.
func (c *Cache) StartAnew() (fresh *Cache, keptIn string, err error) {
	if err := c.Close(); err != nil {
		return nil, "", err
	}
	dir := c.folder.dir
	dated := dir + "-" + c.info.Began.Format(time.DateOnly)
	keptIn = dated
	for n := 2; ; n++ {
		if _, err := os.Lstat(keptIn); errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return nil, "", unwritable(dir, err)
		}
		keptIn = fmt.Sprint(dated, "-", n)
	}
	if err := os.Rename(dir, keptIn); err != nil {
		return nil, "", unwritable(dir, err)
	}
	if fresh, err = Open(dir, c.info.Site); err != nil {
		return nil, "", err
	}
	for id := range c.purged {
		fresh.purged[id] = true
		if err := fresh.store.put(accountKey(purgedPrefix, id, 0), nil); err != nil {
			return nil, "", errors.Join(fresh.failure(err), fresh.Close())
		}
	}
	return fresh, keptIn, nil
}
