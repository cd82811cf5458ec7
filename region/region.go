// Package region finds the connected regions of a map, their statistics, and
// the holes in a shape.
//
// [Find] takes a mask and returns a [Set], which one then asks for what is
// needed: a count, a label image, statistics. Nothing is computed or allocated
// for a question that is not asked. A [Finder] does the same frame after frame
// without allocating, and a [Stream] does it for a map larger than memory.
//
// Regions are numbered from 1 in the order of their first cell, row by row. No
// result depends on the number of workers or on the CPU.
package region

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
)

// Wrap says which edges of a map are joined to the opposite ones. A wrapped
// edge is no border. Boxes and centroids ignore wrapping.
type Wrap int

const (
	// WrapX joins the left edge to the right.
	WrapX Wrap = 1 << iota
	// WrapY joins the top edge to the bottom. WrapX|WrapY is a torus.
	WrapY
)

// Options says how regions are found and which are kept. The zero value finds
// all regions of 4 neighbours, on all cores.
type Options struct {
	Conn grid.Conn
	// Workers is the most goroutines to use, and 0 means all cores.
	Workers int
	Wrap    Wrap

	// Enclosed keeps only the regions that have no cell on the border.
	Enclosed bool
	// MinArea and MaxArea, unless 0, keep only the regions of at least and at
	// most so many cells.
	MinArea, MaxArea int64
	// Largest, unless 0, keeps so many of the regions that pass the filters
	// above: those of greatest area, and of two equal ones the earlier.
	Largest int
}

func (o Options) validate() error {
	switch {
	case o.Workers < 0:
		return fmt.Errorf("the number of workers, %d, is negative", o.Workers)
	case o.Wrap&^(WrapX|WrapY) != 0:
		return fmt.Errorf("wrap %d is not made of WrapX and WrapY", int(o.Wrap))
	case o.MinArea < 0 || o.MaxArea < 0:
		return fmt.Errorf("the limits on area, %d and %d, must not be negative", o.MinArea, o.MaxArea)
	case o.Largest < 0:
		return fmt.Errorf("the number of largest regions, %d, is negative", o.Largest)
	}
	return o.Conn.Validate()
}

func (o Options) filtersByArea() bool { return o.MinArea > 1 || o.MaxArea > 0 || o.Largest > 0 }

func (o Options) allowsArea(area int64) bool {
	return area >= o.MinArea && (o.MaxArea == 0 || area <= o.MaxArea)
}

// maxWidth keeps positions in a row, and the few past its end, within 32 bits.
const maxWidth = math.MaxInt32 - 256

var (
	errNilMask        = errors.New("the mask is nil")
	errBadDestination = errors.New("the destination is nil, or is the source")
)

func checkMask(m *grid.Mask) error {
	if m == nil {
		return errNilMask
	}
	if m.Width() > maxWidth {
		return fmt.Errorf("the map is %d cells wide, and the limit is %d", m.Width(), maxWidth)
	}
	return nil
}

func checkSize(what string, width, height int, m *grid.Mask) error {
	if width != m.Width() || height != m.Height() {
		return fmt.Errorf("%s is %d×%d but the map is %d×%d", what, width, height, m.Width(), m.Height())
	}
	return nil
}

// Find returns the regions of the cells that are set in m. The Set reads m
// again to answer, so m must not change while the Set is in use.
func Find(m *grid.Mask, o Options) (*Set, error) {
	return new(Finder).Find(context.Background(), m, o)
}

// FindByValue is [Find] where neighbours join only if their values are equal.
// A nil m stands for every cell that is not NaN. NaNs that m does select equal
// each other. The Set keeps no hold on values.
func FindByValue[T grid.Number](values *grid.Grid[T], m *grid.Mask, o Options) (*Set, error) {
	return new(Finder).find(context.Background(), m, (*valueGrid[T])(values), o)
}

// Finder finds regions in memory that it keeps, and so allocates nothing once
// it has seen a map as large and as busy. The zero value is ready. Each Set that
// it returns is valid until its next call. Of a Set's answers, [Set.Len],
// [Set.Paint] and [Set.AppendStats] allocate nothing either. A Finder serves one
// goroutine at a time.
type Finder struct {
	set   Set
	flood flood
	spare grid.Mask // the mask that is labelled, if it is not the caller's
}

// Find is the function [Find], and stops early if ctx is cancelled.
func (f *Finder) Find(ctx context.Context, m *grid.Mask, o Options) (*Set, error) {
	return f.find(ctx, m, nil, o)
}

// FindByValue is the function [FindByValue], and stops early if ctx is
// cancelled. values is a *grid.Grid of any built-in integer or float type.
func (f *Finder) FindByValue(ctx context.Context, values any, m *grid.Mask, o Options) (*Set, error) {
	v, err := valuesOf(values)
	if err != nil {
		return nil, err
	}
	return f.find(ctx, m, v, o)
}

func (f *Finder) find(ctx context.Context, m *grid.Mask, v values, o Options) (*Set, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	if v != nil {
		var err error
		if m, err = v.selection(m, &f.spare); err != nil {
			return nil, err
		}
	}
	if err := checkMask(m); err != nil {
		return nil, err
	}
	if err := f.set.find(ctx, m, v, o); err != nil {
		return nil, err
	}
	return &f.set, nil
}
