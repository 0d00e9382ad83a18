package realserver

import (
	"fmt"
	"html"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
)

const wikiSettings = `<?php
require __DIR__ . '/LocalSettings.php';
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
$wgJobRunRate = 0;
$wgDisableSearchUpdate = true;
$wgCacheDirectory = __DIR__ . '/cache';
`

// MediaWiki starts a wiki like [standin.MediaWiki], and returns its base URL.
func MediaWiki(t *testing.T, n *adaptertest.Network) string {
	t.Helper()
	return startWiki(t, func(w *workspace, script func(string) string) {
		w.run("", "php", "-d", "opcache.enable_cli=1", script("importDump.php"), w.write("dump.xml", wikiDump(n)))
	})
}

// UnlinkedWiki starts a wiki with articles of the given lengths. They are rows of
// its table of pages and have no text, since importing so many is slow.
func UnlinkedWiki(t *testing.T, lengths []int) string {
	t.Helper()
	var sql strings.Builder
	sql.WriteString("BEGIN;\n")
	rng := rand.New(rand.NewPCG(1, 0))
	for i, length := range lengths {
		fmt.Fprintf(&sql, "INSERT INTO page (page_namespace, page_title, page_random, page_touched, page_latest, page_len, page_content_model) "+
			"VALUES (0, 'Topic_%d', 0.%012d, '20240301000000', 0, %d, 'wikitext');\n", i, rng.Int64N(1e12), length)
	}
	return startWiki(t, func(w *workspace, _ func(string) string) {
		w.run(sql.String()+"COMMIT;", "php", "-r", `(new PDO('sqlite:data/my_wiki.sqlite'))->exec(stream_get_contents(STDIN));`)
	})
}

// startWiki installs an empty wiki, has it filled, and serves it. Script gives a maintenance script's path.
func startWiki(t *testing.T, fill func(w *workspace, script func(string) string)) string {
	t.Helper()
	root := installed(t, "install-mediawiki", "/usr/share/mediawiki")
	w := newWorkspace(t)
	address, _ := w.freeAddress()
	script := func(name string) string { return filepath.Join(root, "maintenance", name) }
	w.run("", "php", script("install.php"), "--dbtype", "sqlite", "--dbpath", filepath.Join(w.dir, "data"), "--confpath", w.dir,
		"--server", "http://"+address, "--scriptpath", "", "--skins", "Vector", "--pass", "only-for-this-test", "Test", "Admin")
	w.env = append(w.env, "MW_CONFIG_FILE="+w.write("Settings.php", wikiSettings))
	w.run("Main Page\n", "php", script("deleteBatch.php"))
	fill(w, script)
	w.start(address, "php", "-d", "opcache.enable_cli=1", "-q", "-S", address, "-t", root)
	return "http://" + address
}

func wikiDump(n *adaptertest.Network) string {
	var dump strings.Builder
	page := func(title, text string) {
		fmt.Fprintf(&dump, "<page><title>%s</title><ns>0</ns><revision><timestamp>2024-03-01T00:00:00Z</timestamp>"+
			"<contributor><username>Admin</username></contributor><text>%s</text></revision></page>\n", title, html.EscapeString(text))
	}
	dump.WriteString(`<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">`)
	for _, i := range n.Without(n.All(), adaptertest.Deleted) {
		links := []string{"Help:Contents", "Category:Birds"}
		if n.Accounts[i].Holds() {
			links = append(links, "Category:"+adaptertest.Opinion)
		}
		for _, other := range n.Accounts[i].Following {
			links = append(links, standin.LinkTitles(i, other)...)
		}
		page(standin.Title(i), "[["+strings.Join(links, "]] [[")+"]]")
		if alias := standin.Alias(i); alias != "" {
			page(alias, "#REDIRECT [["+standin.Title(i)+"]]")
		}
	}
	return dump.String() + "</mediawiki>"
}
