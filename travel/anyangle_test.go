package travel_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

func (m plainMap) span(a, b image.Point) float64 {
	side := func(given float64) float64 {
		if given == 0 {
			return 1
		}
		return given
	}
	return math.Hypot(float64(b.X-a.X)*side(m.o.CellWidth), float64(b.Y-a.Y)*side(m.o.CellHeight))
}

// leg clips a straight line to every square of its box, and looks at every corner on it.
func (m plainMap) leg(a, b image.Point) (cost float64) {
	d, box := b.Sub(a), image.Rectangle{a, b}.Canon()
	for y := box.Min.Y; y <= box.Max.Y; y++ {
		for x := box.Min.X; x <= box.Max.X; x++ {
			enters, leaves := 0.0, 1.0
			for _, axis := range [][2]int{{x - a.X, d.X}, {y - a.Y, d.Y}} {
				if axis[1] != 0 {
					one, other := (float64(axis[0])-0.5)/float64(axis[1]), (float64(axis[0])+0.5)/float64(axis[1])
					enters, leaves = max(enters, min(one, other)), min(leaves, max(one, other))
				}
			}
			if leaves-enters > 1e-9 {
				if !m.open(image.Pt(x, y)) {
					return math.Inf(1)
				}
				cost += (leaves - enters) * m.cost.At(x, y)
			}
			if x < box.Max.X && y < box.Max.Y && (2*(x-a.X)+1)*d.Y == (2*(y-a.Y)+1)*d.X {
				one, other := m.open(image.Pt(x+1, y)), m.open(image.Pt(x, y+1))
				if d.X*d.Y < 0 {
					one, other = m.open(image.Pt(x, y)), m.open(image.Pt(x+1, y+1))
				}
				if m.o.Corners == travel.CutNever && !(one && other) || m.o.Corners == travel.CutOne && !one && !other {
					return math.Inf(1)
				}
			}
		}
	}
	return cost * m.span(a, b)
}

func (m plainMap) legs(turns []image.Point) (sum float64) {
	for i := 1; i < len(turns); i++ {
		cost := m.leg(turns[i-1], turns[i])
		for _, l := range m.o.Links {
			if l.From == turns[i-1] && l.To == turns[i] || l.To == turns[i-1] && l.From == turns[i] {
				cost = min(cost, l.Cost)
			}
		}
		sum += cost
	}
	return sum
}

func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-9*min(a, b) }

func TestRoutesAtAnyAngleAreInSightAndNoDearer(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 1))
	for i := range 1500 {
		c := drawField(rng, oneOf(rng,
			func() float64 { return 1 },
			func() float64 { return 0 },
			func() float64 { return 1 + 9*rng.Float64() },
			func() float64 { return oneOf(rng, 0, 1, 1, 2.5, math.Inf(1)) },
		))
		if rng.IntN(3) == 0 {
			c.link(rng)
		}
		c.o.Rule, c.o.Diagonal, c.o.Max = travel.Mean, 0, nil
		o, to := c.o, c.someOpen(rng, 3)
		o.AnyAngle, c.o.Conn = true, grid.Eight
		onGrid := cheapest(c.search(c.from), to)

		route := must(travel.FindRoute(t.Context(), c.cost, c.from, to, o))
		router := must(travel.NewCostRouter(c.cost, o))
		path, cost, err := router.Path(t.Context(), nil, c.from, to)
		if alone := must(router.Cost(t.Context(), c.from, to)); err != nil || alone != cost {
			t.Fatalf("map %d: Path costs %v, and Cost %v: %v", i, cost, alone, err)
		}
		for _, r := range []travel.Route{route, {Cells: path, Cost: cost}} {
			if math.IsInf(onGrid, 1) && math.IsInf(r.Cost, 1) && len(r.Cells) == 0 {
				continue
			}
			if r.Cost > onGrid*(1+1e-13) || !slices.Contains(c.from, r.Cells[0]) || !slices.Contains(to, r.Cells[len(r.Cells)-1]) || !near(c.legs(r.Cells), r.Cost) {
				t.Fatalf("map %d: %v is said to cost %v, costs %v, and the grid's route %v", i, r.Cells, r.Cost, c.legs(r.Cells), onGrid)
			}
		}
		turns := 0
		for _, soFar := range route.RunningCost() {
			if turns++; !near(soFar, c.legs(route.Cells[:turns])) {
				t.Fatalf("map %d: %v costs %v up to turn %d", i, route.Cells, soFar, turns)
			}
		}
	}
}

