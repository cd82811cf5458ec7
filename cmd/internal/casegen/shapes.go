package casegen

import (
	"image"

	"github.com/gridflood/gridflood/internal/judge"
)

func sheepShapes() []Shape {
	stock := func(c *draft) {
		c.scatter(hero, c.oneOf(0.1, 0.3, 0.5))
		c.scatter(foe, c.oneOf(0.1, 0.3, 0.6))
	}
	return []Shape{
		{Name: "random", heavy: true, draw: func(c *draft) { c.rubble(); stock(c) }},
		{Name: "tie", draw: func(c *draft) {
			c.fence(0)
			var ground []image.Point
			c.each(func(p image.Point) {
				if c.at(p) == floor {
					ground = append(ground, p)
				}
			})
			c.rng.Shuffle(len(ground), func(i, j int) { ground[i], ground[j] = ground[j], ground[i] })
			for i := range c.between(1, len(ground)/2+1) {
				if 2*i+1 < len(ground) {
					c.put(ground[2*i], hero)
					c.put(ground[2*i+1], foe)
				}
			}
		}},
		{Name: "pens", heavy: true, draw: func(c *draft) { c.rooms(); stock(c) }},
		{Name: "nested", draw: func(c *draft) { c.rings(wall); stock(c) }},
		{Name: "diagonal", draw: func(c *draft) { c.diamonds(); stock(c) }},
		{Name: "empty", draw: func(c *draft) { c.scatter(wall, c.oneOf(0, 0.5, 1)) }},
		{Name: "one-pen", heavy: true, draw: func(c *draft) {
			c.fence(0)
			for range 5 {
				c.put(c.inside(), hero+judge.Cell(c.rng.IntN(2)))
			}
		}},
		{Name: "crowded", heavy: true, draw: func(c *draft) {
			c.fence(0)
			c.scatter(hero, c.oneOf(0.1, 0.9))
			c.scatter(foe, 1)
		}},
		{Name: "corridor", heavy: true, draw: func(c *draft) {
			way := c.corridor()
			c.put(way[1], hero)
			c.put(way[len(way)/2], hero)
			c.put(way[len(way)-1], foe)
		}},
	}
}

func surroundedShapes() []Shape {
	return []Shape{
		{Name: "random", heavy: true, draw: (*draft).rubble},
		{Name: "one-gap", draw: func(c *draft) { c.scatter(wall, c.oneOf(0, 0.2)); c.fence(1) }},
		{Name: "pens", draw: func(c *draft) { c.rooms(); c.drop(floor, 3) }},
		{Name: "nested", draw: func(c *draft) { c.rings(wall); c.drop(floor, c.rng.IntN(3)) }},
		{Name: "diagonal", draw: (*draft).diamonds},
		{Name: "solid", draw: func(c *draft) { c.scatter(wall, 1) }},
		{Name: "open", heavy: true, draw: func(*draft) {}},
		{Name: "one-pen", heavy: true, draw: func(c *draft) { c.fence(0) }},
		{Name: "corridor", heavy: true, draw: func(c *draft) { c.put(c.corridor()[0], floor) }},
	}
}

func jailbreakShapes() []Shape {
	random := func(c *draft) { c.rubble(); c.scatter(foe, c.oneOf(0.2, 0.5, 0.8)) }
	return []Shape{
		{Name: "random", heavy: true, draw: random},
		{Name: "sealed", draw: func(c *draft) {
			random(c)
			c.fence(0)
			c.seal(c.inside(), []judge.Cell{floor, foe}[c.rng.IntN(2)])
		}},
		{Name: "shared-door", draw: func(c *draft) {
			c.scatter(foe, c.oneOf(0, 0.3, 0.7))
			c.fence(0)
			c.put(c.onTop(), foe)
		}},
		{Name: "apart", draw: func(c *draft) {
			// Two cells with a way out each: the prisoners need not meet inside.
			c.scatter(foe, c.oneOf(0, 0.4))
			c.paint(wall, func(p image.Point) bool { return p.X == c.Width/2 })
			c.fence(0)
			c.put(image.Pt(min(1, c.Width/2-1), c.inside().Y), hero)
			c.put(image.Pt(c.Width-2, c.inside().Y), hero)
		}},
		{Name: "border", draw: func(c *draft) {
			random(c)
			c.put(image.Pt(c.rng.IntN(c.Width), 0), hero)
		}},
		{Name: "nested", draw: func(c *draft) { c.rings(foe); c.scatter(wall, 0.1) }},
		{Name: "open", heavy: true, draw: func(*draft) {}},
		{Name: "all-doors", heavy: true, draw: func(c *draft) { c.scatter(foe, 1) }},
		{Name: "corridor", heavy: true, draw: func(c *draft) {
			way := c.corridor()
			c.scatter(foe, 1)
			c.put(way[0], foe)
			c.put(way[len(way)-1], hero)
			c.put(way[c.rng.IntN(len(way))], hero)
		}},
	}
}

func fireShapes() []Shape {
	return []Shape{
		{Name: "random", heavy: true, draw: func(c *draft) { c.rubble(); c.drop(foe, c.between(1, 3)) }},
		{Name: "tie", draw: func(c *draft) {
			// One exit, and a fire as far from it as the person, or a step farther.
			c.fence(0)
			exit, start := c.onTop(), c.inside()
			away := func(p image.Point) int { return max(p.X-exit.X, exit.X-p.X) + p.Y }
			c.put(exit, floor)
			c.put(start, hero)
			wanted := away(start) + c.rng.IntN(2)
			var places []image.Point
			c.each(func(p image.Point) {
				if c.at(p) != hero && away(p) == wanted {
					places = append(places, p)
				}
			})
			if len(places) > 0 {
				c.put(places[c.rng.IntN(len(places))], foe)
			}
		}},
		{Name: "no-fire", draw: (*draft).rubble},
		{Name: "many-fires", heavy: true, draw: func(c *draft) { c.rubble(); c.scatter(foe, c.oneOf(0.05, 0.15, 0.4)) }},
		{Name: "border", draw: func(c *draft) {
			c.scatter(foe, c.oneOf(0, 0.3, 1))
			c.drop(wall, 3)
			c.put(image.Pt(c.rng.IntN(c.Width), 0), hero)
		}},
		{Name: "sealed", draw: func(c *draft) { c.fence(3); c.seal(c.anywhere(), foe) }},
		{Name: "diagonal", draw: func(c *draft) { c.diamonds(); c.drop(floor, c.Width); c.drop(foe, 2) }},
		{Name: "open", heavy: true, draw: func(c *draft) {
			c.put(image.Pt(0, 0), foe)
			c.put(image.Pt(c.Width/2, c.Height/2), hero)
		}},
		{Name: "no-exit", heavy: true, draw: func(c *draft) { c.fence(0); c.drop(foe, 1) }},
		{Name: "corridor", heavy: true, draw: func(c *draft) {
			way := c.corridor()
			c.put(way[0], floor)
			c.put(way[len(way)-1], foe)
			c.put(way[max(0, len(way)-2)], hero)
		}},
	}
}
