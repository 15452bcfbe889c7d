package usage

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
)

// A collector merges the requests of many log files, so that each request counts once.
type collector struct {
	Log
	mutex sync.Mutex
	seed  maphash.Seed
	// byID maps the hash of a request's ID to its index in Requests.
	byID map[uint64]int32
}

// merge adds a file's requests, and the error from reading it, if any. Of several records of one request, it keeps the
// best, as isBetterThan defines that. It is safe for concurrent use.
func (c *collector) merge(file *logFile, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.Files++
	c.Paths = append(c.Paths, file.path)
	c.UnreadLines += file.unreadLines
	if file.lacksUsage {
		c.FilesWithoutUsage++
	}
	if err != nil {
		c.Errors = append(c.Errors, fmt.Errorf("%s: cannot be read to its end: %w", file.path, err))
	}
	for i, request := range file.requests {
		id := file.ids[i]
		at, isKnown := c.byID[id]
		if isKnown && request.isDoubtful && c.Requests[at].isDoubtful && request.Output != c.Requests[at].Output {
			// Two complete replies with different output counts are two requests, so give this one another ID.
			id += uint64(request.Output) + 1
			at, isKnown = c.byID[id]
		}
		if !isKnown {
			c.byID[id] = int32(len(c.Requests))
			c.Requests = append(c.Requests, request)
		} else if request.isBetterThan(c.Requests[at]) {
			c.Requests[at] = request
		}
	}
}

// isBetterThan reports whether r should replace another record of the same request. It prefers an original to a copy,
// then more output, then the earlier time, because a resumed session repeats a request under a later time. The spawn's
// name breaks a tie, so that the order in which files are read never matters.
func (r Request) isBetterThan(other Request) bool {
	switch {
	case r.isCopy != other.isCopy:
		return other.isCopy
	case r.Output != other.Output:
		return r.Output > other.Output
	case r.UnixMilli != other.UnixMilli:
		return r.UnixMilli < other.UnixMilli
	}
	return r.Spawn < other.Spawn
}

// dropCopies removes the copies that merge could not recognize because their ID differs from that of their original.
func (c *collector) dropCopies() {
	originals := map[uint64]bool{}
	for _, request := range c.Requests {
		if request.echo != 0 && !request.isCopy {
			originals[request.echo] = true
		}
	}
	c.Requests = slices.DeleteFunc(c.Requests, func(r Request) bool { return r.isCopy && originals[r.echo] })
}
