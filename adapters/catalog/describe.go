package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// IsSiteFile reports whether a name ends as that of a site file does.
func IsSiteFile(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// isEdgeList goes by the name alone, so a file that is called like a preset needs ./ before it.
func isEdgeList(name string) bool { return !IsSiteFile(name) && !slices.Contains(Presets(), name) }

// Describe gives the live site behind a preset's name or a site file. The
// settings rank above the file, and what neither gives is left to the preset.
func Describe(name string, s config.Settings) (site config.Site, err error) {
	if site.Adapter = name; IsSiteFile(name) {
		if site, err = config.LoadSite(name); err != nil {
			return site, err
		}
	}
	switch _, err := adapterNamed(site.Adapter); {
	case err != nil:
		return site, inFile(name, err)
	case s.Nodes != "" || s.Access != "" || s.Columns != "":
		return site, badinput.Errorf("--nodes, --columns and --access are for an edge list, and %s is a live site", name)
	}
	if s.Rate != "" {
		if site.Rate, err = config.ParseRate(s.Rate); err != nil {
			return site, badinput.Errorf("--rate: %w", err)
		}
	}
	if len(s.Starts) > 0 {
		site.Start = s.Starts
	}
	site.BaseURL = cmp.Or(s.BaseURL, site.BaseURL)
	site.Scope, site.Contact = cmp.Or(s.Scope, site.Scope), cmp.Or(s.Contact, site.Contact)
	site.MaxList = cmp.Or(s.MaxList, site.MaxList)
	return site, checkOverrides(site)
}

func checkOverrides(site config.Site) error {
	switch {
	case site.Scope != "" && !slices.Contains(config.Scopes, site.Scope):
		return badinput.Errorf("--scope %q is neither server nor fediverse", site.Scope)
	case site.Scope != "" && site.Adapter == "misskey":
		return badinput.Errorf("misskey polls one server; mastodon --scope fediverse walks through Misskey's servers too, and can start on one")
	case site.Scope != "" && site.Adapter != "mastodon":
		return badinput.Errorf("a scope is for mastodon only, not for %s", site.Adapter)
	}
	if _, err := config.ParseBaseURL(site.BaseURL); site.BaseURL != "" && err != nil {
		return badinput.Errorf("--base-url: %w", err)
	}
	return nil
}

// inFile says which site file a fault is in.
func inFile(name string, err error) error {
	if IsSiteFile(name) {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

// checkEdgeList catches a SITE that was not meant as an edge list at all.
func checkEdgeList(path string, s config.Settings) error {
	_, err := os.Stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case strings.Contains(path, "://"):
		return badinput.Errorf("SITE is not an address: name a preset (%s) or a site file, and give the address with --base-url. "+
			"crawlsample check ADDRESS says which preset fits. For any other site, crawlsample init html or crawlsample init json writes a site file", strings.Join(Presets(), ", "))
	case missing && (path == "html" || path == "json"):
		return badinput.Errorf("the %s adapter needs a site file; crawlsample init %[1]s writes one", path)
	case missing:
		return badinput.Errorf("%s: no such file, and no preset has that name (%s)", path, strings.Join(Presets(), ", "))
	case s.Scope != "":
		return badinput.Errorf("--scope is for mastodon, and %s is an edge list", path)
	}
	return nil
}
