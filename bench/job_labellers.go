package main

import (
	"runtime/debug"

	"codeberg.org/anaseto/gruid"
	"codeberg.org/anaseto/gruid/paths"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
)

func init() {
	register(harness.Job{Name: "labellers", Order: 140, Title: "Label images in SciPy and in Go", Run: runLabellers,
		About: "The label image with 4 neighbours, against SciPy's `ndimage.label` and against `CCMapAll` of the Go library gruid. Both use one thread and reused buffers, and must give Gridflood's labels."})
}

func runLabellers(r *harness.Run) {
	sciPy := r.Compare(harness.Comparison{Title: sized("SciPy", r.Side), Peer: "SciPy"})
	inGo := r.Compare(harness.Comparison{Title: sized("gruid", r.Side), Peer: "gruid"})
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "codeberg.org/anaseto/gruid" {
				r.Version("gruid", module.Version)
			}
		}
	}
	r.OneThread(func() {
		for name, cells := range regionMasks(r) {
			labels := grid.New[uint32](cells.Width, cells.Height)
			ours := r.Time(labelling(labels, cells, grid.Four))

			peer := r.Python("regions_scientific.py", "label", harness.Args{"mask": harness.Save(r, cells)})
			harness.Same(r, name, labels, harness.Answer[uint32](r, peer))
			sciPy.Add(name, ours, peer.Time)

			components, walker := paths.NewPathRange(gruid.NewRange(0, 0, cells.Width, cells.Height)), &maskWalker{cells: cells}
			inGo.Add(name, ours, r.Time(func() error {
				components.CCMapAll(walker)
				return nil
			}))
			harness.SameRegions(r, name, labels, walker.labels(components))
		}
	})
}

// maskWalker is a mask as gruid's paths.Pather.
type maskWalker struct {
	cells *grid.Grid[uint8]
	found [4]gruid.Point
}

func (w *maskWalker) holds(p gruid.Point) bool {
	return uint(p.X) < uint(w.cells.Width) && uint(p.Y) < uint(w.cells.Height) && w.cells.Cells[p.Y*w.cells.Stride+p.X] != 0
}

func (w *maskWalker) Neighbors(p gruid.Point) []gruid.Point {
	if !w.holds(p) {
		return nil
	}
	found := w.found[:0]
	for _, q := range [...]gruid.Point{p.Shift(0, -1), p.Shift(0, 1), p.Shift(-1, 0), p.Shift(1, 0)} {
		if w.holds(q) {
			found = append(found, q)
		}
	}
	return found
}

// labels leaves out the background, each cell of which gruid numbers too.
func (w *maskWalker) labels(components *paths.PathRange) *grid.Grid[uint32] {
	labels := grid.New[uint32](w.cells.Width, w.cells.Height)
	for y := range labels.Height {
		for x := range labels.Width {
			if p := (gruid.Point{X: x, Y: y}); w.holds(p) {
				labels.Set(x, y, uint32(components.CCMapAt(p)+1))
			}
		}
	}
	return labels
}
