package cache

import (
	"sync"
	"testing"
)

func TestReopeningUnderLoadLosesNoPage(t *testing.T) {
	const readers, each = 4, 100
	dir := t.TempDir()
	c, site := openRing(t, dir, &ring{}, Options{})
	var group sync.WaitGroup
	for reader := range readers {
		group.Go(func() {
			for i := range each {
				if i%50 == 10*reader {
					c.store.touched.Store(reopenAfter)
				}
				if _, err := site.Read(t.Context(), list(reader*each+i)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	must(t, c.Close())
	_, site = openRing(t, dir, &ring{}, Options{Offline: true})
	for i := range readers * each {
		read(t, site, list(i))
	}
}
