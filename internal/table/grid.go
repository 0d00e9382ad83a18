package table

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/crawlsample/crawlsample/internal/datafile"
	"github.com/crawlsample/crawlsample/internal/xlsx"
)

// A grid is a table whose cells are parted already, as in a workbook. Its rows
// become lines, with ASCII's own separators, so that one reader serves all files.
type grid = iter.Seq2[[]string, error]

const (
	unitSeparator   = '\x1f'
	recordSeparator = '\x1e'
)

var forGrid = strings.NewReplacer(string(rune(unitSeparator)), " ", string(rune(recordSeparator)), " ", "\r\n", "\n")

// gridOf returns nil for a file of text.
func gridOf(f *datafile.File) (grid, error) {
	if isParquet(f) {
		whole, err := f.Whole()
		return parquetRows(whole), err
	}
	archive, err := f.Zip()
	if archive == nil || err != nil {
		return nil, err
	}
	book, err := xlsx.Open(archive)
	if err != nil {
		return nil, err
	}
	sheet, err := f.Choose(book.Sheets)
	return book.Rows(sheet), err
}

// gridBlocks gives a grid's rows as lines, one in each block.
func gridBlocks(rows grid) (next func() ([]byte, error), stop func()) {
	pull, stop := iter.Pull2(rows)
	var line []byte
	return func() ([]byte, error) {
		cells, err, more := pull()
		if !more {
			return nil, io.EOF
		}
		line = line[:0]
		for i, cell := range cells {
			if i > 0 {
				line = append(line, unitSeparator)
			}
			line = append(line, forGrid.Replace(cell)...)
		}
		if len(line) > MaxLine {
			err = fmt.Errorf("a row is longer than %d MiB", MaxLine>>20)
		}
		line = append(line, recordSeparator)
		return line, err
	}, stop
}
