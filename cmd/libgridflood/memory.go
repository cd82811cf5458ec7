package main

import (
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile"
)

func init() { register("check_room", briefScan, checkRoom) }

// checkRoom refuses an array that the machine cannot hold. The system may grant
// one all the same, and then kill the process that fills it.
func checkRoom(c *call) error {
	return budget.New(2*mapfile.DefaultMaxMemory()).Take("an array", budget.Bytes(c.number("bytes")))
}

func memoryLimit(int) int64 { return mapfile.DefaultMaxMemory() }

// allocate is make within the call's budget.
func allocate[T any](c *call, what string, n int) []T {
	var element T
	check(c.memory.Take(what, budget.Bytes(float64(n)*float64(unsafe.Sizeof(element)))))
	return mem.Make[T](n)
}

// newMask is grid.NewMask within the call's budget.
func (c *call) newMask(width, height int) *grid.Mask {
	check(c.memory.Take("a mask", budget.Bytes(float64((width+63)/64*8)*float64(height))))
	return grid.NewMask(width, height)
}

// Go collects garbage only as it allocates, so the scratch memory of a large call
// would stay with the process for minutes after it.
var release = time.AfterFunc(time.Hour, debug.FreeOSMemory)

func releaseWhenIdle(cells int) {
	if cells >= 1<<20 {
		release.Reset(time.Second)
	}
}
