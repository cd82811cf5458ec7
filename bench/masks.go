package main

import (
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

func maskRecipes() []maskRecipe {
	return []maskRecipe{
		{"noise, grain 1", gen.Noise, 1},
		{"noise, grain 4", gen.Noise, 4},
		{"noise, grain 16", gen.Noise, 16},
		{"blobs", gen.Blobs, 0},
		{"maze", gen.Maze, 0},
		{"rings", gen.Rings, 0},
	}
}

func (m maskRecipe) make(r *harness.Run, side int) *grid.Grid[uint8] {
	return r.Map(m.kind, gen.Options{Width: side, Height: side, Seed: 1, Grain: m.grain})
}

// regionMasks yields the large masks by name, as bytes of 0 and 1.
func regionMasks(r *harness.Run) iter.Seq2[string, *grid.Grid[uint8]] {
	return func(yield func(string, *grid.Grid[uint8]) bool) {
		for _, m := range maskRecipes() {
			if r.Wants(m.name) && !yield(m.name, m.make(r, r.Side)) {
				return
			}
		}
		if path, ok := r.Public("images/feyn.tif"); ok && r.Wants("feyn.tif") {
			yield("the scan feyn.tif, 2528×3300", darkCells(r, path))
		}
	}
}

func darkCells(r *harness.Run, path string) *grid.Grid[uint8] {
	scan, err := mapfile.ReadFile(path, mapfile.Options{})
	r.Check(err)
	dark, err := mapfile.ParseSelector(scan, "dark")
	r.Check(err)
	ink, err := dark.Mask(nil, scan)
	r.Check(err)
	cells := grid.New[uint8](scan.Width, scan.Height)
	r.Check(ink.Paint(cells))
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
