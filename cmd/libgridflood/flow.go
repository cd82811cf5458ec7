package main

import (
	"image"

	"github.com/gridflood/gridflood/travel"
)

func init() { register("flow_field", briefSearch, flowField) }

// flowField writes the distances to "out", and to "next" the coordinates of the cell after
// each: its own at a goal, and -1 where no route leads.
func flowField(c *call) error {
	g := c.ground()
	o := c.moves(g)
	o.Max, o.Toward = c.limit(), true
	field := c.searchField(new(travel.Searcher), g, c.placeList("goals", g.shape, g.open(c)), o)
	next, distances := gridOf[int32](c.array("next")), field.Grid()
	for y := range distances.Height {
		check(c.ctx.Err())
		row := next.Row(y)
		for x, distance := range distances.Row(y) {
			p, ok := field.Next(image.Pt(x, y))
			if !ok && distance != 0 {
				p = image.Pt(-1, -1)
			}
			row[x*c.axes], row[(x+1)*c.axes-1] = int32(p.Y), int32(p.X)
		}
	}
	return nil
}
