package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/internal/testenv"
)

// The docs mark their blocks by language. A page's sh blocks are run, in order,
// in an empty folder. In a console block, which needs a live site or a long time,
// each "$ crawlsample" line is checked against the real commands and flags.

func forEachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, string(text)) })
		}
	}
}

// blocks joins a page's code blocks in one language.
func blocks(page, language string) string {
	var code strings.Builder
	for _, match := range regexp.MustCompile("(?ms)^ *```"+language+"\n(.*?)^ *```").FindAllStringSubmatch(page, -1) {
		code.WriteString(match[1])
	}
	return strings.ReplaceAll(code.String(), "\\\n", " ")
}

// A command in the background is waited for until it has said something, as a
// reader would do, and is stopped when the page ends.
var inBackground = regexp.MustCompile(`(?m)^(.*[^&])&$`)

const (
	scriptStart  = "set -e -o pipefail\ntrap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT\n"
	startAndWait = `log=$$(mktemp -p .); ${1}>$$log 2>&1 &
for _ in $$(seq 600); do test -s $$log && break; sleep 0.05; done; cat $$log`
)

func TestTheDocsCommandsRun(t *testing.T) {
	forEachPage(t, func(t *testing.T, _, page string) {
		script := blocks(page, "sh")
		if script == "" {
			return
		}
		// The reader may have the demo's usual port in use.
		script = strings.ReplaceAll(script, "demo --serve", "demo --port 0 --serve")
		dir := t.TempDir()
		if strings.Contains(script, "python3") {
			testenv.Program(t, "python3")
		}
		if err := os.Symlink(filepath.Join(testenv.Root(t), "examples"), filepath.Join(dir, "examples")); err != nil {
			t.Fatal(err)
		}
		bash := exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-c", scriptStart+inBackground.ReplaceAllString(script, startAndWait))
		bash.Dir, bash.Env, bash.WaitDelay = dir, append(os.Environ(), "XDG_CACHE_HOME="+dir), time.Second
		output, err := bash.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
	})
}

var (
	consoleCommand = regexp.MustCompile(`(?m)^ *\$ (?:\w+=\S* )*crawlsample (.*)$`)
	shellWord      = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)
	endOfCommand   = regexp.MustCompile(`^(\d?>|[|&;#<])`)
)

func TestTheDocsOtherCommandsParse(t *testing.T) {
	forEachPage(t, func(t *testing.T, _, page string) {
		for _, match := range consoleCommand.FindAllStringSubmatch(blocks(page, "console"), -1) {
			words := shellWord.FindAllString(match[1], -1)
			if end := slices.IndexFunc(words, endOfCommand.MatchString); end >= 0 {
				words = words[:end]
			}
			if err := parse(words); err != nil {
				t.Errorf("crawlsample %s: %v", match[1], err)
			}
		}
	})
}

func parse(words []string) error {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	cmd, rest, err := root.Find(words)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[^)]*)?\)`)
	forEachPage(t, func(t *testing.T, path, page string) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestTheReferenceNamesEveryFlag(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range rootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if (cmd.GroupID == groupPoll || cmd.GroupID == groupResults) && !strings.Contains(string(page), "--"+flag.Name) {
				t.Errorf("docs/commands.md lacks --%s of %s", flag.Name, cmd.Name())
			}
		})
	}
}
