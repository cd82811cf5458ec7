package job

import (
	"fmt"
	"image"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

// Moving says where one may go, and what a step costs.
type Moving struct {
	// Costs come from at most one of Prices, CostValues (the map's own numbers) and CostMap.
	Prices     []Price
	CostValues bool
	CostMap    *Input
	// CostTable names a file with a cost for each value of the map, or of the CostMap.
	CostTable string
	Clearance float64
	// AvoidWalls, unless 0, is the distance within which ground is dearer, by up to Aversion times its cost.
	AvoidWalls, Aversion float64
	Rule                 travel.Rule
	Corners              travel.Corners
	Diagonal             float64
	Wrap                 region.Wrap
	// Elevation has heights in metres, and makes a step's length the seconds that it takes to walk.
	Elevation *Input
	// Links, and those in the tables that LinkFiles names, are steps between any two cells.
	Links     []Link
	LinkFiles []string
}

// Price opens some cells at a cost. The last price of a cell counts.
type Price struct {
	Cells string
	Cost  float64
}

// HasCosts reports whether cells differ in cost.
func (m *Moving) HasCosts() bool { return m.PricesGround() || m.AvoidWalls > 0 }

// PricesGround reports whether they do so by what they hold.
func (m *Moving) PricesGround() bool {
	return m.CostValues || m.CostMap != nil || len(m.Prices) > 0 || m.CostTable != ""
}

// Terrain is a map as a request's Moving makes it.
type Terrain struct {
	Result
	Moving Moving
	// Passable is the cells that have a cost and are no walls. Open is those of
	// them that one may enter, after the clearance.
	Passable, Open *grid.Mask
	// CostsFrom is the map that holds the costs, or nil if they are prices or all 1.
	CostsFrom *mapfile.Map

	chosen  *grid.Mask // passable, before costs closed any cell
	costs   costGrid
	options travel.Options
	linked  map[[2]image.Point]bool // the ends of each link
}

// readTerrain reads a map and all that m names. engine estimates the search.
func (r *run) readTerrain(m Moving, engine func(*mapfile.Header) int64) (*Terrain, error) {
	t := &Terrain{Moving: m}
	err := r.checkEarth(&m)
	if err != nil {
		return nil, err
	}
	t.Result, err = r.readMap(func(h *mapfile.Header) (held, search int64) {
		held = maskBytes(h, 6) // the four of a Terrain, and two to work in
		if len(m.Prices) > 0 {
			held += cellBytes(h, 8)
		}
		if m.Elevation != nil {
			held += cellBytes(h, 8)
		}
		if r.Draws {
			held += maskBytes(h, drawnMasks)
		}
		return held, engine(h)
	})
	if err != nil {
		return nil, err
	}
	t.options = travel.Options{Conn: r.Conn, Workers: r.Workers, Rule: m.Rule, Corners: m.Corners, Diagonal: m.Diagonal, Wrap: m.Wrap}
	if err := t.measureCells(); err != nil {
		return nil, err
	}
	if r.Conn == grid.Four && (m.Diagonal != 0 || m.Corners != travel.CutNever) {
		r.hintf("--diagonal and --cut-corners do nothing without --conn 8")
	}

	if err := t.selectOpen(); err != nil {
		return nil, err
	}
	if err := t.readCosts(engine(t.Header)); err != nil {
		return nil, err
	}
	if m.Elevation != nil {
		if err := t.readHeights(); err != nil {
			return nil, err
		}
	}
	t.Open = t.Passable
	if m.AvoidWalls > 0 {
		o := t.radii()
		if o.Open = t.Passable; m.AvoidWalls <= min(o.CellWidth, o.CellHeight) {
			r.warnf("--avoid-walls %s does nothing, since the centres of cells are at least %s apart", words.Exact(m.AvoidWalls), words.Exact(min(o.CellWidth, o.CellHeight)))
		}
		if t.costs, err = t.costs.avoidingWalls(r.ctx, m, o); err != nil {
			return nil, fmt.Errorf("--avoid-walls: %w", t.Explain(err))
		}
		if err := r.takeFor(t.Header, cellBytes(t.Header, 8), engine(t.Header)); err != nil {
			return nil, err
		}
	}
	if m.Clearance > 0 {
		if t.Open, err = travel.Clearance(t.Passable, m.Clearance, t.radii()); err != nil {
			return nil, fmt.Errorf("--clearance: %w", t.Explain(err))
		}
	}
	t.options.Open = t.Open
	return t, t.readLinks()
}

func (t *Terrain) selectOpen() (err error) {
	r, m := t.run, &t.Moving
	byDefault := t.Map.DefaultSelector()
	if m.CostValues {
		byDefault = t.Map.DefaultCosts()
	} else if m.CostTable != "" && m.CostMap == nil {
		byDefault = t.Map.WithData()
	}
	if t.Selection, err = r.choose("--open", t.Map, byDefault); err != nil {
		return err
	}
	if t.chosen, err = t.Selection.mask(nil, t.Map); err != nil {
		return err
	}
	if !m.PricesGround() && m.Elevation == nil || !t.Selection.IsDefault {
		r.hintAtExtremes(t.Selection, t.Header)
	}
	if t.isOwnCostMap() && t.Selection.IsDefault && t.Selection.leftAny && !HoldsSymbols(t.Header) {
		r.hintf("the selection, %s, closes some cells of %s; with --cost values, a 0 is free ground", t.Selection, t.Map.Name)
	}
	return nil
}

func (t *Terrain) isOwnCostMap() bool {
	return t.Moving.CostMap != nil && t.run.isMap(*t.Moving.CostMap)
}

// moves returns the options of a search, which may take all the memory that is left.
func (t *Terrain) moves() travel.Options {
	o := t.options
	o.MaxMemory = t.Memory.Left()
	return o
}

// radii returns options that measure in the units of positions, even on a walk.
func (t *Terrain) radii() travel.Options {
	o := t.moves()
	if o.Elevation = nil; o.RowSizes == nil {
		o.CellWidth, o.CellHeight = t.World.CellSize()
	}
	return o
}

func (t *Terrain) places() places {
	return places{Result: &t.Result, world: t.World, open: t.Open, whyClosed: t.whyClosed}
}

func (t *Terrain) whyClosed(p image.Point) string {
	switch value := t.Map.At(p.X, p.Y); {
	case t.Passable.At(p.X, p.Y):
		return fmt.Sprintf("but is nearer than %s to a closed cell; a smaller --clearance would open it", words.Exact(t.Moving.Clearance))
	case t.chosen.At(p.X, p.Y) && t.options.Elevation != nil && !isHeight(t.options.Elevation.At(p.X, p.Y)):
		return fmt.Sprintf("but %s gives it no height", displayName(t.Moving.Elevation.Name))
	case t.chosen.At(p.X, p.Y) && t.Moving.CostTable != "":
		return fmt.Sprintf("to which %s gives no finite cost", displayName(t.Moving.CostTable))
	case t.chosen.At(p.X, p.Y) && t.Moving.CostMap != nil:
		return fmt.Sprintf("but %s gives it no finite cost; another --cost-map would open it", t.CostsFrom.Name)
	case t.chosen.At(p.X, p.Y) || t.Moving.CostValues && (value.Missing || !value.IsNumber):
		return "which has no finite cost; --cost SEL:N would give it one"
	case value.Missing:
		return "which is closed; --open with nodata among its values would open it"
	}
	return "which is a wall; --open or --wall would change that"
}

// hintAtZeros explains that there is no way, if walls that the user never named
// may be the cause. Only in a plain mask does it go without saying.
func (t *Terrain) hintAtZeros() {
	isMask := t.Map.Kind == mapfile.Picture && !t.Moving.PricesGround()
	if t.Selection.leavesZeros(t.Header) && !t.Moving.CostValues && t.Moving.CostTable == "" && !t.isOwnCostMap() && !isMask {
		t.run.hintf("the zeros of %s are walls by default; --open '>=0' opens them", t.Map.Name)
	}
}

// Measure names what a distance on the terrain is, and its unit if it has one.
func (t *Terrain) Measure() (name, unit string) {
	switch {
	case t.Moving.Elevation != nil:
		return "time", " s"
	case t.Moving.HasCosts():
		return "cost", ""
	case t.World != nil:
		return "distance", " " + t.Unit()
	}
	return "distance", ""
}

// routeRaster offers a mask with 1 on some routes.
func (t *Terrain) routeRaster(routes int, cellsOf func(route int) []image.Point) (Raster, error) {
	if err := t.run.takeFor(t.Header, maskBytes(t.Header, 1), 0); err != nil {
		return Raster{}, err
	}
	marks := grid.NewMask(t.Header.Width, t.Header.Height)
	for i := range routes {
		cells := cellsOf(i)
		for k, p := range cells {
			if marks.Set(p.X, p.Y, true); k > 0 && t.AnyAngle() && !t.IsLink(cells[k-1], p) {
				for under := range moves.Under(cells[k-1], p) {
					marks.Set(under.X, under.Y, true)
				}
			}
		}
	}
	return maskRaster(&t.Result, marks), nil
}
