package main

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAStrangersStudyFileRunsAndSendsNothingUnasked(t *testing.T) {
	u := newUser(t)
	var authorized atomic.Bool
	url, requests := serveCounting(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Authorization"), "hush") {
			authorized.Store(true)
		}
		http.NotFound(w, r)
	}))
	t.Setenv("MY_SECRET", "hush")
	t.Setenv("GITEA_TOKEN", "hush")
	u.write("edges.csv", "source,target\na,b\nb,c\nc,a\n")
	u.write("site.yaml", "adapter: gitea\ntoken_env: MY_SECRET\nbase_url: "+url)
	const graph, model = "site: edges.csv\n", "site: edges.csv\nask: pro=For?\nfraction: pro\nllm-model: m\n"
	refusals := map[string]string{
		graph + "fraction: pro\nclassifier: echo > ran": `run the command "echo > ran"`,
		model + "llm-key-env: MY_SECRET\nllm: " + url:   `send $MY_SECRET to "` + url,
		"site: site.yaml":                                     `send $MY_SECRET to "` + url,
		"site: gitea\nbase_url: " + url:                       `send $GITEA_TOKEN to "` + url,
		graph + "nats: " + url:                                "through workers",
		graph + "allow-private: yes":                          "private addresses",
		graph + "deposit: ../deposit.csv":                     `write "../deposit.csv"`,
		graph + "deposit: .profile":                           `write ".profile"`,
		graph + "frame: " + filepath.Join(t.TempDir(), "ids"): "ask the site about the ids",
		graph + "classifier: echo > ran\ntrust_study: true":   "command line",
	}
	if runtime.GOOS != "windows" {
		if err := os.Symlink(t.TempDir(), filepath.Join(u.dir, "out")); err != nil {
			t.Fatal(err)
		}
		refusals[graph+"deposit: out/deposit.csv"] = `write "out/deposit.csv"`
		refusals[graph+"deposit: out/../deposit.csv"] = `write "out/../deposit.csv"`
	}
	t.Setenv("CRAWLSAMPLE_TRUST_STUDY", "true")
	for text, words := range refusals {
		u.write("study.yaml", text)
		u.refused(2, words, "estimate", "--study", "study.yaml")
	}
	u.write("study.yaml", model+"llm: "+url)
	u.refused(2, "send $MY_SECRET", "estimate", "--study", "study.yaml", "--llm-key-env", "MY_SECRET")
	u.write("study.yaml", "site: site.yaml\nstart: ann")
	u.refused(2, "--trust-study", "check", "--study", "study.yaml")
	if _, err := os.Stat(filepath.Join(u.dir, "ran")); err == nil || requests.Load() > 0 {
		t.Fatalf("a refused study sent %d requests; its program left %v", requests.Load(), err)
	}

	// Consent is the flag, or the user's own naming of the site.
	for _, consent := range []string{"--trust-study", "site.yaml"} {
		if _ = u.command("check", "--study", "study.yaml", consent).Run(); !authorized.Swap(false) {
			t.Errorf("with %s, the token is not sent", consent)
		}
	}
}

func TestAStudyFileNeedsNoConsentForWhatTheUserGave(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the classifier is a POSIX command")
	}
	u := newUser(t)
	const classifier = `while read line; do echo '{"pro": true}'; done`
	u.write("edges.csv", "source,target\na,b\nb,c\nc,a\n")
	u.write("study.yaml", "site: edges.csv\nfraction: pro\ndeposit: deposit.csv\nclassifier: |-\n  "+classifier)
	u.run("check", "--study", "study.yaml")
	for _, consent := range []string{"--trust-study", "--classifier=" + classifier} {
		if got := u.estimate("--study", "study.yaml", consent).Estimates[0]; got.Value != 1 {
			t.Errorf("with %s: %+v", consent, got)
		}
	}
}
