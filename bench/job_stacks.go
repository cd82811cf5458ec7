package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/volume"
)

func init() {
	register(harness.Job{Name: "stacks", Order: 660, Title: "Volumes larger than memory", Run: runStacks,
		About: "The whole `gridflood` process, run once on all cores with no `--max-memory`. The mask is a block of 64 slices of hollow balls, many of which touch, repeated with an empty slice between. Noise, of which 30% is set, shows a hard case on fewer slices. `regions --volume --summary` gets it as a .npy through a pipe, fed from memory on the same cores. `fill --volume -o` reads it from a Deflate TIFF stack, and writes another. Counts and areas must be those of one block in memory, times the blocks."})
}

func runStacks(r *harness.Run) {
	const blockDepth, noiseDepth, most = 64, 8, 256e6
	side := max(r.Scale(2048), blockDepth) / blockDepth * blockDepth
	table := r.Table("", "Command", "Mask", "Size", "Found", "Time", "Million cells a second", "Peak memory")
	report := func(command string, s repeatedBlock, found int, p harness.Process) {
		depth := s.depth * s.times
		size := fmt.Sprintf("%d×%[1]d×%d", side, depth)
		table.Row(command, s.name, size, found, p.Time, fmt.Sprintf("%.0f", millionsPerSecond(side, side*depth, p.Time)), harness.Bytes(p.Peak))
		if depth == side {
			r.Target("`"+command+"` of "+size+", memory", "under "+harness.Bytes(most), harness.Bytes(p.Peak), p.Peak < most)
		}
	}

	balls := repeatedBlock{"balls", hollowBalls(side, blockDepth), blockDepth, side / blockDepth}
	for _, s := range []repeatedBlock{balls, {"noise", noisySlices(side, noiseDepth), noiseDepth, 4}} {
		if !r.Wants("regions " + s.name) {
			continue
		}
		cells, count, err := volume.Select(r.Context(), s.block(), volume.Options{})
		r.Check(err)
		p := r.Exec(harness.Command{Path: r.Gridflood(), Args: []string{"regions", "-", "--volume", "--summary", "--json"}, Feed: func(pipe *os.File) error {
			return s.write(func(h *mapfile.Header) (*mapfile.Writer, error) {
				return mapfile.NewWriter(pipe, "npy", h, nil, mapfile.Options{})
			})
		}})
		checkTotals(r, p.Stdout, s.times*count, int64(s.times)*cells.Count())
		report("regions", s, s.times*count, p)
	}
	if r.Wants("fill balls") {
		filled, err := volume.FillHoles(r.Context(), balls.block(), volume.Options{})
		r.Check(err)
		path, times := r.Path("balls.tif"), int64(balls.times)
		r.Check(balls.write(func(h *mapfile.Header) (*mapfile.Writer, error) {
			return mapfile.Create(path, h, nil, mapfile.Options{})
		}))
		p := r.Exec(harness.Command{Path: r.Gridflood(), Args: []string{"fill", path, "--volume", "--with", "1", "--csv", "-o", r.Path("filled.tif")}})
		if want := fmt.Sprintf("holes,filled\n%d,%d\n", times*filled.Regions, times*filled.Cells); string(p.Stdout) != want {
			r.Failf("streamed: %q; in memory: %q", p.Stdout, want)
		}
		report("fill", balls, int(times*filled.Regions), p)
	}
}

// repeatedBlock is a volume made of one block of slices, so many times.
type repeatedBlock struct {
	name         string
	cells        *grid.Grid[uint8]
	depth, times int
}

func (s repeatedBlock) block() volume.Volume {
	return volume.Volume{Depth: s.depth, Mask: grid.NonZero(s.cells)}
}

func (s repeatedBlock) write(create func(*mapfile.Header) (*mapfile.Writer, error)) error {
	header := mapfile.HeaderOf[uint8](s.cells.Width, s.cells.Height*s.times, nil)
	block, err := mapfile.FromGrid(s.cells, nil)
	if err := cmp.Or(err, header.SetDepth(s.depth*s.times)); err != nil {
		return err
	}
	w, err := create(header)
	for i := 0; i < s.times && err == nil; i++ {
		err = w.Write(block)
	}
	if err != nil {
		return err
	}
	return w.Commit()
}

// noisySlices returns slices of which the last is empty. Near this density a slice has
// the most regions.
func noisySlices(side, depth int) *grid.Grid[uint8] {
	cells, rng := grid.New[uint8](side, side*depth), rand.New(rand.NewPCG(1, 1))
	for i := range side * side * (depth - 1) {
		if rng.Float32() < 0.3 {
			cells.Cells[i] = 1
		}
	}
	return cells
}

// hollowBalls returns slices of which the first and the last are empty. Balls keep off
// the sides too, so that no cavity lies between two blocks.
func hollowBalls(side, depth int) *grid.Grid[uint8] {
	const cellsPerBall, wall = 20_000, 3
	cells, rng := grid.New[uint8](side, side*depth), rand.New(rand.NewPCG(1, 1))
	for range side * side * depth / cellsPerBall {
		radius := 5 + rng.IntN(10)
		within := func(length int) int { return radius + 1 + rng.IntN(length-2*radius-2) }
		x, y, z := within(side), within(side), within(depth)
		for dz := -radius; dz <= radius; dz++ {
			for dy := -radius; dy <= radius; dy++ {
				for dx := -radius; dx <= radius; dx++ {
					if from := math.Sqrt(float64(dx*dx + dy*dy + dz*dz)); from <= float64(radius) && from > float64(radius-wall) {
						cells.Set(x+dx, (z+dz)*side+y+dy, 1)
					}
				}
			}
		}
	}
	return cells
}
