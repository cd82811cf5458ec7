package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/gridflood/gridflood/internal/budget"
)

// function is something that Python can call.
type function struct {
	run func(*call) error
	// briefUpTo is the size, in cells, up to which a call is sure to end too soon for
	// anybody to interrupt it. It then saves the cost of waking another thread.
	briefUpTo int
}

// The usual values of briefUpTo.
const (
	briefScan   = 1 << 22 // for a few passes over the map
	briefSearch = 1 << 17 // for a search that visits each cell about once
	neverBrief  = -1
)

var functions = map[string]function{}

func register(name string, briefUpTo int, run func(*call) error) {
	functions[name] = function{run, briefUpTo}
}

// call is one call of a function.
type call struct {
	ctx context.Context
	// memory is what the call may allocate. Engines get memory.Left().
	memory *budget.Budget

	arguments []value
	// axes is that of the map, which is the first array that the function asks for.
	axes int

	reply    *results
	returned int
	warnings []string
	pinned   runtime.Pinner

	cancel context.CancelFunc
	done   chan struct{} // nil if the call is brief
}

// calls maps the reply of each call that has not been ended to the *call.
var calls sync.Map

const (
	stillRunning = -1
	// patience is how long Python's signal handlers may be kept waiting.
	patience = 20 * time.Millisecond
)

func start(request []value, reply *results) int {
	c := &call{ctx: context.Background(), arguments: request[1:], reply: reply}
	calls.Store(reply, c)
	f, cells := functions[request[0].key()], 0
	for i := range c.arguments {
		cells = max(cells, c.arguments[i].size())
	}
	if cells <= f.briefUpTo {
		c.run(f, cells)
		return c.returned
	}
	c.ctx, c.cancel = context.WithCancel(c.ctx)
	c.done = make(chan struct{})
	go func() {
		defer close(c.done)
		c.run(f, cells)
	}()
	return wait(reply)
}

func wait(reply *results) int {
	entry, _ := calls.Load(reply)
	c := entry.(*call)
	select {
	case <-c.done:
		return c.returned
	case <-time.After(patience):
		return stillRunning
	}
}

func end(reply *results) {
	entry, started := calls.LoadAndDelete(reply)
	if !started {
		return
	}
	c := entry.(*call)
	if c.done != nil {
		c.cancel()
		<-c.done
	}
	c.pinned.Unpin()
}

// run turns an error or a panic into the reply.
func (c *call) run(f function, cells int) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case refusal:
			c.raise(p.error)
		default:
			c.raise(&exception{"RuntimeError", fmt.Sprintf("a fault in Gridflood: %v\n%s", p, debug.Stack())})
		}
	}()
	defer c.openBudget(c.done == nil && cells <= smallCells)()
	check(f.run(c))
	if c.warnings != nil {
		c.returnText("warnings", strings.Join(c.warnings, "\n"))
	}
}
