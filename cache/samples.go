package cache

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// sampleRow is one account of a stored sample. Its names are part of the folder's format.
type sampleRow struct {
	ID     string `parquet:"id"`
	Ref    string `parquet:"ref"`
	Degree int64  `parquet:"degree"`
	// Read is in milliseconds since 1970, and 0 if it is not known.
	Read       int64     `parquet:"read"`
	Fields     []byte    `parquet:"fields"`
	Weight     float64   `parquet:"weight"`
	Replicates []float64 `parquet:"replicates"`
}

// sampleDesign is what a stored sample says of all its rows.
type sampleDesign struct {
	Replicates int     `json:"replicates"`
	Scale      float64 `json:"scale"`
	Unseen     float64 `json:"unseen"`
	Sized      bool    `json:"sized"`
	Exact      bool    `json:"exact"`
}

// table returns an empty table of this design, with room for so many rows.
func (d sampleDesign) table(rows int) *weights.Table {
	var replicates [][]float64
	for range d.Replicates {
		replicates = append(replicates, make([]float64, 0, rows))
	}
	s := weights.New(nil, make([]float64, 0, rows), replicates, d.Scale)
	s.Unseen, s.Sized, s.Exact = d.Unseen, d.Sized, d.Exact
	return &weights.Table{Accounts: make([]weights.Account, 0, rows), Sample: s}
}

const designKey = "crawlsample.design"

func sampleName(key string) string { return "sample-" + filepath.Base(key) + ".parquet" }

// HasSample reports whether the folder keeps the weighted sample of that key.
func (c *Cache) HasSample(key string) bool {
	return c.folder.has(filepath.Join(studiesName, sampleName(key)))
}

// rowGroup is the number of a sample's rows that are in memory while it is written.
const rowGroup = 10_000

// KeepSample stores a weighted sample. accounts returns those at a range of its positions.
func (c *Cache) KeepSample(key string, s *weights.Sample, accounts func(from, to int) ([]weights.Account, error)) error {
	design, err := json.Marshal(sampleDesign{s.ReplicateCount(), s.Scale, s.Unseen, s.Sized, s.Exact})
	if err != nil {
		return err
	}
	return writeStudyFile(c.folder.dir, sampleName(key), func(w io.Writer) error {
		writer := parquet.NewGenericWriter[sampleRow](w, parquet.KeyValueMetadata(designKey, string(design)),
			parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowGroup))
		rows := make([]sampleRow, min(rowGroup, len(s.Nodes)))
		// One group is written while the accounts of the next are read.
		var writing errgroup.Group
		writing.SetLimit(1)
		for from := 0; from < len(s.Nodes); from += rowGroup {
			some, err := accounts(from, min(from+rowGroup, len(s.Nodes)))
			if err != nil {
				return cmp.Or(writing.Wait(), err)
			}
			writing.Go(func() error {
				positions := make([]int, len(some))
				for i := range positions {
					positions[i] = from + i
				}
				part := s.Take(positions)
				for i, a := range some {
					rows[i].set(a, part, i)
				}
				_, err := writer.Write(rows[:len(some)])
				return err
			})
		}
		if err := writing.Wait(); err != nil {
			return err
		}
		return writer.Close()
	})
}

// set makes the row that of the account at a position in a sample. It reuses the row's memory.
func (row *sampleRow) set(a weights.Account, s *weights.Sample, position int) {
	*row = sampleRow{a.ID, a.Ref, int64(a.Degree), 0, append(row.Fields[:0], a.Fields...), s.Full[position], row.Replicates[:0]}
	if !a.Read.IsZero() {
		row.Read = a.Read.UnixMilli()
	}
	for _, replicate := range s.Replicates() {
		row.Replicates = append(row.Replicates, replicate[position])
	}
}

// appendTo reverses [sampleRow.set].
func (row *sampleRow) appendTo(table *weights.Table) {
	account := weights.Account{ID: row.ID, Ref: row.Ref, Degree: int(row.Degree), Fields: adapters.Fields(row.Fields)}
	if row.Read != 0 {
		account.Read = time.UnixMilli(row.Read)
	}
	table.Accounts, table.Full = append(table.Accounts, account), append(table.Full, row.Weight)
	replicates := table.Replicates()
	for r, weight := range row.Replicates {
		replicates[r] = append(replicates[r], weight)
	}
}

// ReadSample reads what [Cache.KeepSample] stored in a crawl folder.
func ReadSample(dir, key string) (*weights.Table, error) {
	path := filepath.Join(dir, studiesName, sampleName(key))
	table, err := readSampleFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the sample %s: %w; run its command again, which replays it from the cache", path, err)
	}
	return table, nil
}

func readSampleFile(path string) (*weights.Table, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var design sampleDesign
	text, _ := file.Lookup(designKey)
	if err := json.Unmarshal([]byte(text), &design); err != nil {
		return nil, err
	}
	// The file's size bounds what a damaged count can ask for.
	table := design.table(max(0, min(int(file.NumRows()), len(data))))
	reader, rows := parquet.NewGenericReader[sampleRow](file), make([]sampleRow, 256)
	defer reader.Close()
	for err == nil {
		var count int
		count, err = reader.Read(rows)
		for i := range rows[:count] {
			if len(rows[i].Replicates) != design.Replicates {
				return nil, ErrDamaged
			}
			rows[i].appendTo(table)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	table.Nodes = weights.Rows(len(table.Full))
	return table, nil
}
