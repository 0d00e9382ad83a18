package catalog_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

// nowhere is an address for sites that are opened but never read.
const nowhere = "http://127.0.0.1:1"

func ExampleOpen() {
	source, err := catalog.Open("gitea", config.Settings{BaseURL: nowhere, Rate: "300/5m"}, catalog.Options{NoFolder: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(source.Site.Traits().Name, source.RequestsPerHour(), source.Requests())
	// Output: gitea 3600 0
}

func siteFile(t *testing.T, text string) string {
	t.Helper()
	return testenv.File(t, "site.yaml", text)
}

func TestSettingsRankAboveTheSiteFile(t *testing.T) {
	path := siteFile(t, "adapter: mastodon\nbase_url: "+nowhere+"\nstart: ann\nrate: 2/s\nmax_list: 9\n")
	site, err := catalog.Describe(path, config.Settings{Starts: []string{"bob"}, Rate: "1/m", Scope: "fediverse"})
	if got := fmt.Sprintln(site.Start, site.Rate, site.Scope, site.MaxList, site.BaseURL); err != nil || got != "[bob] 1/m fediverse 9 "+nowhere+"\n" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEachSiteHasADefaultFolderOfItsOwn(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	dirOf := func(name, token string, s config.Settings) string {
		t.Setenv("GITHUB_TOKEN", token)
		source, err := catalog.Open(name, s, catalog.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := source.Close(); err != nil || !strings.HasPrefix(source.Dir, home) {
			t.Fatal(source.Dir, err)
		}
		return source.Dir
	}
	here := config.Settings{BaseURL: nowhere}
	dirs := []string{
		dirOf("gitea", "", here), dirOf("gitea", "", config.Settings{BaseURL: nowhere + "/other"}),
		dirOf("github", "", here), dirOf("github", "a-token", here),
		dirOf("mastodon", "", here), dirOf("mastodon", "", config.Settings{BaseURL: nowhere, Scope: "fediverse"}),
	}
	if len(slices.Compact(slices.Sorted(slices.Values(dirs)))) != len(dirs) {
		t.Errorf("two sites share a folder: %q", dirs)
	}
	for _, same := range []config.Settings{{BaseURL: nowhere + "/", Rate: "1/s"}, {Starts: []string{nowhere + "/ann"}}} {
		if dir := dirOf("gitea", "", same); dir != dirs[0] {
			t.Errorf("%+v has the folder %s, not %s", same, dir, dirs[0])
		}
	}
}

func TestEveryTemplateIsASiteFileThatOpens(t *testing.T) {
	for _, name := range catalog.Adapters() {
		text, err := catalog.Template(name)
		if err != nil {
			t.Fatal(err)
		}
		site, err := catalog.Describe(siteFile(t, text), config.Settings{BaseURL: nowhere})
		if err == nil {
			_, err = catalog.Connect(site, fetch.Options{})
		}
		if err != nil || site.Adapter != name {
			t.Errorf("%s: adapter %q, %v", name, site.Adapter, err)
		}
	}
}

func TestLimitsIncludeWhatTheServerSays(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-RateLimit-Limit", "900")
		w.Header().Set("X-RateLimit-Remaining", "870")
		w.Header().Set("X-RateLimit-Reset", "2")
		fmt.Fprint(w, `{"id": 1}`)
	}))
	defer server.Close()
	path := siteFile(t, "adapter: json\nbase_url: "+server.URL+"\nrate: 50/s\nprofile: /{id}\npaging: none\nlists: {friends: '/{id}/friends'}\n")
	source, err := catalog.Open(path, config.Settings{}, catalog.Options{NoFolder: true})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := source.Site.Read(t.Context(), adapters.Request{ID: "1"}); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(source.Limits(), "; "); !strings.HasPrefix(got, "50/s; ") || !strings.Contains(got, "870 of 900") {
		t.Errorf("got %q", got)
	}
}
