package travel

import (
	"context"
	"image"
	"sync/atomic"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

// faultyContext panics at one of the times that it is asked.
type faultyContext struct {
	context.Context
	left atomic.Int32
}

func (c *faultyContext) Err() error {
	if c.left.Add(-1) == 0 {
		panic("fault")
	}
	return nil
}

func TestAPanicInOneWorkerLeavesNoneWaiting(t *testing.T) {
	open := grid.NewMask(1024, 1024)
	open.Invert()
	for at := range int32(8) {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("the panic at check %d was lost", at+1)
				}
			}()
			ctx := &faultyContext{Context: t.Context()}
			ctx.left.Store(at + 1)
			new(Searcher).Lengths(ctx, open, []image.Point{{}}, Options{Workers: 4})
		}()
	}
}
