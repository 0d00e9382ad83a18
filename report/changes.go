package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/poll"
)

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
	first, err := LastRun(firstDir)
	if err != nil {
		return nil, err
	}
	second, err := LastRun(secondDir)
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
		level, change := changeScales(d)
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
		rows = append(rows, []string{
			changeLabel(d), level.number(d.First), level.number(d.Second),
			change.number(d.Value), change.number(d.Low) + " to " + change.number(d.High), strings.Join(remarks, ", "),
		})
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

// changeScales gives a change, and the figures behind it, two digits of its interval's width.
func changeScales(d poll.Change) (level, change scale) {
	level = scale{factor: 1, decimals: 1}
	if isShare(d.Kind) {
		level.factor, level.unit = 100, "%"
	}
	if width := level.factor * float64(d.High-d.Low); width > 0 {
		level.decimals = min(6, decimalsFor(width, 2))
	} else if d.Kind == poll.KindSize {
		level.decimals = 0
	}
	return level, scale{factor: level.factor, decimals: level.decimals, signed: true}
}
