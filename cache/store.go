package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/klauspost/compress/s2"
)

const (
	// maxRecord is the longest record, compressed.
	maxRecord = 30 << 20
	// maxUnpacked keeps a damaged length from asking for gigabytes.
	maxUnpacked = 512 << 20
	// spareRoom is kept free for the store's own flushes and compactions. It
	// writes through mapped files, where a full disk is a SIGBUS and not an error.
	spareRoom   = 64 << 20
	closingRoom = spareRoom / 2
	// syncEvery bounds what a power cut can lose. A kill loses nothing.
	syncEvery = 5 * time.Second
	// blockSize is small because every read searches one block.
	blockSize = 1 << 10
)

// store is badger with compressed records, safe settings and grouped commits.
type store struct {
	dir       string
	db        *badger.DB
	freeSpace func(dir string) (uint64, error)
	// repaired is set when opening had to drop damaged records.
	repaired bool
	// touched counts the bytes read and written since db was opened.
	touched atomic.Int64

	// open is held for reading by every use of db, and for writing to close it.
	open   sync.RWMutex
	closed bool

	mu      sync.Mutex
	waiting *batch
	// writing is held during a commit, and guards what follows it.
	writing sync.Mutex
	version uint64
	syncer  *time.Timer
	// roomChecked is when the disk was last asked, and unchecked what was written since.
	roomChecked time.Time
	unchecked   int
}

func openStore(dir string) (*store, error) {
	s := &store{dir: dir, freeSpace: freeSpace}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := s.checkRoom(0); err != nil {
		return nil, err
	}
	if err := removeEmptyLogs(dir); err != nil {
		return nil, err
	}
	if err := s.openBadger(); err != nil {
		// Its errors carry a stack trace after the first line.
		cause, _, _ := strings.Cut(err.Error(), "\n")
		if strings.Contains(cause, fs.ErrPermission.Error()) {
			return nil, errors.New(cause)
		}
		return nil, fmt.Errorf("%w: %.200s", errStoreDamaged, cause)
	}
	s.version = s.db.MaxVersion()
	s.db.SetDiscardTs(s.version)
	return s, s.restrict()
}

var errStoreDamaged = errors.New("its store is damaged")

func (s *store) openBadger() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	// Pages go to the value log, which is written once. The tree then holds little
	// but keys, and is small enough to verify whole and to read with no cache.
	o := badger.DefaultOptions(s.dir).
		WithLogger(nil).WithMetricsEnabled(false).WithDetectConflicts(false).WithBypassLockGuard(true).
		WithMemTableSize(8 << 20).WithValueLogFileSize(32 << 20).WithValueThreshold(64).
		WithNumCompactors(2).WithNumLevelZeroTables(3).
		WithCompression(options.None).WithBlockCacheSize(0).WithBlockSize(blockSize).
		WithVerifyValueChecksum(true)
	if s.repaired, err = replaceDamagedTables(o); err == nil {
		s.db, err = badger.OpenManaged(o)
	}
	return err
}

// restrict makes the files private too, in case one is copied out of its folder.
func (s *store) restrict() error {
	return eachFile(s.dir, func(path string, info fs.FileInfo) error {
		if info.Mode().Perm()&0o077 == 0 {
			return nil
		}
		return os.Chmod(path, 0o600)
	})
}

// eachFile skips the files that a compaction removes meanwhile.
func eachFile(dir string, visit func(path string, info fs.FileInfo) error) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil {
			err = visit(filepath.Join(dir, entry.Name()), info)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// use runs f unless the store is closed.
func (s *store) use(f func() error) error {
	s.open.RLock()
	defer s.open.RUnlock()
	if s.closed {
		return fs.ErrClosed
	}
	return f()
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// get hands read the record, which is valid only during the call.
func (s *store) get(key []byte, read func([]byte) error) (found bool, err error) {
	err = s.use(func() error {
		txn := s.db.NewTransactionAt(math.MaxUint64, false)
		defer txn.Discard()
		item, err := txn.Get(key)
		if errors.Is(err, badger.ErrKeyNotFound) {
			return nil
		} else if err != nil {
			return ErrDamaged
		}
		found = true
		s.touched.Add(item.ValueSize())
		return unpack(item, read)
	})
	return found, err
}

func unpack(item *badger.Item, read func([]byte) error) error {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	// A failed read of the value log gives an empty value and no error. That has
	// no length, so it fails here.
	err := item.Value(func(packed []byte) error {
		size, err := s2.DecodedLen(packed)
		if err != nil || size > maxUnpacked {
			return ErrDamaged
		}
		*buffer, err = s2.Decode(slices.Grow((*buffer)[:0], size), packed)
		return err
	})
	if err != nil {
		return ErrDamaged
	}
	return read(*buffer)
}

// each visits the records whose keys begin with prefix, in the order of the keys.
func (s *store) each(prefix byte, visit func(*badger.Item) error) error {
	return s.use(func() error {
		txn := s.db.NewTransactionAt(math.MaxUint64, false)
		defer txn.Discard()
		items := txn.NewIterator(badger.IteratorOptions{Prefix: []byte{prefix}})
		defer items.Close()
		for items.Rewind(); items.Valid(); items.Next() {
			if err := visit(items.Item()); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *store) close() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.open.Lock()
	defer s.open.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	if s.syncer != nil {
		s.syncer.Stop()
	}
	// Closing writes a table. Without room for it the store is left as a kill leaves it.
	if free, err := s.freeSpace(s.dir); err == nil && free < closingRoom {
		return errors.Join(s.db.Sync(), s.restrict())
	}
	return errors.Join(s.db.Close(), s.restrict())
}
