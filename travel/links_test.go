package travel_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

// link adds links, of which some are free, join neighbours, share an end or have a closed one.
func (c *drawnField) link(rng *rand.Rand) {
	anywhere := func() image.Point { return image.Pt(rng.IntN(c.cost.Width), rng.IntN(c.cost.Height)) }
	last := anywhere()
	for range 1 + rng.IntN(oneOf(rng, 2, 8, 30)) {
		from := oneOf(rng, last, anywhere(), anywhere())
		last = oneOf(rng, anywhere(), anywhere(), from.Add(image.Pt(rng.IntN(2), rng.IntN(3)-1)).Mod(c.cost.Bounds()))
		c.o.Links = append(c.o.Links, travel.Link{From: from, To: last, Cost: oneOf(rng, 0, 0, 0.25, 1, 2, 12)})
	}
}

func drawLinked(rng *rand.Rand) drawnField {
	c := drawField(rng, oneOf(rng,
		func() float64 { return 1 },
		func() float64 { return 2.5 },
		func() float64 { return 0 },
		func() float64 { return 1 + 9*rng.Float64() },
		func() float64 { return oneOf(rng, 0, 0, 1, 2.5) },
	))
	if rng.IntN(4) == 0 {
		c.roughen(rng)
	}
	if c.link(rng); c.o.Max != nil {
		c.o.Max = new(*c.o.Max*1.0001 + 1e-3) // Sums in another order may round otherwise.
	}
	return c
}

func TestFieldsWithLinksMatchTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 1))
	var s travel.Searcher
	for trial := range 900 {
		c := drawLinked(rng)
		if trial%10 == 0 {
			c.o.Links = nil // None may be left from the search before.
		}
		f, err := s.Costs(t.Context(), c.cost, c.from, c.o)
		checkField(t, rng, c, f, err)
	}
}

func TestStepsCountALinkAsOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 2))
	for range 200 {
		c := drawField(rng, levelOrClosed(rng))
		c.link(rng)
		f, err := travel.Steps(c.mask(), c.from, c.o)
		c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = 1, 1, 1
		for i := range c.o.Links {
			c.o.Links[i].Cost = 1
		}
		checkField(t, rng, c, f, err)
	}
}

func TestWorkersShareLinks(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 3))
	const width, height = 530, 500
	c := drawnField{plainMap: plainMap{grid.New[float64](width, height), travel.Options{Workers: 4, Open: testmaps.Random(rng, width, height, 0.8)}}}
	for i := range c.cost.Cells {
		c.cost.Cells[i] = rng.Float64()
	}
	for c.from = c.someOpen(rng, 4); len(c.o.Links) < 40; {
		c.link(rng)
	}
	f, err := travel.Costs(c.cost, c.from, c.o)
	checkField(t, rng, c, f, err)
}

func TestRoutesWithLinksMatchTwin(t *testing.T) {
	for seed := range uint64(1500) {
		rng := rand.New(rand.NewPCG(seed, 164))
		c := drawLinked(rng)
		if seed%2 == 0 {
			c.o.Diagonal = 0 // for jumps
		}
		checkQueries(t, rng, c, false)

		to := c.someOpen(rng, 2)
		want := cheapest(c.search(c.from), to)
		route, err := travel.FindRoute(t.Context(), c.cost, c.from, to, c.o)
		if err != nil || !almostEqual(route.Cost, want) {
			t.Fatalf("seed %d: FindRoute gives %v (%v), want %v", seed, route.Cost, err, want)
		}
		steps := 0
		for _, soFar := range route.RunningCost() {
			steps++
			if r, err := c.walk(route.Cells[:steps]); err != nil || !almostEqual(r.cost, soFar) {
				t.Fatalf("seed %d: %v costs %v, not %v (%v)", seed, route.Cells[:steps], r.cost, soFar, err)
			}
		}
		if steps > 0 && !(slices.Contains(c.from, route.Cells[0]) && slices.Contains(to, route.Cells[steps-1])) {
			t.Fatalf("seed %d: %v is not from %v to %v", seed, route.Cells, c.from, to)
		}
	}
}

func TestMatrixAndCorridorTakeLinks(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 165))
		c := drawLinked(rng)
		c.o.Max, c.o.Groups = nil, nil
		matrix, err := travel.Matrix(t.Context(), c.cost, c.from, c.o)
		if err != nil {
			t.Fatal(err)
		}
		for i := range c.from {
			field := c.search(c.from[i : i+1])
			for j, p := range c.from {
				if got, want := matrix.At(j, i), field.At(p.X, p.Y).cost; !almostEqual(got, want) {
					t.Fatalf("seed %d: from %v to %v costs %v, want %v", seed, c.from[i], p, got, want)
				}
			}
		}
		to, outward := c.someOpen(rng, 2), c.search(c.from)
		corridor, err := travel.Corridor(t.Context(), c.cost, c.from, to, c.o)
		if err != nil {
			t.Fatal(err)
		}
		c.o.Toward = true
		for i, back := range c.search(to).Cells {
			if got, want := corridor.Cells[i], outward.Cells[i].cost+back.cost; !almostEqual(got, want) {
				t.Fatalf("seed %d: through cell %d costs %v, want %v", seed, i, got, want)
			}
		}
	}
}

func TestBadLinksAreRefused(t *testing.T) {
	for want, link := range map[string]travel.Link{
		"link's end at 3,0 is off the map": {To: image.Pt(3, 0)},
		"cost, -1, is not":                 {Cost: -1},
		"cost, NaN, is not":                {Cost: math.NaN()},
		"cost, +Inf, is not":               {Cost: math.Inf(1)},
	} {
		if _, err := travel.Lengths(testmaps.Mask(".#.", "."), nil, travel.Options{Links: []travel.Link{link}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}
