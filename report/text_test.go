package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/poll"
)

// written returns what write wrote, which must hold no control code.
func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	if strings.ContainsFunc(out.String(), func(r rune) bool { return r != '\n' && safetext.IsControl(r) }) {
		t.Errorf("a control code came through: %q", out.String())
	}
	return out.String()
}

func TestTextLeadsWithTheAnswer(t *testing.T) {
	text := written(t, func(w io.Writer) error { return Summary{Command: "crawlsample estimate demo"}.Text(w, fixture()) })
	wantInOrder(t, text,
		"bot 12.3% 11.1% to 13.6%", "size (accounts) 37,100 35,100 to 39,100", "average degree unknown unknown",
		"Covers: Accounts reachable", "900 of those seen had an answer and 100 had none",
		"Verdict: unreliable. At least one", "! The walkers disagree.", "about 4,000 pages", "crawlsample estimate demo --budget 4000",
		"ann.example 50.0% 5.0% to 95.0% too thin to trust", "Cost: 1,000 pages (1,004 requests now); 2.6 downloads a sample (T·d_avg = 471).")
	for _, theory := range []string{"9,326,000", "minus", "mixing time", "effective n"} {
		if strings.Contains(text, theory) {
			t.Errorf("%q needs no --verbose:\n%s", theory, text)
		}
	}
	wantInOrder(t, written(t, func(w io.Writer) error { return Summary{Verbose: true}.Text(w, fixture()) }),
		"13.6% 2,750", "the same command with --budget 4000", "10.0 points", "11% in a list too long to read, 2.0% hidden", "bound T·d_avg 471", "9,326,000", "walker 2")
}

// wantInOrder looks for each part after the one before, whatever the spacing.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := strings.Join(strings.Fields(text), " ")
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestTextOfAFullStudy(t *testing.T) {
	wantInOrder(t, written(t, func(w io.Writer) error { return Text(w, study()) }),
		"Partial: these figures speak for about 60% of the site's accounts only. Nuclear power", "In favour 31.0%",
		"Is it angry? — yes 8.00% 7.00% to 9.00% model-labelled", "Quantiles of followers", "median 12 11 to 13", "commonest values of lang", "en 40.0%",
		"Verdict: partial.", "about 950 more labels", "In favour · by month created", "2026-01 20.0%", "change since 1 June 2026", "all: 26.0% → 31.0% 5.0 points",
		"agrees with the labels for 90.0%", "yes 25.0% 5.0% 83.0%", "Cost: 14,000 pages (301 requests now)")
}

func TestJSONKeepsTextExactAndUnknownsNull(t *testing.T) {
	text := written(t, func(w io.Writer) error { return JSON(w, fixture()) })
	var back poll.Result
	if err := json.Unmarshal([]byte(text), &back); err != nil {
		t.Fatal(err)
	}
	if back.Estimates[4].Group != hostile || back.Estimates[2].Value.Known() || back.Detail != nil {
		t.Errorf("got:\n%s", text)
	}
}

func TestFiguresShowTheDigitsThatTheIntervalSupports(t *testing.T) {
	open := poll.Interval{Value: poll.Unknown(), Low: 1200, High: poll.Number(math.Inf(1))}
	for want, got := range map[string]string{
		"0.123% (0.113% to 0.133%)": withInterval(poll.KindFraction, around(0.00123, 0.000101)),
		"52.01% (exact)":            withInterval(poll.KindFraction, around(0.52007, 0)),
		"15.20 (14.40 to 16.00)":    withInterval(poll.KindMean, around(15.2, 0.8)),
		"0.0 (-2.0 to 2.0)":         withInterval(poll.KindMean, around(-0.01, 2)),
		"4 (4 to 4)":                withInterval(poll.KindQuantile, around(4, 0)),
		"unknown (at least 1,200)":  withInterval(poll.KindSize, open),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPipeGetsOccasionalLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := written(t, func(w io.Writer) error {
			m := NewMeter(w)
			defer m.Close()
			for done := range 50 {
				m.Update(poll.Progress{Stage: poll.StageCrawl, Done: done, Total: 1000, Current: &fixture().Estimates[0]}, done)
				time.Sleep(time.Second / 2)
			}
			m.Note("waiting\x1b[2J")
			return nil
		})
		const line = "crawl %d/1,000, %[1]d sent, 2.0/s, 8 min left; 12.3%% (11.1–13.6)\n"
		if want := fmt.Sprintf(line, 20) + fmt.Sprintf(line, 40) + "waiting\ufffd[2J\n"; got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	})
}
