package main

import (
	"fmt"
	"iter"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// maskRecipe makes one of the masks on which regions and holes are timed.
type maskRecipe struct {
	name  string
	kind  gen.Kind
	grain int
}

// The labelling peers, as PyPI names them.
const openCV, cc3d = "opencv-python-headless", "connected-components-3d"

func maskRecipes() []maskRecipe {
	return []maskRecipe{
		{"noise, grain 1", gen.Noise, 1},
		{"noise, grain 4", gen.Noise, 4},
		{"noise, grain 16", gen.Noise, 16},
		{"blobs, grain 8", gen.Blobs, 8},
		{"blobs, grain 24", gen.Blobs, 24},
		{"blobs, grain 64", gen.Blobs, 64},
		{"blobs, grain 256", gen.Blobs, 256},
		{"maze", gen.Maze, 0},
		{"rings", gen.Rings, 0},
	}
}

func (m maskRecipe) make(r *harness.Run, side int) *grid.Grid[uint8] {
	return r.Map(m.kind, gen.Options{Width: side, Height: side, Seed: uint64(1 + m.grain), Grain: m.grain})
}

// regionMasks yields the large masks by name, as bytes of 0 and 1.
func regionMasks(r *harness.Run) iter.Seq2[string, *grid.Grid[uint8]] {
	return func(yield func(string, *grid.Grid[uint8]) bool) {
		for _, m := range maskRecipes() {
			if r.Wants(m.name) && !yield(m.name, m.make(r, r.Side)) {
				return
			}
		}
		for _, real := range []struct{ name, path, of string }{
			{"a scanned page", "images/feyn.tif", "dark"},
			{"a page with halftones", "images/rabi.png", "dark"},
			{"forest", "geo/nlcd2011.tif", "41..43"},
			{"sea ice", "geo/bremen_sea_ice_conc_2022_9_9.tif", ">93"},
			{"a warehouse", "ros/warehouse.yaml", "free"},
		} {
			if path, ok := r.Public(real.path); ok && r.Wants(real.name) {
				cells := selectedCells(r, path, real.of)
				if !yield(fmt.Sprintf("%s, %d×%d", real.name, cells.Width, cells.Height), cells) {
					return
				}
			}
		}
	}
}

func selectedCells(r *harness.Run, path, of string) *grid.Grid[uint8] {
	m, err := mapfile.ReadFile(path, mapfile.Options{})
	r.Check(err)
	selector, err := mapfile.ParseSelector(m, of)
	r.Check(err)
	selected, err := selector.Mask(nil, m)
	r.Check(err)
	if selected.Count() == 0 {
		r.Failf("%s selects no cell of %s", of, path)
	}
	cells := grid.New[uint8](m.Width, m.Height)
	r.Check(selected.Paint(cells))
	return cells
}

// neighbourhoods yields each connectivity with its number of neighbours.
func neighbourhoods(yield func(int, grid.Conn) bool) {
	_ = yield(4, grid.Four) && yield(8, grid.Eight)
}

// labelling returns the job that most tables time: from bytes to a label image.
func labelling(labels *grid.Grid[uint32], cells *grid.Grid[uint8], conn grid.Conn) func() error {
	return func() error {
		set, err := region.Find(grid.NonZero(cells), region.Options{Conn: conn})
		if err != nil {
			return err
		}
		return set.Paint(labels)
	}
}
