// Package parallel spreads numbered work over the processors.
package parallel

import (
	"bytes"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A stretch is the numbers from next up to end that nobody has taken yet.
type stretch struct {
	next atomic.Int64
	end  int64
}

func (s *stretch) take() (i int, ok bool) {
	taken := s.next.Add(1) - 1
	return int(taken), taken < s.end
}

// For calls work for 0 to count-1, and stops early after an error. Each worker starts on a stretch of its own, so that
// two seldom wait on the same folder, and then helps with the others. It has a buffer of its own to lend.
func For(count int, work func(i int, buffer *bytes.Buffer) error) error {
	if count == 1 {
		return work(0, &bytes.Buffer{})
	}
	workers := min(runtime.GOMAXPROCS(0), count)
	stretches := make([]stretch, workers)
	for i := range stretches {
		stretches[i].next.Store(int64(i * count / workers))
		stretches[i].end = int64((i + 1) * count / workers)
	}
	group, failed := errgroup.WithContext(context.Background())
	for worker := range workers {
		group.Go(func() error {
			var buffer bytes.Buffer
			for turn := range workers {
				current := &stretches[(worker+turn)%workers]
				for i, ok := current.take(); ok && failed.Err() == nil; i, ok = current.take() {
					if err := work(i, &buffer); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return group.Wait()
}
