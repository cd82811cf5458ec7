package casegen

import (
	"image"
	"math/rand/v2"

	"github.com/gridflood/gridflood/internal/judge"
)

const (
	floor = judge.Floor
	wall  = judge.Wall
	hero  = judge.Hero
	foe   = judge.Foe
)

var sides = [4]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

// draft is a map being drawn. It starts as floor. Its methods work at any size,
// and leave out what does not fit.
type draft struct {
	*judge.Map
	rng *rand.Rand
}

func (c *draft) bounds() image.Rectangle     { return image.Rect(0, 0, c.Width, c.Height) }
func (c *draft) at(p image.Point) judge.Cell { return c.At(p.X, p.Y) }
func (c *draft) chance(p float64) bool       { return c.rng.Float64() < p }
func (c *draft) between(least, most int) int { return least + c.rng.IntN(most-least+1) }
func (c *draft) oneOf(ps ...float64) float64 { return ps[c.rng.IntN(len(ps))] }
func (c *draft) depth(p image.Point) int     { return min(p.X, p.Y, c.Width-1-p.X, c.Height-1-p.Y) }

func (c *draft) put(p image.Point, cell judge.Cell) {
	if p.In(c.bounds()) {
		c.Set(p.X, p.Y, cell)
	}
}

func (c *draft) each(visit func(image.Point)) {
	for y := range c.Height {
		for x := range c.Width {
			visit(image.Pt(x, y))
		}
	}
}

func (c *draft) paint(cell judge.Cell, where func(image.Point) bool) {
	c.each(func(p image.Point) {
		if where(p) {
			c.put(p, cell)
		}
	})
}

func (c *draft) anywhere() image.Point {
	return image.Pt(c.rng.IntN(c.Width), c.rng.IntN(c.Height))
}

// inside returns a cell that is as far off the border as the map allows, up to one cell.
func (c *draft) inside() image.Point {
	pick := func(side int) int {
		if side < 3 {
			return c.rng.IntN(side)
		}
		return c.between(1, side-2)
	}
	return image.Pt(pick(c.Width), pick(c.Height))
}

// onTop returns a cell of the first row, off the corners if it can.
func (c *draft) onTop() image.Point { return image.Pt(c.inside().X, 0) }

// scatter turns about that share of the floor into cell.
func (c *draft) scatter(cell judge.Cell, share float64) {
	c.paint(cell, func(p image.Point) bool { return c.at(p) == floor && c.chance(share) })
}

// drop puts cell on up to n places, sparing the heroes.
func (c *draft) drop(cell judge.Cell, n int) {
	for range n {
		if p := c.anywhere(); c.at(p) != hero {
			c.put(p, cell)
		}
	}
}

// fence walls the border, and then opens up to so many gaps in it.
func (c *draft) fence(gaps int) {
	c.paint(wall, func(p image.Point) bool { return c.depth(p) == 0 })
	for range gaps {
		p := c.inside()
		c.put([]image.Point{{p.X, 0}, {0, p.Y}, {p.X, c.Height - 1}, {c.Width - 1, p.Y}}[c.rng.IntN(4)], floor)
	}
}

// rubble scatters walls, often within a fence that has a few gaps.
func (c *draft) rubble() {
	c.scatter(wall, c.oneOf(0.1, 0.2, 0.3, 0.4, 0.55))
	if c.chance(0.6) {
		c.fence(c.between(0, 3))
	}
}

// seal puts cell at p and walls it in, with or without the corners.
func (c *draft) seal(p image.Point, cell judge.Cell) {
	corners := c.chance(0.5)
	for _, side := range sides {
		c.put(p.Add(side), wall)
		if corners {
			c.put(p.Add(side).Add(image.Pt(side.Y, -side.X)), wall)
		}
	}
	c.put(p, cell)
}

// corridor fills the map with one winding passage, and returns its cells. The
// first is the wall of the top row through which it would lead out.
func (c *draft) corridor() []image.Point {
	c.scatter(wall, 1)
	left := min(1, c.Width-1)
	right := max(left, c.Width-2)
	way := []image.Point{{left, 0}}
	for y, x, step := 1, left, 1; y < c.Height-1; y++ {
		way = append(way, image.Pt(x, y))
		if y%2 == 1 {
			for range right - left {
				x += step
				way = append(way, image.Pt(x, y))
			}
			step = -step
		}
	}
	for _, p := range way[1:] {
		c.put(p, floor)
	}
	return way
}

// rings draws rectangles within each other, a cell apart.
func (c *draft) rings(cell judge.Cell) {
	c.paint(cell, func(p image.Point) bool { return c.depth(p)%2 == 0 })
}

// rooms draws a lattice of walls within a fence.
func (c *draft) rooms() {
	across, down := c.between(2, 5), c.between(2, 4)
	c.paint(wall, func(p image.Point) bool { return p.X%across == 0 || p.Y%down == 0 })
	c.fence(0)
}

// diamonds draws walls that meet only at corners, which a search of eight
// neighbours slips through.
func (c *draft) diamonds() {
	period, shift := 2*c.between(1, 3), c.rng.IntN(6)
	c.paint(wall, func(p image.Point) bool { return (p.X+shift+p.Y)%period == 0 || (p.X+shift-p.Y)%period == 0 })
}
