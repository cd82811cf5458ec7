// Package volume does connected-component labelling (labeling) in three dimensions:
// it finds and measures the regions of a microscope stack, a CT scan or a porous
// medium, fills cavities, and counts steps through open voxels. For straight-line
// distances see Options.Depth in package edt.
//
// A [Volume] is made of ordinary masks and grids, in which the slices lie one below
// the other. So a (Z, Y, X) array is a volume as it lies, and all that works on a
// map cell by cell, such as grid.Where, works on a volume.
//
// Package region labels each slice. Its regions are the volume's pieces, and are
// united with those of the slice before, by union-find. The time is nearly linear in
// the cells. A [Stream] holds two slices and the regions that touch them.
//
// Regions are numbered from 1 in the order of their first cell, slice by slice,
// unless the volume is a label image already: see Options.Labels. No result depends
// on the number of workers or on the CPU.
package volume

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
)

// Conn says which cells are neighbours.
type Conn int

const (
	// Six joins cells that share a face.
	Six Conn = iota
	// Eighteen also joins cells that share an edge.
	Eighteen
	// TwentySix also joins cells that share a corner.
	TwentySix
)

// String returns "6-connected", "18-connected" or "26-connected".
func (c Conn) String() string {
	if c.Validate() != nil {
		return fmt.Sprintf("Conn(%d)", int(c))
	}
	return [...]string{"6", "18", "26"}[c] + "-connected"
}

// Validate returns an error unless c is one of the three.
func (c Conn) Validate() error {
	if c < Six || c > TwentySix {
		return fmt.Errorf("connectivity %d is none of volume.Six, Eighteen and TwentySix", int(c))
	}
	return nil
}

// InSlice returns the neighbours that a cell has within its slice.
func (c Conn) InSlice() grid.Conn {
	if c == Six {
		return grid.Four
	}
	return grid.Eight
}

// Point is a cell: its column, its row and its slice, from 0.
type Point struct{ X, Y, Z int }

// Box is the cells from Min up to, but not including, Max.
type Box struct{ Min, Max Point }

// Vector is a position, or the size of a cell.
type Vector struct{ X, Y, Z float64 }

// Volume is Depth slices of one size. All its masks and grids are of one size too,
// and have the cell x, y, z in column x of row z*height + y, where height is that of
// a slice.
type Volume struct {
	Depth int
	// Mask selects the cells. With Values it may be nil, for every cell that is not NaN.
	Mask *grid.Mask
	// Values, if set, is a *grid.Grid of any [grid.Number], and neighbours join only
	// if their values are equal. NaNs that Mask selects equal each other.
	Values any
	// Marks are counted in each region.
	Marks []*grid.Mask
	// Measures are measured in each region.
	Measures []*grid.Grid[float64]
	// Seeds, if set, is a filter: it keeps the regions that have one of its cells,
	// before Options.Largest chooses among them.
	Seeds *grid.Mask
}

// Options says how regions are found and which are kept. The zero value finds all
// regions of 6 neighbours, on all cores.
type Options struct {
	Conn Conn
	// Workers is the most goroutines to use, and 0 means all cores.
	Workers int
	// Labels takes Volume.Values for a label image: all the selected cells of one
	// value are one region, connected or not, and regions are numbered by rising
	// value. A nil mask then leaves out 0 too.
	Labels bool

	// Enclosed keeps only the regions that have no cell on the border.
	Enclosed bool
	// MinArea and MaxArea, unless 0, keep only the regions of at least and at most
	// so many cells.
	MinArea, MaxArea int64
	// Largest, unless 0, keeps so many of the regions that pass the filters above:
	// those of the most cells, and of two equal ones the earlier.
	Largest int

	// Axes, if set, is the size of a cell, and gives each [Region] its axis lengths.
	Axes *Vector

	// MaxMemory, unless 0, limits the bytes that a call or a Stream holds. Past it
	// they end with a *grid.MemoryError. They take about 9 bytes for each cell of one
	// slice, and the rest follows the number of regions.
	MaxMemory int64
}

