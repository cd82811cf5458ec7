package main

import (
	"math"

	"github.com/gridflood/gridflood/grid"
)

func init() {
	register("change_router", 1<<20, changeRouter)
	register("prepare_router", neverBrief, func(c *call) error { return c.router().Expect(c.ctx, c.integer("queries")) })
}

func (c *call) router() *router {
	entry, _ := routers.Load(c.integer("handle"))
	return entry.(*router)
}

// changeRouter gives "cells" their "costs", or opens or closes them by "open", and returns
// them. Each of those has one value, or one for each cell.
func changeRouter(c *call) error {
	r, on := c.router(), c.array("cost")
	cells := c.placeList("cells", on, func() *grid.Mask { return c.fullMask(on) })
	name := "open"
	if c.has("costs") {
		name = "costs"
	}
	values := c.floats(c.array(name)).Cells
	if len(values) != 1 && len(values) != len(cells) {
		refuse("ValueError", "there are %d cells but %d values; give one, or one for each", len(cells), len(values))
	}
	r.changing.Lock()
	defer r.changing.Unlock()
	for i, p := range cells {
		value := values[i%len(values)]
		open := value <= math.MaxFloat64
		if name == "costs" {
			check(r.SetCost(p, value))
		} else {
			open = value != 0
			check(r.SetOpen(p, open))
		}
		r.open.Set(p.X, p.Y, open)
	}
	c.returnPoints("cells", cells)
	return nil
}
