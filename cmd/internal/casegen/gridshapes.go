package casegen

import (
	"image"
	"math/rand/v2"

	"github.com/gridflood/gridflood/internal/judge"
)

// gridShapes know nothing of what the cells mean. So most give floor and wall to any
// two of them, and the largest try the first two, and the last, in turn.
func gridShapes() []Shape {
	open := func(*draft) {}
	return []Shape{
		{Name: "random", heavy: true, draw: open, colour: (*palette).noise},
		{Name: "rubble", draw: (*draft).rubble, colour: (*palette).anyTwo},
		{Name: "patches", draw: (*draft).patches, colour: (*palette).anyTwo},
		{Name: "one-gap", draw: func(c *draft) { c.scatter(wall, c.oneOf(0, 0.2)); c.fence(1) }, colour: (*palette).anyTwo},
		{Name: "pens", draw: func(c *draft) { c.rooms(); c.drop(floor, 3) }, colour: (*palette).anyTwo},
		{Name: "nested", draw: func(c *draft) { c.rings(wall); c.drop(floor, c.rng.IntN(3)) }, colour: (*palette).anyTwo},
		{Name: "diagonal", draw: (*draft).diamonds, colour: (*palette).anyTwo},
		{Name: "winding", draw: func(c *draft) { c.snake(); c.drop(judge.Cell(c.rng.IntN(2)), c.rng.IntN(3)) }, colour: (*palette).anyTwo},
		{Name: "slope", heavy: true, draw: open, colour: (*palette).slope},
		{Name: "greatest", heavy: true, draw: open, colour: justTwo(last, last)},
		{Name: "basin", heavy: true, draw: func(c *draft) { c.fence(0) }, colour: justTwo(0, last)},
		{Name: "corridor", heavy: true, draw: (*draft).snake, colour: justTwo(0, 1)},
		{Name: "solid", heavy: true, draw: open, colour: justTwo(1, 1)},
		{Name: "open", heavy: true, draw: open, colour: justTwo(0, 0)},
	}
}

// snake draws one passage from corner to corner, which takes every other row.
func (c *draft) snake() {
	c.paint(wall, func(p image.Point) bool { return p.Y%2 == 1 && p.X != (1-p.Y/2%2)*(c.Width-1) })
}

// patches draws the tracks of a few random walks.
func (c *draft) patches() {
	for range c.between(1, 5) {
		at := c.anywhere()
		for range c.between(1, 1+len(c.Cells)/3) {
			c.put(at, wall)
			if next := at.Add(sides[c.rng.IntN(4)]); next.In(c.bounds()) {
				at = next
			}
		}
	}
}

// A palette colours an outline of floor and walls with the numbers below n.
type palette struct {
	rng *rand.Rand
	n   int64
}

const (
	// last stands for the greatest number of any palette.
	last = 1 << 62
	// fewKinds is the most values that are taken for kinds of cell, and not for amounts.
	fewKinds = 6
)

// one picks a number, often at one end of a long range.
func (p *palette) one() int64 {
	switch choice := p.rng.IntN(4); {
	case p.n <= fewKinds || choice == 0:
		return p.rng.Int64N(p.n)
	case choice == 1:
		return p.n - 1 - p.rng.Int64N(2)
	}
	return p.rng.Int64N(fewKinds)
}

// mixture returns a source of numbers: any at all, or some in shares of their own,
// which makes for ties and for rare cells.
func (p *palette) mixture() func() int64 {
	if p.n > fewKinds && p.rng.IntN(2) == 0 {
		below := []int64{min(p.n, 10), p.n}[p.rng.IntN(2)]
		return func() int64 { return p.rng.Int64N(below) }
	}
	var bag []int64
	for kind := range min(p.n, fewKinds) {
		if p.n > fewKinds {
			kind = p.one()
		}
		for range []int{1, 2, 4, 8}[p.rng.IntN(4)] {
			bag = append(bag, kind)
		}
	}
	return func() int64 { return bag[p.rng.IntN(len(bag))] }
}

func (p *palette) noise(_ *judge.Map, m *Map) {
	next := p.mixture()
	for i := range m.Cells {
		m.Cells[i] = next()
	}
}

// anyTwo gives floor and wall a number each, and then a few cells or many another.
func (p *palette) anyTwo(outline *judge.Map, m *Map) {
	pair := [2]int64{p.one(), p.one()}
	for p.n > 1 && pair[0] == pair[1] {
		pair[1] = p.one()
	}
	next, strays := p.mixture(), []int{0, 1, 2, len(m.Cells) / 3}[p.rng.IntN(4)]
	for i, cell := range outline.Cells {
		m.Cells[i] = pair[cell]
	}
	for range strays {
		m.Cells[p.rng.IntN(len(m.Cells))] = next()
	}
}

// justTwo colours floor and wall so, and adds one cell of each further kind, such as
// the fire or the rotten orange from which a search starts.
func justTwo(floor, wall int64) func(*palette, *judge.Map, *Map) {
	return func(p *palette, outline *judge.Map, m *Map) {
		for i, cell := range outline.Cells {
			m.Cells[i] = [2]int64{floor, wall}[cell]
		}
		for kind := int64(2); kind < p.n && p.n <= fewKinds; kind++ {
			m.Cells[p.rng.IntN(len(m.Cells))] = kind
		}
	}
}

// slope rises along one path through all the cells.
func (p *palette) slope(_ *judge.Map, m *Map) {
	cells := int64(len(m.Cells))
	for i := range m.Cells {
		x, y := i%m.Width, i/m.Width
		if y%2 == 1 {
			x = m.Width - 1 - x
		}
		m.Set(x, y, int64(i)*min(p.n, cells)/cells)
	}
}
