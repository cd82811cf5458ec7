package travel_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

// calls returns every kind of call on a map, with its estimate if it has one.
func calls(t testing.TB, c drawnField) (run map[string]func(travel.Options) (any, error), estimates map[string]int64) {
	w, h := c.cost.Width, c.cost.Height
	open := testmaps.MaskOf(w, h, func(x, y int) bool { return c.open(image.Pt(x, y)) })
	to := []image.Point{{w - 1, h - 1}}
	run = map[string]func(travel.Options) (any, error){
		"steps":     func(o travel.Options) (any, error) { return travel.Steps(open, c.from, o) },
		"lengths":   func(o travel.Options) (any, error) { return travel.Lengths(open, c.from, o) },
		"costs":     func(o travel.Options) (any, error) { return travel.Costs(c.cost, c.from, o) },
		"clearance": func(o travel.Options) (any, error) { return travel.Clearance(open, 3, o) },
		"route": func(o travel.Options) (any, error) {
			r, err := travel.FindRoute(t.Context(), c.cost, c.from, to, o)
			return r.Cells, err
		},
		"jumps": func(o travel.Options) (any, error) {
			o.Open = open
			r, err := travel.FindRoute[float64](t.Context(), nil, c.from, to, o)
			return r.Cells, err
		},
		"router": func(o travel.Options) (any, error) {
			router, err := travel.NewCostRouter(c.cost, o)
			if err != nil {
				return nil, err
			}
			path, _, err := router.Path(t.Context(), nil, c.from, to)
			return path, err
		},
	}
	byCost := travel.CostsBytes(w, h, len(c.from), c.o)
	return run, map[string]int64{"steps": travel.StepsBytes(w, h, len(c.from), c.o), "lengths": byCost, "costs": byCost}
}

func allocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// speckled returns a map on which some cells are free, and a few closed.
func speckled(rng *rand.Rand, width, height, sources int, free, closed float64) drawnField {
	c := drawnField{plainMap: plainMap{cost: grid.New[float64](width, height)}, from: []image.Point{{}}}
	for i := range c.cost.Cells {
		if r := rng.Float64(); r < closed && i < width*height-1 {
			c.cost.Cells[i] = math.Inf(1)
		} else if r > closed+free {
			c.cost.Cells[i] = float64(1 + rng.IntN(9))
		}
	}
	for len(c.from) < sources {
		c.from = append(c.from, image.Pt(rng.IntN(width), rng.IntN(height)))
	}
	for _, p := range c.from {
		c.cost.Set(p.X, p.Y, 1)
	}
	return c
}

func TestEstimatesAndLimitsHoldOnEveryShape(t *testing.T) {
	const cells = 150_000
	const rounding = 100 << 10 // of allocations to whole pages, and the searches' own structs
	rng := rand.New(rand.NewPCG(12, 1))
	for i, width := range []int{1, 2, 3, 9, 20, 400, cells / 9, cells / 5, cells / 2, cells} {
		c := speckled(rng, width, cells/width, []int{1, 1, 3000}[i%3], 0.3, 0)
		c.o = travel.Options{Conn: grid.Conn(i % 2), Nearest: i%4 > 1}
		run, estimates := calls(t, c)
		for name, call := range run {
			o := c.o
			o.MaxMemory = estimates[name]
			var err error
			took := allocated(func() { _, err = call(o) })
			most := int64(19 * cells)
			if name == "route" || name == "jumps" || name == "router" {
				most += 16*int64(width+cells/width) + 3000*300
			}
			isPassage := name == "steps" && (width == 1 || width == cells) // An estimate cannot tell that it needs no tiles.
			if err != nil || took > most || o.MaxMemory > took*3/2 && !isPassage {
				t.Errorf("%s, %d wide: it took %d bytes, with an estimate of %d (%v)", name, width, took, o.MaxMemory, err)
			}
			if o.MaxMemory = took - rounding; o.MaxMemory > 0 {
				if _, err := call(o); !errors.Is(err, grid.ErrTooLarge) {
					t.Errorf("%s, %d wide: it takes %d bytes, but a limit of %d gives the error %v", name, width, took, o.MaxMemory, err)
				}
			}
		}
	}
}

// Wherever the memory runs out, the answer is the same or none.
func TestALimitChangesNoAnswer(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 2))
	for i, size := range [][2]int{{90, 70}, {70, 90}, {3, 900}, {900, 4}} {
		c := speckled(rng, size[0], size[1], 1+i%2*300, oneOf(rng, 0.3, 0.6), 0.01)
		c.o = travel.Options{Conn: grid.Eight, Nearest: true}
		run, _ := calls(t, c)
		for name, call := range run {
			want, err := call(c.o)
			if err != nil {
				t.Fatal(err)
			}
			for o := c.o; ; {
				o.MaxMemory += 1 + o.MaxMemory/20
				got, err := call(o)
				if e, ok := errors.AsType[*grid.MemoryError](err); ok && e.Need > e.Limit {
					continue
				}
				if err != nil || o.MaxMemory < 100 || !reflect.DeepEqual(got, want) {
					t.Errorf("%s on %v: a limit of %d gives another answer (%v)", name, size, o.MaxMemory, err)
				}
				break
			}
		}
	}
}

func TestANearGoalTakesLittleMemory(t *testing.T) {
	c := speckled(rand.New(rand.NewPCG(12, 3)), 1000, 1000, 1, 0.3, 0)
	r, err := travel.FindRoute(t.Context(), c.cost, sourcesAt(500, 500), sourcesAt(505, 500), travel.Options{MaxMemory: 300_000})
	if err != nil || len(r.Cells) < 6 {
		t.Errorf("the route is %v (%v)", r.Cells, err)
	}
}

func TestQueriesTakeTurnsAtTheMemoryOfARouter(t *testing.T) {
	const side = 200
	open := testmaps.MaskOf(side, side, func(x, y int) bool { return x != side/2 || y == 0 })
	router, err := travel.NewRouter(open, travel.Options{MaxMemory: travel.RouterBytes(side, side, 2, travel.Options{})})
	if err != nil {
		t.Fatal(err)
	}
	everywhere := slices.Collect(open.Cells())
	var wg sync.WaitGroup
	for y := range 8 {
		wg.Go(func() {
			for i := range 200 {
				path, cost, err := router.Path(t.Context(), nil, sourcesAt(0, y), sourcesAt(side-1, i))
				if want := side - 1 + y + i; err != nil || cost != float64(want) || len(path) != want+1 {
					t.Errorf("got %v in %d cells (%v), want %d", cost, len(path), err, want)
				}
				if i != 100 {
					continue
				}
				if _, err := router.Cost(t.Context(), everywhere, everywhere); !errors.Is(err, grid.ErrTooLarge) {
					t.Errorf("a query that cannot fit gives the error %v", err)
				}
			}
		})
	}
	wg.Wait()
}
