package cache

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

func TestAnotherSiteIsRefused(t *testing.T) {
	dir := filled(t, 1)
	_, err := Open(dir, config.Identity{Name: "other"})
	wantBadInput(t, err, "another site (ring")
	_, err = Open(dir, config.Identity{Name: testIdentity.Name, Rules: "edited"})
	wantBadInput(t, err, "another site file")

	c, _ := openRing(t, dir, &ring{}, Options{})
	_, err = c.Wrap(&otherShape{}, Options{})
	wantBadInput(t, err, "token")
}

type otherShape struct{ ring }

func (*otherShape) Traits() adapters.Traits { return adapters.Traits{RandomPages: true} }

func TestFolderWithoutPagesIsTakenOver(t *testing.T) {
	c, err := Open(filled(t, 0), config.Identity{Name: "the address, corrected"})
	must(t, err)
	must(t, c.Close())
}

func TestSecondOpenIsRefused(t *testing.T) {
	dir := t.TempDir()
	_, site := openRing(t, dir, &ring{}, Options{})
	_, err := Open(dir, testIdentity)
	wantBadInput(t, err, "in use")
	wantBadInput(t, Purge(dir), "in use")
	checkPage(t, list(1), read(t, site, list(1)))
}

func TestUnreadableDescriptions(t *testing.T) {
	for content, words := range map[string]string{`{"format": 2, "site": []}`: "upgrade", `{"form`: "damaged", ``: "damaged"} {
		dir := filled(t, 1)
		must(t, os.WriteFile(filepath.Join(dir, infoName), []byte(content), 0o600))
		_, err := Open(dir, testIdentity)
		wantBadInput(t, err, words)
		must(t, Purge(dir))
	}
}

func TestUnwritableFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	_, err := Open(file, testIdentity)
	wantBadInput(t, err, "cannot write")

	if os.Geteuid() <= 0 {
		t.Skip("permissions do not bind this user")
	}
	dir := filled(t, 1)
	setModes(t, dir, 0o500)
	defer setModes(t, dir, 0o700)
	_, err = Open(dir, testIdentity)
	wantBadInput(t, err, "cannot write")
}

func setModes(t *testing.T, dir string, mode fs.FileMode) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) }))
}

func TestOnlyTheOwnerCanRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	must(t, filepath.Walk(filled(t, 3), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestFullDiskStopsWithTheWorkKept(t *testing.T) {
	dir := filled(t, 2)
	c, site := openRing(t, dir, &ring{}, Options{})
	c.store.roomChecked = time.Time{}
	c.store.freeSpace = func(string) (uint64, error) { return 10 << 20, nil }
	if _, err := site.Read(t.Context(), list(3)); err == nil || !strings.Contains(err.Error(), "disk is nearly full") {
		t.Fatal(err)
	}
	must(t, c.Close())
	_, site = openRing(t, dir, &ring{}, Options{Offline: true})
	checkPage(t, list(1), read(t, site, list(1)))
	if free, err := freeSpace(dir); err != nil || free == 0 {
		t.Errorf("freeSpace = %d, %v", free, err)
	}
}

func TestLeftoversOfAKill(t *testing.T) {
	dir := filled(t, 2)
	for _, name := range []string{"00007.mem", "00008.mem", "000009.vlog"} {
		must(t, os.WriteFile(filepath.Join(dir, storeName, name), nil, 0o600))
	}
	c, site := openRing(t, dir, &ring{}, Options{Offline: true})
	checkPage(t, list(1), read(t, site, list(1)))
	if size := apparentSize(t, dir); size > 100<<20 {
		t.Errorf("an open store takes %d MiB", size>>20)
	}
	must(t, c.Close())
}

func apparentSize(t *testing.T, dir string) (size int64) {
	t.Helper()
	must(t, eachFile(filepath.Join(dir, storeName), func(_ string, info fs.FileInfo) error { size += info.Size(); return nil }))
	return size
}

// Damage anywhere must give the right page, fetched again if need be, or a
// refusal to open: never a wrong page or a crash.
func TestDamageIsNeverReadAsAPage(t *testing.T) {
	const pages = 30
	whole, rng := filled(t, pages), rand.New(rand.NewPCG(1, 2))
	files, err := filepath.Glob(filepath.Join(whole, storeName, "*"))
	must(t, err)
	refetched, refused := 0, 0
	for round := range 8 * len(files) {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(whole)))
		damage(t, filepath.Join(dir, storeName, filepath.Base(files[round%len(files)])), rng)
		c, err := Open(dir, testIdentity)
		if err != nil {
			wantBadInput(t, err, "damaged")
			refused++
			continue
		}
		inner, told := &ring{}, false
		site, err := c.Wrap(inner, Options{Notice: func(string) { told = true }})
		must(t, err)
		for i := range 2 * pages {
			checkPage(t, list(i%pages), read(t, site, list(i%pages)))
		}
		if reads := inner.reads.Load(); reads > pages {
			t.Errorf("%d reads: the damage was not repaired", reads)
		} else if reads > 0 && told {
			refetched++
		}
		must(t, c.Close())
	}
	if refetched == 0 || refused == 0 {
		t.Errorf("%d folders were repaired and %d refused; the test should see both", refetched, refused)
	}
}

