package parallel

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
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

func TestNoMoreWorkersThanCanHelp(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range [][3]int{{1, 0, 1}, {1, 5, 5}, {1, 1e6, 8}, {20, 0, 20}, {20, 3, 3}, {20, 1e6, 20}} {
		if runtime.GOMAXPROCS(c[0]); Workers(c[1]) != c[2] {
			t.Errorf("on %d cores, Workers(%d) = %d, want %d", c[0], c[1], Workers(c[1]), c[2])
		}
	}
}

func TestAPanicReachesTheCallerOnceAllWorkersHaveEnded(t *testing.T) {
	for faulty := range 3 {
		var started sync.WaitGroup
		var ended atomic.Int32
		started.Add(3)
		func() {
			defer func() {
				if p := fmt.Sprint(recover()); !strings.HasPrefix(p, "fault") || ended.Load() != 2 {
					t.Errorf("worker %d: recovered %q with %d others ended", faulty, p, ended.Load())
				}
			}()
			For(3, 3, func(worker, _ int) {
				started.Done()
				if started.Wait(); worker == faulty {
					panic("fault")
				}
				runtime.Gosched()
				ended.Add(1)
			})
		}()
	}
}
