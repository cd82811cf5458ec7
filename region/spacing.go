package region

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/progress"
)

// DistanceOptions says how [Cores] and [Isolations] measure. The zero value
// measures in cells, on all cores. The edges of the map are never joined.
type DistanceOptions struct {
	// CellWidth and CellHeight are the size of a cell. 0 stands for 1.
	CellWidth, CellHeight float64
	// RowSizes, if set, takes their place for a map in longitude and latitude. Two
	// cells are then measured on the cone through their two parallels, unrolled.
	RowSizes grid.RowSizes
	// Workers is the most goroutines to use, and 0 means all cores.
	Workers int
	// MaxMemory, unless 0, limits the bytes that a call allocates, its result included.
	MaxMemory int64
}

// spacing measures straight lines between the centres of cells.
type spacing struct {
	// across and down are the squares of a step, in units of scale. On square cells
	// they are 1, so that equal distances compare equal.
	across, down, scale float64
	area                float64
	// parallels is nil on a flat map.
	parallels []parallelRow
}

// parallelRow is a row of a map in longitude and latitude.
type parallelRow struct {
	// south is the length of a meridian from the first row, and turn the angle between
	// the meridians of two cells side by side.
	south, turn float64
	width, area float64
}

const parallelRowBytes = 32

// spacingFor checks the arguments that Cores and Isolations share.
func spacingFor(ctx context.Context, labels *grid.Grid[uint32], count int, o DistanceOptions, memory *budget.Budget) (*spacing, error) {
	if err := cmp.Or(labels.Validate(), Options{Workers: o.Workers, MaxMemory: o.MaxMemory}.validate()); err != nil {
		return nil, err
	}
	width, height := cmp.Or(o.CellWidth, 1), cmp.Or(o.CellHeight, 1)
	switch {
	case !(min(width, height) >= 1e-100 && max(width, height) <= 1e100):
		return nil, fmt.Errorf("the size of a cell, %v by %v, is not between 1e-100 and 1e100", width, height)
	case count < 0:
		return nil, fmt.Errorf("the number of regions, %d, is negative", count)
	case max(labels.Width, labels.Height) > maxWidth:
		return nil, fmt.Errorf("%w: the map is %d×%d, and the limit on a side is %d", grid.ErrTooLarge, labels.Width, labels.Height, maxWidth)
	}
	work := progress.New(ctx, nil)
	for y := range labels.Height {
		for x, label := range labels.Row(y) {
			if int64(label) > int64(count) {
				return nil, fmt.Errorf("the label at %d,%d is %d, and there are only %d regions", x, y, label, count)
			}
		}
		if err := work.Add(labels.Width); err != nil {
			return nil, err
		}
	}

	s := &spacing{across: width * width, down: height * height, scale: 1, area: width * height}
	if o.RowSizes == nil {
		if width == height {
			s.across, s.down, s.scale = 1, 1, width
		}
		return s, nil
	}
	if err := memory.Take("the sizes of the rows", parallelRowBytes*int64(labels.Height)); err != nil {
		return nil, err
	}
	s.parallels = make([]parallelRow, labels.Height)
	top := 0.0
	for y := range s.parallels {
		size := o.RowSizes(y)
		row := parallelRow{top + size.Height/2, (size.Bottom - size.Top) / size.Height, size.Width, size.Area}
		if !(size.Width >= 0 && size.Height > 0 && row.south+row.width+math.Abs(row.turn) <= 1e100) {
			return nil, fmt.Errorf("the cells of row %d have no proper size: %+v", y, size)
		}
		s.parallels[y], top = row, top+size.Height
	}
	return s, nil
}

// square returns the squared distance between cells of two rows, so many columns apart.
func (s *spacing) square(columns, y0, y1 int32) float64 {
	if s.parallels != nil {
		return s.squareOnCone(columns, rowSpan{y0, y0}, rowSpan{y1, y1})
	}
	return s.squareOnPlane(columns, y1-y0)
}

// squareOnPlane converts its products so that no CPU fuses them with the sum.
func (s *spacing) squareOnPlane(columns, rows int32) float64 {
	across, down := float64(columns), float64(rows)
	return float64(s.across*(across*across)) + float64(s.down*(down*down))
}

// rowSpan is the rows from top to bottom, both included.
type rowSpan struct{ top, bottom int32 }

// squareOnCone is the law of cosines on an unrolled cone. Between spans of several
// rows it is a lower bound, since on a globe no row is narrower or turns more than both ends.
func (s *spacing) squareOnCone(columns int32, a, b rowSpan) float64 {
	a0, a1, b0, b1 := &s.parallels[a.top], &s.parallels[a.bottom], &s.parallels[b.top], &s.parallels[b.bottom]
	down, chord := max(b0.south-a1.south, a0.south-b1.south, 0), math.Abs(float64(columns))
	if half := max(math.Abs(a0.turn+b0.turn), math.Abs(a1.turn+b1.turn)) / 4; half*chord > 1e-8 {
		chord = math.Sin(min(half*chord, math.Pi/2)) / half
	}
	return float64(down*down) + float64(min(a0.width, a1.width)*min(b0.width, b1.width)*(chord*chord))
}

// cellArea returns the area of a cell in row y.
func (s *spacing) cellArea(y int) float64 {
	if s.parallels != nil {
		return s.parallels[y].area
	}
	return s.area
}
