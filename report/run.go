package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/internal/atomicfile"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/poll"
)

// Run is a result with the command that repeats it.
type Run struct {
	// Name is what the page calls the site; by default, the result's own name for it.
	Name    string       `json:"name"`
	Command string       `json:"command"`
	Result  *poll.Result `json:"result"`
}

// Save makes this the last run of a crawl folder. Its samples are not kept.
func (run Run) Save(dir string) error {
	result := *run.Result
	result.Samples, run.Result = nil, &result
	return atomicfile.WritePrivate(filepath.Join(dir, cache.LastRunName), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(run)
	})
}

// LastRun reads what [Run.Save] wrote.
func LastRun(dir string) (Run, error) {
	path := filepath.Join(dir, cache.LastRunName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Run{}, badinput.Errorf("%s is not a crawl folder with a finished run; run estimate or sample with --dir %[1]s first", dir)
	} else if err != nil {
		return Run{}, badinput.Errorf("%s is not a crawl folder that can be read: %w", dir, err)
	}
	var run Run
	if json.Unmarshal(data, &run) != nil || run.Result == nil {
		return Run{}, fmt.Errorf("%s is damaged; run the last command again, which replays it from the cache", path)
	}
	return run, nil
}
