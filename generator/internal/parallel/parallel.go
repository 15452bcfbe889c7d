// Package parallel spreads numbered work over the processors.
package parallel

import (
	"bytes"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls work for 0 to count-1, and stops early after an error. Each worker takes one stretch, so that two seldom
// wait on the same folder, and has a buffer of its own to lend.
func For(count int, work func(i int, buffer *bytes.Buffer) error) error {
	if count == 1 {
		return work(0, &bytes.Buffer{})
	}
	var group errgroup.Group
	var failed atomic.Bool
	workers := min(runtime.GOMAXPROCS(0), count)
	for worker := range workers {
		group.Go(func() error {
			var buffer bytes.Buffer
			for i := worker * count / workers; i < (worker+1)*count/workers && !failed.Load(); i++ {
				if err := work(i, &buffer); err != nil {
					failed.Store(true)
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
