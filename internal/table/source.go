// Package table reads edge lists, tables of fields and lists of ids as SNAP,
// KONECT, Gephi, pandas, R and Excel save them, plain or gzipped.
//
// It works out a file's layout from its first lines and then holds every line
// to it. Ids are opaque text. A file that could mean two things is refused with
// an [badinput.Error] that names the line and the cause.
package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// MaxLine is the length in bytes of the longest row.
const MaxLine = 16 << 20

// headLines and headBytes bound the part of a file that decides its layout.
const (
	headLines = 500
	headBytes = 4 << 20
)

// source yields the lines of a file.
type source struct {
	path    string
	file    *os.File
	scanner *bufio.Scanner
	// block holds whole lines that are not yet given out.
	block []byte
	// head holds the first lines, which are given out again after rewind.
	head [][]byte
	// line is the number of the latest line, from 1.
	line int
	// headOnly makes the file seem to end after its head.
	headOnly bool
	err      error
}

// otherFormats are how files begin that people may mistake for tables.
var otherFormats = []struct{ magic, advice string }{
	{"PK\x03\x04", "a workbook or a zip archive; save or unpack it as CSV"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"},
	{"BZh91AY", "compressed with bzip2; unpack it first"},
	{"\xfd7zXZ", "compressed with xz; unpack it first"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
	{"PAR1\x15", "a Parquet file; export it as CSV"},
	{"<?xml", "XML, such as GEXF or GraphML; export it as CSV"},
	{"<!DOCTYPE", "a web page; download the table itself"},
	{"<!doctype", "a web page; download the table itself"},
	{"*Vertices", "a Pajek file; export it as CSV"},
	{"nodedef>", "a GDF file; export it as CSV"},
	{"graph [", "a GML file; export it as CSV"},
	{"graph\n[", "a GML file; export it as CSV"},
	{"Creator \"", "a GML file; export it as CSV"},
	{"{\"", "JSON; export it as CSV"},
	{"[{\"", "JSON; export it as CSV"},
	{"version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
}

// openSource opens a file and reads its head.
func openSource(path string) (*source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	s := &source{path: path, file: file}
	if s.err = s.decode(); s.err == nil {
		s.readHead()
	}
	if s.err != nil {
		s.close()
		return nil, s.err
	}
	return s, nil
}

func (s *source) close() { _ = s.file.Close() } // it was only read

func (s *source) decode() error {
	raw := bufio.NewReaderSize(s.file, 64<<10)
	if startsWith(raw, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return s.unreadable(err)
		}
		raw = bufio.NewReader(unzipped)
	}
	for _, format := range otherFormats {
		if startsWith(raw, format.magic) {
			return badinput.Errorf("%s is %s", s.path, format.advice)
		}
	}
	s.scanner = bufio.NewScanner(fullReader{transform.NewReader(raw, unicode.BOMOverride(transform.Nop))})
	s.scanner.Buffer(make([]byte, 64<<10), MaxLine)
	s.scanner.Split(wholeLines)
	return nil
}

// fullReader fills each buffer, so that a long line is not searched for its end
// again after every few kilobytes.
type fullReader struct{ io.Reader }

func (f fullReader) Read(p []byte) (n int, err error) {
	// io.ReadFull would not tell a short file from a gzip file that is cut off.
	for n < len(p) && err == nil {
		var more int
		more, err = f.Reader.Read(p[n:])
		n += more
	}
	return n, err
}

func startsWith(r *bufio.Reader, magic string) bool {
	start, err := r.Peek(len(magic))
	return err == nil && string(start) == magic
}

// wholeLines splits off as many whole lines as there are. A CR at the very end
// waits, as an LF may follow.
func wholeLines(data []byte, atEOF bool) (advance int, block []byte, err error) {
	if !atEOF {
		data = data[:bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n")+1]
	}
	if len(data) == 0 {
		return 0, nil, nil
	}
	return len(data), data, nil
}

func (s *source) readHead() {
	for size, filled, quotes := 0, 0, 0; filled < headLines && size < headBytes; {
		line, ok := s.next()
		if !ok {
			break
		}
		s.head = append(s.head, bytes.Clone(line))
		size, quotes = size+len(line)+1, quotes+bytes.Count(line, []byte{'"'})
		// The lines within one quoted cell count once.
		if quotes%2 == 0 && len(line) > 0 && !plainComment(line) {
			filled++
		}
	}
	s.rewind(true)
}

// rewind goes back to the first line. It must not be called past the head.
func (s *source) rewind(headOnly bool) { s.line, s.headOnly = 0, headOnly }

// next returns the next line without its end. It is valid until the next call.
func (s *source) next() (line []byte, ok bool) {
	if s.line < len(s.head) {
		s.line++
		return s.head[s.line-1], true
	}
	if s.headOnly || len(s.block) == 0 && !s.nextBlock() {
		return nil, false
	}
	s.line++
	end := bytes.IndexByte(s.block, '\n')
	if end < 0 {
		line, s.block = s.block, nil
		return line, true
	}
	line, s.block = s.block[:end], s.block[end+1:]
	return line, true
}

func (s *source) nextBlock() bool {
	more := s.scanner.Scan()
	if err := s.scanner.Err(); err != nil && s.err == nil {
		s.err = s.unreadable(err)
	}
	if !more || s.err != nil {
		return false
	}
	s.block = s.scanner.Bytes()
	if bytes.IndexByte(s.block, '\r') >= 0 {
		s.block = bytes.ReplaceAll(bytes.ReplaceAll(s.block, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if !isText(s.block) {
		s.err = s.findBinary()
	}
	return s.err == nil
}

// findBinary names the block's first line that is not text. Comments may be in
// any encoding.
func (s *source) findBinary() error {
	number := s.line
	for line := range bytes.Lines(s.block) {
		if number++; !isText(line) && !plainComment(line) {
			return s.errorAt(number, `this is not UTF-8 text; save the file as "CSV UTF-8", or unpack it if it is an archive`)
		}
	}
	return nil
}

func isText(b []byte) bool { return utf8.Valid(b) && bytes.IndexByte(b, 0) < 0 }

func (s *source) unreadable(err error) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return s.errorAt(s.line+1, "the line is longer than %d MiB; the file must have one row on each line", MaxLine>>20)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return badinput.Errorf("%s: the gzip file is cut off; download or copy it again", s.path)
	}
	return badinput.Errorf("cannot read %s: %w", s.path, err)
}

func (s *source) errorAt(line int, format string, args ...any) error {
	return badinput.Errorf("%s, line %d: %s", s.path, line, fmt.Sprintf(format, args...))
}
