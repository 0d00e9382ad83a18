package catalog

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

var unsafeInName = regexp.MustCompile(`[^a-z0-9.]+`)

// folderChoice is what decides which crawl folder a run reads.
type folderChoice struct {
	site     config.Site
	live     Live
	view     cache.View
	settings config.Settings
	note     func(string)
}

// open opens the folder that the user named, or else the site's own. Its first
// view has the plain name, and the other one a folder beside it.
func (c *folderChoice) open() (dir string, folder *cache.Cache, err error) {
	if dir = c.settings.Dir; dir == "" {
		if dir, err = defaultDir(c.site, c.live); err != nil {
			return "", nil, err
		}
		beside := dir + "-" + string(c.view)
		if _, err := cache.ReadInfo(beside); err == nil || !c.settings.Offline && c.holdsOtherView(dir) {
			dir = beside
		}
	}
	folder, err = cache.Open(dir, c.site.Identity())
	return dir, folder, err
}

func (c *folderChoice) holdsOtherView(dir string) bool {
	info, err := cache.ReadInfo(dir)
	if err != nil || info.View != "" {
		return err == nil && info.View != c.view
	}
	folder, err := cache.OpenExisting(dir)
	if err != nil {
		return false // opening it for the run reports why
	}
	defer folder.Close()
	if held := folder.View(fetch.HostName(c.live.Base())); held != "" || folder.Empty() {
		return held != "" && held != c.view
	}
	// These two had a folder for each view already.
	if c.view == cache.Anonymous || c.site.Adapter == "github" || c.site.HTML.CookieEnv != "" {
		return false
	}
	c.note(fmt.Sprintf("The crawl in %s does not say whether it was made with a token, so this run has a folder of its own. If it was, go on with it by --dir.", dir))
	return true
}

// wrap puts the folder before the site, unless that would mix two views.
func (s *Source) wrap(c *folderChoice) (err error) {
	o := cache.Options{Offline: c.settings.Offline, RetryWalls: c.settings.RetryWalls, ExtendIdle: c.settings.Labels != "", Notice: c.note}
	switch held := s.Folder.View(fetch.HostName(c.live.Base())); {
	case s.Folder.Empty(), held == c.view, held == "":
		if !o.Offline {
			err = s.Folder.SetView(c.view)
		}
	case held == cache.Anonymous && !o.Offline:
		return badinput.Errorf("the crawl in %s was made without a token, and the site may show other things to one; unset the token, or choose another folder with --dir", s.Dir)
	case held == cache.Anonymous:
		c.note("The crawl in " + s.Dir + " was made without a token, and shows what the site shows to everyone.")
	default:
		// A replay needs no token, so that a folder can be handed on.
		c.note("The crawl in " + s.Dir + " was made with a token, and shows what the site showed to that.")
		o.Closed = badinput.Errorf("the crawl in %s was made with a token, and this run needs pages that it lacks; set the token as before, or choose another folder with --dir", s.Dir)
	}
	if err == nil {
		s.cached, err = s.Folder.Wrap(s.inner, o)
	}
	s.Site, s.Snapshot = s.cached, s.Folder.Info().Began
	return err
}

func (s *Source) startAnew(c *folderChoice) error {
	fresh, keptIn, err := s.Folder.StartAnew()
	if s.Folder = fresh; err != nil {
		return err
	}
	c.note(fmt.Sprintf("The crawl of %s has lain idle for over a week, so this run starts a new one. The old one is kept in %s; --dir reads it.",
		s.Snapshot.Format(time.DateOnly), keptIn))
	return s.wrap(c)
}

// folderLedger is the source's current folder.
type folderLedger struct{ source *Source }

func (l folderLedger) Get(key string) ([]byte, error)     { return l.source.Folder.Get(key) }
func (l folderLedger) Put(key string, value []byte) error { return l.source.Folder.Put(key, value) }

// defaultDir names a site's own folder. An edited site file, or a token that
// opens another API, gives pages that do not fit the old ones, and so a new folder.
func defaultDir(site config.Site, live Live) (string, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return "", badinput.Errorf("there is no cache folder to keep the crawl in (%w); name a folder with --dir", err)
	}
	variant := ""
	if several, ok := live.(interface{ Variant() string }); ok {
		variant = several.Variant()
	}
	id := site.Identity()
	digest := sha256.Sum256(fmt.Appendln(nil, id.Name, id.Rules, variant))
	name := fmt.Sprintf("%s-%.60s-%x", site.Adapter, unsafeInName.ReplaceAllString(live.Base().Host, "-"), digest[:4])
	return filepath.Join(home, "crawlsample", name), nil
}

// noteAge keeps an old snapshot from passing for today's site.
func noteAge(s *Source, note func(string)) {
	if age := time.Since(s.Snapshot); age >= 24*time.Hour {
		note(fmt.Sprintf("The crawl in %s began on %s, %.0f hours ago, and its pages are used as they were then. For a fresh one, give a new --dir.",
			s.Dir, s.Snapshot.Format(time.DateOnly), age.Hours()))
	}
}
