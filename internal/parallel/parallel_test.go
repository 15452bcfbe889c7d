package parallel

import (
	"errors"
	"sync/atomic"
	"testing"
)

func TestEachNumberIsWorkedOnOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		calls := make([]atomic.Int32, count)
		err := For(count, func(i int) error {
			calls[i].Add(1)
			return nil
		})
		for i := range calls {
			if calls[i].Load() != 1 || err != nil {
				t.Fatalf("%d of %d was worked on %d times: %v", i, count, calls[i].Load(), err)
			}
		}
	}
}

func TestAnErrorEndsTheWork(t *testing.T) {
	failure := errors.New("failure")
	var calls atomic.Int32
	err := For(1000, func(int) error {
		calls.Add(1)
		return failure
	})
	if !errors.Is(err, failure) || calls.Load() > maxWorkers {
		t.Errorf("%v after %d calls", err, calls.Load())
	}
}
