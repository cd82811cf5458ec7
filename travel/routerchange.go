package travel

import (
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/travel/internal/route"
)

// routerPrices follows a Router's costs as they change.
type routerPrices struct {
	around func(*[9]float64, int, int, uint8) // nil while there is no grid of costs
	own    *grid.Grid[float64]                // nil until a cost changes
	// usual is what every open cell cost at first, or NaN if they differed. So many
	// cost something else now, and when none does the search can jump again.
	usual   float64
	unusual int
}

func (p *routerPrices) forSearch(t *terrain) route.Costs {
	prices := route.Costs{Least: min(t.least, t.most), Enter: t.enter}
	// Uniform ground is searched by length, in which a link has no measure if that ground is free.
	if t.least < t.most || prices.Least == 0 && t.links.Len() > 0 {
		prices.Around = p.around
	}
	return prices
}

// SetOpen opens or closes a cell, such as a door, in constant time. A cell keeps its
// cost while it is closed; on a mask that is 1 at first. To open one that has no finite
// cost, use [Router.SetCost].
func (r *Router) SetOpen(cell image.Point, open bool) error {
	return r.change(cell, func(cost float64) (float64, bool) { return cost, open })
}

// SetCost opens a cell at a cost, or closes it if that is NaN or +Inf. The first change
// of a cost copies them all, into 8 bytes a cell, and any other takes constant time.
func (r *Router) SetCost(cell image.Point, cost float64) error {
	return r.change(cell, func(float64) (float64, bool) { return cost, cost <= math.MaxFloat64 })
}

// change gives a cell the state that follows from its present cost, or else changes nothing.
func (r *Router) change(p image.Point, state func(old float64) (cost float64, open bool)) error {
	if err := r.check(); err != nil {
		return err
	}
	r.changing.Lock()
	defer r.changing.Unlock()
	t, prices := &r.terrain, &r.prices
	if !p.In(t.bounds()) {
		return t.checkPlaces("change", []image.Point{p})
	}
	old, wasOpen := t.costs.at(p), t.open.At(p.X, p.Y)
	cost, open := state(old)
	if open {
		if err := r.reprice(p, cost); err != nil {
			return err
		}
		t.least, t.most = min(t.least, math.Abs(cost)), max(t.most, cost)
	}
	t.open.Set(p.X, p.Y, open)
	if wasOpen && old != prices.usual {
		prices.unusual--
	}
	if open && cost != prices.usual {
		prices.unusual++
	}
	if prices.unusual == 0 && !math.IsNaN(prices.usual) {
		t.least, t.most = prices.usual, prices.usual
	}
	if r.prepared != nil {
		r.prepared.Change(p.X, p.Y, open, open && !(cost >= old), prices.forSearch(t))
	}
	return nil
}

// reprice checks that a cell can be open at a cost, and gives it that.
func (r *Router) reprice(p image.Point, cost float64) error {
	t := &r.terrain
	switch {
	case t.moves.IsVoid(p):
		return t.checkPlaces("change", []image.Point{p})
	case !(cost <= math.MaxFloat64):
		return &grid.CellError{What: "change", Cell: p, Err: fmt.Errorf("%w, of cost %v; give it a finite cost to open it", grid.ErrClosed, cost)}
	}
	if err := costs.CheckOne(p, cost, t.open.Width*t.open.Height, t.moves.Longest); err != nil || cost == t.costs.at(p) {
		return err
	}
	if r.prices.own == nil {
		if err := r.memory.Take("the router's costs", budget.Bytes(8*float64(t.open.Width)*float64(t.open.Height))); err != nil {
			return err
		}
		own := grid.New[float64](t.open.Width, t.open.Height)
		for y := range own.Height {
			for x := 0; x < own.Width; x += windowSide {
				t.costs.read(own.Row(y)[x:min(x+windowSide, own.Width)], image.Pt(x, y), false)
			}
		}
		r.prices.own, r.prices.around, t.costs = own, costsAround(own), (*costGrid[float64])(own)
	}
	r.prices.own.Set(p.X, p.Y, cost)
	return nil
}

// count notes the work of a search by A*.
func (r *Router) count(nodes int, cost float64, err error) {
	if err == route.ErrTooManyNodes {
		nodes *= 2 // The field that takes over needs as long again.
	} else if err != nil {
		return
	} else if math.IsInf(cost, 1) && r.prepared.RegionsAreStale() {
		r.wasted.Add(int64(nodes))
	}
	r.queries.Add(1)
	r.nodes.Add(int64(nodes))
}

// refreshRegions finds the regions of a changed map again, once searches that they
// might have spared have taken about as long as that will.
func (r *Router) refreshRegions() {
	const cellsPerNode = 64
	wasted := r.wasted.Load()
	if wasted <= int64(r.terrain.moves.Width*r.terrain.moves.Height/cellsPerNode) || !r.wasted.CompareAndSwap(wasted, 0) {
		return
	}
	r.changing.Lock()
	defer r.changing.Unlock()
	_ = r.prepared.FindRegions(&r.terrain.open, r.workers) // Without room for them, queries search.
}
