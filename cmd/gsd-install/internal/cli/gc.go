package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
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
	percent := min(garbageBytes*100/max(liveBytes, 1), maxPercent)
	debug.SetGCPercent(int(max(percent, minPercent)))
	// Nothing refers to this value, so its cleanup runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(name string) {
		live := []metrics.Sample{{Name: name}}
		metrics.Read(live)
		paceGC(live[0].Value.Uint64())
	}, "/gc/heap/live:bytes")
}
