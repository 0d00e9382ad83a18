package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/internal/version"
)

const module = "github.com/crawlsample/crawlsample"

// separateModule starts from the checkout's own requirements, which spares it any look-up.
const separateModule = `cp "$CHECKOUT"/go.mod "$CHECKOUT"/go.sum .
	go mod edit -module example.org/own -require ` + module + `@v0.0.0 -replace ` + module + `="$CHECKOUT"
`

// shell runs a script in the user's folder, with the checkout as $CHECKOUT.
func (u user) shell(script string) string {
	u.Helper()
	bash := exec.CommandContext(u.Context(), testenv.Program(u, "bash"), "-euc", script)
	bash.Dir, bash.Env = u.dir, append(os.Environ(), "CHECKOUT="+testenv.Root(u))
	output, err := bash.CombinedOutput()
	if err != nil {
		u.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestASeparateModuleAddsASiteInUnderFiftyLines(t *testing.T) {
	u := newUser(t)
	output := u.shell(separateModule + `cp "$CHECKOUT"/examples/ownsite/main.go . && go run .`)
	var share float64
	if _, err := fmt.Sscanf(output[max(0, strings.Index(output, "bots:")):], "bots: %f", &share); err != nil || share < 0.23 || share > 0.27 {
		t.Errorf("a quarter are bots, but it says: %s", output)
	}
	if lines := strings.Count(u.read("main.go"), "\n"); lines >= 50 {
		t.Errorf("the example has %d lines", lines)
	}
}

func TestTheLibraryPagesProgramsCompile(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "library.md"))
	if err != nil {
		t.Fatal(err)
	}
	code := fmt.Sprintf(`package own
		import ("context"; "fmt"; "math"; "os"; "%[1]s/adapters/catalog"; "%[1]s/cache"; "%[1]s/config"; "%[1]s/poll"; "%[1]s/report")`, module)
	for _, rest := range strings.Split(string(page), "```go\n")[1:] {
		if body, _, _ := strings.Cut(rest, "```"); !strings.HasPrefix(body, "type ") {
			code += "\nfunc _(ctx context.Context) error {" + body + "}"
		}
	}
	u := newUser(t)
	u.write("own.go", code)
	u.shell(separateModule + "go build")
}

func TestGoInstallWorksWithoutCgo(t *testing.T) {
	testenv.Long(t)
	gitea := standin.Serve(t, standin.Gitea(adaptertest.Small()))
	t.Setenv("GITEA_TOKEN", standin.Token)
	for from, install := range map[string]string{
		"a clone": `(cd clone && go install ./cmd/crawlsample)`,
		// Git is told to find the module's address in the clone, and to use files alone.
		"a local git URL": `GOPRIVATE=` + module + ` GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 \
			GIT_CONFIG_KEY_0="url.file://$PWD/clone.insteadOf" GIT_CONFIG_VALUE_0=https://` + module + ` \
			go install ` + module + `/cmd/crawlsample@"$(git -C clone rev-parse HEAD)"`,
	} {
		t.Run(from, func(t *testing.T) {
			output := newUser(t).shell(`export CGO_ENABLED=0 GOFLAGS=-buildvcs=auto GOBIN="$PWD/bin"
				git clone -q "$CHECKOUT" clone
				` + install + `
				rm -rf clone && mkdir empty && cd empty
				../bin/crawlsample --version
				../bin/crawlsample demo --budget 300
				XDG_CACHE_HOME=$PWD ../bin/crawlsample estimate gitea --rate unlimited --start user1 --base-url ` + gitea)
			if !strings.Contains(output, version.Number+" (v") || strings.Count(output, "Verdict") != 2 {
				t.Error(output)
			}
		})
	}
}

func TestAReleaseArchiveHoldsAProgramThatRuns(t *testing.T) {
	testenv.Long(t)
	output := newUser(t).shell(`"$CHECKOUT"/scripts/release dist ` + runtime.GOOS + "/" + runtime.GOARCH + `
		cd dist && shasum -c SHA256SUMS && tar -xf ./*.tar.gz && ./*/crawlsample --version && ls ./*/LICENSE`)
	if !strings.Contains(output, "crawlsample version "+version.Number) {
		t.Error(output)
	}
}
