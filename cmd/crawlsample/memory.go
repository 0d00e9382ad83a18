package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets the heap grow between collections by 64 to 96 MiB, or by an
// eighth if that is more, where Go's rule is to double it. That spares a small
// crawl most collections, and a large one half its memory: what it keeps has few
// pointers, and is quick to mark.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		followHeap()
		debug.SetGCPercent(-1)
	}
}

// followHeap sets the memory limit anew after each collection. Unlike a
// percentage, a limit also makes the runtime give back what large slices have outgrown.
func followHeap() {
	const leastGrowth, usualGrowth, growthShare = 64 << 20, 96 << 20, 8
	read := func(name string) int64 {
		sample := []metrics.Sample{{Name: name + ":bytes"}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	live, overhead := read("/gc/heap/live"), read("/memory/classes/total")
	for _, class := range []string{"objects", "free", "released"} {
		overhead -= read("/memory/classes/heap/" + class)
	}
	debug.SetMemoryLimit(max(0, overhead) + live + max(leastGrowth, min(live, usualGrowth), live/growthShare))
	runtime.AddCleanup(new([32]byte), func(struct{}) { followHeap() }, struct{}{})
}
