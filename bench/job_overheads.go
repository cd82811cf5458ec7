package main

import (
	"fmt"
	"math"
	"math/bits"
	"time"
	"unsafe"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/region"
)

func init() {
	register(harness.Job{Name: "small", Order: 150, Title: "Small maps", Run: runSmall,
		About: "The label image with 8 neighbours, on maps where set-up and threads could cost more than they give. The peers' times include their call from Python."})
	register(harness.Job{Name: "memory", Order: 160, Title: "Memory for regions", Run: runMemory,
		About: "Finding the regions of a mask of bytes with 4 neighbours, without a label image. The input is not counted. Gridflood needs one bit for each cell, and the rest follows the runs, which are the unbroken stretches of cells in a row. OpenCV always writes labels, so its peak includes them."})
	register(harness.Job{Name: "growth", Order: 170, Title: "The floor, and larger maps", Run: runGrowth,
		About: "The label image with 4 neighbours, on all cores. The floor is to read each input byte and write each output byte once, with Go's `copy` and `clear` on one core. The larger map has ten times the cells, so a growth of 10× is linear."})
}

func runSmall(r *harness.Run) {
	defer pipInstall(r, openCV, cc3d)()
	for i, side := range []int{64, 512} {
		table := r.Compare(harness.Comparison{Title: sized("Label image", side), Peer: "OpenCV or cc3d", Target: []float64{1.5, 0}[i]})
		for _, m := range []maskRecipe{{"noise, grain 1", gen.Noise, 1}, {"blobs", gen.Blobs, side / 8}, {"maze", gen.Maze, 0}} {
			if !r.Wants(m.name) {
				continue
			}
			cells, labels := m.make(r, side), grid.New[uint32](side, side)
			for range r.Threads() {
				ours := r.Time(labelling(labels, cells, grid.Eight))
				peer := r.Python("label_image.py", "label", harness.Args{"mask": harness.Save(r, cells), "neighbours": 8})
				harness.SameRegions(r, m.name, labels, harness.Answer[uint32](r, peer))
				table.Add(m.name, ours, peer.Time)
			}
		}
	}
}

func runMemory(r *harness.Run) {
	table := r.Table(sized("Regions without labels", r.Side), "Mask", "Runs", "Allocated", "The bits", "The rest, per run", "Peak", "OpenCV's peak")
	const wordsPerRun = 4
	worst := 0.0
	for name, cells := range regionMasks(r) {
		find := func() error {
			_, err := region.Find(grid.NonZero(cells), region.Options{})
			return err
		}
		allocated, runs := r.Allocated(find), runsOf(grid.NonZero(cells))
		maskBytes := int64(cells.Width) * int64(cells.Height) / 8
		perRun := float64(allocated-maskBytes) / float64(runs)
		worst = max(worst, perRun)
		peer := r.Python("regions.py", "label_once", harness.Args{"mask": harness.Save(r, cells)})
		table.Row(name, runs, harness.Bytes(allocated), harness.Bytes(maskBytes), fmt.Sprintf("%.1f B", perRun), harness.Bytes(r.Peak(find)), harness.Bytes(peer.Growth))
	}
	r.Target("Memory for regions, beyond one bit a cell", fmt.Sprintf("at most %d words a run", wordsPerRun), fmt.Sprintf("at worst %.1f bytes a run", worst), worst <= 8*wordsPerRun)
}

func runsOf(m *grid.Mask) (runs int) {
	for y := range m.Height() {
		var carry uint64
		for _, word := range m.Row(y) {
			runs += bits.OnesCount64(word &^ (word<<1 | carry))
			carry = word >> 63
		}
	}
	return runs
}

func runGrowth(r *harness.Run) {
	larger := int(math.Round(float64(r.Side) * math.Sqrt(10)))
	table := r.Table("", "Mask", sized("Labels", r.Side), "Copying", "Labels ÷ copying", sized("Labels", larger), "Growth")
	labels, moreLabels := grid.New[uint32](r.Side, r.Side), grid.New[uint32](larger, larger)
	for _, m := range maskRecipes() {
		if !r.Wants(m.name) {
			continue
		}
		cells := m.make(r, r.Side)
		usual, floor := r.Time(labelling(labels, cells, grid.Four)), timeCopying(r, labels, cells)
		grown := r.Time(labelling(moreLabels, m.make(r, larger), grid.Four))
		table.Row(m.name, usual, floor, harness.Times(harness.Ratio(usual, floor)), grown, harness.Times(harness.Ratio(grown, usual)))
	}
}

func timeCopying(r *harness.Run, labels *grid.Grid[uint32], cells *grid.Grid[uint8]) time.Duration {
	output := unsafe.Slice((*byte)(unsafe.Pointer(&labels.Cells[0])), 4*len(labels.Cells))
	return r.Time(func() error {
		clear(output[copy(output, cells.Cells):])
		return nil
	})
}
