package main

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/region"
)

func init() {
	register(harness.Job{Name: "shapes", Order: 150, Title: "Shapes of labels", Run: runShapes,
		About: "`region.FindByValue` with `Options.Labels`, and `Set.Shapes`, on a 32-bit label image of ellipses that may overlap, against scikit-image's `regionprops_table` for the same eight properties. Both use one thread, and must agree to six digits."})
	register(harness.Job{Name: "contacts", Order: 151, Title: "Contacts between labels", Run: runContacts, Packages: []string{"pip"},
		About: "`region.LabelContacts` on 32-bit labels, against `contacts` of connected-components-3d, on whichever of the array and its transpose is quicker. Both use one thread, and must find the same pairs and sides. Gridflood's answer is a sorted slice, and the peer's a Python dict."})
}

// nuclei returns so many ellipses, with half axes of 8 to 18 cells, as labels in no order.
func nuclei(side, count int) *grid.Grid[uint32] {
	labels, rng := grid.New[uint32](side, side), rand.New(rand.NewPCG(1, 1))
	across := int(math.Ceil(math.Sqrt(float64(count))))
	pitch := float64(side) / float64(across)
	for i, place := range rng.Perm(across * across)[:count] {
		x0, y0 := (float64(place%across)+0.1+0.8*rng.Float64())*pitch, (float64(place/across)+0.1+0.8*rng.Float64())*pitch
		long, short := 12+6*rng.Float64(), 8+4*rng.Float64()
		sin, cos := math.Sincos(math.Pi * rng.Float64())
		box := image.Rect(-19, -19, 20, 20).Add(image.Pt(int(x0), int(y0))).Intersect(labels.Bounds())
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if dx, dy := float64(x)-x0, float64(y)-y0; math.Hypot((dx*cos+dy*sin)/long, (dy*cos-dx*sin)/short) < 1 {
					labels.Set(x, y, uint32(i+1))
				}
			}
		}
	}
	return labels
}

func runShapes(r *harness.Run) {
	side := r.Side / 2
	table := r.Compare(harness.Comparison{Title: sized("Shapes", side), Peer: "scikit-image", Target: 20, Headline: "Shapes of 2,000 nuclei"})
	labels := nuclei(side, 2000*side/2048*side/2048)
	r.OneThread(func() {
		var ids []uint32
		var shapes []region.Shape
		ours := r.Time(func() error {
			set, err := region.FindByValue(labels, nil, region.Options{Labels: true})
			if err == nil {
				ids, shapes = set.Values().([]uint32), set.Shapes(1, 1)
			}
			return err
		})
		rows := grid.New[float64](9, len(shapes))
		for i, s := range shapes {
			copy(rows.Row(i), []float64{float64(ids[i]), s.MajorAxis, s.MinorAxis, s.Orientation, s.Eccentricity, s.ConvexArea, s.Solidity, float64(s.Euler), s.Crofton})
		}
		name, peer := fmt.Sprintf("%d nuclei", len(ids)), r.Python("labels.py", "shapes", harness.Args{"labels": harness.Save(r, labels)})
		theirs := harness.Answer[float64](r, peer)
		for y := range theirs.Height {
			// A level axis is at π/2 or at -π/2 there, as rounding falls.
			if orientation := &theirs.Row(y)[3]; *orientation < -math.Pi/2+1e-12 {
				*orientation += math.Pi
			}
		}
		harness.Close(r, name, rows, theirs, 1e-6)
		table.Add(name, ours, peer.Time)
	})
}

func runContacts(r *harness.Run) {
	defer installGridflood(r, "connected-components-3d")()
	table := r.Compare(harness.Comparison{Title: sized("Contacts", r.Side), Peer: "connected-components-3d", Target: 2})
	patches := grid.New[uint32](r.Side, r.Side)
	set, err := region.FindByValue(r.Map(gen.LandCover, gen.Options{Seed: 1}), nil, region.Options{})
	r.Check(err)
	r.Check(set.Paint(patches))
	for _, c := range []struct {
		name   string
		labels *grid.Grid[uint32]
	}{{"nuclei", nuclei(r.Side, r.Side*r.Side/2048)}, {"packed cells", nuclei(r.Side, r.Side*r.Side/400)}, {"patches of land cover", patches}} {
		r.OneThread(func() {
			var contacts []region.ContactOf[uint32]
			ours := r.Time(func() (err error) {
				contacts, err = region.LabelContacts(r.Context(), c.labels, nil, region.Options{})
				return err
			})
			rows := grid.New[int64](3, len(contacts))
			for i, contact := range contacts {
				copy(rows.Row(i), []int64{int64(contact.A), int64(contact.B), contact.Sides})
			}
			peer := r.Python("labels.py", "contacts", harness.Args{"labels": harness.Save(r, c.labels)})
			harness.Same(r, c.name, rows, harness.Answer[int64](r, peer))
			table.Add(fmt.Sprintf("%s; %d contacts", c.name, len(contacts)), ours, peer.Time)
		})
	}
}
