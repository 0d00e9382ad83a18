package report

import (
	"io"
	"time"

	"github.com/crawlsample/crawlsample/cache"
)

// Contents is what a crawl folder holds.
type Contents struct {
	Site   string    `json:"site"`
	Format int       `json:"format"`
	Began  time.Time `json:"began"`
	cache.Stats
}

// ContentsOf joins what a folder says of itself with what was counted in it.
func ContentsOf(info cache.Info, stats cache.Stats) Contents {
	return Contents{info.Site.Name, info.Format, info.Began, stats}
}

// JSON writes the contents for a program.
func (c Contents) JSON(w io.Writer) error { return writeJSON(w, c, "  ") }

// Text writes the contents for a terminal.
func (c Contents) Text(w io.Writer) error {
	const layout = "2006-01-02 15:04 MST"
	facts := []fact{
		{"site", c.Site},
		{"began", c.Began.UTC().Format(layout) + ", " + span(time.Since(c.Began)) + " ago"},
	}
	if !c.To.IsZero() {
		facts = append(facts, fact{"last page fetched", c.To.UTC().Format(layout)})
	}
	var t terminal
	t.facts(append(facts, []fact{
		{"pages", sprintf("%d, of which %d hold posts", c.Pages, c.PostPages)},
		{"nodes downloaded", sprintf("%d", c.Nodes)},
		{"classifier answers", sprintf("%d", c.Answers)},
		{"purged accounts", sprintf("%d", c.Purged)},
		{"damaged records", sprintf("%d", c.Damaged)},
		{"on disk", sprintf("%.1f MB", float64(c.Bytes)/1e6)},
	}...))
	return t.flush(w)
}
