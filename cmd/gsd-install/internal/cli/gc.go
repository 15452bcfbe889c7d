package cli

import (
	"runtime"
	"runtime/debug"
)

// paceGC sets the garbage collector to let a fixed amount of garbage build up between collections, whereas by default
// it lets the heap double. A short run then ends before the first collection, and a large one uses little more memory
// than it needs. liveBytes is the size of the live heap. paceGC calls itself again after each collection, with the new
// size.
func paceGC(liveBytes uint64) {
	const (
		garbageBytes = 12 << 20
		minPercent   = 25
		maxPercent   = 400
	)
	percent := max(min(garbageBytes*100/max(liveBytes, 1), maxPercent), minPercent)
	debug.SetGCPercent(int(percent))
	// Nothing refers to this value, so its cleanup runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(percent uint64) {
		// The next goal is that percentage above the live heap. Package runtime/metrics has the live heap itself, but
		// importing it adds to the start of every run.
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		paceGC(stats.NextGC * 100 / (100 + percent))
	}, percent)
}
