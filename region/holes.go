package region

import (
	"context"

	"github.com/gridflood/gridflood/grid"
)

// FillHoles returns solid with its holes set too. A hole is an enclosed region
// of the cells that are not set, so o.Conn is the holes' connectivity, and the
// filters of o choose which holes are filled.
func FillHoles(solid *grid.Mask, o Options) (*grid.Mask, error) {
	filled := new(grid.Mask)
	if err := new(Finder).FillHoles(context.Background(), filled, solid, o); err != nil {
		return nil, err
	}
	return filled, nil
}

// FillHoles is the function [FillHoles] into dst, which takes the size of solid
// and must be another mask. It stops early if ctx is cancelled, and then leaves
// the cells of dst undefined.
func (f *Finder) FillHoles(ctx context.Context, dst, solid *grid.Mask, o Options) error {
	if err := o.validate(); err != nil {
		return err
	}
	if err := checkMask(solid); err != nil {
		return err
	}
	if dst == nil || dst == solid {
		return errBadDestination
	}
	// Flooding from the border visits only the outside, and takes many runs at a
	// step. Where it is a maze, labelling every gap is quicker.
	if o.Wrap == 0 && !o.filtersByArea() {
		resize(dst, solid.Width(), solid.Height())
		if f.flood.fillInside(ctx, dst, solid, o.Conn) {
			return nil
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	resize(&f.spare, solid.Width(), solid.Height())
	for y := range solid.Height() {
		copy(f.spare.Row(y), solid.Row(y))
	}
	f.spare.Invert()
	o.Enclosed = true
	holes, err := f.Find(ctx, &f.spare, o)
	if err != nil {
		return err
	}
	resize(dst, solid.Width(), solid.Height())
	holes.maskInto(dst)
	return dst.Or(solid)
}

// resize gives m the size of another mask or grid, and leaves its cells undefined.
func resize(m *grid.Mask, width, height int) {
	if m.Width() != width || m.Height() != height {
		_ = m.Reset(width, height) // A size that is in memory already is sound.
	}
}
