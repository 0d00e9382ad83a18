package main

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/poll"
)

func TestEachPresetGoesFromCheckToReportAndKeepsItsTokenToItself(t *testing.T) {
	for _, variable := range []string{"GITHUB_TOKEN", "GITEA_TOKEN", "MASTODON_TOKEN"} {
		t.Setenv(variable, standin.Token)
	}
	network, start := adaptertest.Small(), adaptertest.Handle(1)
	for preset, site := range map[string]struct {
		api   http.Handler
		start string
	}{
		"bluesky":   {standin.Bluesky(network), start + ".test"},
		"mastodon":  {standin.Mastodon{Network: network}.Handler(), start},
		"github":    {standin.GitHub(network), start},
		"gitea":     {standin.Gitea(network), start},
		"mediawiki": {standin.MediaWiki(network), standin.Title(1)},
	} {
		t.Run(preset, func(t *testing.T) {
			u := newUser(t)
			args := []string{preset, "--base-url", standin.Serve(t, site.api), "--start", site.start, "--rate", "unlimited"}
			checked := u.run(append([]string{"check"}, args...)...)
			if t.Log(checked); !strings.Contains(checked, "Cheaper: ") {
				t.Error("check names no route")
			}
			got := u.estimate(append(args, "--dir", "crawl")...)
			want := len(network.Accounts)
			if int(got.Estimates[0].Value) != want || got.Stopped != poll.StoppedExhausted || got.Site != preset {
				t.Errorf("%s has the size %v, stopped by %s; want %d", got.Site, got.Estimates[0].Value, got.Stopped, want)
			}
			u.run("report", "crawl", "-o", "report.html")
			if panel := u.estimate(append(args, "--dir", "later", "--panel", "crawl")...).Panel; panel.Accounts != want || panel.Gone != 0 {
				t.Errorf("the panel is %+v", panel)
			}
			if preset != "mediawiki" {
				hub := strings.Replace(site.start, start, adaptertest.Handle(adaptertest.Hub), 1)
				audience := u.estimate(append(args, "--dir", "audience", "--followers-of", hub)...)
				if size := audience.Estimates[0]; int(size.Value) != len(network.Accounts[adaptertest.Hub].Followers) || size.Low != size.High || size.Verdict != poll.OK {
					t.Errorf("the hub's followers are %+v", size)
				}
				t.Log(audience.Cost.Requests, audience.Estimates[0].Value)
			}
			u.holdsNowhere(standin.Token)
		})
	}
}

func (u user) holdsNowhere(secret string) {
	err := filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(secret)) {
			u.Errorf("%s holds %q", path, secret)
		}
		return err
	})
	if err != nil {
		u.Fatal(err)
	}
}
