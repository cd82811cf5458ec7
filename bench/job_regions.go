package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/region"
)

func init() {
	register(harness.Job{Name: "label", Order: 100, Title: "Label images", Run: runLabel,
		About: "From a mask of bytes to 32-bit labels: `grid.NonZero`, `region.Find` and `Set.Paint`, against the quickest, for each mask, of OpenCV's `connectedComponents` algorithms and connected-components-3d. Gridflood and OpenCV write into a reused image, which the third cannot take. All must find the same regions. The portable path is what runs in a browser, and on ARM but for packing and painting."})
	register(harness.Job{Name: "stats", Order: 110, Title: "Regions with statistics", Run: runStats,
		About: "`region.Find` and `Set.Stats`, against the quickest of OpenCV's `connectedComponentsWithStats` algorithms. Areas, boxes and centroids must agree. Gridflood also measures perimeters; OpenCV also writes a label image, which it cannot leave out."})
	register(harness.Job{Name: "fill", Order: 120, Title: "Filling holes", Run: runFill,
		About: "From bytes to bytes: `grid.NonZero`, `region.FillHoles` and `Mask.Paint`. The peer is the quicker, for each mask, of fill-voids and of OpenCV's `floodFill` from a frame around the image. All three must give the same cells."})
	register(harness.Job{Name: "values", Order: 130, Title: "Same-value regions", Run: runValues,
		About: "`region.FindByValue` and `Set.Paint` on nine classes of land cover, against scikit-image's `measure.label`, which uses one thread and takes no output buffer. The labels must be equal."})
}

func withNeighbours(name string, neighbours int) string {
	return fmt.Sprintf("%s; %d neighbours", name, neighbours)
}

func sized(title string, side int) string { return fmt.Sprintf("%s, %d×%[2]d", title, side) }

func runLabel(r *harness.Run) {
	defer pipInstall(r, openCV, cc3d)()
	const peers = "OpenCV or cc3d"
	table := r.Compare(harness.Comparison{Title: sized("Label image", r.Side), Peer: peers, Target: 5, Worst: 2, Headline: "Label image"})
	narrow := r.Compare(harness.Comparison{Title: "Label image without AVX-512", Peer: peers})
	portable := r.Compare(harness.Comparison{Title: "Label image on the portable path", Peer: peers, Target: 2.5, Worst: 1})
	for name, cells := range regionMasks(r) {
		input, labels := harness.Save(r, cells), grid.New[uint32](cells.Width, cells.Height)
		for neighbours, conn := range neighbourhoods {
			name := withNeighbours(name, neighbours)
			for threads := range r.Threads() {
				peer := r.Python("label_image.py", "label", harness.Args{"mask": input, "neighbours": neighbours})
				theirs := harness.Answer[uint32](r, peer)
				measure := func(table *harness.Comparison) {
					clear(labels.Cells)
					table.Add(name, r.Time(labelling(labels, cells, conn)), peer.Time)
					harness.SameRegions(r, name, labels, theirs)
				}
				measure(table)
				if threads == 1 {
					simd.Narrowly(func() { measure(narrow) })
					r.Portably(func() { measure(portable) })
				}
			}
		}
	}
}

func runStats(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: sized("Regions with statistics", r.Side), Peer: "OpenCV", Target: 9, Worst: 3, Headline: "Regions with statistics"})
	defer pipInstall(r, openCV)()
	for name, cells := range regionMasks(r) {
		input := harness.Save(r, cells)
		for neighbours, conn := range neighbourhoods {
			name := withNeighbours(name, neighbours)
			for range r.Threads() {
				var stats []region.Stats
				ours := r.Time(func() error {
					set, err := region.Find(grid.NonZero(cells), region.Options{Conn: conn})
					if err == nil {
						stats = set.Stats()
					}
					return err
				})
				peer := r.Python("regions.py", "stats", harness.Args{"mask": input, "neighbours": neighbours})
				harness.Close(r, name, statsByBox(stats), harness.Answer[float64](r, peer), 1e-12)
				table.Add(name, ours, peer.Time)
			}
		}
	}
}

// statsByBox has a row for each region, in the order of their boxes: OpenCV
// numbers regions in an order of its own, and no two regions have the same box.
func statsByBox(stats []region.Stats) *grid.Grid[float64] {
	slices.SortFunc(stats, func(a, b region.Stats) int {
		return cmp.Or(a.Box.Min.Y-b.Box.Min.Y, a.Box.Min.X-b.Box.Min.X, a.Box.Dy()-b.Box.Dy(), a.Box.Dx()-b.Box.Dx())
	})
	rows := grid.New[float64](7, len(stats))
	for i, s := range stats {
		copy(rows.Row(i), []float64{float64(s.Box.Min.X), float64(s.Box.Min.Y), float64(s.Box.Dx()), float64(s.Box.Dy()), float64(s.Area), s.Centroid.X, s.Centroid.Y})
	}
	return rows
}

func runFill(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: sized("Filling holes", r.Side), Peer: "OpenCV or fill-voids", Target: 4, Worst: 1.5, Headline: "Filling holes"})
	defer pipInstall(r, openCV)()
	for name, cells := range regionMasks(r) {
		input := harness.Save(r, cells)
		for range r.Threads() {
			filled := grid.New[uint8](cells.Width, cells.Height)
			ours := r.Time(func() error {
				solid, err := region.FillHoles(grid.NonZero(cells), region.Options{})
				if err != nil {
					return err
				}
				return solid.Paint(filled)
			})
			peer := r.Python("regions.py", "fill", harness.Args{"mask": input})
			harness.Same(r, name, filled, harness.Answer[uint8](r, peer))
			table.Add(name, ours, peer.Time)
		}
	}
}

func runValues(r *harness.Run) {
	table := r.Compare(harness.Comparison{Title: sized("Same-value regions", r.Side), Peer: "scikit-image", Target: 4, Headline: "Same-value regions"})
	cells := r.Map(gen.LandCover, gen.Options{Seed: 1})
	input := harness.Save(r, cells)
	for neighbours, conn := range neighbourhoods {
		name := withNeighbours("land cover", neighbours)
		for range r.Threads() {
			labels := grid.New[uint32](cells.Width, cells.Height)
			ours := r.Time(func() error {
				set, err := region.FindByValue(cells, nil, region.Options{Conn: conn})
				if err != nil {
					return err
				}
				return set.Paint(labels)
			})
			peer := r.Python("regions_scientific.py", "by_value", harness.Args{"map": input, "neighbours": neighbours})
			harness.Same(r, name, labels, harness.Answer[uint32](r, peer))
			table.Add(name, ours, peer.Time)
		}
	}
}
