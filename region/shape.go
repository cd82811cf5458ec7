package region

import (
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/exact"
)

// Shape describes a region as scikit-image's regionprops does. It ignores wrapping.
type Shape struct {
	// MajorAxis and MinorAxis are the lengths of the axes of the ellipse that has
	// the second moments of the cells' centres.
	MajorAxis, MinorAxis float64
	// Orientation is the angle from a column to the major axis, anticlockwise as
	// the map is drawn, from -π/2 to π/2.
	Orientation float64
	// Eccentricity is that of the ellipse: 0 for a circle, and 1 for a line.
	Eccentricity float64
	// ConvexArea is that of the cells whose centres are in the convex hull, and
	// Solidity is the region's share of them.
	ConvexArea, Solidity float64
	// Euler is the number of parts, joined through corners too, less that of holes.
	Euler int64
	// Crofton estimates the length of the smooth outline, from how often lines
	// in four directions cross it.
	Crofton float64
	// Circularity is 4π × area ÷ Crofton². It can pass 1 for a few cells.
	Circularity float64
}

// Shapes returns the shape of every region, region 1 first, for cells of the given
// size. With 1 and 1, lengths and areas are in cells.
func (s *Set) Shapes(cellWidth, cellHeight float64) []Shape {
	shapes := make([]Shape, s.count)
	m := ShapeMeter{
		Sizes:     func(int) grid.CellSize { return grid.CellSize{Width: cellWidth, Height: cellHeight} },
		Scattered: s.options.Labels || s.options.Wrap&WrapY != 0,
		Complete:  func(region int, shape Shape) { shapes[region-1] = shape },
	}
	for run := range s.Runs() {
		m.Add(run)
	}
	_ = m.Close() // A set's runs are in order.
	return shapes
}

// ShapeMeter is [Set.Shapes] for runs from anywhere, such as a second pass over a
// streamed map. It holds only the regions that are unfinished. Set its fields,
// call Add for each run, and then Close.
//
// Each run adds to the moments in closed form, and to the crossings and the Euler
// number by how it meets the runs above. The ends of each row go to a convex hull.
// Its time is linear in the runs.
type ShapeMeter struct {
	// Sizes, unless nil, gives the Width and Height of the cells. Each region
	// takes those of its centroid's row.
	Sizes grid.RowSizes
	// Scattered says that a region may leave out a row, as a label may. All are
	// then held until Close.
	Scattered bool
	// Complete receives each region, in no set order.
	Complete func(region int, shape Shape)

	rowPair
	// The sums of the runs in the two rows, and of each unfinished region.
	ofAbove, ofRow []*shapeSums
	open           map[int]*shapeSums
	spare          []*shapeSums
}

// Add takes the next run. Runs come as [Set.Runs] gives them.
func (m *ShapeMeter) Add(run Run) {
	if m.endsRow(run) {
		m.addRow()
	}
	m.add(run)
}

// Close hands over the regions that are left. Its error is the first that any run gave.
func (m *ShapeMeter) Close() error {
	m.addRow()
	for _, sums := range m.open {
		m.complete(sums)
	}
	err := m.err
	m.rowPair = rowPair{err: errClosed}
	return err
}

func (m *ShapeMeter) addRow() {
	if len(m.row) == 0 {
		return
	}
	m.ofAbove, m.ofRow = m.ofRow, keepResized(m.ofAbove, len(m.row))
	clear(m.ofRow)
	eachTouching(m.above, m.row, 1, func(i, j int) {
		if up, low := &m.above[i], &m.row[j]; up.Region == low.Region {
			sums := m.ofAbove[i]
			sums.touches++
			sums.below += shared(up, low, 0)
			sums.diagonal += shared(up, low, -1) + shared(up, low, 1)
			m.ofRow[j] = sums
		}
	})
	for j, run := range m.row {
		if m.ofRow[j] == nil {
			m.ofRow[j] = m.sumsOf(run)
		}
		m.ofRow[j].addRun(run)
	}
	if m.Scattered {
		return
	}
	for _, sums := range m.ofAbove {
		if sums.cells > 0 && sums.last.Y < m.row[0].Y {
			m.complete(sums)
		}
	}
}

// sumsOf returns those of a run's region, which it starts if need be.
func (m *ShapeMeter) sumsOf(run Run) *shapeSums {
	sums := m.open[run.Region]
	if sums != nil {
		return sums
	}
	if n := len(m.spare); n > 0 {
		sums, m.spare = m.spare[n-1], m.spare[:n-1]
	} else {
		sums = new(shapeSums)
	}
	if m.open == nil {
		m.open = map[int]*shapeSums{}
	}
	*sums = shapeSums{x0: run.X0, y0: run.Y, left: sums.left[:0], right: sums.right[:0]}
	m.open[run.Region] = sums
	return sums
}

