package travel_test

import (
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

// benchmarkField times a search from near the centre of maps of several sizes.
func benchmarkField(b *testing.B, name string, kind gen.Kind, prepare func(*grid.Grid[uint8]) func(from []image.Point) error) {
	for _, side := range []int{64, 512, 3000, 4096} {
		b.Run(fmt.Sprint(name, "/", side), func(b *testing.B) {
			cells, err := kind.Make(gen.Options{Width: side, Height: side, Seed: 1})
			if err != nil {
				b.Fatal(err)
			}
			from := []image.Point{{side / 2, side / 2}}
			for cells.At(from[0].X, from[0].Y) == 0 {
				from[0].X++
			}
			search := prepare(cells)
			b.ReportAllocs()
			for b.Loop() {
				if err := search(from); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*side*side), "ns/cell")
		})
	}
}

func BenchmarkMaskField(b *testing.B) {
	for _, kind := range []gen.Kind{gen.Open, gen.Scattered, gen.Caves, gen.Maze} {
		for name, o := range map[string]travel.Options{"4": {}, "8": {Conn: grid.Eight}, "Nearest": {Nearest: true}} {
			o.Workers = 1
			benchmarkField(b, "steps"+name+"/"+kind.Name, kind, func(cells *grid.Grid[uint8]) func([]image.Point) error {
				return func(from []image.Point) error { _, err := travel.Steps(grid.NonZero(cells), from, o); return err }
			})
			benchmarkField(b, "lengths"+name+"/"+kind.Name, kind, func(cells *grid.Grid[uint8]) func([]image.Point) error {
				return func(from []image.Point) error { _, err := travel.Lengths(grid.NonZero(cells), from, o); return err }
			})
		}
	}
}

func BenchmarkCostField(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for ground, price := range map[string]func(float64) float64{
		"smooth":  func(c float64) float64 { return c },
		"noise":   func(float64) float64 { return rng.Float64() },
		"free":    func(c float64) float64 { return max(c-10, 0) },
		"decades": func(float64) float64 { return math.Pow(10, 12*rng.Float64()) },
	} {
		for name, o := range map[string]travel.Options{"enter4": {Rule: travel.Enter}, "mean8": {Conn: grid.Eight}, "nearest": {Conn: grid.Eight, Nearest: true}} {
			o.Workers = 1
			benchmarkField(b, name+"/"+ground, gen.Terrain, func(cells *grid.Grid[uint8]) func([]image.Point) error {
				cost := grid.New[float64](cells.Width, cells.Height)
				for i, c := range cells.Cells {
					cost.Cells[i] = price(float64(c))
				}
				return func(from []image.Point) error { _, err := travel.Costs(cost, from, o); return err }
			})
		}
	}
}

// BenchmarkShapes runs every search over the same number of cells in several shapes.
func BenchmarkShapes(b *testing.B) {
	const cells = 2_000_000
	for _, width := range []int{1, 2, 3, 9, 1414, cells / 9, cells / 3, cells / 2, cells} {
		c := speckled(rand.New(rand.NewPCG(1, 2)), width, cells/width, 1, 0, 0)
		run, _ := calls(b, c)
		for _, name := range slices.Sorted(maps.Keys(run)) {
			b.Run(fmt.Sprint(name, "/", width, "x", cells/width), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := run[name](travel.Options{Workers: 1}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkFreeGround compares a route from corner to corner, and one to a near
// goal, with a whole field.
func BenchmarkFreeGround(b *testing.B) {
	const side = 3162
	for _, percent := range []float64{0, 30, 60} {
		c := speckled(rand.New(rand.NewPCG(1, 3)), side, side, 1, percent/100, 0)
		for _, o := range []travel.Options{{Workers: 1}, {Workers: 1, Conn: grid.Eight, Rule: travel.Enter}} {
			run, _ := calls(b, c)
			run["near"] = func(o travel.Options) (any, error) {
				return travel.FindRoute(b.Context(), c.cost, sourcesAt(900, 900), sourcesAt(905, 900), o)
			}
			for _, name := range []string{"costs", "route", "router", "near"} {
				b.Run(fmt.Sprint(percent, "%/", o.Conn, "/", name), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						if _, err := run[name](o); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}

// BenchmarkEarth compares a field of costs with those that wrap, have row sizes or walk.
func BenchmarkEarth(b *testing.B) {
	for _, name := range []string{"plain", "wrap", "rows", "walk"} {
		benchmarkField(b, name, gen.Terrain, func(cells *grid.Grid[uint8]) func([]image.Point) error {
			o := travel.Options{Conn: grid.Eight, Workers: 1}
			switch name {
			case "wrap":
				o.Wrap = region.WrapX | region.WrapY
			case "rows":
				o.RowSizes = func(y int) grid.CellSize { return grid.CellSize{Width: 1 + float64(y)/4096, Height: 1} }
			case "walk":
				o.CellWidth, o.CellHeight, o.Elevation = 30, 30, grid.New[float64](cells.Width, cells.Height)
				for i, c := range cells.Cells {
					o.Elevation.Cells[i] = 4 * float64(c)
				}
			}
			return func(from []image.Point) error { _, err := travel.Costs(cells, from, o); return err }
		})
	}
}
