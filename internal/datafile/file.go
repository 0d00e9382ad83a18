// Package datafile opens a file of data as it was downloaded: plain, compressed
// or in a zip archive. Its errors are [badinput.Error] values.
package datafile

import (
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

const (
	// startSize is enough to get past the comments that open a file.
	startSize = 16 << 10
	// maxLayers bounds archives within archives.
	maxLayers = 4
)

// File is the content of a file, which can be read any number of times.
type File struct {
	// Path names the file in messages, with the member of an archive after a slash.
	Path string
	// Start is how the content begins, as [File.Text] gives it.
	Start string
	// Chosen is set if the content is one of several parts of the file.
	Chosen bool

	role Role
	name string
	// inner is what the user's path names within an archive or a workbook.
	inner  string
	stream func() (io.Reader, error)
	// whole is nil for content that can only be read from its start.
	whole    *io.SectionReader
	cleanups []func()
}

// Open opens a file. A path may go on into an archive or a workbook, as
// data.zip/edges.csv does; otherwise role picks the part.
func Open(name string, role Role) (*File, error) {
	f := &File{Path: name, role: role}
	if outer, inner, ok := splitAtFile(name); ok {
		f.Path, f.inner = outer, inner
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	f.name = filepath.ToSlash(f.Path)
	f.cleanups = append(f.cleanups, func() { _ = file.Close() }) // it was only read
	if info, statErr := file.Stat(); statErr == nil && info.Mode().IsRegular() {
		f.setWhole(file, info.Size())
	} else { // a pipe
		f.stream = func() (io.Reader, error) { return file, nil }
		_, err = f.Whole()
	}
	if err == nil {
		err = f.unpack()
	}
	if err != nil {
		f.Close()
		return nil, f.Unreadable(err)
	}
	return f, nil
}

// splitAtFile finds the file that a path treats as a folder.
func splitAtFile(name string) (outer, inner string, ok bool) {
	for outer = filepath.Dir(name); outer != filepath.Dir(outer); outer = filepath.Dir(outer) {
		if info, err := os.Stat(outer); err == nil {
			inner, err = filepath.Rel(outer, name)
			return outer, filepath.ToSlash(inner), err == nil && info.Mode().IsRegular()
		}
	}
	return "", "", false
}

// Close frees the file.
func (f *File) Close() {
	for _, cleanup := range f.cleanups {
		cleanup()
	}
}

// Ext is the content's extension in lower case: .gml for karate.GML.gz.
func (f *File) Ext() string { return strings.ToLower(path.Ext(f.name)) }

var compressions = []struct {
	magic, ext string
	open       func(io.Reader) (io.Reader, error)
}{
	{"\x1f\x8b", ".gz", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"BZh91AY", ".bz2", func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	// With a concurrency of 1 the decoder starts no goroutine, and needs no closing.
	{"\x28\xb5\x2f\xfd", ".zst", func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) }},
}

func (f *File) unpack() error {
	for range maxLayers {
		text, err := f.Text()
		if err != nil {
			return err
		}
		start, err := io.ReadAll(io.LimitReader(text, startSize))
		if err != nil {
			return err
		}
		if f.Start = string(start); f.decompress() {
			continue
		}
		if entered, err := f.enterArchive(); err != nil || !entered {
			return err
		}
	}
	return errors.New("it is packed too many times over; unpack it first")
}

func (f *File) decompress() bool {
	for _, compression := range compressions {
		if packed := f.stream; strings.HasPrefix(f.Start, compression.magic) {
			f.name, f.whole = strings.TrimSuffix(strings.ToLower(f.name), compression.ext), nil
			f.stream = func() (io.Reader, error) {
				r, err := packed()
				if err != nil {
					return nil, err
				}
				return compression.open(r)
			}
			return true
		}
	}
	return false
}

// Text reads the content from its start. A byte-order mark is obeyed and dropped.
func (f *File) Text() (io.Reader, error) {
	r, err := f.stream()
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), err
}

// Whole gives access to any part of the content, through a temporary file if
// that is packed.
func (f *File) Whole() (*io.SectionReader, error) {
	if f.whole != nil {
		return f.whole, nil
	}
	r, err := f.stream()
	if err != nil {
		return nil, err
	}
	spool, err := os.CreateTemp("", "crawlsample-")
	if err != nil {
		return nil, err
	}
	f.cleanups = append(f.cleanups, func() { _, _ = spool.Close(), os.Remove(spool.Name()) })
	size, err := io.Copy(spool, r)
	f.setWhole(spool, size)
	return f.whole, err
}

func (f *File) setWhole(content io.ReaderAt, size int64) {
	f.whole = io.NewSectionReader(content, 0, size)
	f.stream = func() (io.Reader, error) { return io.NewSectionReader(content, 0, size), nil }
}

// Unreadable words an error of a decoder for the user. It keeps nil.
func (f *File) Unreadable(err error) error {
	switch _, worded := errors.AsType[*badinput.Error](err); {
	case err == nil || worded:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return badinput.Errorf("%s is cut off; download or copy it again", f.Path)
	}
	return badinput.Errorf("cannot read %s: %w", f.Path, err)
}

// ErrorAt reports a fault on a line, counted from 1.
func (f *File) ErrorAt(line int, format string, args ...any) error {
	return badinput.Errorf("%s, line %d: %s", f.Path, line, fmt.Sprintf(format, args...))
}
