package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/poll"
)

// Wave returns the last study of a crawl folder, for a panel.
func Wave(dir string) (*poll.Wave, error) {
	run, err := lastStudy(dir)
	if err != nil {
		return nil, err
	}
	return &poll.Wave{Result: run.Result, ReadSample: func(key string) (*weights.Table, error) { return cache.ReadSample(dir, key) }}, nil
}

func lastStudy(dir string) (Run, error) {
	run, err := LastRun(dir)
	if err == nil {
		run.Result.Archived = run.Samples
	}
	return run, err
}

// Changes sets two studies side by side.
type Changes struct {
	First  Study `json:"first"`
	Second Study `json:"second"`
	// Differences are the second less the first.
	Differences []poll.Change `json:"differences"`
}

// Study says what one side of a comparison is.
type Study struct {
	Site       string      `json:"site"`
	Crawled    poll.Period `json:"crawled"`
	Population string      `json:"population"`
}

// ChangesBetween compares the last studies of two crawl folders.
func ChangesBetween(firstDir, secondDir string) (*Changes, error) {
	first, err := lastStudy(firstDir)
	if err != nil {
		return nil, err
	}
	second, err := lastStudy(secondDir)
	if err != nil {
		return nil, err
	}
	describe := func(run Run) Study {
		return Study{run.site(), run.Result.Crawled, run.Result.Population}
	}
	differences, err := poll.Compare(first.Result, second.Result)
	return &Changes{describe(first), describe(second), differences}, err
}

// JSON writes the comparison for a program.
func (c *Changes) JSON(w io.Writer) error { return writeJSON(w, c, "  ") }

// Text writes the comparison for a terminal.
func (c *Changes) Text(w io.Writer) error {
	rows := [][]string{{"", "first", "second", "difference", "95% interval", ""}}
	for _, d := range c.Differences {
		level, change := changeFormats(d)
		var remarks []string
		if d.Paired {
			remarks = append(remarks, "paired")
		}
		if d.ModelLabelled {
			remarks = append(remarks, modelLabelled)
		}
		if d.Verdict != poll.OK {
			remarks = append(remarks, string(d.Verdict))
		}
		rows = append(rows, []string{changeLabel(d), level(d.First), level(d.Second), change(d.Value), change(d.Low) + " to " + change(d.High), strings.Join(remarks, ", ")})
	}
	var t terminal
	t.table(rows, 1, 2, 3)
	t.gap()
	t.paragraph("", "A difference is the second less the first, for shares in points. Where its interval holds 0, the two may be equal.")
	t.gap()
	t.paragraph("First:  ", c.First.words())
	t.paragraph("Second: ", c.Second.words())
	return t.flush(w)
}

func (s Study) words() string {
	return fmt.Sprintf("%s, read on %s. %s", s.Site, s.Crawled.From.Format(time.DateOnly), s.Population)
}

func changeLabel(d poll.Change) string {
	label := cmp.Or(d.Name, d.Expr)
	switch d.Kind {
	case poll.KindSize:
		if label = "size"; d.Per != "" {
			label = string(d.Per) + "s"
		}
		if d.Where != "" && d.Group == "" {
			label += " where " + d.Where
		}
	case poll.KindMean:
		label = cmp.Or(d.Name, "mean of "+d.Expr)
	case poll.KindQuantile:
		label += fmt.Sprintf(", quantile %v", d.Q)
	default:
	}
	if d.Group != "" {
		label += ": " + d.Group
	}
	return label
}

// changeFormats gives a change, and the figures behind it, the digits that its margin deserves.
func changeFormats(d poll.Change) (level, change func(poll.Number) string) {
	factor, sign := 1.0, ""
	if isShare(d.Kind) {
		factor, sign = 100, "%"
	}
	decimals := 1
	if width := factor * float64(d.High-d.Low); width > 0 {
		decimals = min(6, max(0, 1-int(math.Floor(math.Log10(width)))))
	} else if d.Kind == poll.KindSize {
		decimals = 0
	}
	format := func(layout, suffix string) func(poll.Number) string {
		return func(n poll.Number) string {
			if !n.Known() {
				return unknown
			}
			return sprintf(fmt.Sprintf(layout, decimals), factor*float64(n)) + suffix
		}
	}
	return format("%%.%df", sign), format("%%+.%df", "")
}
