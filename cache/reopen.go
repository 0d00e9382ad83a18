package cache

import "github.com/dgraph-io/badger/v4"

// reopenAfter bounds the bytes of pages that are mapped at a time. badger keeps
// all that it has read or written mapped, and so in the process's resident size.
const reopenAfter = 40 << 20

// unmap reopens the store when that is due. It must not be called within [store.use].
func (s *store) unmap() error {
	if s.touched.Load() < reopenAfter {
		return nil
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.open.Lock()
	defer s.open.Unlock()
	if s.closed || s.touched.Load() < reopenAfter {
		return nil
	}
	if s.touched.Store(0); s.checkRoom(0) != nil {
		return nil // the next write reports it, and a replay needs no room
	}
	o := s.db.Opts()
	err := s.db.Close()
	if err == nil {
		s.db, err = badger.OpenManaged(o)
	}
	if s.closed = err != nil; err != nil {
		return err
	}
	s.db.SetDiscardTs(s.version)
	return s.restrict()
}
