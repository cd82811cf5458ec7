package breach

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/testmaps"
)

// ask reads a drawing in which # is a wall, a digit is a door of that cost, a
// capital is a place, and t is a target.
func ask(ctx context.Context, drawing string, o Options) (*Plan, error) {
	var doors []Door
	for cost := range 10 {
		doors = append(doors, Door{testmaps.Mask(drawing, fmt.Sprint(cost)), float64(cost)})
	}
	var from []image.Point
	text := testmaps.Text(drawing)
	for i, c := range text.Cells {
		if p := image.Pt(i%text.Width, i/text.Width); c >= 'A' && c <= 'Z' {
			from = append(from, p)
		} else if c == 't' {
			o.To = append(o.To, p)
		}
	}
	return Doors(ctx, testmaps.Mask(drawing, ".tABCD"), doors, from, o)
}

func TestDrawnCases(t *testing.T) {
	together := Options{Together: true}
	for _, c := range []struct {
		name, drawing string
		Options
		want string
	}{
		{"three sites share the middle", "A3B/.4./3C#", together, "4 [(1,1)], 3 groups"},
		{"a shared door is paid once", "##1##/#A.B#/#####/##.##/#####", Options{}, "1 [(2,0)], 1 groups"},
		{"already outside", "#A#/#.#/#B#/###", Options{}, "0 [], 0 groups"},
		{"each leaves by its own side", "#######/1A999B1/#######", Options{}, "2 [(0,1) (6,1)], 2 groups"},
		{"together does not go round the outside", "A5B", together, "5 [(1,0)], 2 groups"},
		{"any target will do", "t1A9B2t", Options{}, "3 [(1,0) (5,0)], 2 groups"},
		{"a corner joins", "A#/#B", Options{Together: true, Conn: grid.Eight}, "0 [], 1 groups"},
		{"a free door is listed only if used", "0A0B0", together, "0 [(2,0)], 2 groups"},
		{"walls override doors", "A1B/222", Options{Together: true, Walls: testmaps.Mask(".#./...", "#")}, "6 [(0,1) (1,1) (2,1)], 2 groups"},
		{"no places", "#1#", together, "0 [], 0 groups"},
		{"sealed in", "#####/#A#B1/#####", Options{}, "cut off [(1,1)]"},
		{"the few are cut off from the many", "A#B1C#D", together, "cut off [(0,0) (6,0)]"},
		{"the first place breaks a tie", "A#/#B", together, "cut off [(1,1)]"},
	} {
		p, err := ask(t.Context(), c.drawing, c.Options)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		got := fmt.Sprintf("%v %v, %d groups", p.Cost, p.Doors, p.Groups)
		if !p.Found {
			got = fmt.Sprint("cut off ", p.CutOff)
		}
		if got != c.want || p.Optimal != p.Found {
			t.Errorf("%s: %+v, want %s", c.name, p, c.want)
		}
	}
}

func TestLastKindOfDoorCounts(t *testing.T) {
	cell := testmaps.Mask("1", "1")
	p, err := Doors(t.Context(), cell, []Door{{cell, 2}, {cell, 5}}, []image.Point{{}}, Options{})
	if err != nil || p.Cost != 5 || !cell.At(0, 0) {
		t.Errorf("%+v, %v; want cost 5, and the mask as it was", p, err)
	}
}

