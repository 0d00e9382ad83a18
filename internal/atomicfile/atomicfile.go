// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Write gives fill a buffered writer, and moves what it wrote to path once all
// of it is on disk. If anything fails, a file already at path stays as it was.
// A pipe or a device, which cannot be replaced, is written to directly.
func Write(path string, fill func(io.Writer) error) error {
	return named(path, write(path, 0o666, fill))
}

// WritePrivate is [Write] for a file that, if new, only its owner may read.
func WritePrivate(path string, fill func(io.Writer) error) error {
	return named(path, write(path, 0o600, fill))
}

// Check refuses a path that [Write] could not write, so that a long run does
// not find that out at its end. It also refuses to replace one of the files that
// the run uses otherwise.
func Check(path string, inUse ...string) error {
	info, err := os.Stat(path)
	for _, other := range inUse {
		otherInfo, _ := os.Stat(other)
		if filepath.Clean(other) == filepath.Clean(path) || os.SameFile(info, otherInfo) {
			return badinput.Errorf("will not write over %s, which this command also uses; name another file", path)
		}
	}
	if err == nil && info.IsDir() {
		return badinput.Errorf("cannot write %s: it is a folder; name a file", path)
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	draft, err := createDraft(path, 0o600)
	if err != nil {
		return &badinput.Error{Err: named(path, err)}
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

func write(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return writeStream(path, fill)
		}
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft, err := createDraft(path, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(buffered(draft, fill), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

func createDraft(path string, mode fs.FileMode) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), ".crawlsample-"+rand.Text()+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

func writeStream(path string, fill func(io.Writer) error) error {
	stream, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(stream, fill), stream.Close())
}

func buffered(file io.Writer, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// named puts the user's path in place of the draft's, which they never gave.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
