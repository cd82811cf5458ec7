package parallel

import (
	"sync/atomic"
	"testing"
)

func TestEachTaskRunsOnceAndWorkersDoNotOverlap(t *testing.T) {
	for workers := 1; workers <= 5; workers++ {
		for _, tasks := range []int{0, 1, 3, 200} {
			runs, busy := make([]atomic.Int32, tasks), make([]atomic.Bool, workers)
			For(workers, tasks, func(worker, task int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d runs twice at once", worker)
				}
				runs[task].Add(1)
				busy[worker].Store(false)
			})
			for task := range runs {
				if n := runs[task].Load(); n != 1 {
					t.Errorf("task %d of %d ran %d times on %d workers", task, tasks, n, workers)
				}
			}
		}
	}
}

func TestSplitCoversEvenly(t *testing.T) {
	for n := range 30 {
		for parts := 1; parts < 9; parts++ {
			end := 0
			for i := range parts {
				from, to := Split(n, parts, i)
				if size := to - from; from != end || size < n/parts || size > n/parts+1 {
					t.Fatalf("part %d of %d of %d is [%d, %d)", i, parts, n, from, to)
				}
				end = to
			}
			if end != n {
				t.Fatalf("%d parts of %d end at %d", parts, n, end)
			}
		}
	}
}
