package endurance

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCheckPromisesNothingOfASiteThatCannotBeWalked(t *testing.T) {
	t.Parallel()
	url := new(weather).serve(t, newCircle(1000))
	withoutLists, _, _ := strings.Cut(jsonSite(url), "lists:")
	for words, site := range map[string]string{
		"no lists":              withoutLists,
		"show nobody":           strings.Replace(htmlSite(url), "ul.friends", "ul.enemies", 1),
		"cannot be read (gone)": strings.Replace(jsonSite(url), "/api/{id}/friends", "/api/friends/{id}", 1),
	} {
		u := newUser(t)
		u.write("site.yaml", site)
		if out := u.run("check", "site.yaml").ends(2, words).stdout.String(); strings.Contains(out, "±") || !strings.Contains(out, "bio") {
			t.Errorf("%s: want the fields and no margin in\n%s", words, out)
		}
	}
}

func TestFewDescriptorsHoldUpNeitherACrawlNorItsEnd(t *testing.T) {
	t.Parallel()
	v := newVisit(t, "json", "")
	v.set(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		time.Sleep(5 * time.Millisecond)
		site.ServeHTTP(w, r)
	})
	limited := func(budget int) *process {
		p := v.prepare(v.command("crawl", budget)...)
		p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -n 24 && exec "$0" "$@"`}, p.Args...)
		return p.start()
	}
	limited(200).wait().equals(v.estimate("calm", 200).figures())
	p := limited(1_000_000)
	time.Sleep(2 * time.Second)
	must(t, p.Process.Signal(syscall.SIGTERM))
	// A hang lasted until idle connections timed out, after a minute.
	if p.wait().ends(130); p.took > 30*time.Second || strings.Contains(p.stderr.String(), "too many open files") {
		t.Errorf("it ended after %v:\n%s", p.took, &p.stderr)
	}
}