func (o Options) validate() error {
	switch a := o.Axes; {
	case o.Workers < 0:
		return fmt.Errorf("the number of workers, %d, is negative", o.Workers)
	case o.MinArea < 0 || o.MaxArea < 0:
		return fmt.Errorf("the limits on area, %d and %d, must not be negative", o.MinArea, o.MaxArea)
	case o.Largest < 0:
		return fmt.Errorf("the number of largest regions, %d, is negative", o.Largest)
	case a != nil && !(min(a.X, a.Y, a.Z) >= 1e-50 && max(a.X, a.Y, a.Z) <= 1e50):
		return fmt.Errorf("the size of a cell, %v by %v by %v, is not between 1e-50 and 1e50", a.X, a.Y, a.Z)
	}
	return cmp.Or(checkLimit(o.MaxMemory), o.Conn.Validate())
}

func checkLimit(maxMemory int64) error {
	if maxMemory < 0 {
		return fmt.Errorf("the memory limit, %d, is negative", maxMemory)
	}
	return nil
}

// stack is a Volume that has been checked.
type stack struct {
	Volume
	width, height int
	values        values // nil for a mask alone
}

// maxSliceCells keeps a slice's positions, and the pieces of two slices, within 32 bits.
const maxSliceCells = 1 << 30

func newStack(v Volume) (s *stack, err error) {
	s = &stack{Volume: v}
	var bounds image.Rectangle
	if v.Values != nil {
		if s.values, err = valuesOf(v.Values); err != nil {
			return nil, err
		}
		bounds = s.values.Bounds()
	} else if err := v.Mask.Validate(); err != nil {
		return nil, err
	} else {
		bounds = v.Mask.Bounds()
	}
	rows := bounds.Dy()
	if v.Depth < 0 || rows > 0 && (v.Depth == 0 || rows%v.Depth != 0) {
		return nil, fmt.Errorf("%d rows do not make %d slices", rows, v.Depth)
	}
	s.width, s.height = bounds.Dx(), rows/max(v.Depth, 1)
	if float64(s.width)*float64(s.height) > maxSliceCells {
		return nil, fmt.Errorf("%w: a slice is %d×%d, and the limit is %d cells", grid.ErrTooLarge, s.width, s.height, maxSliceCells)
	}
	if v.Depth > math.MaxInt32 {
		return nil, errTooDeep
	}
	if v.Mask != nil {
		err = s.check("the mask", v.Mask)
	}
	if v.Seeds != nil {
		err = cmp.Or(err, s.check("the mask of seeds", v.Seeds))
	}
	for _, marks := range v.Marks {
		err = cmp.Or(err, s.check("the mask of marks", marks))
	}
	for _, measured := range v.Measures {
		err = cmp.Or(err, s.check("the grid to measure", measured))
	}
	return s, err
}

var errTooDeep = fmt.Errorf("%w: the volume has too many slices", grid.ErrTooLarge)

// stackFor checks the arguments of a question about regions.
func stackFor(v Volume, o Options) (*stack, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	if o.Labels && v.Values == nil {
		return nil, errors.New("a mask alone has no labels; they need a grid of values")
	}
	return newStack(v)
}

// raster is a mask or a grid.
type raster interface {
	Validate() error
	Bounds() image.Rectangle
}

// check returns an error unless r is of the volume's size.
func (s *stack) check(what string, r raster) error {
	if err := r.Validate(); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	if size := r.Bounds().Size(); size != image.Pt(s.width, s.rows()) {
		return fmt.Errorf("%s is %d×%d but the slices make %d×%d", what, size.X, size.Y, s.width, s.rows())
	}
	return nil
}

func (s *stack) rows() int   { return s.height * s.Depth }
func (s *stack) empty() bool { return s.width == 0 || s.height == 0 }

// slice returns the rows of slice z.
func (s *stack) slice(z int) image.Rectangle {
	return image.Rect(0, z*s.height, s.width, (z+1)*s.height)
}

// maskBytes returns what a mask of the volume's size takes.
func (s *stack) maskBytes() int64 { return int64((s.width+63)/64*8) * int64(s.rows()) }
