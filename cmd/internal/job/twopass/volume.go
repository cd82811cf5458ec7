package twopass

import (
	"context"
	"math"

	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// VolumePlan is a [Plan] for a volume.
type VolumePlan struct {
	Options      volume.Options
	Complete     func(*volume.Region)
	List, Number bool
	Budget       int64
}

// VolumeLabeller is a [Labeller] for a volume. Its Revisit takes one whole slice at a time.
type VolumeLabeller struct {
	ledger[volume.Region]
	stream volume.Stream
}

// NewVolume returns a labeller.
func NewVolume(plan VolumePlan) *VolumeLabeller {
	o := plan.Options
	s := &VolumeLabeller{ledger: ledger[volume.Region]{
		pieces: region.Options{Conn: o.Conn.InSlice(), Workers: o.Workers, Labels: o.Labels},
		see:    plan.Complete, list: plan.List, number: plan.Number, budget: plan.Budget,
		about: func(r *volume.Region) (*int64, int64) { return &r.Piece, r.Area },
		codecFor: func(r *volume.Region) codec[volume.Region] {
			return volumeCodec{extrasOf(r.Value, r.Counts, r.Measurements)}
		},
	}}
	o.Largest = s.open(o.Largest, true)
	s.stream = volume.Stream{Options: o, Complete: s.complete, Joined: s.joined()}
	return s
}

// Add takes the next slices.
func (s *VolumeLabeller) Add(ctx context.Context, v volume.Volume) error { return s.stream.Add(ctx, v) }

// Finish ends the volume, and numbers its regions.
func (s *VolumeLabeller) Finish(ctx context.Context) error {
	if err := s.stream.Close(ctx); err != nil {
		return err
	}
	s.stream = volume.Stream{}
	return s.finish(ctx)
}

type volumeCodec struct{ extras }

const volumeWords = 14

func (c volumeCodec) words() int { return volumeWords + c.extras.words() }

func (c volumeCodec) encode(record []uint64, r *volume.Region) {
	pair := func(a, b int) uint64 { return uint64(a)<<32 | uint64(b) }
	bits, box := math.Float64bits, r.Box
	*(*[volumeWords]uint64)(record) = [...]uint64{
		uint64(r.Area), uint64(r.Faces[0]), uint64(r.Faces[1]), uint64(r.Faces[2]),
		pair(box.Min.X, box.Max.X), pair(box.Min.Y, box.Max.Y), pair(box.Min.Z, box.Max.Z), pair(r.First.X, r.First.Y), oneIf(r.Enclosed),
		bits(r.Centroid.X), bits(r.Centroid.Y), bits(r.Centroid.Z), bits(r.MajorAxis), bits(r.MinorAxis),
	}
	c.extras.encode(record[volumeWords:], r.Value, r.Counts, r.Measurements)
}

func (c volumeCodec) decode(r *volume.Region, w []uint64) {
	pair := func(word uint64) (a, b int) { return int(word >> 32), int(uint32(word)) }
	float, box := math.Float64frombits, &r.Box
	r.Area, r.Faces, r.Perimeter = int64(w[0]), [3]int64{int64(w[1]), int64(w[2]), int64(w[3])}, int64(w[1]+w[2]+w[3])
	box.Min.X, box.Max.X = pair(w[4])
	box.Min.Y, box.Max.Y = pair(w[5])
	box.Min.Z, box.Max.Z = pair(w[6])
	r.First.X, r.First.Y = pair(w[7])
	r.First.Z, r.Enclosed = box.Min.Z, w[8] != 0
	r.Centroid, r.MajorAxis, r.MinorAxis = volume.Vector{X: float(w[9]), Y: float(w[10]), Z: float(w[11])}, float(w[12]), float(w[13])
	r.Value, r.Counts, r.Measurements = c.extras.decode(w[volumeWords:], r.Counts[:0], r.Measurements[:0])
}
