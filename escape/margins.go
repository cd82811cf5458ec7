package escape

import (
	"context"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
)

// Margins returns the greatest margin of any route out from each cell: the time
// before which a person there must set off. A cell is safe if that is above 0,
// and too late if not. It holds +Inf if the hazard never reaches some route,
// -Inf if it is cut off from every exit, and NaN if it is closed to people.
//
// The grid is the race's own, and must not be changed while the race is in use.
func (r *Race) Margins(ctx context.Context) (*grid.Grid[float64], error) {
	if err := r.beginIfFits(0); err != nil {
		return nil, err
	}
	if err := r.findMargins(ctx); err != nil {
		return nil, err
	}
	return r.asGrid(r.margins), nil
}

func (r *Race) findMargins(ctx context.Context) (err error) {
	if r.margins != nil {
		return ctx.Err()
	}
	search := r.marginsByTiles
	if !r.ticksEvenly() {
		if search, err = r.marginsByCells, r.spread(ctx); err != nil {
			return err
		}
	}
	if err := r.memory.Take("the margins", r.bytes(8)); err != nil {
		return err
	}
	memory := r.scratch("the search for margins")
	defer release(memory)
	r.margins, err = search(ctx, memory)
	return err
}

// marginsByCells is Dijkstra's search backward from the exits, from the greatest
// margin down. A cell's margin is the best, over its neighbours, of theirs less
// the step there, and at most the time at which the hazard takes the cell itself.
func (r *Race) marginsByCells(ctx context.Context, memory *budget.Account) ([]float64, error) {
	toTightest := budget.Zeroed[float32](memory, nil, r.cells()) // the time to the cell that sets the margin
	w := &dijkstraQueue{memory: memory}
	if err := w.begin(r.newStage(ctx, "margins")); err != nil {
		return nil, err
	}
	margins := r.allCutOff()

	// Keys count down from top. A margin so far below it that its key would
	// lose digits is parked for a later turn: any finite one, if top is +Inf.
	var top, floor float64
	var parked []int32
	lineUp := func(cell int32) {
		switch m := margins[cell]; {
		case m == top:
			w.seed(cell, 0)
		case m > floor:
			w.seed(cell, top-m)
		case budget.Grow(memory, &parked, 1):
			parked = append(parked, cell)
		}
	}
	expand := func(cell int32) {
		for d := range r.steps(cell) {
			from := r.next(cell, d)
			if margins[from] >= margins[cell] {
				continue
			}
			step := r.step(r.length(&r.moves.Set, from, d^1), from, cell, d)
			long := float64(toTightest[cell]) + step
			m := r.spare(margins[cell], step, min(long, math.MaxFloat32))
			if hazard := r.arrival[from]; m >= hazard {
				m, long = hazard, 0
			}
			if m > margins[from] {
				margins[from], toTightest[from] = m, float32(min(long, math.MaxFloat32))
				lineUp(from)
			}
		}
	}
	for p := range r.waysOut {
		if !budget.Grow(memory, &parked, 1) {
			return nil, memory.Err()
		}
		cell := r.cell(p)
		margins[cell], parked = r.arrival[cell], append(parked, cell)
	}
	for floor = never; len(parked) > 0; {
		turn := parked
		parked, top = nil, -never
		for _, cell := range turn {
			if margins[cell] <= floor { // Any other has been expanded since it was parked.
				top = max(top, margins[cell])
			}
		}
		floor = math.MaxFloat64
		if top < never {
			floor = top - max(math.Abs(top)/2, w.width*0x1p40)
		}
		for _, cell := range turn {
			if margins[cell] <= top && memory.Err() == nil {
				lineUp(cell)
			}
		}
		if err := w.run(expand); err != nil {
			return nil, err
		}
	}
	if err := memory.Err(); err != nil {
		return nil, err
	}
	w.stage.finish()
	return margins, nil
}

// allCutOff returns the margins of a map without exits.
func (g *terrain) allCutOff() []float64 {
	margins, values := mem.Make[float64](g.cells()), [2]float64{math.NaN(), -never}
	for y := range g.height {
		row, walkable := margins[y*g.width:][:g.width], g.walkable.Row(y)
		for x := range row {
			row[x] = values[walkable[x>>6]>>(x&63)&1]
		}
	}
	return margins
}
