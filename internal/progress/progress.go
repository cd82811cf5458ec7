// Package progress counts the work of a search, and looks at its context often
// enough to stop it promptly and seldom enough to cost nothing.
package progress

import "context"

// interval is the work between looks. A unit is about a cell, so this is about a
// millisecond.
const interval = 1 << 15

// Counter counts work for one goroutine at a time.
type Counter struct {
	ctx            context.Context
	report         func(done int64)
	done, nextLook int64
	err            error
}

// New returns a counter at 0. If report is not nil, it is told the count at each look.
func New(ctx context.Context, report func(done int64)) Counter {
	return Counter{ctx: ctx, report: report}
}

// Add counts work, and returns the context's error as of the last look. The
// first call looks.
func (c *Counter) Add(work int) error {
	if c.done += int64(work); c.done >= c.nextLook {
		c.look()
	}
	return c.err
}

// Done returns the work counted so far.
func (c *Counter) Done() int64 { return c.done }

// Err returns what Add last returned.
func (c *Counter) Err() error { return c.err }

func (c *Counter) look() {
	c.nextLook = c.done + interval
	if c.report != nil {
		c.report(c.done)
	}
	c.err = c.ctx.Err()
}
