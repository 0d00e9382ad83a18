package catalog

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

var unsafeInName = regexp.MustCompile(`[^a-z0-9.]+`)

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
