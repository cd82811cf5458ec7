package render

import (
	"math"
	"slices"
)

// mostArcs is as many links as can be told apart. More have only their ends marked.
const mostArcs = 40

// drawLinks joins the ends of each link by a dotted arc, which nobody takes for a way
// over the ground.
func (p *page) drawLinks(c canvas) {
	for _, set := range p.sets {
		if set.role != Link || len(set.points) > 2*mostArcs {
			continue
		}
		var dots []point
		for ends := range slices.Chunk(set.points, 2) {
			if len(ends) == 2 && p.holds(ends[0]) && p.holds(ends[1]) {
				dots = p.appendArc(dots, p.centre(p.blockOf(ends[0])), p.centre(p.blockOf(ends[1])))
			}
		}
		each := func(yield func(from, to point) bool) {
			for i := 0; i < len(dots) && yield(dots[i], dots[i]); i++ {
			}
		}
		c.lines(each, 6, white)
		c.lines(each, 4, looks[Link].colour)
	}
}

// appendArc appends the dots of a parabola that bows toward the middle of the map.
func (p *page) appendArc(dots []point, from, to point) []point {
	const spacing, bow = 10, 0.1
	dx, dy := to.x-from.x, to.y-from.y
	across, middle := point{bow * dy, -bow * dx}, p.area.Min.Add(p.area.Max).Div(2)
	if across.x*(float64(middle.X)-from.x)+across.y*(float64(middle.Y)-from.y) < 0 {
		across = point{-across.x, -across.y}
	}
	count := math.Ceil(math.Hypot(dx, dy) / spacing)
	for i := 1.0; i < count; i++ {
		t := i / count
		rise := 4 * t * (1 - t)
		dots = append(dots, point{
			min(max(from.x+t*dx+rise*across.x, float64(p.area.Min.X)), float64(p.area.Max.X)),
			min(max(from.y+t*dy+rise*across.y, float64(p.area.Min.Y)), float64(p.area.Max.Y)),
		})
	}
	return dots
}
