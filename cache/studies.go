package cache

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crawlsample/crawlsample/internal/atomicfile"
)

// studiesName is the folder of results and weighted samples. They are plain files,
// so they can be read while a crawl holds the lock.
const studiesName = "crawlsample.studies"

// lastRunName is where release 0.1 kept its one result.
const lastRunName = "last-run.json"

// Results lists the files of the results that a crawl folder keeps, oldest first.
func Results(dir string) (paths []string, err error) {
	if _, err := os.Stat(filepath.Join(dir, lastRunName)); err == nil {
		paths = append(paths, filepath.Join(dir, lastRunName))
	}
	entries, err := os.ReadDir(filepath.Join(dir, studiesName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if resultNumber(entry.Name()) > 0 {
			paths = append(paths, filepath.Join(dir, studiesName, entry.Name()))
		}
	}
	return paths, nil
}

const resultPattern = "result-%06d.json"

func resultNumber(path string) (number int) {
	name := filepath.Base(path)
	if _, err := fmt.Sscanf(name, resultPattern, &number); err != nil || name != fmt.Sprintf(resultPattern, number) {
		return 0
	}
	return number
}

// KeepResult adds a result to a crawl folder. It then deletes those that it repeats.
func KeepResult(dir string, write func(io.Writer) error, repeats func(path string) bool) error {
	older, err := Results(dir)
	if err != nil {
		return err
	}
	number := 1
	if len(older) > 0 {
		number += resultNumber(older[len(older)-1])
	}
	if err := writeStudyFile(dir, fmt.Sprintf(resultPattern, number), write); err != nil {
		return err
	}
	for _, path := range slices.DeleteFunc(older, func(path string) bool { return !repeats(path) }) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

func writeStudyFile(dir, name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Join(dir, studiesName), 0o700); err != nil {
		return unwritable(dir, err)
	}
	return atomicfile.WritePrivate(filepath.Join(dir, studiesName, name), write)
}

// dropStudies deletes the results and samples, which speak of accounts.
func (f *folder) dropStudies() error {
	return errors.Join(os.RemoveAll(f.path(studiesName)), os.RemoveAll(f.path(lastRunName)))
}
