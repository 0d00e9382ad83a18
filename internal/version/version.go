// Package version names this release and this build.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// Number is the release, as results and the User-Agent give it.
const Number = "0.2.0"

// Build is the release with the commit, the compiler and the platform.
func Build() string {
	details := []string{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	// The Go tool stamps the module's version with the tag or the commit.
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		details = append([]string{info.Main.Version}, details...)
	}
	return fmt.Sprintf("%s (%s)", Number, strings.Join(details, ", "))
}
