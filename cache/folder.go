package cache

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/outage"
)

// Format is the version of the crawl folder that this program writes.
const Format = 1

// A crawl folder's own entries. Nothing else in it is ever touched.
const (
	infoName  = "crawlsample.json"
	lockName  = "crawlsample.lock"
	storeName = "pages"
	// A purge builds newStoreName, and moves the old store aside to swap them.
	newStoreName = "pages.new"
	oldStoreName = "pages.old"
)

// Info is what a crawl folder says of itself.
type Info struct {
	Format int             `json:"format"`
	Site   config.Identity `json:"site"`
	// Began is the snapshot's date.
	Began time.Time `json:"began"`
	// Shape records how the site's lists were paged, which a token can change.
	Shape string `json:"shape,omitempty"`
	// View says as whom the pages were read. Release 0.1 did not record it.
	View View `json:"view,omitempty"`
	// Doubts name the stored pages that may be failures in disguise.
	Doubts []outage.Doubt `json:"doubts,omitempty"`
}

// folder is a crawl folder that this process has locked.
type folder struct {
	dir  string
	lock *flock.Flock
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// makeFolder creates dir if need be. A folder that holds the user's own files
// keeps its permissions; what goes into it is private all the same.
func makeFolder(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unwritable(dir, err)
	}
	f := &folder{dir: dir}
	for _, name := range []string{storeName, newStoreName, oldStoreName} {
		if f.has(name) && !f.has(infoName) {
			return nil, badinput.Errorf("%s holds %q but no %s, so it is not a crawl folder; choose another with --dir", dir, name, infoName)
		}
	}
	entries, _ := os.ReadDir(dir)
	if err := f.acquire(); err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		_ = os.Chmod(dir, 0o700) // it may belong to someone else
	}
	return f, nil
}

// findFolder opens a folder that must be a crawl folder already.
func findFolder(dir string) (*folder, error) {
	f := &folder{dir: dir}
	if _, err := os.Stat(f.path(infoName)); errors.Is(err, fs.ErrPermission) {
		return nil, unwritable(dir, err)
	} else if err != nil {
		return nil, badinput.Errorf("%s is not a crawl folder: it has no %s", dir, infoName)
	}
	return f, f.acquire()
}

// acquire takes a lock that ends with the process. Opening its file for writing
// finds a folder that is read-only.
func (f *folder) acquire() error {
	f.lock = flock.New(f.path(lockName), flock.SetFlag(os.O_RDWR|os.O_CREATE))
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return unwritable(f.dir, err)
	case !locked:
		return badinput.Errorf("the crawl folder %s is in use by another crawlsample; wait for it to end, or choose another with --dir", f.dir)
	}
	return nil
}

func (f *folder) release() { _ = f.lock.Close() }

func unwritable(dir string, err error) error {
	return badinput.Errorf("cannot write to the crawl folder %s: %w; make it writable, or choose another with --dir", dir, err)
}

func (f *folder) damaged(cause error) error {
	return badinput.Errorf("cannot open the crawl folder %s: %w; restore it from a copy, or start again after crawlsample cache purge %s", f.dir, cause, f.dir)
}

func (f *folder) readInfo() (info Info, err error) {
	data, err := os.ReadFile(f.path(infoName))
	if err != nil {
		return info, unwritable(f.dir, err)
	}
	// The format counts first: a newer one may have changed everything else.
	err = json.Unmarshal(data, &info)
	if info.Format > Format {
		return info, badinput.Errorf("the crawl folder %s has format %d, and this crawlsample reads up to %d; upgrade crawlsample, or choose another folder with --dir", f.dir, info.Format, Format)
	}
	if err != nil || info.Format < 1 {
		return info, f.damaged(errors.New(infoName + " is damaged"))
	}
	info.Site = info.Site.WithoutSecrets()
	return info, nil
}

// ReadInfo describes a crawl folder without opening it, so also one that is in use.
func ReadInfo(dir string) (Info, error) { return (&folder{dir: dir}).readInfo() }

func (f *folder) writeInfo(info Info) error {
	err := atomicfile.WritePrivate(f.path(infoName), func(w io.Writer) error { return json.NewEncoder(w).Encode(info) })
	if err != nil {
		return unwritable(f.dir, err)
	}
	return nil
}

// finishSwap completes or undoes a purge that was cut short. The old store is
// moved aside only once the new one is whole.
func (f *folder) finishSwap() error {
	if !f.has(storeName) && f.has(oldStoreName) && f.has(newStoreName) {
		if err := os.Rename(f.path(newStoreName), f.path(storeName)); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(f.path(oldStoreName)), os.RemoveAll(f.path(newStoreName)))
}
