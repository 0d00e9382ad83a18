package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/config"
)

// moment is a site whose every profile says on which day, and with which token, it was read.
type moment struct{}

func (moment) Traits() adapters.Traits { return adapters.Traits{} }

func (moment) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	return adapters.Page{Profile: adapters.Profile{ID: req.ID, Ref: fmt.Sprint(time.Now().YearDay(), os.Getenv("SITE_TOKEN"))}}, nil
}

// reader runs polls of that site, with a cache folder of its own.
type reader struct {
	*testing.T
	site, dir, notes string
}

func newReader(t *testing.T) *reader {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	return &reader{T: t, site: siteFile(t, "adapter: json\nbase_url: "+nowhere+"\ntoken_env: SITE_TOKEN\nprofile: /{id}\n")}
}

// read gives what each account's page says.
func (r *reader) read(token string, s config.Settings, accounts ...string) (got string, err error) {
	r.Setenv("SITE_TOKEN", token)
	r.notes = ""
	source, err := catalog.Open(r.site, s, catalog.Options{
		Note:    func(note string) { r.notes += note },
		Connect: func(config.Site, fetch.Options) (adapters.Site, error) { return moment{}, nil },
	})
	if err != nil {
		return "", err
	}
	err = source.Run(r.Context(), func() error {
		got = ""
		for _, id := range accounts {
			page, err := source.Site.Read(r.Context(), adapters.Request{ID: id})
			if got += " " + page.Profile.Ref; err != nil {
				return err
			}
		}
		return nil
	})
	r.dir = source.Dir
	return strings.TrimSpace(got), errors.Join(err, source.Close())
}

func (r *reader) wants(want, token string, s config.Settings, accounts ...string) {
	r.Helper()
	if got, err := r.read(token, s, accounts...); got != want || err != nil {
		r.Errorf("%+v: got %q and %v, want %q", accounts, got, err, want)
	}
}

func (r *reader) refuses(words, token string, s config.Settings, accounts ...string) {
	r.Helper()
	if _, err := r.read(token, s, accounts...); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), words) {
		r.Errorf("%+v: got %v, want a refusal with %q", accounts, err, words)
	}
}

const day = 24 * time.Hour

func TestATokenHasAFolderOfItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, plain := newReader(t), config.Settings{}
		r.wants("1", "", plain, "ann")
		anonymous := config.Settings{Dir: r.dir}
		r.wants("1x", "x", plain, "ann")
		signedIn := config.Settings{Dir: r.dir}
		r.wants("1x 1y", "y", plain, "ann", "bo")
		r.wants("1 1", "", plain, "ann", "bo")

		r.refuses("without a token", "x", anonymous, "ann")
		r.wants("1x", "", signedIn, "ann")
		r.refuses("set the token", "", signedIn, "cy")
	})
}

func TestAFolderThatDoesNotSayItsView(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newReader(t)
		r.wants("1", "", config.Settings{}, "ann")
		old, description := r.dir, filepath.Join(r.dir, "crawlsample.json")
		text, _ := os.ReadFile(description)
		if err := os.WriteFile(description, []byte(strings.Replace(string(text), `"view"`, `"unknown"`, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		r.wants("1", "x", config.Settings{Offline: true}, "ann")
		if r.wants("1x", "x", config.Settings{}, "ann"); !strings.Contains(r.notes, old) {
			t.Errorf("the notes %q do not name the old folder", r.notes)
		}
		r.wants("1", "x", config.Settings{Dir: old}, "ann")
	})
}

func TestAnIdleCrawlIsNotExtended(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, plain := newReader(t), config.Settings{}
		r.wants("1 1", "", plain, "ann", "left")
		if _, err := cache.PurgeAccount(r.dir, "left"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(6 * day)
		r.wants("1 7", "", plain, "ann", "bo")
		time.Sleep(6 * day)
		r.wants("1 7 13", "", plain, "ann", "bo", "cy")

		time.Sleep(8 * day)
		r.wants("1 7", "", plain, "ann", "bo")
		r.wants("1 7", "", config.Settings{Offline: true}, "ann", "bo")
		r.refuses("idle for over a week", "", config.Settings{Dir: r.dir}, "ann", "dee")
		// The purged account stays unread.
		r.wants("21  21", "", plain, "ann", "left", "dee")
		kept := config.Settings{Dir: r.dir + "-2000-01-01"}
		if !strings.Contains(r.notes, kept.Dir) {
			t.Errorf("the notes %q do not say where the old crawl is", r.notes)
		}
		r.wants("1 7", "", kept, "ann", "bo")
		kept.Labels = "sheet.csv"
		r.wants("1 21", "", kept, "ann", "dee")
	})
}
