package cache

import (
	"errors"
	"fmt"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/klauspost/compress/s2"
)

var errTooLarge = fmt.Errorf("a record is larger than %d MiB", maxRecord>>20)

// batch is the records that came while the previous commit was being written.
type batch struct {
	entries []*badger.Entry
	done    chan struct{}
	err     error
}

// put returns once the record would survive a kill.
func (s *store) put(key, record []byte) error {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer) // badger has copied it by then
	*buffer = s2.Encode((*buffer)[:cap(*buffer)], record)
	packed := *buffer
	if len(packed) > maxRecord || len(record) > maxUnpacked {
		return errTooLarge
	}
	s.mu.Lock()
	b := s.waiting
	leads := b == nil
	if leads {
		b = &batch{done: make(chan struct{})}
		s.waiting = b
	}
	b.entries = append(b.entries, badger.NewEntry(key, packed))
	s.mu.Unlock()
	if leads {
		s.writing.Lock()
		s.mu.Lock()
		s.waiting = nil
		s.mu.Unlock()
		b.err = s.use(func() error { return s.commit(b.entries) })
		s.writing.Unlock()
		close(b.done)
	}
	<-b.done
	return b.err
}

func (s *store) commit(entries []*badger.Entry) error {
	size := 0
	for _, entry := range entries {
		size += len(entry.Value)
	}
	if err := s.checkRoom(size); err != nil {
		return err
	}
	if s.syncer == nil {
		s.syncer = time.AfterFunc(syncEvery, s.sync)
	}
	s.touched.Add(int64(size))
	s.version++
	txn := s.db.NewTransactionAt(s.version, true)
	defer txn.Discard()
	for i, entry := range entries {
		if err := txn.SetEntry(entry); errors.Is(err, badger.ErrTxnTooBig) && i > 0 {
			return errors.Join(txn.CommitAt(s.version, nil), s.commit(entries[i:]))
		} else if err != nil {
			return err
		}
	}
	return txn.CommitAt(s.version, nil)
}

func (s *store) checkRoom(size int) error {
	if s.unchecked += size; s.unchecked < 256<<10 && time.Since(s.roomChecked) < 5*time.Millisecond {
		return nil
	}
	need := uint64(spareRoom + size)
	if free, err := s.freeSpace(s.dir); err == nil && free < need {
		return fmt.Errorf("the disk is nearly full (%d MiB free, %d MiB needed); free some space and run the same command again", free>>20, need>>20)
	}
	s.roomChecked, s.unchecked = time.Now(), 0
	return nil
}

func (s *store) sync() {
	s.writing.Lock()
	s.syncer = nil
	s.writing.Unlock()
	_ = s.use(func() error { return s.db.Sync() }) // closing syncs again, and reports
}
