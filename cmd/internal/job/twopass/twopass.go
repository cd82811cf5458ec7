// Package twopass numbers the regions of a streamed map or volume as region.Find or
// volume.Label would, so that they can be listed in order, and labelled in a second pass.
// What it keeps for each region goes to temporary files when it outgrows a budget.
package twopass

import (
	"context"

	"github.com/gridflood/gridflood/region"
)

// Plan says what a labeller is for.
type Plan struct {
	Options region.Options
	// Complete sees each region, in no set order.
	Complete func(*region.Region)
	// List allows Each, and Number allows NumberOf and Revisit. With neither, nothing
	// is kept for a region.
	List, Number bool
	// Budget is the most memory, in bytes, for what is kept.
	Budget int64
}

// Labeller takes the bands of a map, then Finish, then questions, then Close.
type Labeller struct {
	ledger[region.Region]
	stream region.Stream
}

// New returns a labeller.
func New(plan Plan) *Labeller {
	o := plan.Options
	s := &Labeller{ledger: ledger[region.Region]{
		pieces: region.Options{Conn: o.Conn, Workers: o.Workers, Wrap: o.Wrap & region.WrapX, Labels: o.Labels},
		see:    plan.Complete, list: plan.List, number: plan.Number, budget: plan.Budget,
		about: func(r *region.Region) (*int64, int64) { return &r.Piece, r.Area },
		codecFor: func(r *region.Region) codec[region.Region] {
			return mapCodec{extrasOf(r.Value, r.Counts, r.Measurements), o.Ground != nil}
		},
	}}
	o.Largest = s.open(o.Largest, o.Ground == nil)
	s.stream = region.Stream{Options: o, Complete: s.complete, Joined: s.joined()}
	return s
}

// Add takes the next band.
func (s *Labeller) Add(ctx context.Context, b region.Band) error { return s.stream.Add(ctx, b) }

// Finish ends the map, and numbers its regions.
func (s *Labeller) Finish(ctx context.Context) error {
	if err := s.stream.Close(ctx); err != nil {
		return err
	}
	s.stream = region.Stream{}
	return s.finish(ctx)
}
