package main

import (
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/sysmem"
)

func init() { register("check_room", briefScan, checkRoom) }

// checkRoom refuses an array that the machine cannot hold. The system may grant
// one all the same, and then kill the process that fills it.
func checkRoom(c *call) error {
	return budget.New(sysmem.Machine()).Take("an array", budget.Bytes(c.number("bytes")))
}

// smallCells is the size up to which a brief call fits in what Go has from the start.
const smallCells = 1 << 14

var largeCalls atomic.Int64 // that are running

// openBudget allows a call half of the memory that can be had, which leaves room
// for its garbage. It returns what to do when the call is over.
func (c *call) openBudget(small bool) (done func()) {
	if c.memory = budget.New(sysmem.Machine() / 2); small {
		return func() {}
	}
	calls := largeCalls.Add(1)
	if left, limited := sysmem.Unused(); limited {
		// Go dies at such a limit, so all calls together must keep within it.
		c.memory = budget.New(min(c.memory.Left(), (left+idleHeap())>>min(calls, 6)+1))
	}
	return func() {
		largeCalls.Add(-1)
		release.Reset(time.Second)
	}
}

// idleHeap returns the bytes that Go has taken from the system and does not use.
func idleHeap() int64 {
	idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	return int64(idle[0].Value.Uint64() + idle[1].Value.Uint64())
}

// Go collects garbage only as it allocates, so without this the scratch memory of
// the last call would stay with the process for minutes.
var release = time.AfterFunc(time.Hour, debug.FreeOSMemory)

// allocate is make within the call's budget.
func allocate[T any](c *call, what string, n int) []T {
	var element T
	check(c.memory.Take(what, budget.Bytes(float64(n)*float64(unsafe.Sizeof(element)))))
	return mem.Make[T](n)
}

// fullMask returns a mask of all of an array's cells.
func (c *call) fullMask(a *array) *grid.Mask {
	all := c.newMask(a.width, a.height)
	all.Invert()
	return all
}

// gridLike returns a new grid of an array's size, within the call's budget.
func gridLike[T grid.Number](c *call, what string, a *array) *grid.Grid[T] {
	return &grid.Grid[T]{Cells: allocate[T](c, what, a.size()), Width: a.width, Height: a.height, Stride: a.width}
}

// newMask is grid.NewMask within the call's budget.
func (c *call) newMask(width, height int) *grid.Mask {
	check(c.memory.Take("a mask", budget.Bytes(float64((width+63)/64*8)*float64(height))))
	return grid.NewMask(width, height)
}
