package poll

import "time"

// Stage names what a run is busy with.
type Stage string

// The stages of a run.
const (
	StageCrawl    Stage = "crawl"
	StagePosts    Stage = "posts"
	StageClassify Stage = "classify"
)

// Progress is how far a run has come.
type Progress struct {
	Stage Stage
	// Done of Total counts the stage's work: pages, or samples while [Sample]
	// crawls, or accounts classified. Total is 0 when no end is set.
	Done, Total int
	// Pages counts the pages used so far, those of posts included.
	Pages int
	// Current is the latest value of the first question, or else of the size.
	// It is nil until there is one.
	Current *Row
}

const (
	// progressEvery is the shortest time between two calls of [Options.Progress].
	progressEvery = 50 * time.Millisecond
	// The estimate that progress reports show is worked out at most once in previewEvery,
	// and rarely enough to take no more than 1/previewShare of the time.
	previewEvery = time.Second
	previewShare = 50
)

// meter paces the reports of progress. Nothing in a result depends on it.
type meter struct {
	// progress may be nil.
	progress                func(Progress)
	pages                   func() int
	nextReport, nextPreview time.Time
	current                 *Row
}

func (m *meter) report(stage Stage, done, total int) {
	if m.progress == nil {
		return
	}
	if now := time.Now(); done == total || now.After(m.nextReport) {
		m.nextReport = now.Add(progressEvery)
		m.progress(Progress{Stage: stage, Done: done, Total: total, Pages: m.pages(), Current: m.current})
	}
}

func (m *meter) previewIsDue() bool {
	if m.nextPreview.IsZero() {
		m.previewed(0)
	}
	return m.progress != nil && time.Now().After(m.nextPreview)
}

func (m *meter) previewed(took time.Duration) {
	m.nextPreview = time.Now().Add(max(previewEvery, previewShare*took))
}

// show makes the first known estimate the one that progress reports carry.
func (m *meter) show(rows []Row) {
	for _, row := range rows {
		if row.Value.Known() {
			m.current = &row
			return
		}
	}
}
