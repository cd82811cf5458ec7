// Package twopass numbers the regions of a streamed map as region.Find would, so
// that they can be listed in order, and labelled in a second pass. What it keeps
// for each region goes to temporary files when it outgrows a budget.
package twopass

import (
	"cmp"
	"context"
	"errors"

	"github.com/gridflood/gridflood/internal/spill"
	"github.com/gridflood/gridflood/region"
)

// Plan says what a labeller is for.
type Plan struct {
	Options region.Options
	// Complete sees each region, in no set order.
	Complete func(*region.Region)
	// List allows [Labeller.Each], and Number allows [Labeller.NumberOf] and
	// [Labeller.Revisit]. With neither, nothing is kept for a region.
	List, Number bool
	// Budget is the most memory, in bytes, for what is kept.
	Budget int64
}

// Labeller takes the bands of a map, then Finish, then questions, then Close.
type Labeller struct {
	plan   Plan
	stream region.Stream
	count  int64 // of records

	// numbers has a word for each piece. At first that is 0 if its region is
	// dropped, kept if it starts a region, or else the earlier piece plus kept.
	// Labels come in their order, so the first piece of one has its number negated.
	// Finish makes it the region's number.
	numbers   *spill.Table
	lastPiece int64
	labels    int64
	// recordOf has, for the first piece of a region or the number of a label, its index in records plus 1.
	recordOf, records *spill.Table
	codec             codec
	// ranking is set if Options.Largest asks for more regions, by their cells, than
	// the stream may hold. The candidates then go to records, and Finish chooses among them.
	ranking *ranking

	finder       region.Finder
	piecesPassed int64
	bandNumbers  []uint64
}

const kept = 1

// bytesPerLargest is what a stream takes for each of Options.Largest.
const bytesPerLargest = 1024

// New returns a labeller.
func New(plan Plan) *Labeller {
	s := &Labeller{plan: plan, numbers: spill.NewTable(1, plan.Budget/4), recordOf: spill.NewTable(1, plan.Budget/4)}
	s.stream = region.Stream{Options: plan.Options, Complete: s.complete}
	if n := int64(plan.Options.Largest); n > plan.Budget/bytesPerLargest && !plan.Options.Labels && plan.Options.Ground == nil {
		s.stream.Options.Largest, s.ranking = 0, &ranking{n: n, regionsOfArea: map[int64]int64{}}
	}
	if plan.Number {
		s.stream.Joined = func(piece, earlier int64) error { return s.note(s.numbers, piece, earlier+kept) }
	}
	return s
}

// Add takes the next band.
func (s *Labeller) Add(ctx context.Context, b region.Band) error { return s.stream.Add(ctx, b) }

func (s *Labeller) note(table *spill.Table, piece, word int64) error {
	s.lastPiece = max(s.lastPiece, piece)
	record, err := table.Change(piece)
	if err == nil {
		record[0] = uint64(word)
	}
	return err
}

func (s *Labeller) complete(r *region.Region) error {
	if s.ranking != nil {
		if !s.ranking.add(r.Area) {
			return nil
		}
		return s.record(r)
	}
	if err := s.keep(r); err != nil || !s.plan.List {
		return err
	}
	return s.record(r)
}

func (s *Labeller) keep(r *region.Region) error {
	s.plan.Complete(r)
	word := int64(kept)
	if s.plan.Options.Labels {
		s.labels++
		word = -s.labels
	}
	if !s.plan.Number {
		return nil
	}
	return s.note(s.numbers, r.Piece, word)
}

func (s *Labeller) record(r *region.Region) error {
	s.count++
	if s.records == nil {
		s.codec = codecFor(r, s.plan.Options.Ground != nil)
		s.records = spill.NewTable(s.codec.words(), s.plan.Budget/2)
	}
	record, err := s.records.Change(s.count - 1)
	if err != nil {
		return err
	}
	s.codec.encode(record, r)
	return s.note(s.recordOf, cmp.Or(s.labels, r.Piece), s.count)
}

// Finish ends the map, and numbers its regions.
func (s *Labeller) Finish(ctx context.Context) error {
	if err := s.stream.Close(ctx); err != nil {
		return err
	}
	s.stream = region.Stream{}
	if s.ranking != nil {
		err := s.Each(ctx, func(_ int64, r *region.Region) error {
			if s.ranking.take(r.Area) {
				return s.keep(r)
			}
			return s.note(s.recordOf, r.Piece, 0)
		})
		if err != nil {
			return err
		}
	}
	if !s.plan.Number {
		return nil
	}
	var last int64
	return s.eachNoted(ctx, s.numbers, func(piece, word int64) (err error) {
		number := last + 1
		if word == kept {
			last++
		} else if word < 0 {
			number = -word
		} else if number, err = s.NumberOf(word - kept); err != nil {
			return err
		}
		return s.note(s.numbers, piece, number)
	})
}

// eachNoted visits, in order, the pieces whose word in table is not 0.
func (s *Labeller) eachNoted(ctx context.Context, table *spill.Table, visit func(piece, word int64) error) error {
	for piece := int64(1); piece <= s.lastPiece; piece++ {
		record, err := table.Read(piece)
		if err == nil && piece%4096 == 0 {
			err = ctx.Err()
		}
		if err == nil && record[0] != 0 {
			err = visit(piece, int64(record[0]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// NumberOf returns the number of a piece's region, or 0 if that was dropped.
func (s *Labeller) NumberOf(piece int64) (int64, error) {
	record, err := s.numbers.Read(piece)
	if err != nil {
		return 0, err
	}
	return int64(record[0]), nil
}

// Each visits the regions in the order of their numbers. A region is valid until
// visit returns.
func (s *Labeller) Each(ctx context.Context, visit func(number int64, r *region.Region) error) error {
	var r region.Region
	var number int64
	return s.eachNoted(ctx, s.recordOf, func(piece, word int64) error {
		record, err := s.records.Read(word - 1)
		if err != nil {
			return err
		}
		s.codec.decode(&r, record)
		r.Piece = piece
		number++
		return visit(number, &r)
	})
}

// Rewind has Revisit start at the first band again.
func (s *Labeller) Rewind() { s.piecesPassed = 0 }

// Revisit takes the same bands again, in order. It returns a band's pieces, and
// the number of each one's region, with 0 for the background at index 0. Both
// are valid until the next call.
func (s *Labeller) Revisit(ctx context.Context, b region.Band) (pieces *region.Set, numbers []uint64, err error) {
	all := s.plan.Options
	o := region.Options{Conn: all.Conn, Workers: all.Workers, Wrap: all.Wrap & region.WrapX, Labels: all.Labels}
	if b.Values != nil {
		pieces, err = s.finder.FindByValue(ctx, b.Values, b.Mask, o)
	} else {
		pieces, err = s.finder.Find(ctx, b.Mask, o)
	}
	if err != nil {
		return nil, nil, err
	}
	s.bandNumbers = append(s.bandNumbers[:0], 0)
	for range pieces.Len() {
		s.piecesPassed++
		number, err := s.NumberOf(s.piecesPassed)
		if err != nil {
			return nil, nil, err
		}
		s.bandNumbers = append(s.bandNumbers, uint64(number))
	}
	return pieces, s.bandNumbers, nil
}

// Close frees the temporary files.
func (s *Labeller) Close() error {
	return errors.Join(s.numbers.Close(), s.recordOf.Close(), s.records.Close())
}
