package main

import (
	"iter"
	"math/rand/v2"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

func init() {
	register(harness.Job{Name: "sieve", Order: 170, Title: "Sieving", Run: runSieve, Packages: []string{"gdal"},
		About: "A copy of the map and `region.Sieve`, for regions under 20 cells, against GDAL's `SieveFilter` between two bands in memory. Both use one thread, and every cell must be equal. A public file is mirrored until it fills the square."})
	register(harness.Job{Name: "depressions", Order: 175, Title: "Filling depressions", Run: runDepressions,
		About: "A copy of the float32 heights and `region.FillDepressions`, against scikit-image's `reconstruction` by erosion, whose seed is made off the clock. Both use one thread, and every cell must be equal. A public file is mirrored until it fills the square."})
}

// madeOf returns a square of the run's size.
func madeOf[T any](r *harness.Run, cell func(x, y int) T) *grid.Grid[T] {
	g := grid.New[T](r.Side, r.Side)
	for i := range g.Cells {
		g.Cells[i] = cell(i%r.Side, i/r.Side)
	}
	return g
}

// withPublic adds a public file, mirrored, to some maps that are made by the cell.
func withPublic[T grid.Number](r *harness.Run, file string, names []string, cells ...func(x, y int) T) iter.Seq2[string, *grid.Grid[T]] {
	if path, ok := r.Public("geo/" + file); ok {
		m, err := mapfile.ReadFile(path, mapfile.Options{})
		r.Check(err)
		tile, err := mapfile.ToGrid[T](m)
		r.Check(err)
		fold := func(i, n int) int { return min(i%(2*n), 2*n-1-i%(2*n)) }
		names, cells = append(names, file), append(cells, func(x, y int) T { return tile.At(fold(x, tile.Width), fold(y, tile.Height)) })
	}
	return func(yield func(string, *grid.Grid[T]) bool) {
		for i, name := range names {
			if r.Wants(name) && !yield(name, madeOf(r, cells[i])) {
				return
			}
		}
	}
}

// compareEdit times an edit of a copy of cells against the peer's function.
func compareEdit[T grid.Number](r *harness.Run, table *harness.Comparison, name string, cells *grid.Grid[T], function string, args harness.Args, edit func(*grid.Grid[T], grid.Conn) error) {
	args["map"] = harness.Save(r, cells)
	edited := grid.New[T](cells.Width, cells.Height)
	for neighbours, conn := range neighbourhoods {
		ours := r.Time(func() error {
			copy(edited.Cells, cells.Cells)
			return edit(edited, conn)
		})
		args["neighbours"] = neighbours
		peer := r.Python("cleaning.py", function, args)
		harness.Same(r, name, edited, harness.Answer[T](r, peer))
		table.Add(withNeighbours(name, neighbours), ours, peer.Time)
	}
}

func runSieve(r *harness.Run) {
	const minArea = 20
	table := r.Compare(harness.Comparison{Title: sized("Sieve", r.Side), Peer: "GDAL", Target: 3, Headline: "Sieve"})
	cover, rng := r.Map(gen.LandCover, gen.Options{Seed: 1}), rand.New(rand.NewPCG(1, 1))
	speckled := func(x, y int) uint8 {
		if rng.IntN(10) == 0 {
			return uint8(1 + rng.IntN(9))
		}
		return cover.At(x, y)
	}
	r.OneThread(func() {
		for name, cells := range withPublic(r, "nlcd2011.tif", []string{"land cover", "land cover, 10% specks"}, cover.At, speckled) {
			compareEdit(r, table, name, cells, "sieve", harness.Args{"min_area": minArea}, func(g *grid.Grid[uint8], conn grid.Conn) error {
				_, err := region.Sieve(g, nil, region.Options{Conn: conn, MinArea: minArea})
				return err
			})
		}
	})
}

func runDepressions(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: sized("Filling depressions", r.Side), Peer: "scikit-image", Target: 5})
	terrain, rng := r.Map(gen.Terrain, gen.Options{Seed: 1}), rand.New(rand.NewPCG(1, 1))
	smooth := func(x, y int) float32 { return float32(terrain.At(x, y)) }
	rough := func(x, y int) float32 { return smooth(x, y) + rng.Float32() }
	r.OneThread(func() {
		for name, cells := range withPublic(r, "srtm.tif", []string{"terraces", "rough terrain"}, smooth, rough) {
			compareEdit(r, table, name, cells, "depressions", harness.Args{}, func(g *grid.Grid[float32], conn grid.Conn) error {
				_, err := region.FillDepressions(g, nil, region.Options{Conn: conn})
				return err
			})
		}
	})
}
