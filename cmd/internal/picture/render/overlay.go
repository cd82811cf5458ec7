package render

import (
	"image"
	"iter"
)

// This file draws what lies on top of a page's blocks.

func (p *page) blockSize() float64 { return float64(min(p.block.X, p.block.Y)) }

func (p *page) isRoomy() bool { return p.blockSize() >= roomyBlock }

func (p *page) centre(block image.Point) point {
	return point{
		float64(p.area.Min.X) + (float64(block.X)+0.5)*float64(p.block.X),
		float64(p.area.Min.Y) + (float64(block.Y)+0.5)*float64(p.block.Y),
	}
}

func (p *page) drawGrid(c canvas) {
	if !p.isRoomy() {
		return
	}
	const colour, opacity = 0x808694, 44
	for x := p.area.Min.X + p.block.X; x < p.area.Max.X; x += p.block.X {
		c.rectangle(image.Rect(x, p.area.Min.Y, x+1, p.area.Max.Y), colour, opacity)
	}
	for y := p.area.Min.Y + p.block.Y; y < p.area.Max.Y; y += p.block.Y {
		c.rectangle(image.Rect(p.area.Min.X, y, p.area.Max.X, y+1), colour, opacity)
	}
}

// thickened returns colours, in which the doors and places that have no markers
// have grown by a block on each side, if they are too fine to be seen and too few
// to bury the map.
func (p *page) thickened(colours []rgb) []rgb {
	if p.blockSize() >= 3 {
		return colours
	}
	var fine []int
	for at := range p.set {
		if set := p.setAt(at); set != nil && (set.role == Door || looks[set.role].shape != patch) {
			if fine = append(fine, at); len(fine) > len(colours)/50 {
				return colours
			}
		}
	}
	for _, at := range fine {
		x, y := at%p.columns, at/p.columns
		for row := max(y-1, 0); row < min(y+2, p.rows); row++ {
			for column := max(x-1, 0); column < min(x+2, p.columns); column++ {
				colours[row*p.columns+column] = looks[p.setAt(at).role].colour
			}
		}
	}
	return colours
}

// drawRoutes gives the lines a white edge, which parts them from any colour below.
func (p *page) drawRoutes(c canvas, strokes iter.Seq2[image.Point, image.Point]) {
	lines := func(yield func(from, to point) bool) {
		strokes(func(from, to image.Point) bool { return yield(p.centre(from), p.centre(to)) })
	}
	width := min(max(p.blockSize()/4, 3), 9)
	if p.routeCount > 30 && !p.isRoomy() {
		c.lines(lines, min(max(400/float64(p.routeCount), 0.5), 1.5), p.routeColour())
		return
	}
	c.lines(lines, width+2.5, white)
	c.lines(lines, width, p.routeColour())
}

func (p *page) markerRadius() float64 { return max(p.blockSize()*0.3, 7) }

func (p *page) drawMarks(c canvas, wanted func(Role) bool) {
	for i, set := range p.sets {
		look := looks[set.role]
		if !wanted(set.role) {
			continue
		}
		if look.shape != patch {
			for _, block := range p.marks[i] {
				drawMarker(c, look.shape, p.centre(block), p.markerRadius(), look.colour)
			}
		} else if p.blockSize() < 6 { // a few doors or holes, too small to be noticed as they are
			for _, block := range p.marks[i] {
				drawShape(c, square, p.centre(block), 6, white)
			}
			for _, block := range p.marks[i] {
				drawShape(c, square, p.centre(block), 4, look.colour)
			}
		}
	}
}

func drawMarker(c canvas, s shape, at point, radius float64, colour rgb) {
	drawShape(c, s, at, radius+max(2, radius/6), white)
	drawShape(c, s, at, radius, colour)
}

// drawShape sizes each shape to look as heavy as a disc of that radius.
func drawShape(c canvas, s shape, at point, radius float64, colour rgb) {
	var corners []point
	switch s {
	case diamond:
		corners = []point{{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}}
	case triangle:
		corners = []point{{0, -1.3}, {1.2, 0.85}, {-1.2, 0.85}}
	case square:
		corners = []point{{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}}
	default:
		c.lines(segment(at, at), 2*radius, colour)
		return
	}
	for i, corner := range corners {
		corners[i] = point{at.x + corner.x*radius, at.y + corner.y*radius}
	}
	c.polygon(corners, colour)
}
