package main

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/mapfile"
)

func init() {
	register(harness.Job{Name: "euclidean", Order: 230, Title: "Euclidean distances", Run: runEuclidean, Packages: []string{"edt"},
		About: "The exact distance from each cell to the nearest zero, as float32, on one thread. The peer is the quicker of the package edt and OpenCV's `distanceTransform` with `DIST_MASK_PRECISE`. edt cannot write into a given array, so every side allocates its result."})
	register(harness.Job{Name: "expand", Order: 231, Title: "Growing labels", Run: runExpand,
		About: "Labels of int32, grown into a new image on one thread, against scikit-image's `expand_labels`. The two must agree, but for cells that are equally near to several labels."})
}

// zeroMasks yields masks by name, whose zeros are the sources.
func zeroMasks(r *harness.Run) iter.Seq2[string, *grid.Grid[uint8]] {
	return func(yield func(string, *grid.Grid[uint8]) bool) {
		for name, cells := range regionMasks(r) {
			if !yield(name, cells) {
				return
			}
		}
		if name := "one zero in 10,000"; r.Wants(name) && !yield(name, r.Map(gen.Noise, gen.Options{Seed: 1, Density: 0.9999})) {
			return
		}
		if name := "one large disc"; r.Wants(name) {
			cells := grid.New[uint8](r.Side, r.Side)
			paintDisc(cells, r.Side/2, r.Side/2, r.Side*9/20, 1)
			yield(name, cells)
		}
	}
}

func paintDisc[T any](g *grid.Grid[T], x0, y0, radius int, value T) {
	for y := max(y0-radius, 0); y < min(y0+radius+1, g.Height); y++ {
		half := int(math.Sqrt(float64(radius*radius - (y-y0)*(y-y0))))
		for x := max(x0-half, 0); x < min(x0+half+1, g.Width); x++ {
			g.Set(x, y, value)
		}
	}
}

func runEuclidean(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: sized("Euclidean distance transform", r.Side), Peer: "edt or OpenCV", Target: 3, Headline: "Euclidean distance transform"})
	r.OneThread(func() {
		for name, cells := range zeroMasks(r) {
			var distances *grid.Grid[float32]
			ours := r.Time(func() error {
				sources := grid.NonZero(cells)
				sources.Invert()
				distances = grid.New[float32](cells.Width, cells.Height)
				return edt.Transform(context.Background(), sources, distances, edt.Options{})
			})
			peer := r.Python("euclidean.py", "transform", harness.Args{"mask": harness.Save(r, cells)})
			harness.Close(r, name, distances, harness.Answer[float32](r, peer), 1e-4)
			table.Add(name, ours, peer.Time)
		}
	})
}

func runExpand(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: sized("Growing labels", r.Side), Peer: "scikit-image", Target: 10})
	r.OneThread(func() {
		for _, c := range []struct{ cellsEach, radius, distance int }{{2000, 10, 5}, {2000, 10, 50}, {200, 3, 3}, {100_000, 40, 500}} {
			count := r.Side*r.Side/c.cellsEach + 1
			name := fmt.Sprintf("%d discs of radius %d, by %d", count, c.radius, c.distance)
			if !r.Wants(name) {
				continue
			}
			labels, rng := grid.New[int32](r.Side, r.Side), rand.New(rand.NewPCG(1, 1))
			for label := range int32(count) {
				paintDisc(labels, rng.IntN(r.Side), rng.IntN(r.Side), c.radius, label+1)
			}
			var grown *grid.Grid[int32]
			ours := r.Time(func() error {
				grown = grid.New[int32](r.Side, r.Side)
				copy(grown.Cells, labels.Cells)
				return edt.Spread(context.Background(), labelled(r, labels), grown, nil, edt.Options{Max: new(float64(c.distance))})
			})
			peer := r.Python("euclidean.py", "expand", harness.Args{"labels": harness.Save(r, labels), "distance": c.distance})
			theirs := harness.Answer[int32](r, peer)
			settleTies(r, labels, theirs)
			harness.Same(r, name, grown, theirs)
			table.Add(name, ours, peer.Time)
		}
	})
}

// settleTies gives a grown cell the least of the labels nearest to it, if its own lies among them.
func settleTies(r *harness.Run, labels, grown *grid.Grid[int32]) {
	least, greatest := grid.New[int32](labels.Width, labels.Height), grid.New[int32](labels.Width, labels.Height)
	for i, label := range labels.Cells {
		least.Cells[i], greatest.Cells[i] = label, -label
	}
	for _, g := range []*grid.Grid[int32]{least, greatest} {
		r.Check(edt.Spread(context.Background(), labelled(r, labels), g, nil, edt.Options{}))
	}
	for i, label := range grown.Cells {
		if label > least.Cells[i] && label <= -greatest.Cells[i] {
			grown.Cells[i] = least.Cells[i]
		}
	}
}

func labelled(r *harness.Run, labels *grid.Grid[int32]) *grid.Mask {
	m, err := mapfile.FromGrid(labels, nil)
	r.Check(err)
	cells, err := m.DefaultSelector().Mask(nil, m)
	r.Check(err)
	return cells
}
