package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/poll"
)

// JSON writes a result for a program, without the data behind the page's plots.
func JSON(w io.Writer, r *poll.Result) error {
	brief := *r
	brief.Detail = nil
	return writeJSON(w, &brief, "  ")
}

// writeJSON also escapes the control codes that encoding/json lets through, since
// JSON is often printed.
func writeJSON(w io.Writer, value any, indent string) error {
	var raw, safe strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	safe.Grow(raw.Len())
	for _, r := range raw.String() {
		if r >= unicode.MaxASCII && safetext.IsControl(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}
