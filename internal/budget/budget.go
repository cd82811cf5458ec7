// Package budget counts the memory of a job against its limit.
package budget

import (
	"math"
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
)

// Budget is a limit, and how much of it is taken. A nil Budget has no limit.
// Any goroutine may use it.
type Budget struct {
	limit int64
	used  atomic.Int64
}

// New returns a budget of so many bytes, or nil for 0.
func New(limit int64) *Budget {
	if limit == 0 {
		return nil
	}
	return &Budget{limit: limit}
}

// Bytes rounds a size up, and keeps it small enough to add to others. Sizes are
// worked out as floats so that a product cannot overflow.
func Bytes(size float64) int64 { return int64(min(math.Ceil(size), 1<<56)) }

// Take counts the bytes that what is about to allocate. If they do not fit, it
// counts none and returns a *grid.MemoryError.
func (b *Budget) Take(what string, bytes int64) error {
	for b != nil {
		used := b.used.Load()
		if bytes > b.limit-used {
			return &grid.MemoryError{What: what, Need: used + bytes, Limit: b.limit}
		}
		if b.used.CompareAndSwap(used, used+bytes) {
			break
		}
	}
	return nil
}

// Return gives back bytes that were taken.
func (b *Budget) Return(bytes int64) {
	if b != nil {
		b.used.Add(-bytes)
	}
}

// Left returns the bytes that are free. It is at least 1, so that it can be
// passed on as a MaxMemory option, in which 0 is no limit.
func (b *Budget) Left() int64 {
	if b == nil {
		return math.MaxInt64
	}
	return max(b.limit-b.used.Load(), 1)
}
