// Package parallel runs the iterations of a loop on several processors.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// maxWorkers limits the memory that the workers' scratch values take on a machine with many processors.
const maxWorkers = 8

// For calls work concurrently for each i from 0 to count-1. After an error it starts no more calls, waits for those
// that are running, and returns the first error.
func For(count int, work func(i int) error) error {
	return With(count, func(i int, _ *struct{}) error { return work(i) })
}

// With is like [For], but also passes work a scratch value to reuse, such as a buffer. Each worker has its own, which
// starts as the zero value.
func With[Scratch any](count int, work func(i int, scratch *Scratch) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(context.Background())
	for range min(runtime.GOMAXPROCS(0), maxWorkers, count) {
		group.Go(func() error {
			var scratch Scratch
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					break
				}
				if err := work(i, &scratch); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
