package grid

import (
	"errors"
	"fmt"
	"image"

	"github.com/gridflood/gridflood/internal/si"
)

// The reasons for which a cell or a job is refused, for errors.Is. Every package
// of this module uses them.
var (
	// ErrOffMap marks a place that lies outside the map.
	ErrOffMap = errors.New("off the map")
	// ErrClosed marks a place on a cell that cannot be entered.
	ErrClosed = errors.New("on a closed cell")
	// ErrCost marks a cost that is negative, or so great that sums could overflow.
	ErrCost = errors.New("out of range")
	// ErrTooLarge marks a job that is past a limit on memory or on size.
	ErrTooLarge = errors.New("too large")
)

// CellError says which cell was refused, and why.
type CellError struct {
	// What is the part that the cell plays, such as "source", "goal" or "cost".
	What string
	Cell image.Point
	// Err is or wraps [ErrOffMap], [ErrClosed] or [ErrCost].
	Err error
}

func (e *CellError) Error() string {
	return fmt.Sprintf("the %s at %d,%d is %v", e.What, e.Cell.X, e.Cell.Y, e.Err)
}

func (e *CellError) Unwrap() error { return e.Err }

// MemoryError says that a job would pass its limit on memory. It wraps [ErrTooLarge].
type MemoryError struct {
	// What is the thing that did not fit, such as "the queue".
	What string
	// Need is the bytes that the job would hold with it, and Limit those allowed.
	Need, Limit int64
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("%v: %s needs %s, and the limit is %s", ErrTooLarge, e.What, si.Bytes(float64(e.Need)), si.Bytes(float64(e.Limit)))
}

func (e *MemoryError) Unwrap() error { return ErrTooLarge }
