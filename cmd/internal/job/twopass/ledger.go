package twopass

import (
	"cmp"
	"context"
	"errors"

	"github.com/gridflood/gridflood/internal/spill"
	"github.com/gridflood/gridflood/region"
)

// ledger is what a labeller keeps of the regions R of a map or of a volume.
type ledger[R any] struct {
	// pieces says how a band or a slice is labelled by itself.
	pieces region.Options
	// These are as in a Plan.
	see          func(*R)
	list, number bool
	budget       int64
	// about returns a region's first piece and its area. codecFor is given the first region.
	about    func(*R) (piece *int64, area int64)
	codecFor func(*R) codec[R]

	count int64 // of records

	// numbers has a word for each piece. At first that is 0 if its region is
	// dropped, kept if it starts a region, or else the earlier piece plus kept.
	// Labels come in their order, so the first piece of one has its number negated.
	// Finish makes it the region's number.
	numbers   *spill.Table
	lastPiece int64
	labels    int64
	// recordOf has, for the first piece of a region or the number of a label, its index in records plus 1.
	recordOf, records *spill.Table
	codec             codec[R]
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

// open returns what is left of Options.Largest for the stream to do. The ledger can rank
// regions only by their cells.
func (s *ledger[R]) open(largest int, byCells bool) int {
	s.numbers, s.recordOf = spill.NewTable(1, s.budget/4), spill.NewTable(1, s.budget/4)
	if n := int64(largest); n > s.budget/bytesPerLargest && !s.pieces.Labels && byCells {
		s.ranking = &ranking{n: n, regionsOfArea: map[int64]int64{}}
		return 0
	}
	return largest
}

// joined returns the stream's Joined.
func (s *ledger[R]) joined() func(piece, earlier int64) error {
	if !s.number {
		return nil
	}
	return func(piece, earlier int64) error { return s.note(s.numbers, piece, earlier+kept) }
}

func (s *ledger[R]) note(table *spill.Table, piece, word int64) error {
	s.lastPiece = max(s.lastPiece, piece)
	record, err := table.Change(piece)
	if err == nil {
		record[0] = uint64(word)
	}
	return err
}

func (s *ledger[R]) complete(r *R) error {
	if s.ranking != nil {
		if _, area := s.about(r); !s.ranking.add(area) {
			return nil
		}
		return s.record(r)
	}
	if err := s.keep(r); err != nil || !s.list {
		return err
	}
	return s.record(r)
}

func (s *ledger[R]) keep(r *R) error {
	s.see(r)
	word := int64(kept)
	if s.pieces.Labels {
		s.labels++
		word = -s.labels
	}
	if !s.number {
		return nil
	}
	piece, _ := s.about(r)
	return s.note(s.numbers, *piece, word)
}

func (s *ledger[R]) record(r *R) error {
	s.count++
	if s.records == nil {
		s.codec = s.codecFor(r)
		s.records = spill.NewTable(s.codec.words(), s.budget/2)
	}
	record, err := s.records.Change(s.count - 1)
	if err != nil {
		return err
	}
	s.codec.encode(record, r)
	piece, _ := s.about(r)
	return s.note(s.recordOf, cmp.Or(s.labels, *piece), s.count)
}

// finish numbers the regions, once the stream has been closed.
func (s *ledger[R]) finish(ctx context.Context) error {
	if s.ranking != nil {
		err := s.Each(ctx, func(_ int64, r *R) error {
			piece, area := s.about(r)
			if s.ranking.take(area) {
				return s.keep(r)
			}
			return s.note(s.recordOf, *piece, 0)
		})
		if err != nil {
			return err
		}
	}
	if !s.number {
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
func (s *ledger[R]) eachNoted(ctx context.Context, table *spill.Table, visit func(piece, word int64) error) error {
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
func (s *ledger[R]) NumberOf(piece int64) (int64, error) {
	record, err := s.numbers.Read(piece)
	if err != nil {
		return 0, err
	}
	return int64(record[0]), nil
}

// Each visits the regions in the order of their numbers. A region is valid until
// visit returns.
func (s *ledger[R]) Each(ctx context.Context, visit func(number int64, r *R) error) error {
	var r R
	var number int64
	return s.eachNoted(ctx, s.recordOf, func(piece, word int64) error {
		record, err := s.records.Read(word - 1)
		if err != nil {
			return err
		}
		s.codec.decode(&r, record)
		first, _ := s.about(&r)
		*first = piece
		number++
		return visit(number, &r)
	})
}

// Rewind has Revisit start at the first band again.
func (s *ledger[R]) Rewind() { s.piecesPassed = 0 }

// Revisit takes the same bands or slices again, in order. It returns a band's pieces, and
// the number of each one's region, with 0 for the background at index 0. Both
// are valid until the next call.
func (s *ledger[R]) Revisit(ctx context.Context, b region.Band) (pieces *region.Set, numbers []uint64, err error) {
	if b.Values != nil {
		pieces, err = s.finder.FindByValue(ctx, b.Values, b.Mask, s.pieces)
	} else {
		pieces, err = s.finder.Find(ctx, b.Mask, s.pieces)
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
func (s *ledger[R]) Close() error {
	return errors.Join(s.numbers.Close(), s.recordOf.Close(), s.records.Close())
}