func (m *ShapeMeter) complete(sums *shapeSums) {
	size := grid.CellSize{Width: 1, Height: 1}
	if m.Sizes != nil {
		size = m.Sizes(sums.y0 + int(math.Round(sums.y/float64(sums.cells))))
	}
	if m.Complete != nil {
		m.Complete(sums.last.Region, sums.finish(size.Width, size.Height))
	}
	delete(m.open, sums.last.Region)
	sums.cells, m.spare = 0, append(m.spare, sums)
}

// shapeSums is what is known of a region so far. Positions count from its first
// cell, which keeps the moments whole and exact for any region up to about 10,000
// cells across. Conversions forbid fused multiply-adds, which some CPUs would round otherwise.
type shapeSums struct {
	x0, y0           int
	last             Run
	cells, runs      int64
	x, y, xx, xy, yy float64
	// touches counts the pairs of runs that touch. below counts the pairs of
	// cells that lie one below the other, and diagonal those that meet at a corner.
	touches, below, diagonal int64
	left, right              hullChain
}

func (s *shapeSums) addRun(run Run) {
	if s.cells == 0 || run.Y > s.last.Y {
		s.endRow()
		s.left = s.left.addCell(int64(s.x0-run.X0), int64(run.Y-s.y0))
	}
	s.last = run
	s.cells += int64(run.X1 - run.X0)
	s.runs++
	n, y := float64(run.X1-run.X0), float64(run.Y-s.y0)
	middle := float64(run.X0-s.x0) + float64((n-1)/2)
	sumX, sumY := float64(n*middle), float64(n*y)
	s.x, s.y = s.x+sumX, s.y+sumY
	s.xx += float64(sumX*middle) + (n-1)*n*(n+1)/12
	s.xy += float64(sumX * y)
	s.yy += float64(sumY * y)
}

func (s *shapeSums) endRow() {
	if s.cells > 0 {
		s.right = s.right.addCell(int64(s.last.X1-1-s.x0), int64(s.last.Y-s.y0))
	}
}

func (s *shapeSums) finish(width, height float64) (shape Shape) {
	s.endRow()
	n := float64(s.cells)
	central := func(product, a, b float64) float64 { return determinant(n, a, b, product) / (n * n) }
	xx, yy := float64(central(s.xx, s.x, s.x)*width*width), float64(central(s.yy, s.y, s.y)*height*height)
	xy := float64(central(s.xy, s.x, s.y) * width * height)
	if major := (xx + yy + hypot(xx-yy, 2*xy)) / 2; major > 0 {
		minor := min(max(0, determinant(xx, xy, xy, yy)/major), major)
		shape.MajorAxis, shape.MinorAxis = 4*math.Sqrt(major), 4*math.Sqrt(minor)
		shape.Eccentricity = math.Sqrt(hypot(xx-yy, 2*xy) / major)
	}
	if shape.Orientation = math.Atan2(2*xy, yy-xx) / 2; xx == yy && xy == 0 {
		shape.Orientation = -math.Pi / 4 // scikit-image's, where no axis is the longer
	}

	convex := float64(s.left.sumOfLastCells() + s.right.sumOfLastCells() + int64(s.last.Y-s.y0+1))
	shape.ConvexArea, shape.Solidity = convex*width*height, n/convex
	shape.Euler = s.runs - s.touches

	// Each direction counts by the distance between its lines, and by the angle
	// of the directions that are nearest to it.
	slope := math.Atan2(height, width)
	shape.Crofton = float64(slope*height*float64(s.runs)) + float64((math.Pi/2-slope)*width*float64(s.cells-s.below)) +
		float64(math.Pi/4*width*height/hypot(width, height)*float64(2*s.cells-s.diagonal))
	shape.Circularity = 4 * math.Pi * n * width * height / (shape.Crofton * shape.Crofton)
	return shape
}

// determinant returns a·d − b·c, rounded once.
func determinant(a, b, c, d float64) float64 {
	sum := exact.Product(a, d)
	sum.Add(exact.Product(-b, c))
	return sum.Float()
}

// hypot is the same on every CPU, as math.Hypot is not.
func hypot(a, b float64) float64 { return math.Sqrt(float64(a*a) + float64(b*b)) }
