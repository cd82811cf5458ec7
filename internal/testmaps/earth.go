package testmaps

import (
	"math"
	"math/rand/v2"

	"github.com/gridflood/gridflood/grid"
)

// RowSizes gives each of so many rows a random size of cell, from 1/2 to 2.
func RowSizes(rng *rand.Rand, rows int) grid.RowSizes {
	sizes := make([]grid.CellSize, rows)
	for y := range sizes {
		sizes[y] = grid.CellSize{Width: 0.5 + 1.5*rng.Float64(), Height: 0.5 + 1.5*rng.Float64()}
	}
	return func(y int) grid.CellSize { return sizes[y] }
}

// Heights returns random heights from 0 to top in padded rows, a few of them NaN or infinite.
func Heights(rng *rand.Rand, width, height int, top float64) *grid.Grid[float64] {
	g := grid.New[float64](width+1, height)
	for i := range g.Cells {
		if g.Cells[i] = top * rng.Float64(); rng.IntN(40) == 0 {
			g.Cells[i] = [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[rng.IntN(3)]
		}
	}
	g.Width = width
	return g
}
