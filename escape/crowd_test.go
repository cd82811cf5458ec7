package escape_test

import (
	"context"
	"errors"
	"image"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/testmaps"
)

func TestASecondSearchServesDetours(t *testing.T) {
	second := 0
	for seed := range uint64(3) {
		rng := rand.New(rand.NewPCG(seed, 8))
		open, o, _ := detour(280+rng.IntN(40), 0, false)
		for range pick(rng, 0, 0, 30) {
			open.Set(rng.IntN(open.Width()/2), rng.IntN(open.Height()), false)
		}
		o.Pace, o.Delay, o.Moves.Diagonal = pick(rng, 3.9, 4, 4.3), pick(rng, 0, 0.1, -2), pick(rng, 0, 0, 1.43)
		if stages := compareWithFields(t, open, o, openCells(open, seed, 400)); stages["ways in reach"] && !stages["ways out"] {
			second++
		}
	}
	if second < 2 {
		t.Errorf("only %d crowds were served by a second search", second)
	}
}

// From a limit that nothing fits to one that all does, a race gives a MemoryError
// or the right answer, and the answer wherever its estimate fits.
func TestMemoryLimitChangesNoAnswer(t *testing.T) {
	type race struct {
		open   *grid.Mask
		o      escape.Options
		people []image.Point
	}
	races := map[string]race{}
	for name, costs := range map[string]bool{"detour": false, "costs": true} {
		open, o, people := detour(110, 60, costs)
		races[name] = race{open, o, people}
	}
	maze := grid.NonZero(must(gen.Maze.Make(gen.Options{Width: 101, Height: 101, Seed: 1})))
	races["maze"] = race{maze, escape.Options{Exits: maskOf(maze, openCells(maze, 1, 1))}, openCells(maze, 2, 2000)}
	for name, size := range map[string]image.Point{"column": {1, 30000}, "row": {30000, 1}, "strip": {3, 10000}} {
		open := testmaps.MaskOf(size.X, size.Y, func(_, _ int) bool { return true })
		o := escape.Options{Hazard: maskOf(open, []image.Point{{}}), Pace: 2}
		races[name+" to the border"] = race{open, o, openCells(open, 1, 20)}
		o.Exits = maskOf(open, []image.Point{size.Sub(image.Pt(1, 1))})
		races[name] = race{open, o, openCells(open, 1, 20)}
		o.Pace = 1.5
		races[name+" by cells"] = race{open, o, openCells(open, 1, 20)}
		o.Exits = nil
		races[name+" by cells to the border"] = race{open, o, openCells(open, 1, 20)}
	}
	for name, r := range races {
		r.o.Moves.Workers = 3
		want := must(must(escape.NewRace(r.open, r.o)).Quickest(t.Context(), r.people))
		estimate := escape.RaceBytes(r.open.Width(), r.open.Height(), len(r.people))
		enough := estimate
		if r.o.Costs != nil { // Everybody searches for a long detour.
			enough *= 2
		}
		for _, limit := range []int64{1, estimate / 30, estimate / 4, estimate, 2 * estimate} {
			r.o.Moves.MaxMemory = limit
			time, err := escape.Time(t.Context(), r.open, r.people[0], r.o)
			if err != nil && !isMemoryError(err) || err == nil && !near(time, want[0].Time) {
				t.Errorf("%s in %d bytes: the time is %v (%v), want %v", name, limit, time, err, want[0].Time)
			}
			got, err := quickest(t.Context(), r.open, r.o, r.people)
			if err != nil && (!isMemoryError(err) || limit >= enough) || err == nil && limit < estimate {
				t.Errorf("%s in %d bytes, of an estimated %d: %v", name, limit, estimate, err)
			}
			for i := range got {
				if !near(got[i].Time, want[i].Time) || !near(got[i].Margin, want[i].Margin) {
					t.Fatalf("%s in %d bytes: person %d fares otherwise", name, limit, i)
				}
			}
		}
		r.o.Moves.MaxMemory = escape.RaceBytes(r.open.Width(), r.open.Height(), 0)
		if _, err := must(escape.NewRace(r.open, r.o)).Margins(t.Context()); err != nil {
			t.Errorf("%s, margins: %v", name, err)
		}
	}
}

func quickest(ctx context.Context, open *grid.Mask, o escape.Options, people []image.Point) ([]escape.Route, error) {
	race, err := escape.NewRace(open, o)
	if err != nil {
		return nil, err
	}
	return race.Quickest(ctx, people)
}

func isMemoryError(err error) bool { return errors.As(err, new(*grid.MemoryError)) }

// BenchmarkRoutesInAMaze reports the memory that a crowd's long routes hold.
func BenchmarkRoutesInAMaze(b *testing.B) {
	maze := grid.NonZero(must(gen.Maze.Make(gen.Options{Width: 317, Height: 317, Seed: 1})))
	o, people := escape.Options{Exits: maskOf(maze, openCells(maze, 1, 1))}, openCells(maze, 2, 10000)
	for b.Loop() {
		routes := must(quickest(b.Context(), maze, o, people))
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		b.ReportMetric(float64(stats.HeapAlloc)/1e6, "MB-held")
		runtime.KeepAlive(routes)
	}
}
