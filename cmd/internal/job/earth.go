package job

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

// This file gives a Terrain what a flat and bounded map lacks: the sizes of its
// rows, its seams and its heights.

func (r *run) checkEarth(m *Moving) error {
	switch {
	case m.Clearance > 0 && r.Geodesic:
		return errors.New("--clearance cannot be used with --geodesic, since its disc needs cells of one size; project the map first")
	case m.Clearance > 0 && m.Wrap != 0:
		return errors.New("--clearance cannot be used with --wrap, since it sees no wall beyond an edge")
	case m.AvoidWalls > 0 && (r.Geodesic || m.Wrap != 0):
		return errors.New("--avoid-walls cannot be used with --geodesic or --wrap, since it measures to a wall on a flat and bounded map")
	case r.Geodesic && m.Wrap&region.WrapY != 0:
		return errors.New("--geodesic can be used only with --wrap x, since the north of the earth does not touch the south")
	}
	return nil
}

// estimated returns options that are like those of the search, as far as its memory goes.
func (m *Moving) estimated(req *Request) travel.Options {
	o := travel.Options{Conn: req.Conn, Workers: req.Workers, Wrap: m.Wrap}
	if req.Geodesic {
		o.RowSizes = func(int) grid.CellSize { return grid.CellSize{} }
	}
	if m.Elevation != nil {
		o.Elevation = new(grid.Grid[float64])
	}
	if m.HasLinks() {
		o.Links = make([]travel.Link, 1)
	}
	return o
}

// measureCells gives the options the size of a cell. A walk needs it in metres, even
// if positions are in cells.
func (t *Terrain) measureCells() error {
	o, world := &t.options, t.Header.World
	switch metres := mapfile.MetresIn(world.Unit()); {
	case t.Sizes != nil:
		o.RowSizes = t.Sizes
		t.checkLongitudes()
	case t.Moving.Elevation == nil:
		o.CellWidth, o.CellHeight = t.World.CellSize()
		t.run.warnOfDegrees(t.World, "lengths are in degrees")
	case world.Unit() == "degree":
		return fmt.Errorf("--elevation: slopes need lengths in metres, and %s is in degrees; add --geodesic", t.Map.Name)
	case metres == 0:
		return fmt.Errorf("--elevation: slopes need lengths in metres, and the unit of %s is not known; give it as in --cell-size 30m", t.Map.Name)
	default:
		width, height := world.CellSize()
		o.CellWidth, o.CellHeight = width*metres, height*metres
	}
	return nil
}

// checkLongitudes speaks up if a geodesic map wraps and does not go round the earth, or the reverse.
func (t *Terrain) checkLongitudes() {
	cell, _ := t.World.CellSize()
	span := cell * float64(t.Map.Width)
	switch isRound := math.Abs(span-360) < 1.5*cell; {
	case isRound && t.Moving.Wrap == 0:
		t.run.hintf("%s goes round the earth, but no route crosses its edge without --wrap x", t.Map.Name)
	case !isRound && t.Moving.Wrap != 0:
		t.run.warnf("--wrap x joins the edges of %s, which spans %.6g° of longitude and not 360°", t.Map.Name, span)
	}
}

func isHeight(height float64) bool { return math.Abs(height) <= math.MaxFloat64 }

// readHeights gives the terrain its heights, and closes the cells that have none.
func (t *Terrain) readHeights() (err error) {
	file, in := t.Map, *t.Moving.Elevation
	if !t.run.isMap(in) {
		// The file is let go before the search starts.
		if file, err = t.run.readSecond("--elevation", in, t.Header, 0); err != nil {
			return err
		}
		defer t.Memory.Return(cellBytes(t.Header, file.CellBytes()))
	}
	const lowest, highest = -12000, 12000 // beyond any on earth
	heights := file.Float64(nil)
	t.options.Elevation, t.Passable = heights, t.Passable.Clone()
	if file == t.Map && t.Selection.leavesZeros(t.Header) && !t.Moving.PricesGround() && slices.Contains(heights.Cells, 0) {
		t.run.hintf("the cells of height 0 in %s are walls by default, as the sea would be; --wall nodata opens them", t.Map.Name)
	}
	warned := false
	for y := range heights.Height {
		for x, height := range heights.Row(y) {
			switch {
			case height > lowest && height < highest && height != -9999 || !t.Passable.At(x, y):
			case math.IsNaN(height) && HoldsSymbols(&file.Header) && !file.At(x, y).Missing:
				return fmt.Errorf("--elevation: %s: the cell %d,%d holds %s, which is neither a height nor no-data", file.Name, x, y, file.At(x, y))
			case !isHeight(height):
				t.Passable.Set(x, y, false)
			case !warned:
				value := file.At(x, y).Text
				t.run.warnf("--elevation: the cell %d,%d of %s is %s m high; if that stands for no data, say --elevation %s", x, y, file.Name, value, in.spell("NoData", value))
				warned = true
			}
		}
	}
	return nil
}

// inland takes from the border of some places the cells that lie only on an edge that wraps.
func (t *Terrain) inland(list []place, err error) ([]place, error) {
	wrap, last := t.Moving.Wrap, image.Pt(t.Map.Width-1, t.Map.Height-1)
	for i := 0; wrap != 0 && err == nil && i < len(list); i++ {
		p := &list[i]
		if p.mask == nil || !isBorder(p.text) {
			continue
		}
		if wrap == region.WrapX|region.WrapY {
			return nil, errors.New("with --wrap xy the map has no border, so it can be neither a place nor the way out; name other cells")
		}
		for cell := range p.mask.Clone().Cells() {
			if wrap == region.WrapX && cell.Y != 0 && cell.Y != last.Y || wrap == region.WrapY && cell.X != 0 && cell.X != last.X {
				p.mask.Set(cell.X, cell.Y, false)
				p.count--
			}
		}
	}
	return list, err
}

// readStarts reads places of which some cell must be left.
func (t *Terrain) readStarts(p places, given Places) ([]place, error) {
	list, err := t.inland(p.read("--from", given))
	if err == nil && countOf(list) == 0 {
		err = fmt.Errorf("%s: --from border: its only open cells lie on edges that --wrap joins, which are no border", t.Map.Name)
	}
	return list, err
}
