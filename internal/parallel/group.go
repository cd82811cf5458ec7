package parallel

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Group is a sync.WaitGroup that hands a goroutine's panic on to the one that
// waits. Left alone it would end the process, which may be a Python interpreter
// or a server that recovers from its own. The zero value is ready.
type Group struct {
	running sync.WaitGroup
	caught  atomic.Pointer[string]
}

// Go calls f on a new goroutine.
func (g *Group) Go(f func()) {
	g.running.Add(1)
	go g.run(f)
}

func (g *Group) run(f func()) {
	defer g.running.Done()
	defer func() {
		if p := recover(); p != nil {
			stack := make([]byte, 8<<10)
			g.caught.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", p, stack[:runtime.Stack(stack, false)])))
		}
	}()
	f()
}

// Wait returns when all the goroutines have ended, or then panics if one did.
func (g *Group) Wait() {
	g.running.Wait()
	if p := g.caught.Swap(nil); p != nil {
		panic(*p)
	}
}
