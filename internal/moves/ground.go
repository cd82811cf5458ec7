package moves

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// Ground is the steps of one map, whose lengths may depend on where they are taken.
type Ground struct {
	Set
	Surface
	// Rows, if not nil, stands in for the Set's lengths.
	Rows []RowLengths
	// Heights, if not nil, makes the length of a step the seconds that it takes to walk.
	Heights *grid.Grid[float64]
	// Shortest and Longest bound the lengths of all steps.
	Shortest, Longest float64
}

// RowLengths holds the lengths of the steps along a row, and of the straight and the
// diagonal ones between it and the row before.
type RowLengths [3]float64

// RowBytes is the memory of a RowLengths.
const RowBytes = 24

// Kind returns the place of direction d in a [RowLengths].
func Kind(d int) int { return min(d/2, 2) }

// Reset lays a set of steps on a map, by the like-named fields of travel.Options.
func (g *Ground) Reset(set Set, width, height, wrap int, sizes grid.RowSizes, heights *grid.Grid[float64], memory *budget.Account) error {
	const wrapX, wrapY = 1, 2
	if wrap&^(wrapX|wrapY) != 0 {
		return fmt.Errorf("wrap %d is not made of WrapX and WrapY", wrap)
	}
	if sizes != nil && (set.Length[East] != 1 || set.Length[South] != 1) {
		return errors.New("RowSizes cannot be combined with CellWidth or CellHeight")
	}
	// Across one or two cells a seam joins none that were not neighbours.
	s := Surface{width, height, wrap&wrapX != 0 && width > 2, wrap&wrapY != 0 && height > 2}
	rows := g.Rows
	*g = Ground{Set: set, Surface: s, Heights: heights, Shortest: slices.Min(set.Length[:set.Count]), Longest: slices.Max(set.Length[:])}
	if sizes != nil && s.Height > 0 {
		g.Rows = budget.Resize(memory, rows, s.Height)
		if err := cmp.Or(g.measureRows(sizes), memory.Err()); err != nil {
			return err
		}
	}
	if heights == nil {
		return nil
	}
	if err := heights.Validate(); err != nil {
		return fmt.Errorf("the heights: %w", err)
	}
	if heights.Width != s.Width || heights.Height != s.Height {
		return fmt.Errorf("the map is %d×%d but the grid of heights is %d×%d", s.Width, s.Height, heights.Width, heights.Height)
	}
	g.Shortest *= BestPace
	g.Longest, _ = Walk(g.Longest, math.Inf(1))
	return nil
}

func (g *Ground) measureRows(sizes grid.RowSizes) error {
	g.Shortest, g.Longest = math.Inf(1), 0
	before := sizes(0)
	if g.WrapY {
		before = sizes(g.Height - 1)
	}
	for y := range g.Rows {
		size := sizes(y)
		if !isLength(size.Width) || !isLength(size.Height) {
			return fmt.Errorf("the cells of row %d are %v by %v, which are not both lengths from %v to %v", y, size.Width, size.Height, leastLength, mostLength)
		}
		// Four centres make an isosceles trapezium, whose diagonal Ptolemy's theorem gives.
		down := (before.Height + size.Height) / 2
		diagonal := math.Sqrt(float64(down*down) + float64(before.Width*size.Width))
		g.Rows[y] = RowLengths{size.Width, down, g.Length[SouthEast] / math.Sqrt2 * diagonal}
		g.Shortest, g.Longest = min(g.Shortest, slices.Min(g.Rows[y][:])), max(g.Longest, slices.Max(g.Rows[y][:]))
		before = size
	}
	return nil
}

// CloseVoids closes the cells that have no finite height. heights may be nil.
func CloseVoids(open interface{ Set(x, y int, on bool) }, heights *grid.Grid[float64]) {
	for y := 0; heights != nil && y < heights.Height; y++ {
		for x, height := range heights.Row(y) {
			if !isFinite(height) {
				open.Set(x, y, false)
			}
		}
	}
}

// IsVoid reports whether there are heights, and none for a cell.
func (g *Ground) IsVoid(p image.Point) bool {
	return g.Heights != nil && !isFinite(g.Heights.At(p.X, p.Y))
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

// Even reports whether a step's length depends on its direction alone.
func (g *Ground) Even() bool { return g.Rows == nil && g.Heights == nil }

// Plain reports whether the Set says all: the ground is even, and has no seam.
func (g *Ground) Plain() bool { return g.Even() && !g.Wraps() }

// Level returns the lengths of the steps of row y, measured on the level.
func (g *Ground) Level(y int) RowLengths {
	if g.Rows != nil {
		return g.Rows[y]
	}
	return RowLengths{g.Length[East], g.Length[South], g.Length[SouthEast]}
}

// Step returns the length of the step in direction d between two cells.
func (g *Ground) Step(from, to image.Point, d int) float64 {
	row := to.Y
	if _, dy := Delta(d); dy < 0 {
		row = from.Y
	}
	length := g.Level(row)[Kind(d)]
	if g.Heights != nil {
		length, _ = Walk(length, g.Heights.At(to.X, to.Y)-g.Heights.At(from.X, from.Y))
	}
	return length
}

// From returns the steps that lead from p to an open cell, as bit d for direction d.
func (g *Ground) From(p image.Point, open func(x, y int) bool) uint8 {
	var around uint8
	for d := range g.Count {
		if next, ok := g.Next(p, d); ok && open(next.X, next.Y) {
			around |= 1 << d
		}
	}
	return g.Allowed(around)
}
