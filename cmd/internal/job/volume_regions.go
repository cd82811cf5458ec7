package job

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/job/twopass"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// Deep is what a region of a volume has beyond that of a map. Its Box and Centroid
// are those of its shadow on a slice, and Upright counts the faces toward x.
type Deep struct {
	// Z0 is its first slice, and Z1 the one after its last.
	Z0, Z1    int
	CentroidZ float64
	// Level is how many of the faces of its Perimeter lie between slices.
	Level                int64
	MajorAxis, MinorAxis float64
}

// labeller is a twopass.Labeller, or a volumeLabeller.
type labeller interface {
	Add(context.Context, region.Band) error
	Finish(context.Context) error
	NumberOf(piece int64) (int64, error)
	Each(context.Context, func(number int64, r *region.Region) error) error
	Rewind()
	Revisit(context.Context, region.Band) (*region.Set, []uint64, error)
	Close() error
}

// volumeLabeller takes a slice for each band. It hands a region over as that of a
// map, and leaves the rest of it in its bands' deep.
type volumeLabeller struct {
	*twopass.VolumeLabeller
	bands *bands
	flat  region.Region
}

func (b *bands) newVolumeLabeller(plan twopass.Plan) labeller {
	l, o := &volumeLabeller{bands: b}, b.run.volumeOptions(plan.Options)
	o.Axes = b.axes
	l.VolumeLabeller = twopass.NewVolume(twopass.VolumePlan{
		Options: o, Complete: func(r *volume.Region) { plan.Complete(l.split(r)) }, List: plan.List, Number: plan.Number, Budget: plan.Budget,
	})
	return l
}

func (r *run) volumeOptions(o region.Options) volume.Options {
	return volume.Options{
		Conn: r.VolumeConn, Workers: o.Workers, Labels: o.Labels, Enclosed: o.Enclosed,
		MinArea: o.MinArea, MaxArea: o.MaxArea, Largest: o.Largest, MaxMemory: o.MaxMemory,
	}
}

func (l *volumeLabeller) split(r *volume.Region) *region.Region {
	f, box := &l.flat, &r.Box
	f.Area, f.Perimeter, f.Upright, f.Enclosed = r.Area, r.Perimeter, r.Faces[0], r.Enclosed
	f.Box, f.First = image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Max.Y), image.Pt(r.First.X, r.First.Z*l.bands.rows+r.First.Y)
	f.Centroid.X, f.Centroid.Y = r.Centroid.X, r.Centroid.Y
	f.Piece, f.Value, f.Counts, f.Measurements = r.Piece, r.Value, r.Counts, r.Measurements
	l.bands.deep = Deep{box.Min.Z, box.Max.Z, r.Centroid.Z, r.Faces[2], r.MajorAxis, r.MinorAxis}
	return f
}

func (l *volumeLabeller) Add(ctx context.Context, b region.Band) error {
	return l.VolumeLabeller.Add(ctx, volume.Volume{Depth: 1, Mask: b.Mask, Values: b.Values, Marks: b.Marks, Measures: b.Measures, Seeds: b.Seeds})
}

func (l *volumeLabeller) Each(ctx context.Context, visit func(int64, *region.Region) error) error {
	return l.VolumeLabeller.Each(ctx, func(number int64, r *volume.Region) error { return visit(number, l.split(r)) })
}

// planSlices ends the plan of a volume, whose bands are its slices.
func (b *bands) planSlices(rowBytes int64) error {
	const streamBytesPerCell = 9
	h := &b.r.Header
	b.rows = h.SliceHeight()
	held, engine := int64(b.rows)*rowBytes, cellBytes(h, streamBytesPerCell)/int64(h.Depth)
	b.labellingBytes = max(b.run.memory.Left()-held, leastLabellingBytes)
	return b.run.take(fmt.Sprintf("a slice of %d×%d needs", h.Width, b.rows), 0, max(0, held+engine-leastLabellingBytes))
}

func (req *RegionsRequest) allowVolume() error {
	switch {
	case req.Filters.Wrap != 0:
		return noVolumeForm("--wrap")
	case req.Core != nil:
		return noVolumeForm("--core")
	case req.Isolation:
		return noVolumeForm("--isolation")
	case req.Outlines:
		return noVolumeForm("GeoJSON")
	}
	return nil
}

// surveyVolume is the pass for contacts, in so many bytes.
func (res *Regions) surveyVolume(bytes int64) error {
	if res.Count > math.MaxUint32 {
		return fmt.Errorf("%d regions are too many for their contacts", res.Count)
	}
	counter := volume.ContactCounter[uint32]{MaxMemory: max(1, bytes)}
	err := res.eachLabelled(func(_ int, pieces *grid.Grid[uint32], numbers []uint64) error {
		lookUp(pieces.Cells, pieces.Cells, numbers, res.Workers)
		return counter.Add(res.run.ctx, pieces, nil, 1)
	})
	if err != nil {
		return err
	}
	for _, c := range counter.Contacts() {
		res.Contacts = append(res.Contacts, region.Contact{A: int(c.A), B: int(c.B), Sides: c.Sides})
	}
	return nil
}

func (req *FillRequest) allowVolume() error {
	switch {
	case req.Wrap != 0:
		return noVolumeForm("--wrap")
	case req.Heights:
		return noVolumeForm("--heights")
	}
	return nil
}
