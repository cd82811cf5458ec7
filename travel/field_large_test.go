package travel_test

import (
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

// generatedField prices the cells of a generated map, and picks sources on it.
func generatedField(t *testing.T, kind gen.Kind, width, height, sources int, price func(cell uint8) float64) drawnField {
	cells, err := kind.Make(gen.Options{Width: width, Height: height, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	c := drawnField{plainMap: plainMap{cost: grid.New[float64](width, height)}}
	for i, cell := range cells.Cells {
		c.cost.Cells[i] = price(cell)
	}
	for rng := rand.New(rand.NewPCG(7, 7)); len(c.from) < sources; {
		if p := image.Pt(rng.IntN(width), rng.IntN(height)); c.open(p) {
			c.from = append(c.from, p)
		}
	}
	return c
}

func openOrWall(cell uint8) float64 { return 1 / float64(cell) }

// These maps have what small ones lack: wide fronts, tiles that the search comes
// back to much later, and enough sources to outgrow the queue.
func TestStepsOnLargerMaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 1))
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for _, kind := range []gen.Kind{gen.Scattered, gen.Caves, gen.Maze, gen.Open} {
			for _, sources := range []int{1, 3000} {
				c := generatedField(t, kind, 301, 203, sources, openOrWall)
				if kind.Name == gen.Open.Name { // A long wall: its two sides share tiles.
					for x := range 300 {
						c.cost.Set(x, 100, math.Inf(1))
					}
					c.from = sourcesAt(0, 99)
				}
				c.o = travel.Options{Conn: oneOf(rng, grid.Four, grid.Eight), Corners: travel.Corners(rng.IntN(3)), Diagonal: 1}
				f, err := travel.Steps(c.mask(), c.from, c.o)
				checkField(t, rng, c, f, err)
			}
		}
	})
}

func TestCostsOnLargerMaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 3))
	for _, c := range []drawnField{
		generatedField(t, gen.Terrain, 190, 157, 2, func(cell uint8) float64 { return float64(cell) }),
		generatedField(t, gen.Caves, 190, 157, 2, openOrWall),
		generatedField(t, gen.Maze, 190, 157, 1, openOrWall),
		generatedField(t, gen.Maze, 190, 157, 1, func(cell uint8) float64 { return 300 - 299*float64(cell) }),
	} {
		c.o.Conn = grid.Eight
		f, err := travel.Costs(c.cost, c.from, c.o)
		checkField(t, rng, c, f, err)
	}
}

// Mazes have a method of their own. These have loops, dead parts and rooms too.
func TestFieldsOfPassages(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 4))
	for range 400 {
		c := drawField(rng, oneOf(rng, func() float64 { return 1 }, func() float64 { return oneOf(rng, 1.0, 2, 3) }, func() float64 { return 0.1 + rng.Float64() }))
		maze := must(gen.Maze.Make(gen.Options{Width: c.cost.Width, Height: c.cost.Height, Seed: rng.Uint64()}))
		for range rng.IntN(1 + len(maze.Cells)/30) {
			maze.Cells[rng.IntN(len(maze.Cells))] ^= 1
		}
		c.o.Open, c.o.Nearest, c.o.Groups = grid.NonZero(maze), false, nil
		c.from = c.someOpen(rng, 6)
		costs, err := travel.Costs(c.cost, c.from, c.o)
		checkField(t, rng, c, costs, err)

		for y := range c.cost.Height {
			copy(c.cost.Row(y), slices.Repeat([]float64{1}, c.cost.Width))
		}
		c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = 1, 0, 0
		steps, err := travel.Steps(c.o.Open, c.from, c.o)
		checkField(t, rng, c, steps, err)
	}
}

func TestFieldsIgnoreWorkers(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 2))
	for _, c := range []drawnField{
		generatedField(t, gen.Terrain, 770, 520, 5, func(cell uint8) float64 { return float64(cell / 8) }),
		generatedField(t, gen.Maze, 770, 520, 2, func(cell uint8) float64 { return 1000 - 999*float64(cell) }),
	} {
		c.o = travel.Options{Conn: grid.Eight, Workers: 1, Nearest: true}
		one, err := travel.Costs(c.cost, c.from, c.o)
		if err != nil {
			t.Fatal(err)
		}
		c.o.Workers = 3
		many, err := travel.Costs(c.cost, c.from, c.o)
		if err != nil || !slices.Equal(one.Grid().Cells, many.Grid().Cells) || !slices.Equal(one.Nearest().Cells, many.Nearest().Cells) {
			t.Fatalf("three workers give another field (%v)", err)
		}
		for range 50 {
			if p := image.Pt(rng.IntN(770), rng.IntN(520)); !slices.Equal(one.Path(p), many.Path(p)) {
				t.Fatalf("three workers give another route to %v", p)
			}
		}
	}
}

// Routes with the same numbers of straight and diagonal steps tie, although
// their sums may round apart.
func TestRoundingBreaksNoTie(t *testing.T) {
	c := generatedField(t, gen.Scattered, 150, 150, 12, openOrWall)
	c.o = travel.Options{Conn: grid.Eight, Nearest: true}
	f, err := travel.Lengths(c.mask(), c.from, c.o)
	if err != nil {
		t.Fatal(err)
	}
	want, roundedApart := make([]int32, 150*150), 0
	for i, p := range c.from {
		for cell, r := range c.search([]image.Point{p}).Cells {
			if best := f.Grid().Cells[cell]; want[cell] == 0 && r.cost-best < 1e-9 {
				want[cell] = int32(i + 1)
				if r.cost != best {
					roundedApart++
				}
			}
		}
	}
	if roundedApart == 0 || !slices.Equal(f.Nearest().Cells, want) {
		t.Errorf("the nearest sources are wrong, or none of the ties (%d) rounds apart", roundedApart)
	}
}

func TestFieldsTakeSixteenBytesACell(t *testing.T) {
	const side = 600
	c := generatedField(t, gen.Terrain, side, side, 3, func(cell uint8) float64 { return float64(cell / 20) })
	open, o := testmaps.MaskOf(side, side, func(int, int) bool { return true }), travel.Options{Conn: grid.Eight, Nearest: true}
	speckled, rng := grid.New[uint8](side, side), rand.New(rand.NewPCG(8, 4))
	for i := range speckled.Cells {
		speckled.Cells[i] = oneOf[uint8](rng, 0, 1, 1)
	}
	for name, search := range map[string]func() error{
		"steps": func() error { _, err := travel.Steps(open, c.from, o); return err },
		"specks of free ground": func() error {
			_, err := travel.Costs(speckled, c.from, travel.Options{Rule: travel.Enter, Nearest: true})
			return err
		},
		"costs": func() error { _, err := travel.Costs(c.cost, c.from, o); return err },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := search()
		runtime.ReadMemStats(&after)
		if perCell := float64(after.TotalAlloc-before.TotalAlloc) / (side * side); err != nil || perCell > 16 {
			t.Errorf("%s: %.1f bytes a cell, %v", name, perCell, err)
		}
	}
}