func damage(t *testing.T, path string, rng *rand.Rand) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	switch at := rng.IntN(len(data)); rng.IntN(3) {
	case 0:
		data[at] ^= 0x55
	case 1:
		data = data[:at]
	default:
		clear(data[at:min(len(data), at+512)])
	}
	must(t, os.WriteFile(path, data, 0o600))
}

// TestWriter is the process that TestKills kills. It prints each page it is given.
func TestWriter(t *testing.T) {
	dir := os.Getenv("CACHE_TEST_WRITE")
	if dir == "" {
		t.Skip("runs only as a child of TestKills")
	}
	from, _ := strconv.Atoi(os.Getenv("CACHE_TEST_FROM"))
	fmt.Println("opening")
	_, site := openRing(t, dir, &ring{}, Options{})
	for n := from; ; n++ {
		read(t, site, list(n))
		fmt.Println(n)
	}
}

func TestKills(t *testing.T) {
	kills := 10
	if os.Getenv("CRAWLSAMPLE_LONG") != "" {
		kills = 200
	}
	dir, rng, stored := t.TempDir(), rand.New(rand.NewPCG(3, 4)), 0
	for range kills {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestWriter$")
		child.Env = append(os.Environ(), "CACHE_TEST_WRITE="+dir, "CACHE_TEST_FROM="+strconv.Itoa(stored))
		out, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if lines.Text() == "opening" {
				time.AfterFunc(time.Duration(rng.IntN(60_000))*time.Microsecond, func() { _ = child.Process.Kill() })
			} else if n, err := strconv.Atoi(lines.Text()); err == nil {
				stored = n + 1
			} else {
				t.Errorf("the writer says: %s", lines.Text())
			}
		}
		_ = child.Wait()
	}
	_, site := openRing(t, dir, &ring{}, Options{Offline: true})
	for n := range stored {
		checkPage(t, list(n), read(t, site, list(n)))
	}
	t.Logf("%d pages survived %d kills", stored, kills)
}

var writeFormat = flag.Bool("write-format", false, "add a crawl folder of the current format to testdata")

// Every folder in testdata was written by an earlier version, and must open.
func TestEarlierFormatsOpen(t *testing.T) {
	requests := []adapters.Request{
		{ID: "user1"}, list(1), {Kind: adapters.KindList, ID: "id-1", List: 1, Page: 2, Cursor: "c"},
		{Kind: adapters.KindPosts, ID: "id-1"}, {Kind: adapters.KindLookup, IDs: []string{"id-1", "id-2"}},
	}
	if dir := fmt.Sprint("testdata/format", Format); *writeFormat {
		c, site := openRing(t, dir, &ring{}, Options{})
		for _, req := range requests {
			read(t, site, req)
		}
		must(t, errors.Join(c.KeepAnswer("id-1", "label", []byte("yes")), c.Close()))
		must(t, errors.Join(os.Remove(filepath.Join(dir, lockName)), os.Remove(filepath.Join(dir, storeName, "DISCARD"))))
	}
	for format := 1; format <= Format; format++ {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(fmt.Sprint("testdata/format", format))))
		c, site := openRing(t, dir, &ring{}, Options{Offline: true})
		for _, req := range requests {
			checkPage(t, req, read(t, site, req))
		}
		if answer, _, _ := c.Answer("id-1", "label"); string(answer) != "yes" {
			t.Errorf("format %d: the answer is %q", format, answer)
		}
	}
}
