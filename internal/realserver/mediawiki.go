package realserver

import (
	"fmt"
	"html"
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
	root := installed(t, "install-mediawiki", "/usr/share/mediawiki")
	w := newWorkspace(t)
	address, _ := w.freeAddress()
	script := func(name string) string { return filepath.Join(root, "maintenance", name) }
	w.run("", "php", script("install.php"), "--dbtype", "sqlite", "--dbpath", filepath.Join(w.dir, "data"), "--confpath", w.dir,
		"--server", "http://"+address, "--scriptpath", "", "--skins", "Vector", "--pass", "only-for-this-test", "Test", "Admin")
	w.env = append(w.env, "MW_CONFIG_FILE="+w.write("Settings.php", wikiSettings))
	w.run("Main Page\n", "php", script("deleteBatch.php"))
	w.run("", "php", "-d", "opcache.enable_cli=1", script("importDump.php"), w.write("dump.xml", wikiDump(n)))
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
