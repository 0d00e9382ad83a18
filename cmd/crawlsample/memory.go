package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets the heap grow between collections by 64 MiB or a sixth,
// whichever is more, where Go's rule is to double it. That spares a small crawl
// most collections, and a large one half its memory: what it keeps has few
// pointers, and is quick to mark.
func tuneCollector() {
	const leastGrowth, leastPercent, mostPercent = 64 << 20, 16, 800
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(mostPercent, max(leastPercent, 100*leastGrowth/max(1, live[0].Value.Uint64())))))
	runtime.AddCleanup(new([32]byte), func(struct{}) { tuneCollector() }, struct{}{})
}
