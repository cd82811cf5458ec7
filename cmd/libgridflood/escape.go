package main

import (
	"math"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
)

func init() { register("escape", 1<<12, race) }

func race(c *call) error {
	a := c.array("open")
	g := &ground{shape: a, cost: c.arrayLike("cost", a), allowed: c.nonZero(a)}
	o := escape.Options{Pace: c.positive("hazard_pace"), Delay: c.number("hazard_delay"), Border: c.flag("border")}
	if g.cost != nil {
		o.Costs = c.floats(g.cost)
		g.cost = &array{cells: view[float64]{o.Costs}} // in which masked cells are NaN
	}
	g.heights(c)
	passable := g.open(c)() // The hazard needs no clearance.
	if o.Moves = c.moves(g); c.has("avoid_walls") {
		o.Costs = gridOf[float64](g.cost)
	}
	o.Hazard = c.placeMask("hazard", a, func() *grid.Mask { return passable })
	o.Exits = c.placeMask("exit", a, g.open(c))
	if arrival := c.arrayLike("arrival", a); arrival != nil {
		if o.Hazard != nil || o.Pace != 0 || o.Delay != 0 {
			refuse("ValueError", "arrival cannot be given with hazard, hazard_pace or hazard_delay")
		}
		o.Arrival = c.floats(arrival)
	}
	people := c.placeList("people", a, g.open(c))

	o.Moves.MaxMemory = c.memory.Left()
	r := must(escape.NewRace(passable, o))
	margins, search := must(r.Margins(c.ctx)), r.Quickest
	if c.flag("safest") {
		search = r.Safest
	}
	var routes []escape.Route
	if len(people) > 0 {
		routes = must(search(c.ctx, people))
	}
	convert(gridOf[float64](c.array("margins")), margins)
	c.returnCounts(margins.Cells)
	c.returnPoints("at", people)
	c.returnRoutes(routes)
	return nil
}

func (c *call) returnCounts(margins []float64) {
	const safe, tooLate, cutOff = 0, 1, 2
	counts := make([]int64, 3)
	for _, margin := range margins {
		switch {
		case margin > 0:
			counts[safe]++
		case math.IsInf(margin, -1):
			counts[cutOff]++
		case margin <= 0: // and not NaN
			counts[tooLate]++
		}
	}
	returnArray(c, "counts", counts)
}

// returnRoutes returns the cells of all the routes in one array, and where each ends.
func (c *call) returnRoutes(routes []escape.Route) {
	times, margins := allocate[float64](c, "the times", len(routes)), allocate[float64](c, "the margins", len(routes))
	ends, cells := allocate[int64](c, "the routes", len(routes)), 0
	for i, route := range routes {
		check(c.ctx.Err())
		cells += len(route.Path())
		times[i], margins[i], ends[i] = route.Time, route.Margin, int64(cells)
	}
	coordinates := allocate[int64](c, "the routes", cells*c.axes)[:0]
	for _, route := range routes {
		check(c.ctx.Err())
		coordinates = c.appendPoints(coordinates, route.Path())
	}
	returnArray(c, "time", times)
	returnArray(c, "margin", margins)
	returnArray(c, "ends", ends)
	returnArray(c, "routes", coordinates, cells, c.axes)
}
