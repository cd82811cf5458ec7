package escape_test

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

func TestTimeOnDrawnMaps(t *testing.T) {
	for _, c := range []struct {
		name, drawing string
		want          float64
	}{
		{"the judge's example", "####/#JF#/#..#/#..#", 3},
		{"a tie is lost", "###/#J#/#.F/###", inf},
		{"a tie at the exit", "#.F/#J#/###", inf},
		{"a start on the border", "JF", 1},
		{"one cell", "J", 1},
		{"no fire", "#####/#J.../#####", 4},
		{"a fire that is walled in", "#####/F#J../#####", 3},
		{"the nearer exit burns", "F######/..J..../#######", 5},
		{"sealed in", "###/#J#/###", inf},
	} {
		at := strings.Index(strings.ReplaceAll(c.drawing, "/", ""), "J")
		open := testmaps.Mask(c.drawing, ".JF")
		o := escape.Options{Hazard: testmaps.Mask(c.drawing, "F")}
		if got := must(escape.Time(t.Context(), open, image.Pt(at%open.Width(), at/open.Width()), o)); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func row(values ...float64) *grid.Grid[float64] {
	return &grid.Grid[float64]{Cells: values, Width: len(values), Height: 1, Stride: len(values)}
}

// 0.1 + 0.7 is below 0.8 in floating point.
func TestRoundingDoesNotWinATie(t *testing.T) {
	race := must(escape.NewRace(testmaps.Mask("...", "."), escape.Options{
		Moves: travel.Options{Rule: travel.Enter}, Costs: row(1, 0.1, 0.7),
		Arrival: row(9, 9, 0.8), Exits: testmaps.Mask("..E", "E"),
	}))
	if r := must(race.Quickest(t.Context(), []image.Point{{}}))[0]; r.Found || r.Margin != 0 {
		t.Errorf("found %v with margin %v, want a margin of 0", r.Found, r.Margin)
	}
}

// Both exits are 0.3 away, though 0.1 + 0.2 rounds higher.
func TestRoundingDoesNotHideTheSaferOfEqualRoutes(t *testing.T) {
	for _, arrival := range []*grid.Grid[float64]{row(9, 9, 9, 5), row(5, 9, 9, 9)} {
		race := must(escape.NewRace(testmaps.Mask("....", "."), escape.Options{
			Moves: travel.Options{Rule: travel.Enter}, Costs: row(0.2, 0.1, 1, 0.3),
			Arrival: arrival, Exits: testmaps.Mask("E..E", "E"),
		}))
		if r := must(race.Quickest(t.Context(), []image.Point{{2, 0}}))[0]; !near(r.Margin, 8.7) {
			t.Errorf("with the arrivals %v, the margin is %v, want 8.7", arrival.Cells, r.Margin)
		}
	}
}

// Beside a last step of 1e12, the exit field's rounding errors are as large as the
// other steps, and A* by it finds no safe route. A plain search must take over.
func TestRoundingInTheExitFieldTrapsNobody(t *testing.T) {
	twoRows := func(cells ...float64) *grid.Grid[float64] {
		return &grid.Grid[float64]{Cells: cells, Width: 4, Height: 2, Stride: 4}
	}
	race := must(escape.NewRace(testmaps.Mask("..../....", "."), escape.Options{
		Moves: travel.Options{Rule: travel.Enter}, Exits: testmaps.Mask("...E/....", "E"),
		Costs:   twoRows(0.1, 1e6, 1, 1e12, 0.1, 0.1, 0.2, 1),
		Arrival: twoRows(1e17, 2, 1, 1e17, 1e12, inf, 1, inf),
	}))
	r := must(race.Safest(t.Context(), []image.Point{{}}))[0]
	if want := []image.Point{{0, 0}, {0, 1}, {1, 1}, {2, 1}, {3, 1}, {3, 0}}; !near(r.Margin, 0.6) || !slices.Equal(r.Path(), want) {
		t.Errorf("got %v with margin %v, want %v with 0.6", r.Path(), r.Margin, want)
	}
}

func TestCostsAreTakenAsTravelTakesThem(t *testing.T) {
	time, err := escape.Time(t.Context(), testmaps.Mask("..", "."), image.Point{}, escape.Options{Costs: row(1e250, 1e250), Exits: testmaps.Mask(".E", "E")})
	if time != 1e250 {
		t.Errorf("got %v (%v), want 1e250", time, err)
	}
}

// Simulators often write the greatest float32 for "never".
func TestHugeArrivalsCostNoDigits(t *testing.T) {
	race := must(escape.NewRace(testmaps.Mask(".....", "."), escape.Options{
		Arrival: row(math.MaxFloat32, 1e20, 3.25, 50, 50), Exits: testmaps.Mask("E....", "E"),
	}))
	want := []float64{math.MaxFloat32, 1e20, 3.25, 2.25, 1.25}
	if got := must(race.Margins(t.Context())).Cells; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFreeGroundIsCrossedStraight(t *testing.T) {
	race := must(escape.NewRace(testmaps.Mask(".../.../...", "."), escape.Options{
		Moves: travel.Options{Conn: grid.Eight}, Costs: grid.New[float64](3, 3), Exits: testmaps.Mask(".../..E/...", "E"),
	}))
	r := must(race.Quickest(t.Context(), []image.Point{{0, 1}}))[0]
	if want := []image.Point{{0, 1}, {1, 1}, {2, 1}}; r.Time != 0 || !slices.Equal(r.Path(), want) {
		t.Errorf("got %v in %v, want %v in 0", r.Path(), r.Time, want)
	}
}

func TestEmptyMaps(t *testing.T) {
	for _, open := range []*grid.Mask{grid.NewMask(0, 4), grid.NewMask(4, 0)} {
		for _, pace := range []float64{1, 1.5} {
			race := must(escape.NewRace(open, escape.Options{Pace: pace}))
			if len(must(race.Margins(t.Context())).Cells) != 0 || len(must(race.Safest(t.Context(), nil))) != 0 {
				t.Error("an empty map has cells or routes")
			}
		}
	}
}

func TestBadArguments(t *testing.T) {
	open, wall := testmaps.Mask("..#", "."), testmaps.Mask("..#", "#")
	for want, c := range map[string]struct {
		from image.Point
		escape.Options
	}{
		"person at 2,0 is on a closed cell":   {from: image.Pt(2, 0)},
		"person at 0,-1 is off the map":       {from: image.Pt(0, -1)},
		"person at 0,0 is on a closed cell":   {Options: escape.Options{Costs: row(inf, 1, 1)}},
		"hazard at 2,0 is on a closed cell":   {Options: escape.Options{Hazard: wall}},
		"exit at 2,0 is on a closed cell":     {Options: escape.Options{Exits: wall}},
		"3×1 but the mask of exits is 2×2":    {Options: escape.Options{Exits: grid.NewMask(2, 2)}},
		"3×1 but the grid of costs is 1×1":    {Options: escape.Options{Costs: row(1)}},
		"cell 1,0 has a negative cost":        {Options: escape.Options{Costs: row(1, -1, 1)}},
		"a sum could overflow":                {Options: escape.Options{Costs: row(1, 1e308, 1)}},
		"cell 1,0 has an arrival time, -Inf,": {Options: escape.Options{Arrival: row(1, -inf, 1)}},
		"cannot be combined":                  {Options: escape.Options{Arrival: row(1, 1, 1), Delay: 1}},
		"pace, -1,":                           {Options: escape.Options{Pace: -1}},
		"delay, NaN,":                         {Options: escape.Options{Delay: math.NaN()}},
		"rule 7":                              {Options: escape.Options{Moves: travel.Options{Rule: 7}}},
	} {
		if _, err := escape.Time(t.Context(), open, c.from, c.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
	if _, err := escape.NewRace(nil, escape.Options{}); err == nil {
		t.Error("a nil mask is accepted")
	}
	var zero escape.Race
	_, quickest := zero.Quickest(t.Context(), []image.Point{{}})
	_, safest := zero.Safest(t.Context(), nil)
	_, margins := zero.Margins(t.Context())
	_, arrival := zero.Arrival(t.Context())
	if quickest == nil || safest == nil || margins == nil || arrival == nil {
		t.Errorf("a zero Race gives the errors %v, %v, %v and %v", quickest, safest, margins, arrival)
	}
}

// crowdedHall is an open map whose nearer exit is too near the hazard for many.
func crowdedHall(side, people int) (*grid.Mask, escape.Options, []image.Point) {
	open := grid.NewMask(side, side)
	open.Invert()
	o := escape.Options{Hazard: grid.NewMask(side, side), Exits: grid.NewMask(side, side), Pace: 2}
	o.Hazard.Set(side/8, side/3, true)
	o.Exits.Set(0, side/3, true)
	o.Exits.Set(side-1, side/2, true)
	crowd := make([]image.Point, people)
	for i := range crowd {
		crowd[i] = image.Pt(i*7919%side, i*side/people)
	}
	return open, o, crowd
}

func TestEveryStageCanBeCancelledAndTriedAgain(t *testing.T) {
	open, o, crowd := crowdedHall(120, 3000)
	o.Moves.Workers = 1
	testCancelling(t, open, o, crowd, "hazard", "margins", "trade-offs", "routes")
	testCancelling(t, open, withCostsOfOne(open, o), crowd, "hazard", "margins", "ways out", "ways in reach", "routes")
}

func testCancelling(t *testing.T, open *grid.Mask, o escape.Options, crowd []image.Point, stages ...string) {
	want := must(must(escape.NewRace(open, o)).Quickest(t.Context(), crowd))
	for _, stage := range stages {
		ctx, cancel := context.WithCancel(t.Context())
		o.Progress = func(now string, done, total int) {
			if done < 0 || done > total {
				t.Errorf("%s has done %d of %d", now, done, total)
			}
			if now == stage {
				cancel()
			}
		}
		race := must(escape.NewRace(open, o))
		if _, err := race.Quickest(ctx, crowd); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling in %q gave the error %v", stage, err)
		}
		for i, got := range must(race.Quickest(t.Context(), crowd)) {
			if !slices.Equal(got.Path(), want[i].Path()) {
				t.Fatalf("after cancelling in %q, person %d takes another route", stage, i)
			}
		}
		if _, err := escape.Time(ctx, open, crowd[5], escape.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("Time gave the error %v", err)
		}
		cancel()
	}
}

func TestRoutesDoNotDependOnWorkers(t *testing.T) {
	open, o, crowd := crowdedHall(90, 400)
	for _, o := range []escape.Options{o, withCostsOfOne(open, o)} {
		var routes [2][]escape.Route
		for i, workers := range []int{1, 5} {
			o.Moves = travel.Options{Conn: grid.Eight, Workers: workers}
			routes[i] = must(must(escape.NewRace(open, o)).Quickest(t.Context(), crowd))
		}
		for i := range crowd {
			if !slices.Equal(routes[0][i].Path(), routes[1][i].Path()) {
				t.Fatalf("person %d takes another route", i)
			}
		}
	}
}
