// Package casegen makes seeded inputs of the contest problems, and of any problem on
// a grid that a user describes: random ones, and shapes that bring out the usual
// faults. Every map keeps its problem's guarantees, apart from a size that the caller chose.
package casegen

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/region"
)

// Shape is a family of maps of one problem, which can be drawn at any size.
type Shape struct {
	Name string
	draw func(*draft)
	// heavy shapes are the worst cases for time, depth or range of numbers.
	heavy bool
	// colour gives values to the floor and walls of a shape of [Grid].
	colour func(p *palette, outline *judge.Map, m *Map)
}

// Shapes lists the shapes of a problem. The first is "random".
func Shapes(kind judge.Kind) []Shape {
	return [...]func() []Shape{
		judge.Sheep: sheepShapes, judge.Surrounded: surroundedShapes,
		judge.Jailbreak: jailbreakShapes, judge.Fire: fireShapes,
	}[kind]()
}

// ShapeNames lists the names of a problem's shapes, with commas.
func ShapeNames(kind judge.Kind) string {
	var names []string
	for _, shape := range Shapes(kind) {
		names = append(names, shape.Name)
	}
	return strings.Join(names, ", ")
}

// LookupShape returns p's shape of that name.
func LookupShape(p judge.Problem, name string) (Shape, error) {
	for _, shape := range Shapes(p.Kind) {
		if shape.Name == name {
			return shape, nil
		}
	}
	return Shape{}, fmt.Errorf("unknown shape %q: the shapes of %s are %s", name, p.Name, ShapeNames(p.Kind))
}

// Draw returns a map of p in this shape. Neither side may be below p.MinSide.
func (s Shape) Draw(p judge.Problem, rng *rand.Rand, width, height int) *judge.Map {
	// Shapes are drawn one way round and then turned, so that no side is favoured.
	transpose, flipX, flipY := rng.IntN(2) == 0, rng.IntN(2) == 0, rng.IntN(2) == 0
	c := &draft{rng: rng}
	if transpose {
		c.Map = grid.New[judge.Cell](height, width)
	} else {
		c.Map = grid.New[judge.Cell](width, height)
	}
	s.draw(c)
	c.addHeroes(p.Heroes)
	switch p.Kind {
	case judge.Sheep:
		c.removeStrays()
	case judge.Jailbreak:
		c.digOut()
	}
	m := grid.New[judge.Cell](width, height)
	c.each(func(at image.Point) {
		cell := c.at(at)
		if flipX {
			at.X = c.Width - 1 - at.X
		}
		if flipY {
			at.Y = c.Height - 1 - at.Y
		}
		if transpose {
			at.X, at.Y = at.Y, at.X
		}
		m.Set(at.X, at.Y, cell)
	})
	return m
}

// addHeroes places those that the shape left to chance, mostly off the border,
// where getting out is too easy to show a fault.
func (c *draft) addHeroes(wanted int) {
	for _, cell := range c.Cells {
		if cell == hero {
			wanted--
		}
	}
	for wanted > 0 {
		at := c.inside()
		if c.chance(0.1) {
			at = c.anywhere()
		}
		if c.at(at) != hero {
			c.put(at, hero)
			wanted--
		}
	}
}

// walledIn returns the walls and the cells from which they leave no way out.
func (c *draft) walledIn() *grid.Mask {
	walls := grid.NewMask(c.Width, c.Height)
	c.each(func(at image.Point) { walls.Set(at.X, at.Y, c.at(at) == wall) })
	filled, err := region.FillHoles(walls, region.Options{Workers: 1})
	if err != nil {
		panic(err) // The mask and the options are our own.
	}
	return filled
}

// removeStrays keeps sheep's guarantee that every animal is in a pen.
func (c *draft) removeStrays() {
	penned := c.walledIn()
	c.each(func(at image.Point) {
		if !penned.At(at.X, at.Y) {
			c.put(at, floor)
		}
	})
}

// digOut keeps jailbreak's guarantee that both prisoners can get out, by turning
// walls into doors along a straight line.
func (c *draft) digOut() {
	trapped := c.walledIn()
	c.each(func(at image.Point) {
		if c.at(at) != hero || !trapped.At(at.X, at.Y) {
			return
		}
		for step := sides[c.rng.IntN(4)]; trapped.At(at.X, at.Y); at = at.Add(step) {
			if c.at(at) == wall {
				c.put(at, foe)
			}
		}
		trapped = c.walledIn()
	})
}
