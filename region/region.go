// Package region does connected-component labelling (labeling): it finds the
// connected components, or regions, of a binary image or a classified raster,
// measures them as regionprops does, and fills holes.
//
// [Label] gives a label image in one call. [Find] returns a [Set], which one
// then asks for what is needed: a count, a label image, statistics. Nothing is
// computed or allocated for a question that is not asked. A [Finder] does the
// same frame after frame without allocating, and a [Stream] does it for a map
// larger than memory.
//
// The method is run-based labelling with union-find, on bands of rows in
// parallel. Its time is nearly linear in the mask's 64-bit words and its runs.
//
// Regions are numbered from 1 in the order of their first cell, row by row, unless
// the map is a label image already: see Options.Labels. No result depends on the
// number of workers or on the CPU.
package region

import (
	"cmp"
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
	// Labels takes the values of [FindByValue] or of a [Band] for a label image:
	// all the selected cells of one value are one region, connected or not, and
	// regions are numbered by rising value. A nil mask then leaves out 0 too.
	Labels bool
	// Ground, if set, gives regions an [Extent], and Largest goes by its area.
	Ground *Ground

	// Enclosed keeps only the regions that have no cell on the border.
	Enclosed bool
	// MinArea and MaxArea, unless 0, keep only the regions of at least and at
	// most so many cells.
	MinArea, MaxArea int64
	// Largest, unless 0, keeps so many of the regions that pass the filters
	// above: those of greatest area, and of two equal ones the earlier.
	Largest int

	// MaxMemory, unless 0, limits the bytes that labelling holds. A map or band
	// with too many runs for it is refused with a *grid.MemoryError. In a Stream
	// it covers the statistics too; the answers of a Set come on top of it.
	MaxMemory int64
}

func (o Options) validate() error {
	switch {
	case o.Workers < 0:
		return fmt.Errorf("the number of workers, %d, is negative", o.Workers)
	case o.Wrap&^(WrapX|WrapY) != 0:
		return fmt.Errorf("wrap %d is not made of WrapX and WrapY", int(o.Wrap))
	case o.MinArea < 0 || o.MaxArea < 0:
		return fmt.Errorf("the limits on area, %d and %d, must not be negative", o.MinArea, o.MaxArea)
	case o.MaxMemory < 0:
		return fmt.Errorf("the memory limit, %d, is negative", o.MaxMemory)
	case o.Largest < 0:
		return fmt.Errorf("the number of largest regions, %d, is negative", o.Largest)
	}
	return cmp.Or(o.Ground.validate(), o.Conn.Validate())
}

func (o Options) filtersByArea() bool {
	return o.MinArea > 1 || o.MaxArea > 0 || o.Largest > 0 || o.Ground.filters()
}

func (o Options) allowsArea(area int64) bool {
	return area >= o.MinArea && (o.MaxArea == 0 || area <= o.MaxArea)
}

// maxWidth keeps positions in a row, and the few past its end, within 32 bits.
const maxWidth = math.MaxInt32 - 256

var errBadDestination = errors.New("the destination is nil, or is the source")

func checkMask(m *grid.Mask) error {
	if err := m.Validate(); err != nil {
		return err
	}
	if m.Width() > maxWidth {
		return fmt.Errorf("%w: the map is %d cells wide, and the limit is %d", grid.ErrTooLarge, m.Width(), maxWidth)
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

// Label returns the label image of m, in which each cell holds its region or
// else 0, and the number of regions. It is [Find] and then [Set.Paint].
func Label(m *grid.Mask, o Options) (labels *grid.Grid[uint32], count int, err error) {
	set, err := Find(m, o)
	if err != nil {
		return nil, 0, err
	}
	labels = grid.New[uint32](m.Width(), m.Height())
	return labels, set.Len(), set.Paint(labels)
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
	flood floodFill
	spare grid.Mask // the mask that is labelled, if it is not the caller's
}

// Find is the function [Find], and stops early if ctx is cancelled.
func (f *Finder) Find(ctx context.Context, m *grid.Mask, o Options) (*Set, error) {
	return f.find(ctx, m, nil, o)
}

// FindByValue is the function [FindByValue], and stops early if ctx is
// cancelled. values is a *grid.Grid of any [grid.Number].
func (f *Finder) FindByValue(ctx context.Context, values any, m *grid.Mask, o Options) (*Set, error) {
	v, _, err := valuesOf(values)
	if err != nil {
		return nil, err
	}
	return f.find(ctx, m, v, o)
}

func (f *Finder) find(ctx context.Context, m *grid.Mask, v values, o Options) (*Set, error) {
	m, err := f.selection(m, v, o)
	if err != nil {
		return nil, err
	}
	load := Workload{Width: m.Width(), Rows: m.Height(), ByValue: v != nil}
	if err := load.checkMemory(o, m, v, false, 0); err != nil {
		return nil, err
	}
	if err := f.set.find(ctx, m, v, o); err != nil {
		return nil, err
	}
	return &f.set, nil
}

// selection checks the arguments, and returns the mask to label.
func (f *Finder) selection(m *grid.Mask, v values, o Options) (_ *grid.Mask, err error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	if v != nil {
		if m, err = v.selection(m, &f.spare, o.Labels); err != nil {
			return nil, err
		}
	} else if o.Labels {
		return nil, errors.New("a mask alone has no labels; they need a grid of values")
	}
	return m, checkMask(m)
}
