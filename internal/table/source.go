// Package table reads edge lists, tables of fields and lists of ids as SNAP,
// KONECT, Gephi, pandas, R and Excel save them: as text, .xlsx or Parquet.
//
// It works out a file's layout from its first lines and then holds every line
// to it. Ids are opaque text. A file that could mean two things is refused with
// an [badinput.Error] that names the line and the cause.
package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/datafile"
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
	*datafile.File
	// grid is nil for a file of text.
	grid grid
	// headed is set if the first row is known to name the columns.
	headed bool
	// more gives the next whole lines, each ended by lineEnd; stop frees it.
	more    func() ([]byte, error)
	stop    func()
	lineEnd byte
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
var otherFormats = []struct {
	start  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^\x{fffd}\x{fffd}\x11\x{871}`), "an old or encrypted Excel workbook; save it as .xlsx or CSV"},
	{regexp.MustCompile(`^\x{fffd}7zXZ`), "compressed with xz; unpack it first"},
	{regexp.MustCompile(`^[^\n]{200,257}ustar[\x00 ]`), "a tar archive; unpack it first"},
	{regexp.MustCompile(`^\s*<(\?xml|(?i:!doctype|html))`), "XML or a web page; give the table itself"},
	{regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`), "JSON; export it as CSV"},
	{regexp.MustCompile(`^nodedef>`), "a GDF file; export it as GraphML or CSV"},
	{regexp.MustCompile(`(?i)^dl\s+n\s*=`), "a UCINET file; export it as Pajek or CSV"},
	{regexp.MustCompile(`(?m)^(strict )?(di)?graph\s[^\n,]*\{`), "a Graphviz file; export it as GraphML or CSV"},
	{regexp.MustCompile(`^version https://git-lfs`), "a Git LFS pointer; run git lfs pull"},
}

// openSource reads a file's head. The caller must call stop.
func openSource(f *datafile.File) (*source, error) {
	for _, format := range otherFormats {
		if format.start.MatchString(f.Start) {
			return nil, badinput.Errorf("%s is %s", f.Path, format.advice)
		}
	}
	rows, err := gridOf(f)
	if err != nil {
		return nil, f.Unreadable(err)
	}
	return (&source{File: f, grid: rows, headed: isParquet(f)}).again()
}

// again opens the same table once more, at its start.
func (s *source) again() (*source, error) {
	s = &source{File: s.File, grid: s.grid, headed: s.headed, stop: func() {}, lineEnd: '\n'}
	if s.grid != nil {
		s.more, s.stop = gridBlocks(s.grid)
		s.lineEnd = recordSeparator
	} else {
		text, err := s.Text()
		if err != nil {
			return nil, s.Unreadable(err)
		}
		s.more = s.textBlocks(text)
	}
	if s.readHead(); s.err != nil {
		s.stop()
		return nil, s.err
	}
	return s, nil
}

func (s *source) textBlocks(text io.Reader) func() ([]byte, error) {
	scanner := bufio.NewScanner(fullReader{text})
	scanner.Buffer(make([]byte, 64<<10), MaxLine)
	scanner.Split(wholeLines)
	return func() ([]byte, error) {
		if more := scanner.Scan(); errors.Is(scanner.Err(), bufio.ErrTooLong) {
			return nil, s.ErrorAt(s.line+1, "the line is longer than %d MiB; the file must have one row on each line", MaxLine>>20)
		} else if !more || scanner.Err() != nil {
			return nil, cmp.Or(scanner.Err(), io.EOF)
		}
		block := scanner.Bytes()
		if bytes.IndexByte(block, '\r') >= 0 {
			block = bytes.ReplaceAll(bytes.ReplaceAll(block, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		}
		if !isText(block) {
			return block, s.findBinary(block)
		}
		return block, nil
	}
}

// Lines calls use with each line of a file of text that is neither empty nor a
// comment, split at its blanks. The words are valid only during the call.
func Lines(f *datafile.File, use func(line int, words [][]byte) error) error {
	s, err := (&source{File: f}).again()
	if err != nil {
		return err
	}
	for r := s.from(1, blanks); r.scan(); {
		if err := use(r.start, r.cells); err != nil {
			return err
		}
	}
	return s.err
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
		if (quotes%2 == 0 || s.grid != nil) && len(line) > 0 && !plainComment(line) {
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
	end := bytes.IndexByte(s.block, s.lineEnd)
	if end < 0 {
		line, s.block = s.block, nil
		return line, true
	}
	line, s.block = s.block[:end], s.block[end+1:]
	return line, true
}

func (s *source) nextBlock() bool {
	block, err := s.more()
	if err == nil {
		s.block = norm.NFC.Bytes(block) // macOS stores é as two characters
	} else if !errors.Is(err, io.EOF) && s.err == nil {
		s.err = s.Unreadable(err)
	}
	return err == nil && s.err == nil
}

// findBinary names the block's first line that is not text. Comments may be in
// any encoding.
func (s *source) findBinary(block []byte) error {
	number := s.line
	for line := range bytes.Lines(block) {
		if number++; !isText(line) && !plainComment(line) {
			return s.ErrorAt(number, `this is not UTF-8 text; save the file as "CSV UTF-8", or unpack it if it is an archive`)
		}
	}
	return nil
}

func isText(b []byte) bool { return utf8.Valid(b) && bytes.IndexByte(b, 0) < 0 }
