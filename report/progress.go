package report

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/poll"
)

const (
	// linePeriod is the time between two lines of progress in a pipe.
	linePeriod = 10 * time.Second
	// paceWindow is how far back the pace is measured, so that a quick replay from
	// the cache soon stops flattering the time left.
	paceWindow = time.Minute
	barSteps   = 1000
)

// Meter shows a run as it goes: as a bar on a terminal, and as occasional plain
// lines anywhere else. Its methods may be called from several goroutines.
type Meter struct {
	mu       sync.Mutex
	out      io.Writer
	bars     *mpb.Progress
	bar      *mpb.Bar
	status   atomic.Value
	lastLine time.Time
	stage    poll.Stage
	// recent are readings within paceWindow, oldest first and a second or more apart.
	recent []reading
}

type reading struct {
	at             time.Time
	done, requests int
}

// NewMeter starts a meter. Close it before writing anything else to w.
func NewMeter(w io.Writer) *Meter {
	m := &Meter{out: w, lastLine: time.Now()}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		m.bars = mpb.New(mpb.WithOutput(w), mpb.WithWidth(16))
	}
	return m
}

// Update shows a run's progress, and the requests sent so far.
func (m *Meter) Update(p poll.Progress, requests int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := reading{time.Now(), p.Done, requests}
	m.remember(p.Stage, now)
	switch {
	case m.bars != nil:
		m.status.Store(status(p, m.recent[0], now))
		m.drawBar(p)
	case now.at.Sub(m.lastLine) >= linePeriod:
		m.lastLine = now.at
		_, _ = fmt.Fprintln(m.out, status(p, m.recent[0], now))
	}
}

// Note shows a message, above the bar if there is one.
func (m *Meter) Note(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	out := m.out
	if m.bar != nil {
		out = m.bars
	}
	_, _ = fmt.Fprintln(out, safetext.Line(text))
}

// Close takes the bar off the screen. Notes can still be shown.
func (m *Meter) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bar != nil {
		m.bar.Abort(true)
	}
	if m.bars != nil {
		m.bars.Wait()
	}
	m.bar, m.bars = nil, nil
}

func (m *Meter) remember(stage poll.Stage, now reading) {
	if stage != m.stage {
		m.stage, m.recent = stage, nil
	}
	if n := len(m.recent); n == 0 || now.at.Sub(m.recent[n-1].at) >= time.Second {
		m.recent = append(m.recent, now)
	}
	for len(m.recent) > 2 && now.at.Sub(m.recent[1].at) >= paceWindow {
		m.recent = m.recent[1:]
	}
}

func (m *Meter) drawBar(p poll.Progress) {
	if m.bar == nil {
		m.bar = m.bars.AddBar(barSteps, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			text, _ := m.status.Load().(string)
			return text
		})))
	}
	// The bar serves every stage, so it must never count as complete.
	m.bar.SetCurrent(int64(min(barSteps*p.Done/max(p.Total, 1), barSteps-1) * min(p.Total, 1)))
}

// glimpse is short, so that the bar still fits beside it in 80 columns.
func glimpse(row *poll.Row) string {
	s := scaleOf(row.Kind, row.Interval)
	text := s.number(row.Value)
	if row.Kind != poll.KindFraction {
		text = string(row.Kind) + " " + text
	}
	if s.unit = ""; row.Low.Known() && row.High.Known() {
		text += " (" + s.number(row.Low) + "–" + s.number(row.High) + ")"
	}
	return text
}

// status words the progress between two readings.
func status(p poll.Progress, then, now reading) string {
	text := sprintf("%s %d", string(p.Stage), p.Done)
	if p.Total > 0 {
		text += sprintf("/%d", p.Total)
	}
	text += sprintf(", %d sent", now.requests)
	if elapsed := now.at.Sub(then.at); elapsed > 0 {
		text += ", " + rough(poll.Number(float64(now.requests-then.requests)/elapsed.Seconds())) + "/s"
		if gained := now.done - then.done; gained > 0 && p.Total > p.Done {
			text += ", " + span(hours(elapsed.Hours()*float64(p.Total-p.Done)/float64(gained))) + " left"
		}
	}
	if row := p.Current; row != nil && row.Value.Known() {
		text += "; " + glimpse(row)
	}
	return text
}
