package region_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
)

// plainShape is the slow twin, cell by cell.
func plainShape(cells []image.Point, width, height float64) (s region.Shape) {
	n, has := float64(len(cells)), map[image.Point]int64{}
	var sum image.Point
	for _, p := range cells {
		has[p], sum = 1, sum.Add(p)
	}
	var xx, xy, yy float64
	var entries [4]float64
	squares := map[image.Point]bool{}
	for _, p := range cells {
		d := p.Mul(len(cells)).Sub(sum)
		x, y := float64(d.X)*width, float64(d.Y)*height
		xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
		for i, step := range []image.Point{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
			entries[i] += float64(1 - has[p.Sub(step)])
		}
		// As closed squares, the cells have corners less sides plus faces.
		for i := range 9 {
			squares[p.Mul(2).Add(image.Pt(i%3, i/3))] = true
		}
	}
	for p := range squares {
		s.Euler += int64(1 - 2*((p.X+p.Y)%2))
	}
	spread := math.Hypot(xx-yy, 2*xy)
	s.MajorAxis, s.MinorAxis = 4*math.Sqrt((xx+yy+spread)/2/(n*n*n)), 4*math.Sqrt(max(0, xx+yy-spread)/2/(n*n*n))
	if s.Orientation = -math.Pi / 4; spread > 0 {
		s.Orientation, s.Eccentricity = math.Atan2(2*xy, yy-xx)/2, math.Sqrt(2*spread/(xx+yy+spread))
	}
	convex := float64(cellsInHull(cells))
	s.ConvexArea, s.Solidity = convex*width*height, n/convex
	slope := math.Atan(height / width)
	s.Crofton = slope*height*entries[0] + (math.Pi/2-slope)*width*entries[1] + math.Pi/4*width*math.Sin(slope)*(entries[2]+entries[3])
	s.Circularity = 4 * math.Pi * n * width * height / s.Crofton / s.Crofton
	return s
}

// cellsInHull wraps a string round the middles of the cells' sides, and tries
// every cell of their box against each stretch of it.
func cellsInHull(cells []image.Point) (count int) {
	var points []image.Point
	var box image.Rectangle
	for _, p := range cells {
		box = box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		for _, step := range steps[:4] {
			points = append(points, p.Mul(2).Add(step))
		}
	}
	turn := func(a, b, c image.Point) int { return (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X) }
	far := func(a, b image.Point) int { return (b.X-a.X)*(b.X-a.X) + (b.Y-a.Y)*(b.Y-a.Y) }
	hull := []image.Point{slices.MinFunc(points, func(a, b image.Point) int { return (a.Y-b.Y)<<16 + a.X - b.X })}
	for len(hull) == 1 || hull[len(hull)-1] != hull[0] {
		from := hull[len(hull)-1]
		next := from
		for _, p := range points {
			if t := turn(from, next, p); t < 0 || t == 0 && far(from, p) > far(from, next) {
				next = p
			}
		}
		hull = append(hull, next)
	}
	for i := range box.Dx() * box.Dy() {
		p, inside := box.Min.Add(image.Pt(i%box.Dx(), i/box.Dx())).Mul(2), true
		for j := 1; j < len(hull) && inside; j++ {
			inside = turn(hull[j-1], hull[j], p) >= 0
		}
		if inside {
			count++
		}
	}
	return count
}

func sameShape(a, b region.Shape) bool {
	numbers := func(s region.Shape) []float64 {
		return []float64{s.MajorAxis, s.MinorAxis * s.MinorAxis, s.Orientation, s.Eccentricity, s.ConvexArea, s.Solidity, float64(s.Euler), s.Crofton, s.Circularity}
	}
	return slices.EqualFunc(numbers(a), numbers(b), func(x, y float64) bool { return math.Abs(x-y) <= 1e-6*max(1, math.Abs(y)) })
}

func TestCroftonPerimeterOfADisc(t *testing.T) {
	for _, cell := range [][2]float64{{1, 1}, {0.5, 1}, {1, 0.25}} {
		disc := testmaps.MaskOf(500, 500, func(x, y int) bool { return math.Hypot(float64(x-250)*cell[0], float64(y-250)*cell[1]) < 50 })
		s := must(region.Find(disc, region.Options{})).Shapes(cell[0], cell[1])[0]
		if math.Abs(s.Crofton/(100*math.Pi)-1) > 0.01 || math.Abs(s.Circularity-1) > 0.02 || math.Abs(s.MinorAxis-100) > 0.5 || s.Euler != 1 {
			t.Errorf("with cells of %v, a disc of radius 50 has %+v", cell, s)
		}
	}
}

func TestHullOfFarPiecesTakesNoTimeForTheRowsBetween(t *testing.T) {
	const far = 1 << 30
	var got region.Shape
	m := region.ShapeMeter{Scattered: true, Complete: func(_ int, s region.Shape) { got = s }}
	m.Add(region.Run{Y: 0, X0: 0, X1: 1, Region: 7})
	m.Add(region.Run{Y: far, X0: far, X1: far + 1, Region: 7})
	if err := m.Close(); err != nil || got.ConvexArea != far+1 || got.Euler != 2 || got.MinorAxis != 0 {
		t.Errorf("got %+v and error %v", got, err)
	}
}

func TestShapeMeterHandsOverRegionsEarly(t *testing.T) {
	var done []int
	m := region.ShapeMeter{
		Sizes:    func(y int) grid.CellSize { return grid.CellSize{Width: float64(y + 1), Height: 1} },
		Complete: func(_ int, s region.Shape) { done = append(done, int(s.ConvexArea)) },
	}
	for run := range must(region.Find(testmaps.Mask("100/001/001/001/000/100", "1"), region.Options{})).Runs() {
		m.Add(run)
	}
	if !slices.Equal(done, []int{1}) || m.Close() != nil || !slices.Equal(slices.Sorted(slices.Values(done)), []int{1, 6, 9}) {
		t.Errorf("the convex areas came as %v", done)
	}
}

func TestRunsOutOfOrderAreAnError(t *testing.T) {
	for _, second := range []region.Run{{X0: 5, X1: 6, Region: 1}, {Y: 1, X1: 3, Region: 1}, {Y: 1, X0: 9, X1: 9, Region: 1}, {Y: 2, X1: 1}} {
		var shapes region.ShapeMeter
		var contacts region.ContactCounter
		for _, run := range []region.Run{{Y: 1, X0: 2, X1: 4, Region: 1}, second, {Y: 3, X1: 1, Region: 2}} {
			shapes.Add(run)
			contacts.Add(run)
		}
		if _, err := contacts.Contacts(); err == nil || shapes.Close() == nil {
			t.Errorf("no error for %+v", second)
		}
	}
}
