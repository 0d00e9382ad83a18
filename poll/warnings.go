package poll

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/estimators"
)

// notable is the share of missing answers or of feeds cut short that earns a warning.
const notable = 0.05

// warnings collects what a reader must be told.
type warnings struct {
	list []Warning
	// unreliable is set when no row can be trusted.
	unreliable bool
}

func (w *warnings) warn(found, means, do string) {
	if warning := (Warning{found, means, do}); !slices.Contains(w.list, warning) {
		w.list = append(w.list, warning)
	}
}

// addFindings words what to do about a method's findings, and reports whether any
// of them makes intervals unreliable.
func (w *warnings) addFindings(prefix string, findings []estimators.Finding) (unreliable bool) {
	for _, f := range findings {
		do := "Run again with a larger --budget; the pages read so far are reused."
		if f.Pages > 0 {
			do = fmt.Sprintf("Run again with --budget %d or more, or with starts in other parts of the network.", f.Pages)
		}
		w.warn(prefix+f.Found, f.Means, do)
		unreliable = unreliable || f.Unreliable
	}
	return unreliable
}

func joinWords(words []string, conjunction string) string {
	const mostNamed = 8
	if len(words) > mostNamed {
		words = append(slices.Clone(words[:mostNamed]), fmt.Sprint(len(words)-mostNamed, " more"))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
