package escape_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

func openCells(open *grid.Mask, seed uint64, n int) (cells []image.Point) {
	for rng := rand.New(rand.NewPCG(seed, 4)); len(cells) < n; {
		if x, y := rng.IntN(open.Width()), rng.IntN(open.Height()); open.At(x, y) {
			cells = append(cells, image.Pt(x, y))
		}
	}
	return cells
}

func maskOf(like *grid.Mask, cells []image.Point) *grid.Mask {
	m := grid.NewMask(like.Width(), like.Height())
	for _, p := range cells {
		m.Set(p.X, p.Y, true)
	}
	return m
}

func BenchmarkMargins(b *testing.B) {
	for _, kind := range []gen.Kind{gen.Open, gen.Scattered, gen.Caves, gen.Maze} {
		open := grid.NonZero(must(kind.Make(gen.Options{Width: 4096, Height: 4096, Seed: 1})))
		fires, one := openCells(open, 1, 3), travel.Options{Workers: 1}
		b.Run(kind.Name+"/steps", func(b *testing.B) {
			for b.Loop() {
				must(travel.Steps(open, fires, one))
			}
		})
		for _, pace := range []float64{1, 2, 1.5} {
			o := escape.Options{Moves: one, Hazard: maskOf(open, fires), Pace: pace, Exits: maskOf(open, openCells(open, 2, 20)), Border: true}
			b.Run(fmt.Sprint(kind.Name, "/pace=", pace), func(b *testing.B) {
				for b.Loop() {
					must(must(escape.NewRace(open, o)).Margins(b.Context()))
				}
			})
		}
	}
}

func BenchmarkCrowd(b *testing.B) {
	for _, kind := range []gen.Kind{gen.Open, gen.Scattered, gen.Caves} {
		open := grid.NonZero(must(kind.Make(gen.Options{Width: 1000, Height: 1000, Seed: 1})))
		people, fires := openCells(open, 3, 10000), maskOf(open, openCells(open, 1, 3))
		for name, o := range map[string]escape.Options{
			"border":       {},
			"border,slow":  {Pace: 2},
			"doors":        {Exits: maskOf(open, openCells(open, 2, 6))},
			"doors,slow":   {Exits: maskOf(open, openCells(open, 2, 6)), Pace: 2},
			"border,slow8": {Pace: 2, Moves: travel.Options{Conn: grid.Eight}},
		} {
			o.Hazard = fires
			b.Run(kind.Name+"/"+name+"/quickest", func(b *testing.B) {
				for b.Loop() {
					must(must(escape.NewRace(open, o)).Quickest(b.Context(), people))
				}
			})
			b.Run(kind.Name+"/"+name+"/safest", func(b *testing.B) {
				for b.Loop() {
					must(must(escape.NewRace(open, o)).Safest(b.Context(), people))
				}
			})
		}
	}
}

// BenchmarkTime has the person far from the only exit, and a fire farther still.
func BenchmarkTime(b *testing.B) {
	const side = 1000
	maps := map[string]*grid.Mask{"corridor": testmaps.MaskOf(side, side, func(x, y int) bool {
		return y%2 == 0 || x == 0 && y%4 == 3 || x == side-1 && y%4 == 1
	})}
	for _, kind := range []gen.Kind{gen.Open, gen.Scattered, gen.Caves, gen.Maze} {
		maps[kind.Name] = grid.NonZero(must(kind.Make(gen.Options{Width: side, Height: side, Seed: 1})))
	}
	for name, open := range maps {
		door := openCells(open, 6, 1)
		steps := must(travel.Steps(open, door, travel.Options{})).Grid().Cells
		at := func(quarters int32) image.Point {
			i := slices.Index(steps, slices.Max(steps)*quarters/4)
			return image.Pt(i%side, i/side)
		}
		person, o := at(3), escape.Options{Hazard: maskOf(open, []image.Point{at(4)}), Exits: maskOf(open, door)}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(escape.Time(b.Context(), open, person, o))
			}
		})
	}
}

// detour has a crowd on an open floor, and a slow hazard between most of it and
// the only exit. Nearly everybody needs a way round of their own.
func detour(side, people int, costs bool) (*grid.Mask, escape.Options, []image.Point) {
	open := testmaps.MaskOf(side, side, func(_, _ int) bool { return true })
	o := escape.Options{
		Moves: travel.Options{Conn: grid.Eight}, Pace: 4,
		Hazard: maskOf(open, []image.Point{{2 * side / 3, side / 2}}), Exits: maskOf(open, []image.Point{{side - 1, side / 2}}),
	}
	if costs {
		o.Costs = grid.New[float64](side, side)
		for i, v := range must(gen.Terrain.Make(gen.Options{Width: side, Height: side, Seed: 1})).Cells {
			o.Costs.Cells[i] = 1 + float64(v)/200
		}
	}
	return open, o, openCells(open, 3, people)
}

func BenchmarkDetour(b *testing.B) {
	for _, costs := range []bool{false, true} {
		for _, method := range []string{"quickest", "safest"} {
			for _, side := range []int{316, 1000} {
				open, o, people := detour(side, 10000, costs)
				b.Run(fmt.Sprintf("costs=%v/%s/%d", costs, method, side), func(b *testing.B) {
					for b.Loop() {
						if race := must(escape.NewRace(open, o)); method == "safest" {
							must(race.Safest(b.Context(), people))
						} else {
							must(race.Quickest(b.Context(), people))
						}
					}
				})
			}
		}
	}
}
