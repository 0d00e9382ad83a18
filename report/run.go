package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/poll"
)

// Run is a result with the command that repeats it.
type Run struct {
	// Name is what the page calls the site; by default, the result's own name for it.
	Name    string       `json:"name"`
	Command string       `json:"command"`
	Result  *poll.Result `json:"result"`
	// Samples names the weighted samples that the crawl folder keeps of it.
	Samples poll.ArchivedSamples `json:"samples,omitzero"`
	// Sent counts the requests of this run and of the earlier ones in its crawl folder.
	Sent int `json:"sent,omitempty"`
	// Drawn is set for a run that drew accounts, and asked no question.
	Drawn bool `json:"drawn,omitempty"`
}

func (run Run) site() string { return cmp.Or(run.Name, run.Result.Site) }

// Save adds the run to a crawl folder, in place of any that it repeats. The
// accounts that it drew are not kept.
func (run Run) Save(dir string) error {
	result := *run.Result
	run.Samples, run.Drawn = result.Archived, result.Samples != nil
	result.Samples, run.Result, run.Sent = nil, &result, sentBefore(dir)+result.Cost.Requests
	return cache.KeepResult(dir, func(w io.Writer) error { return json.NewEncoder(w).Encode(run) }, func(path string) bool {
		older, err := readRun(path)
		return err == nil && older.Command == run.Command && older.Samples == run.Samples && older.Result.Version == result.Version
	})
}

// sentBefore counts the requests of the runs that a crawl folder has kept so far.
func sentBefore(dir string) int {
	paths, _ := cache.Results(dir) // Saving reports a folder that cannot be read.
	for _, path := range slices.Backward(paths) {
		if run, err := readRun(path); err == nil {
			return max(run.Sent, run.Result.Cost.Requests)
		}
	}
	return 0
}

// LastRun returns the latest estimate that a crawl folder keeps or, if it has
// none, the latest run that drew accounts.
func LastRun(dir string) (last Run, err error) {
	paths, err := cache.Results(dir)
	if err != nil {
		return Run{}, badinput.Errorf("%s is not a crawl folder that can be read: %w", dir, err)
	}
	if len(paths) == 0 {
		return Run{}, badinput.Errorf("%s is not a crawl folder with a finished run; run estimate or sample with --dir %[1]s first", dir)
	}
	for _, path := range slices.Backward(paths) {
		run, err := readRun(path)
		if err != nil || !run.Drawn {
			return run, err
		}
		if last.Result == nil {
			last = run
		}
	}
	return last, nil
}

func readRun(path string) (run Run, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Run{}, err
	}
	if json.Unmarshal(data, &run) != nil || run.Result == nil {
		return Run{}, fmt.Errorf("%s is damaged; run the last command again, which replays it from the cache", path)
	}
	run.Result.Archived = run.Samples
	return run, nil
}

// Wave returns the last study of a crawl folder, for a panel.
func Wave(dir string) (*poll.Wave, error) {
	run, err := LastRun(dir)
	if err != nil {
		return nil, err
	}
	return &poll.Wave{Result: run.Result, ReadSample: func(key string) (*weights.Table, error) { return cache.ReadSample(dir, key) }}, nil
}
