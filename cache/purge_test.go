package cache

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

func TestPurgeDeletesOnlyACrawl(t *testing.T) {
	own := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(own, storeName, "chapter1"), 0o700))
	wantBadInput(t, Purge(own), "not a crawl folder")
	_, err := Open(own, testIdentity)
	wantBadInput(t, err, "not a crawl folder")

	dir := filled(t, 2)
	must(t, os.WriteFile(filepath.Join(dir, "thesis.tex"), nil, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, lastRunName), nil, 0o600))
	must(t, Purge(dir))
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "thesis.tex" {
		t.Errorf("left: %v", left)
	}
	dir = filled(t, 2)
	must(t, Purge(dir))
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
}

func onDisk(t *testing.T, dir, text string) (found bool) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		found = found || bytes.Contains(data, []byte(text))
		return err
	}))
	return found
}

func TestPurgeAccount(t *testing.T) {
	for _, name := range []string{"id-5", "@User5"} {
		dir := filled(t, 10)
		c, site := openRing(t, dir, &ring{}, Options{})
		read(t, site, adapters.Request{ID: "user5"})
		read(t, site, adapters.Request{Kind: adapters.KindPosts, ID: "id-5"})
		must(t, errors.Join(c.KeepAnswer("id-5", "k", []byte("ANSWER5")), c.KeepAnswer("id-6", "k", []byte("ANSWER6")),
			c.Put("result", []byte("RESULT")), c.Put("pace/host", []byte("SPENT")), c.Close()))
		// Compression leaves these as they are, which the first loop shows.
		traces := []string{ringProfile(5).Fields.Get("bio").Text[6:18], "user5", "post of id-5", "ANSWER5", "RESULT"}
		for _, trace := range traces {
			if !onDisk(t, dir, trace) {
				t.Fatalf("%q cannot be seen on disk even before the purge", trace)
			}
		}
		if pages, err := PurgeAccount(dir, name); err != nil || pages != 8 {
			t.Fatalf("purging %s: %d pages, %v", name, pages, err)
		}
		for _, trace := range traces {
			if onDisk(t, dir, trace) {
				t.Errorf("%q is still on disk", trace)
			}
		}
		checkPurged(t, dir)
	}
	_, err := PurgeAccount(filled(t, 1), "nobody")
	wantBadInput(t, err, "no account")
}

func checkPurged(t *testing.T, dir string) {
	t.Helper()
	inner := &ring{}
	c, site := openRing(t, dir, inner, Options{})
	checkPage(t, list(6), read(t, site, list(6)))
	shown := []adapters.Profile{read(t, site, list(5)).Profile, read(t, site, list(4)).Chunks[0].Entries[0]}
	if inner.reads.Load() != 0 {
		t.Error("the purge cost requests")
	}
	shown = append(shown, read(t, site, adapters.Request{ID: "user5"}).Profile,
		read(t, site, adapters.Request{Kind: adapters.KindList, ID: "id-4", Page: 1}).Chunks[0].Entries[0])
	for i, profile := range shown {
		if !reflect.DeepEqual(profile, optedOut("id-5")) {
			t.Errorf("view %d shows %+v", i, profile)
		}
	}
	spent, _ := c.Get("pace/host")
	if answer, _, _ := c.Answer("id-6", "k"); string(answer) != "ANSWER6" || string(spent) != "SPENT" {
		t.Errorf("others' records were lost: %q, %q", answer, spent)
	}
}

func TestPurgeCutShort(t *testing.T) {
	for _, swapped := range []bool{false, true} {
		dir := filled(t, 2)
		must(t, os.Mkdir(filepath.Join(dir, map[bool]string{false: newStoreName, true: oldStoreName}[swapped]), 0o700))
		if swapped {
			must(t, os.Rename(filepath.Join(dir, storeName), filepath.Join(dir, newStoreName)))
		}
		c, site := openRing(t, dir, &ring{}, Options{Offline: true})
		checkPage(t, list(1), read(t, site, list(1)))
		if c.folder.has(newStoreName) || c.folder.has(oldStoreName) {
			t.Error("a second store is left")
		}
	}
}

func TestAPurgedAuthorsPostsLeaveTheIndex(t *testing.T) {
	page := adapters.Page{
		Chunks: []adapters.Chunk{{Entries: []adapters.Profile{{ID: "ann"}, {ID: "bob"}}}},
		Feed:   adapters.Feed{Posts: []adapters.Post{{Text: "by Ann"}, {Text: "by Bob"}}},
	}
	if changed := (purgedSet{"bob": true}).scrub(&page); !changed || !reflect.DeepEqual(page.Feed.Posts, []adapters.Post{{Text: "by Ann"}, {}}) {
		t.Errorf("the page holds %+v", page.Feed.Posts)
	}
}
