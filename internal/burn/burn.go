// Package burn finds the cells of a map that lie under lines and polygons.
package burn

import (
	"image"
	"math"
	"slices"
)

// Burner visits cells, perhaps more than once, in time that is linear in the sides,
// their crossings of rows, and the cells. A Point is x and y.
type Burner[Point ~[2]float64] struct {
	Width, Height int
	// Locate turns a position into cells, with 0, 0 the outer corner of the first.
	Locate func(Point) Point
}

// Polygon visits the cells whose centres are in it. A polygon that holds no centre
// counts as its outline.
func (b Burner[Point]) Polygon(rings [][]Point, visit func(image.Point)) {
	if !b.fill(rings, visit) && len(rings) > 0 {
		b.Line(rings[0], visit)
	}
}

// located is Locate, kept near enough that differences cannot overflow.
func (b Burner[Point]) located(p Point) Point {
	const far = 1e15
	p = b.Locate(p)
	for i := range p {
		if p[i] = max(-far, min(far, p[i])); p[i] != p[i] {
			p[i] = far
		}
	}
	return p
}

// span returns the whole numbers from floor(a) to floor(b) that are within 0..n-1.
func span(a, b float64, n int) (first, last int) {
	return int(max(0, min(math.Floor(min(a, b)), float64(n)))), int(max(-1, min(math.Floor(max(a, b)), float64(n-1))))
}

// Line visits in each row the cells between where a side enters and leaves it, so
// that they are joined by their sides.
func (b Burner[Point]) Line(points []Point, visit func(image.Point)) {
	for i := range points {
		p, q := b.located(points[max(i-1, 0)]), b.located(points[i])
		top, bottom := span(p[1], q[1], b.Height)
		for y := top; y <= bottom; y++ {
			enters, leaves := p[0], q[0]
			if low, high := min(p[1], q[1]), max(p[1], q[1]); low < high {
				enters, leaves = xAt(p, q, max(float64(y), low)), xAt(p, q, min(float64(y+1), high))
			}
			left, right := span(enters, leaves, b.Width)
			for x := left; x <= right; x++ {
				visit(image.Pt(x, y))
			}
		}
	}
}

func xAt(p, q [2]float64, y float64) float64 {
	if y == q[1] {
		return q[0]
	}
	return p[0] + (q[0]-p[0])*(y-p[1])/(q[1]-p[1])
}

// fill goes by scanlines, with the even-odd rule. It reports whether it found a cell.
func (b Burner[Point]) fill(rings [][]Point, visit func(image.Point)) (found bool) {
	type side struct {
		p, q        Point
		top, bottom int // the rows whose centres it crosses, bottom left out
	}
	firstCentre := func(at float64, n int) int { return int(max(0, min(math.Ceil(at-0.5), float64(n)))) }
	var sides, active []side
	for _, ring := range rings {
		for i := range ring {
			p, q := b.located(ring[i]), b.located(ring[(i+1)%len(ring)])
			if p[1] > q[1] {
				p, q = q, p // Two polygons that share a side then agree on it.
			}
			if top, bottom := firstCentre(p[1], b.Height), firstCentre(q[1], b.Height); top < bottom {
				sides = append(sides, side{p, q, top, bottom})
			}
		}
	}
	slices.SortFunc(sides, func(a, b side) int { return a.top - b.top })
	var crossings []int
	for y := 0; len(sides)+len(active) > 0; y++ {
		if len(active) == 0 {
			y = sides[0].top
		}
		for ; len(sides) > 0 && sides[0].top == y; sides = sides[1:] {
			active = append(active, sides[0])
		}
		crossings = crossings[:0]
		for _, s := range active {
			crossings = append(crossings, firstCentre(xAt(s.p, s.q, float64(y)+0.5), b.Width))
		}
		slices.Sort(crossings)
		for pair := range slices.Chunk(crossings, 2) {
			for x := pair[0]; x < pair[1]; x++ {
				found = true
				visit(image.Pt(x, y))
			}
		}
		active = slices.DeleteFunc(active, func(s side) bool { return s.bottom == y+1 })
	}
	return found
}
