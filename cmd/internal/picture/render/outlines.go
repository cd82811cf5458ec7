package render

import (
	"image"
	"math"
	"slices"
)

const outlineColour rgb = 0xff2bd1

// drawOutlines draws the sides between blocks of different labels.
func (p *page) drawOutlines(c canvas) {
	if !p.outlines {
		return
	}
	labelAt := func(block image.Point) uint32 {
		if block.In(image.Rect(0, 0, p.columns, p.rows)) {
			return p.label[p.index(block)]
		}
		return 0
	}
	corner := func(block image.Point) point {
		return point{float64(p.area.Min.X + block.X*p.block.X), float64(p.area.Min.Y + block.Y*p.block.Y)}
	}
	sides := func(yield func(from, to point) bool) {
		for _, along := range []image.Point{{1, 0}, {0, 1}} {
			parts := func(block image.Point) bool { return labelAt(block) != labelAt(block.Sub(image.Pt(along.Y, along.X))) }
			for at := range (p.columns + 1) * (p.rows + 1) {
				from := image.Pt(at%(p.columns+1), at/(p.columns+1))
				to := from
				for parts(to) && (to != from || !parts(from.Sub(along))) {
					to = to.Add(along)
				}
				if to != from && !yield(corner(from), corner(to)) {
					return
				}
			}
		}
	}
	c.lines(sides, min(max(p.blockSize()/2, 1), 2), outlineColour)
}

// drawRings circles doors that are too small to be found, if they lie in few spots.
func (p *page) drawRings(c canvas) {
	const spotPixels, mostSpots, corners = 28, 40, 24
	var spots []image.Rectangle
	for at := 0; at < len(p.set) && p.blockSize() < 6; at++ {
		if set := p.setAt(at); set == nil || set.role != Door {
			continue
		}
		centre := p.centre(image.Pt(at%p.columns, at/p.columns))
		door := image.Rect(0, 0, 1, 1).Add(image.Pt(int(centre.x), int(centre.y)))
		near := slices.IndexFunc(spots, func(spot image.Rectangle) bool {
			both := spot.Union(door)
			return max(both.Dx(), both.Dy()) <= spotPixels
		})
		if near >= 0 {
			spots[near] = spots[near].Union(door)
		} else if spots = append(spots, door); len(spots) > mostSpots {
			return
		}
	}
	// A long stretch of doors is a line, which needs no ring.
	isFull := func(spot image.Rectangle) bool { return max(spot.Dx(), spot.Dy()) > spotPixels-int(p.blockSize())-1 }
	long := slices.DeleteFunc(slices.Clone(spots), func(spot image.Rectangle) bool { return !isFull(spot) })
	rings := func(yield func(from, to point) bool) {
		for _, spot := range spots {
			if slices.ContainsFunc(long, spot.Inset(-6).Overlaps) {
				continue
			}
			radius := 14 + math.Hypot(float64(spot.Dx()), float64(spot.Dy()))/2
			on := func(i int) point {
				sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
				return point{float64(spot.Min.X+spot.Max.X)/2 + float64(radius*cos), float64(spot.Min.Y+spot.Max.Y)/2 + float64(radius*sin)}
			}
			for i := range corners {
				if !yield(on(i), on(i+1)) {
					return
				}
			}
		}
	}
	c.lines(rings, 6, white)
	c.lines(rings, 3, looks[Door].colour)
}
