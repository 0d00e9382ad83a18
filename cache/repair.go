package cache

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
)

// removeEmptyLogs clears what a kill leaves between creating a log and sizing
// it, on which badger would refuse to open.
func removeEmptyLogs(dir string) error {
	return eachFile(dir, func(path string, info fs.FileInfo) error {
		if info.Size() == 0 && (filepath.Ext(path) == ".mem" || filepath.Ext(path) == ".vlog" || info.Name() == "DISCARD") {
			return os.Remove(path)
		}
		return nil
	})
}

// replaceDamagedTables verifies the tree's tables before badger opens them, as
// it would panic on a goroutine of its own. A damaged one is replaced by an empty
// one, so that the crawl loses only that table's pages.
func replaceDamagedTables(o badger.Options) (replaced bool, err error) {
	file, err := os.Open(filepath.Join(o.Dir, badger.ManifestFilename))
	if os.IsNotExist(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	manifest, _, err := badger.ReplayManifestFile(file, o.ExternalMagicVersion, o)
	if err != nil {
		return false, err
	}
	for id := range manifest.Tables {
		path := table.NewFilename(id, o.Dir)
		whole, err := tableIsWhole(path)
		if err == nil && !whole {
			replaced, err = true, os.WriteFile(path, emptyTable(id), 0o600)
		}
		if err != nil {
			return replaced, err
		}
	}
	return replaced, nil
}

func tableIsWhole(path string) (whole bool, err error) {
	if info, err := os.Stat(path); os.IsNotExist(err) || err == nil && info.Size() == 0 {
		return false, nil
	}
	mapped, err := z.OpenMmapFile(path, os.O_RDWR, 0)
	if err != nil {
		return false, err
	}
	defer func() {
		_ = recover() // leaves whole unset
		_ = mapped.Close(-1)
	}()
	_, damage := table.OpenTable(mapped, table.Options{BlockSize: blockSize, ChkMode: options.OnTableRead})
	return damage == nil, nil
}

// emptyTable holds one key that no record has and no other table's range covers.
func emptyTable(id uint64) []byte {
	builder := table.NewTableBuilder(table.Options{BlockSize: blockSize, TableSize: blockSize})
	defer builder.Close()
	builder.Add(y.KeyWithTs(fmt.Append([]byte{0}, id), 1), y.ValueStruct{}, 0)
	return builder.Finish()
}
