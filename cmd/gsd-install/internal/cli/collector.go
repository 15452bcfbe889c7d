package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets garbage pile up to a fixed amount between collections, where Go would let the heap double. A short
// run then ends before the first collection, and a large one takes little more memory than it needs.
func paceCollector(liveBytes uint64) {
	const (
		garbageBytes = 12 << 20
		leastPercent = 25
		mostPercent  = 400
	)
	percent := min(garbageBytes*100/max(liveBytes, 1), mostPercent)
	debug.SetGCPercent(int(max(percent, leastPercent)))
	// Nothing refers to this value, so its cleanup runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(name string) {
		live := []metrics.Sample{{Name: name}}
		metrics.Read(live)
		paceCollector(live[0].Value.Uint64())
	}, "/gc/heap/live:bytes")
}