func TestBadArguments(t *testing.T) {
	open, origin := testmaps.Mask(".#", "."), []image.Point{{}}
	doors := func(open *grid.Mask, doors []Door, from []image.Point, o Options) error {
		_, err := Doors(t.Context(), open, doors, from, o)
		return err
	}
	costs := func(cells ...float64) error {
		_, err := Costs(t.Context(), &grid.Grid[float64]{Cells: cells, Width: 3, Height: 1, Stride: 3}, origin, Options{})
		return err
	}
	for want, err := range map[string]error{
		"nil":                              doors(nil, nil, origin, Options{}),
		"kind 0: the mask is nil":          doors(open, []Door{{}}, origin, Options{}),
		"kind 0: the masks differ":         doors(open, []Door{{Cells: grid.NewMask(1, 1)}}, origin, Options{}),
		"costs -1":                         doors(open, []Door{{open, -1}}, origin, Options{}),
		"costs NaN":                        doors(open, []Door{{open, math.NaN()}}, origin, Options{}),
		"place at 1,0 is on a closed cell": doors(open, nil, []image.Point{{1, 0}}, Options{}),
		"target at 0,7 is off":             doors(open, nil, origin, Options{To: []image.Point{{0, 7}}}),
		"exclude":                          doors(open, nil, origin, Options{To: origin, Together: true}),
		"walls":                            doors(open, nil, origin, Options{Walls: grid.NewMask(1, 1)}),
		"connectivity":                     doors(open, nil, origin, Options{Conn: 8}),
		"memory":                           doors(open, nil, origin, Options{MaxMemory: -1}),
		"1,0 has a negative cost":          costs(0, -2, 0),
		"0,0 is on a closed cell":          costs(math.NaN(), 0, 0),
		"too large":                        costs(0, 1e308, 1e308),
		"too few":                          costs(0),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestEmptyMaps(t *testing.T) {
	for _, size := range []image.Point{{0, 0}, {0, 4}, {4, 0}} {
		if p, err := Costs(t.Context(), grid.New[int8](size.X, size.Y), nil, Options{}); err != nil || !p.Found {
			t.Errorf("%v: %+v, %v", size, p, err)
		}
	}
}

// generated has places at random on a map whose cell of value v costs price(v).
func generated(kind gen.Kind, o gen.Options, places int, price func(v uint8) float64) puzzle {
	cells, err := kind.Make(o)
	if err != nil {
		panic(err)
	}
	z := puzzle{cost: grid.New[float64](o.Width, o.Height), Options: Options{Together: true}}
	for i, v := range cells.Cells {
		z.cost.Cells[i] = price(v)
	}
	for rng := rand.New(rand.NewPCG(o.Seed, 0)); len(z.from) < places; {
		z.from = append(z.from, image.Pt(rng.IntN(o.Width), rng.IntN(o.Height)))
	}
	return z
}

func onTerrain(side, places int) puzzle {
	return generated(gen.Terrain, gen.Options{Width: side, Height: side, Grain: 12}, places, func(v uint8) float64 { return float64(v) })
}

// These maps span several words and tiles, and have open areas with many doors.
func TestLargerMaps(t *testing.T) {
	for i, size := range []image.Point{{63, 70}, {64, 33}, {65, 64}, {129, 40}} {
		o := gen.Options{Width: size.X, Height: size.Y, Seed: uint64(i), Density: 0.58}
		z := generated(gen.Noise, o, 5, func(v uint8) float64 { return float64(1 - v) })
		z.checkAgainst(t, z.plainOptimum())

		z = generated(gen.Noise, o, 400, func(v uint8) float64 { return 0.3 * float64(1-v) })
		z.Together, z.Conn = i%2 == 0, grid.Conn(i/3)
		if p := z.solve(t); p.Cost > 1.2*p.LowerBound {
			t.Errorf("%v: cost %v, far from its bound %v", size, p.Cost, p.LowerBound)
		}
	}
}

// Rooms around a hall that holds no place each need the one door to the hall.
func TestRoomsAroundAHall(t *testing.T) {
	const rooms = 3000
	z := puzzle{cost: grid.New[float64](2*rooms, 3), Options: Options{Together: true}}
	for x := 0; x < 2*rooms; x += 2 {
		z.from = append(z.from, image.Pt(x, 0))
		z.cost.Set(x, 1, 1)
		z.cost.Set(x+1, 0, 5)
		z.cost.Set(x+1, 1, 5)
	}
	if p := z.solve(t); p.Cost != rooms || !p.Optimal {
		t.Errorf("cost %v with bound %v, want both %d", p.Cost, p.LowerBound, rooms)
	}
}

func TestLocalSearchImprovesOnTheGreedyTree(t *testing.T) {
	// Going by nearest place takes the two doors of 3; the middle alone costs 4.
	g := &graph{weight: []float64{3, 3, 4, 0, 0, 0}, first: []int32{0, 2, 4, 7, 0, 0, 0}, links: []int32{3, 4, 3, 5, 3, 4, 5}}
	g.linkBack(3)
	g.terminals, g.isTerminal = []int32{3, 4, 5}, []bool{3: true, 4: true, 5: true}
	m := newWorkMeter(t.Context(), nil)
	greedy := greedyTree(m, g, 3)
	if before, after := g.weigh(greedy), g.weigh(improve(m, g, greedy, baseBudget, 1<<20)); before != 6 || after != 4 {
		t.Errorf("from %v to %v, want from 6 to 4", before, after)
	}
}

func TestMemoryLimit(t *testing.T) {
	z := onTerrain(40, 9)
	best := z.solve(t)
	// The first limit keeps the exact search from starting, and the second stops it.
	for _, z.MaxMemory = range []int64{1, 8 * 8 * 40 * 41} {
		if p := z.solve(t); !best.Optimal || best.OutOfMemory || p.Optimal || !p.OutOfMemory || p.LowerBound > best.Cost || p.Cost < best.Cost {
			t.Errorf("within %d bytes %+v; without a limit %+v", z.MaxMemory, p, best)
		}
	}
}

func TestSameWithAnyWorkers(t *testing.T) {
	z := onTerrain(30, 20)
	want := z.solve(t)
	if z.Workers = 5; !reflect.DeepEqual(z.solve(t), want) {
		t.Error("the plans differ")
	}
}

func TestProgressAndCancellation(t *testing.T) {
	for _, places := range []int{2, 6, 30} {
		z := onTerrain(70, places)
		var shares []float64
		z.Progress = func(done float64) { shares = append(shares, done) }
		z.solve(t)
		if !slices.IsSorted(shares) || shares[0] < 0 || shares[len(shares)-1] != 1 {
			t.Fatalf("progress %v", shares)
		}
		for stop := 1; stop < len(shares); stop += 1 + len(shares)/4 {
			ctx, cancel := context.WithCancel(t.Context())
			calls := 0
			z.Progress = func(float64) {
				if calls++; calls == stop {
					cancel()
				}
			}
			if _, err := Costs(ctx, z.cost, z.from, z.Options); !errors.Is(err, context.Canceled) || calls > stop+1 {
				t.Errorf("cancelled at report %d: error %v after %d", stop, err, calls)
			}
			cancel()
		}
	}
}

// lateContext is cancelled from some look at it on, whichever stage that is in.
type lateContext struct {
	context.Context
	looks atomic.Int64
}

func (c *lateContext) Err() error {
	if c.looks.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtAnyMoment(t *testing.T) {
	z := onTerrain(24, 7)
	for looks := int64(0); ; looks++ {
		ctx := &lateContext{Context: t.Context()}
		ctx.looks.Store(looks)
		p, err := Costs(ctx, z.cost, z.from, z.Options)
		if ctx.looks.Load() >= 0 {
			return
		}
		if p != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d looks: %+v, %v", looks, p, err)
		}
	}
}

func lattice(first, spacing int) (places []image.Point) {
	for i := range 9 {
		places = append(places, image.Pt(first+i%3*spacing, first+i/3*spacing))
	}
	return places
}

// The map is large enough for a root in the middle, and for tables in node order.
// The best tree is two crosses of two spacings each, and two corners of one.
func TestLattice(t *testing.T) {
	z := generated(gen.Noise, gen.Options{Width: 260, Height: 260}, 0, func(uint8) float64 { return 1 })
	z.from, z.Conn = lattice(30, 100), grid.Eight
	if p := z.solve(t); p.Cost != 601 || !p.Optimal {
		t.Errorf("cost %v with bound %v, want both 601", p.Cost, p.LowerBound)
	}
}

func TestErrorsCarryTheCell(t *testing.T) {
	for reason, c := range map[error]struct {
		cost  float64
		place image.Point
	}{grid.ErrOffMap: {0, image.Pt(1, 0)}, grid.ErrClosed: {math.NaN(), image.Point{}}, grid.ErrCost: {-1, image.Point{}}} {
		_, err := Costs(t.Context(), &grid.Grid[float64]{Cells: []float64{c.cost}, Width: 1, Height: 1, Stride: 1}, []image.Point{c.place}, Options{})
		if cell, ok := errors.AsType[*grid.CellError](err); !ok || cell.Cell != c.place || !errors.Is(err, reason) {
			t.Errorf("the error is %v, want one that is %v", err, reason)
		}
	}
}
