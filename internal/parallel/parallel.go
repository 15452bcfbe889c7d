// Package parallel spreads numbered work over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// mostWorkers bounds the memory that the workers' scratch takes on a large machine.
const mostWorkers = 8

// For calls work for 0 to count-1, and stops early after an error.
func For(count int, work func(i int) error) error {
	return With(count, func(i int, _ *struct{}) error { return work(i) })
}

// With is For where each worker has a scratch value of its own to lend, such as a buffer. It starts as the zero value.
func With[Scratch any](count int, work func(i int, scratch *Scratch) error) error {
	var next atomic.Int64
	group, failed := errgroup.WithContext(context.Background())
	for range min(runtime.GOMAXPROCS(0), mostWorkers, count) {
		group.Go(func() error {
			var scratch Scratch
			for i := int(next.Add(1)) - 1; i < count && failed.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(i, &scratch); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
