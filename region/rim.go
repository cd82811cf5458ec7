package region

import (
	"context"
	"image"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// FillHolesByValue fills the holes of a label image or a classified map, in place.
// A hole is an enclosed region of zeros. It takes the value around it, if the cells
// along its outer edge all hold one value that is not NaN. Islands in a hole do not
// count, and stay. With 8 neighbours, the cells at its corners are on the edge too.
// The filters of o choose which holes are tried. It cannot wrap.
//
// Each hole's outer contour is traced once, so the time is linear in the map
// however many values it has.
func FillHolesByValue[T grid.Number](values *grid.Grid[T], o Options) (Changes, error) {
	if err := values.Validate(); err != nil {
		return Changes{}, err
	}
	zeros := grid.Where(values, func(value T) bool { return value == 0 })
	return new(Finder).FillHolesByValue(context.Background(), values, zeros, nil, o)
}

// FillHolesByValue is the function [FillHolesByValue] for holes made of the cells
// that are set in gaps. values is a *grid.Grid of any [grid.Number]. Unless data is
// nil, only the cells that are set in it can give their value. It stops early if
// ctx is cancelled, and then leaves some holes unfilled.
func (f *Finder) FillHolesByValue(ctx context.Context, values any, gaps, data *grid.Mask, o Options) (done Changes, err error) {
	c, v, data, err := f.beginFill(ctx, values, data, o)
	if err != nil {
		return done, err
	}
	if err := gaps.Validate(); err != nil {
		return done, err
	}
	if err := checkSize("the mask of gaps", gaps.Width(), gaps.Height(), data); err != nil {
		return done, err
	}
	o.Enclosed = true
	holes, err := c.label(f, gaps, nil, o)
	if err != nil {
		return done, err
	}
	keys, fills := budget.Zeroed[uint64](&c.memory, nil, holes.Len()+1), budget.Zeroed[bool](&c.memory, nil, holes.Len()+1)
	if done.Mask, err = c.newMask(gaps.Width(), gaps.Height()); err != nil {
		return done, err
	}
	var seen uint32 // Holes are numbered by their first cells.
	err = c.eachRow(holes, func(y int, runs []rowRun) {
		filled, cell := runs[:0], cellArea(o.Ground, y)
		for _, run := range runs {
			if run.region > seen {
				seen = run.region
				if keys[seen], fills[seen] = v.rimKey(gaps, data, int(run.x0), y, o.Conn); fills[seen] {
					done.Regions++
				}
			}
			if fills[run.region] {
				filled = append(filled, run)
				done.add(y, run, cell)
			}
		}
		v.paintKeys(y, filled, keys)
	})
	return done, err
}

// rimKey walks clockwise along the cell sides of a hole's outer contour, from its
// first cell. It returns the key of the cells beyond them, if they have only one.
// The hole is enclosed, so no step leaves the map.
func (v *valueGrid[T]) rimKey(gaps, data *grid.Mask, x, y int, conn grid.Conn) (key uint64, found bool) {
	value := v.Cells[(y-1)*v.Stride+x]
	isRim := func(p image.Point) bool { return v.Cells[p.Y*v.Stride+p.X] == value && data.At(p.X, p.Y) }
	first, east := image.Pt(x, y), image.Pt(1, 0)
	for at, forward := first, east; ; {
		left := image.Pt(forward.Y, -forward.X)
		if !isRim(at.Add(left)) {
			return 0, false
		}
		ahead := at.Add(forward)
		corner, goesOn := ahead.Add(left), gaps.At(ahead.X, ahead.Y)
		switch {
		case (goesOn || conn == grid.Eight) && gaps.At(corner.X, corner.Y):
			at, forward = corner, left
		case goesOn:
			at = ahead
		case conn == grid.Eight && !isRim(corner):
			return 0, false
		default:
			forward = left.Mul(-1)
		}
		if at == first && forward == east {
			return v.key(x, y-1), true
		}
	}
}
