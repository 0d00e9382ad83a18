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

func TestText(t *testing.T) {
	text := written(t, func(w io.Writer) error { return Text(w, fixture()) })
	flat := strings.Join(strings.Fields(text), " ")
	for _, want := range []string{
		"bot 12.3% 11.1% to 13.6% 2,750", "size (accounts) 37,100 35,100 to 39,100", "average degree unknown unknown",
		"ann.example 50.0% 5.0% to 95.0% too thin to trust", "10.0 points 6.0 to 14.0", "900 of those seen had an answer and 100 had none",
		"11% in a list too long to read, 2.0% hidden", "bound T·d_avg 471", "up to a constant", "9,326,000",
		"about 4,000 pages", "Verdict: unreliable ! The walkers disagree.",
	} {
		if !strings.Contains(flat, want) {
			t.Errorf("missing %q in:\n%s", want, text)
		}
	}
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
		"0.123% (0.113% to 0.133%)": figure(poll.KindFraction, around(0.00123, 0.000101)),
		"52.01% (exact)":            figure(poll.KindFraction, around(0.52007, 0)),
		"15.20 (14.40 to 16.00)":    figure(poll.KindMean, around(15.2, 0.8)),
		"0.0 (-2.0 to 2.0)":         figure(poll.KindMean, around(-0.01, 2)),
		"unknown (at least 1,200)":  figure(poll.KindSize, open),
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
