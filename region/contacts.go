package region

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/region/internal/kernel"
)

// ContactOf is two labels that share cell sides. A is less than B.
type ContactOf[T grid.Number] struct {
	A, B  T
	Sides int64
}

// Contact is two regions, by their numbers, that share cell sides.
type Contact = ContactOf[int]

// Contacts returns the region adjacency graph, in order of A and then of B. Only
// regions by value and labels can share a side. Options.MaxMemory limits its size.
func (s *Set) Contacts() ([]Contact, error) {
	if s.count == 0 {
		return nil, nil
	}
	c := ContactCounter{Width: s.cells.Width(), Height: s.cells.Height(), Wrap: s.options.Wrap, MaxMemory: s.options.MaxMemory}
	for run := range s.Runs() {
		c.Add(run)
	}
	return c.Contacts()
}

// ContactCounter is [Set.Contacts] for runs from anywhere, such as a second pass
// over a streamed map. It holds two rows and the contacts. Set its fields, call
// Add for each run, and then Contacts.
//
// It walks along each two rows in step, in time linear in the runs.
type ContactCounter struct {
	// Width and Height are the map's. Only Wrap needs them.
	Width, Height int
	Wrap          Wrap
	// MaxMemory, unless 0, limits the bytes that the contacts take.
	MaxMemory int64

	walker sideWalker
	pairs  pairSums
}

// Add takes the next run. Runs come as [Set.Runs] gives them.
func (c *ContactCounter) Add(run Run) {
	if c.walker.endsRow(run) {
		c.walkRow()
	}
	if int64(run.Region) > math.MaxUint32 {
		c.walker.err = errTooManyForContacts
	}
	c.walker.add(run)
}

var errTooManyForContacts = fmt.Errorf("%w: contacts are counted among fewer than 2³² regions", grid.ErrTooLarge)

func (c *ContactCounter) walkRow() {
	c.pairs.maxMemory = c.MaxMemory
	c.walker.walkRow(layout{c.Width, c.Height, c.Wrap}, false, &c.pairs)
}

// Contacts ends the map. It reports any error that a run gave.
func (c *ContactCounter) Contacts() ([]Contact, error) {
	c.walkRow()
	contacts, err := contactsOf(&c.pairs, func(region uint32) int { return int(region) })
	err = cmp.Or(c.walker.err, err)
	if c.walker.err, c.pairs = errClosed, (pairSums{}); err != nil {
		return nil, err
	}
	return contacts, nil
}

// LabelContacts returns the contacts of a label image, between its labels. It is
// [FindByValue] with Options.Labels and then [Set.Contacts], and stops early if ctx
// is cancelled.
//
// With no filter and no wrap, and labels that fit in 32 bits, it numbers no regions.
// It compares each row with itself and with the one above, a word at a time, and
// looks only at the cells where two labels meet.
func LabelContacts[T grid.Number](ctx context.Context, labels *grid.Grid[T], m *grid.Mask, o Options) ([]ContactOf[T], error) {
	if err := cmp.Or(o.validate(), labels.Validate()); err != nil {
		return nil, err
	}
	if m != nil {
		if err := cmp.Or(checkMask(m), checkSize("the grid of values", labels.Width, labels.Height, m)); err != nil {
			return nil, err
		}
	}
	if o.Wrap == 0 && !o.Enclosed && !o.filtersByArea() && labels.Width <= maxWidth {
		if contacts, err := compareLabels(ctx, labels, m, o.MaxMemory); err != errWideLabel {
			return contacts, err
		}
	}
	o.Labels = true
	set, err := new(Finder).find(ctx, m, (*valueGrid[T])(labels), o)
	if err != nil {
		return nil, err
	}
	numbered, err := set.Contacts()
	if err != nil {
		return nil, err
	}
	contacts, keys := make([]ContactOf[T], len(numbered)), set.appendKeys(nil)
	for i, c := range numbered {
		v := (*valueGrid[T])(labels)
		contacts[i] = ContactOf[T]{v.valueOf(keys[c.A-1]), v.valueOf(keys[c.B-1]), c.Sides}
	}
	return contacts, nil
}

var errWideLabel = errors.New("a label does not fit in 32 bits")

func compareLabels[T grid.Number](ctx context.Context, labels *grid.Grid[T], m *grid.Mask, maxMemory int64) ([]ContactOf[T], error) {
	// A label's code is its distance from the least of 32 bits.
	var least int64
	if T(0)-1 < 0 {
		least = math.MinInt32
	}
	pairs, allFit := pairSums{maxMemory: maxMemory}, true
	meet := func(a, b T, sides int32) {
		codeA, codeB := uint32(int64(a)-least), uint32(int64(b)-least)
		allFit = allFit && T(int64(codeA)+least) == a && T(int64(codeB)+least) == b
		pairs.add(codeA, codeB, int64(sides))
	}

	v, work, words := (*valueGrid[T])(labels), progress.New(ctx, nil), simd.Words(labels.Width)
	plane := func() []uint64 { return make([]uint64, words) }
	selected, selectedAbove, starts, startsAbove, differing, ends := plane(), plane(), plane(), plane(), plane(), plane()
	var ranks []kernel.Rank
	for y := 0; y < labels.Height && words > 0; y++ {
		selected, selectedAbove, starts, startsAbove = selectedAbove, selected, startsAbove, starts
		if m == nil {
			v.selectRow(selected, y, true)
		} else {
			copy(selected, m.Row(y))
		}
		startsWithin(starts, selected, v, y, labels.Width)
		row, rowAbove := labels.Row(y), labels.Row(max(0, y-1))
		cells.Equal(differing, row, rowAbove)
		var left uint64
		stretches := 0
		for i, c := range selected {
			for abutting := starts[i] & (c<<1 | left); abutting != 0; abutting &= abutting - 1 {
				x := 64*i + bits.TrailingZeros64(abutting)
				meet(row[x-1], row[x], 1)
			}
			// Where the rows differ, a pair lasts until either starts another run.
			left, differing[i] = c>>63, c&selectedAbove[i]&^differing[i]
			startsAbove[i] = differing[i] & (starts[i] | startsAbove[i])
			stretches += bits.OnesCount64(startsAbove[i])
		}
		if stretches > 0 {
			runEnds(ends, differing, startsAbove)
			ranks = withRoom(ranks, stretches+kernel.RankSlack)
			var before int32
			for _, end := range kernel.Ranks(ranks, ends, differing, differing) {
				meet(rowAbove[end.X], row[end.X], end.A-before)
				before = end.A
			}
		}
		if !allFit {
			return nil, errWideLabel
		}
		if err := cmp.Or(pairs.err, work.Add(labels.Width)); err != nil {
			return nil, err
		}
	}
	return contactsOf(&pairs, func(code uint32) T { return T(int64(code) + least) })
}
