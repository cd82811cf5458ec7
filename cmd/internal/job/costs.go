package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

// costGrid is the cost of each cell in the file's own type, which saves a copy.
type costGrid interface {
	at() func(x, y int) float64
	check(ctx context.Context, open *grid.Mask) error
	field(ctx context.Context, from []image.Point, o travel.Options) (*travel.Field[float64], error)
	route(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error)
	closest(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error)
	avoidingWalls(ctx context.Context, m Moving, o travel.Options) (costGrid, error)
	router(o travel.Options) (*travel.Router, error)
	matrix(ctx context.Context, places []image.Point, o travel.Options) (*grid.Grid[float64], error)
	corridor(ctx context.Context, from, to []image.Point, o travel.Options) (*grid.Grid[float64], error)
}

// costsOf is a costGrid. With a nil grid, every open cell costs 1.
type costsOf[T grid.Number] struct{ cells *grid.Grid[T] }

// CostAt returns the function that gives the cost of a passable cell, or nil if all cost 1.
func (t *Terrain) CostAt() func(x, y int) float64 { return t.costs.at() }

func (c costsOf[T]) at() func(x, y int) float64 {
	if c.cells == nil {
		return nil
	}
	return func(x, y int) float64 { return float64(c.cells.At(x, y)) }
}

func (c costsOf[T]) check(ctx context.Context, open *grid.Mask) error {
	return checkCosts(ctx, open, c.cells, "--wall or --open")
}

func (c costsOf[T]) field(ctx context.Context, from []image.Point, o travel.Options) (*travel.Field[float64], error) {
	if c.cells == nil {
		return new(travel.Searcher).Lengths(ctx, o.Open, from, o)
	}
	return travel.SearchCosts(ctx, new(travel.Searcher), c.cells, from, o)
}

func (c costsOf[T]) route(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error) {
	return travel.FindRoute(ctx, c.cells, from, to, o)
}

func (c costsOf[T]) closest(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error) {
	return travel.FindClosest(ctx, c.cells, from, to, o)
}

func (c costsOf[T]) avoidingWalls(ctx context.Context, m Moving, o travel.Options) (costGrid, error) {
	cells, err := travel.AvoidWalls(ctx, c.cells, m.AvoidWalls, m.Aversion, o)
	return costsOf[float64]{cells}, err
}

func (c costsOf[T]) router(o travel.Options) (*travel.Router, error) {
	if c.cells == nil {
		return travel.NewRouter(o.Open, o)
	}
	return travel.NewCostRouter(c.cells, o)
}

func (c costsOf[T]) matrix(ctx context.Context, places []image.Point, o travel.Options) (*grid.Grid[float64], error) {
	return travel.Matrix(ctx, c.cells, places, o)
}

func (c costsOf[T]) corridor(ctx context.Context, from, to []image.Point, o travel.Options) (*grid.Grid[float64], error) {
	return travel.Corridor(ctx, c.cells, from, to, o)
}

// checkCosts closes the cells that cost NaN or +Inf, and refuses an open one
// whose cost is negative. closers names the flags that could close it.
func checkCosts[T grid.Number](ctx context.Context, open *grid.Mask, cells *grid.Grid[T], closers string) error {
	_, _, err := costs.Check(ctx, open, cells, 0)
	if errors.Is(err, grid.ErrCost) {
		return fmt.Errorf("%w; a cost is from 0 up, unless %s closes its cell", err, closers)
	}
	return err
}

// ownCosts returns the samples of m as they lie, or nil if they are not of a usual type.
func ownCosts(m *mapfile.Map) costGrid {
	if HoldsSymbols(&m.Header) {
		return nil
	}
	switch cells := m.Samples().(type) {
	case *grid.Grid[uint8]:
		return costsOf[uint8]{cells}
	case *grid.Grid[uint16]:
		return costsOf[uint16]{cells}
	case *grid.Grid[int16]:
		return costsOf[int16]{cells}
	case *grid.Grid[int32]:
		return costsOf[int32]{cells}
	case *grid.Grid[float32]:
		return costsOf[float32]{cells}
	case *grid.Grid[float64]:
		return costsOf[float64]{cells}
	}
	return nil
}

// floatCosts returns the costs as floats, or nil if all are 1. It copies them if
// that leaves room for an engine.
func (t *Terrain) floatCosts(engine int64) (*grid.Grid[float64], error) {
	if floats, ok := t.costs.(costsOf[float64]); ok {
		return floats.cells, nil
	}
	if err := t.run.takeFor(t.Header, cellBytes(t.Header, 8), engine); err != nil {
		return nil, err
	}
	floats := t.CostsFrom.Float64(nil)
	t.costs = costsOf[float64]{floats}
	return floats, nil
}

// readCosts gives the terrain its costs, and closes the cells that have none.
func (t *Terrain) readCosts(engine int64) (err error) {
	var withCost *mapfile.Selector
	switch m := &t.Moving; {
	case m.CostValues:
		t.CostsFrom, withCost = t.Map, t.Map.WithData()
	case m.CostMap != nil:
		if t.CostsFrom, err = t.run.readSecond("--cost-map", *m.CostMap, t.Header, engine); err != nil {
			return err
		}
		withCost = t.CostsFrom.DefaultCosts()
	case m.CostTable != "":
	case len(m.Prices) > 0:
		if err := t.applyPrices(); err != nil {
			return err
		}
	default:
		t.Passable, t.costs = t.chosen, costsOf[float64]{}
		return nil
	}

	t.Passable = t.chosen.Clone()
	if t.Moving.CostTable != "" {
		if err := t.applyCostTable(cmp.Or(t.CostsFrom, t.Map), engine); err != nil {
			return err
		}
	} else if t.CostsFrom != nil {
		cells, err := withCost.Mask(nil, t.CostsFrom)
		if err != nil {
			return err
		}
		if err := t.Passable.And(cells); err != nil {
			return err
		}
		if t.costs = ownCosts(t.CostsFrom); t.costs == nil {
			if _, err := t.floatCosts(engine); err != nil {
				return err
			}
		}
	}
	if err := t.costs.check(t.run.ctx, t.Passable); err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(t.CostsFrom, t.Map).Name, err)
	}
	return nil
}

// applyPrices makes the costs. A price opens its cells, unless they are named as walls.
func (t *Terrain) applyPrices() error {
	prices := grid.New[float64](t.Map.Width, t.Map.Height)
	for i := range prices.Cells {
		prices.Cells[i] = 1
	}
	t.costs = costsOf[float64]{prices}
	walls, err := t.run.namedWalls(t.Map)
	if err != nil {
		return err
	}
	for _, p := range t.Moving.Prices {
		cells, err := t.pricedCells(p)
		if err != nil {
			return err
		}
		if err := cmp.Or(cells.AndNot(walls), t.chosen.Or(cells)); err != nil {
			return err
		}
		if isEmpty(cells) {
			t.run.hintf("--cost %s does nothing, since --wall names the same cells", p.Cells)
		}
		for cell := range cells.Cells() {
			prices.Set(cell.X, cell.Y, p.Cost)
		}
	}
	return nil
}

func (t *Terrain) pricedCells(p Price) (*grid.Mask, error) {
	cells, err := t.run.selectCells("--cost", t.Map, p.Cells)
	if err != nil || !isEmpty(cells) {
		return cells, err
	}
	holdings, err := mapfile.Summarize(t.Map)
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s: --cost %s: it matches no cell; the map holds %s", t.Map.Name, p.Cells, holdings)
}
