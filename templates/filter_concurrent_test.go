package templates

import (
	"strconv"
	"sync"
	"testing"
)

func TestOneFilterServesSeveralHostsAtOnce(t *testing.T) {
	f, _ := newFilter("--only", []string{"a*", "b*"})
	var hosts sync.WaitGroup
	for range 8 {
		hosts.Go(func() {
			for i := range 20_000 {
				f.matchesName("a" + strconv.Itoa(i))
			}
		})
	}
	hosts.Wait()
	if unused := f.unused(); len(unused) != 1 {
		t.Errorf("the unused globs are %v", unused)
	}
}