// shortestThroughCentres is Dijkstra's algorithm over the legs between all pairs of cells.
func (m plainMap) shortestThroughCentres(from image.Point) map[image.Point]float64 {
	done, queued := map[image.Point]float64{}, map[image.Point]float64{from: 0}
	for len(queued) > 0 {
		p, least := from, math.Inf(1)
		for cell, length := range queued {
			if length < least {
				p, least = cell, length
			}
		}
		delete(queued, p)
		done[p] = least
		for next := range m.o.Open.Cells() {
			known, isQueued := queued[next]
			if _, isDone := done[next]; !isDone && (!isQueued || least+m.span(p, next) < known) && m.leg(p, next) < math.Inf(1) {
				queued[next] = least + m.span(p, next)
			}
		}
	}
	return done
}

func TestRoutesAtAnyAngleAreNearlyTheShortest(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 2))
	const width, height = 64, 24
	for _, walls := range []struct{ count, side int }{{150, 1}, {400, 1}, {25, 8}} {
		ones := &grid.Grid[float64]{Cells: slices.Repeat([]float64{1}, width*height), Width: width, Height: height, Stride: width}
		c := drawnField{plainMap: plainMap{ones, travel.Options{Open: grid.NewMask(width, height), AnyAngle: true}}}
		c.o.Open.Invert()
		for range walls.count {
			x, y, w, h := rng.IntN(width), rng.IntN(height), 1+rng.IntN(walls.side), 1+rng.IntN(walls.side)
			for i := range w * h {
				c.o.Open.Set(min(x+i%w, width-1), min(y+i/w, height-1), false)
			}
		}
		from, router := c.someOpen(rng, 20)[:1], must(travel.NewRouter(c.o.Open, c.o))
		excess, routes := 0.0, 0
		for goal, shortest := range c.shortestThroughCentres(from[0]) {
			if shortest > 10 {
				excess, routes = excess+must(router.Cost(t.Context(), from, []image.Point{goal}))/shortest-1, routes+1
			}
		}
		mean := 100 * excess / float64(routes)
		if t.Logf("walls %v: %d routes are %.3f%% longer than the shortest", walls, routes, mean); routes < 100 || mean < -1e-9 || mean > 1 {
			t.Fail()
		}
	}
}

func TestALongRouteOverOpenGroundIsOneLeg(t *testing.T) {
	open := grid.NewMask(3000, 700)
	open.Invert()
	route := must(travel.FindRoute[float64](t.Context(), nil, sourcesAt(0, 0), sourcesAt(2999, 611), travel.Options{Open: open, AnyAngle: true}))
	if len(route.Cells) != 2 || !near(route.Cost, math.Hypot(2999, 611)) {
		t.Errorf("got %v at a cost of %v", route.Cells, route.Cost)
	}
}

func TestAnyAngleRefusesWhatHasNoStraightLines(t *testing.T) {
	for _, o := range []travel.Options{{Wrap: region.WrapX}, {Rule: travel.Enter}, {Diagonal: 1}, {Max: new(3.0)}, {Conn: 77}} {
		o.AnyAngle = true
		_, routerErr := travel.NewCostRouter(costRow(1, 1, 1), o)
		if _, err := travel.FindRoute(t.Context(), costRow(1, 1, 1), sourcesAt(0, 0), sourcesAt(2, 0), o); err == nil || routerErr == nil {
			t.Errorf("%+v: got %v and %v", o, err, routerErr)
		}
	}
}

func TestAnyAngleKeepsToItsMemory(t *testing.T) {
	o := travel.Options{Open: testmaps.Random(rand.New(rand.NewPCG(16, 3)), 300, 300, 0.85), AnyAngle: true}
	from, to := snapped(travel.Snap(o.Open, image.Pt(5, 5), 9, o)), snapped(travel.Snap(o.Open, image.Pt(290, 280), 9, o))
	want := must(travel.FindRoute[float64](t.Context(), nil, from, to, o))
	for o.MaxMemory = 1000; ; o.MaxMemory += o.MaxMemory / 8 {
		got, err := travel.FindRoute[float64](t.Context(), nil, from, to, o)
		if errors.Is(err, grid.ErrTooLarge) {
			continue
		}
		if err != nil || len(want.Cells) == 0 || !slices.Equal(got.Cells, want.Cells) {
			t.Fatalf("in %d bytes: got %v, %v, and want %v", o.MaxMemory, got.Cells, err, want.Cells)
		}
		return
	}
}

func snapped(cell image.Point, _ bool, err error) []image.Point {
	return []image.Point{must(cell, err)}
}
