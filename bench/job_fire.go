package main

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "fire", Order: 500, Title: "The fire problem", Run: runFire,
		About: "`gridflood solve fire` on 1000×1000, the whole process, against a C++ (-O2) entry with one queue and one read that stops as soon as it knows the answer. " +
			"Each map is walled in but for one door. The person is far from it, and three fires are farther still. Both must print the same."})
}

const fireSide = 1000

func runFire(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: "`solve fire`, the whole process", Peer: "C++ queue", Target: 1.5, Worst: 1, Headline: "The fire problem, the whole process"})
	ours, peer := harness.Command{Path: r.Gridflood(), Args: []string{"solve", "fire"}}, harness.Command{Path: r.BuildCPP("fire.cpp")}
	compare := func(name string, input []byte) (us, them harness.Process) {
		ours.Stdin = r.WriteFile("fire.in", input)
		peer.Stdin = ours.Stdin
		if us, them = r.TimeProcess(ours), r.TimeProcess(peer); !bytes.Equal(us.Stdout, them.Stdout) {
			r.Failf("%s: the answer is %q, but the peer's is %q", name, us.Stdout, them.Stdout)
		}
		return us, them
	}
	run := func(name string, cells *grid.Grid[uint8]) {
		if r.Wants(name) {
			us, them := compare(name, fireInput(r, cells))
			table.Add(name, us.Time, them.Time)
		}
	}
	r.OneThread(func() {
		for _, kind := range stepMaps {
			run(kind.Name, r.Map(kind, gen.Options{Width: fireSide, Height: fireSide, Seed: 1}))
		}
		run("one corridor", serpentine(fireSide))
		us, them := compare("one cell", []byte("1 1\nJ\n"))
		r.Note("Starting and ending the process, as timed on a map of one cell, takes %s of Gridflood's time and %s of the peer's.",
			harness.Duration(us.Time), harness.Duration(them.Time))
	})
}

// serpentine returns one corridor that winds through a whole map.
func serpentine(side int) *grid.Grid[uint8] {
	cells := grid.New[uint8](side, side)
	for y := 1; y < side-1; y++ {
		for x := 1; x < side-1; x++ {
			if y%2 == 1 || x == 1 && y%4 == 0 || x == side-2 && y%4 == 2 {
				cells.Set(x, y, 1)
			}
		}
	}
	return cells
}

// fireInput walls a map in, and makes a judge's input of it.
func fireInput(r *harness.Run, cells *grid.Grid[uint8]) []byte {
	for i := range fireSide {
		for _, p := range []image.Point{{i, 0}, {0, i}, {i, fireSide - 1}, {fireSide - 1, i}} {
			cells.Set(p.X, p.Y, 0)
		}
	}
	steps := digDoor(r, cells)
	text := make([]byte, len(steps))
	for i, open := range cells.Cells {
		text[i] = "#."[open]
	}
	personSteps := slices.Max(steps) * 3 / 4
	text[slices.Index(steps, personSteps)] = 'J'
	for rng, fires := rand.New(rand.NewPCG(1, 1)), 0; fires < 3; {
		if i := rng.IntN(len(steps)); steps[i] > personSteps {
			text[i], fires = 'F', fires+1
		}
	}
	input := fmt.Appendf(nil, "%d %[1]d\n", fireSide)
	for row := range slices.Chunk(text, fireSide) {
		input = append(append(input, row...), '\n')
	}
	return input
}

// digDoor digs down from the top until it is joined to a quarter of the map, and
// returns each cell's steps from the door.
func digDoor(r *harness.Run, cells *grid.Grid[uint8]) []int32 {
	for y := range fireSide - 1 {
		cells.Set(1, y, 1)
		field, err := travel.Steps(grid.NonZero(cells), []image.Point{{1, 0}}, travel.Options{})
		r.Check(err)
		steps := field.Grid().Cells
		if reached := slices.DeleteFunc(slices.Clone(steps), func(n int32) bool { return n < 0 }); len(reached) >= len(steps)/4 {
			return steps
		}
	}
	r.Failf("no door reaches a quarter of the map")
	return nil
}
