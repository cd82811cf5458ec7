package volume

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/region"
)

// ContactCounter finds which labels of a label image share faces, and how many. It holds
// one slice and the contacts. Call Add for each slice or for several at a time, and then
// Contacts. For the contacts of regions, give it what [Label] writes.
//
// It compares rows a word at a time, and looks only at the cells where two labels meet.
type ContactCounter[T grid.Number] struct {
	// MaxMemory, unless 0, limits the bytes that it holds.
	MaxMemory int64

	memory *budget.Budget
	// last is the slice before, and lastCells its selection.
	last             *grid.Grid[T]
	lastCells, cells *grid.Mask
	// faces is by the keys of two labels, the lesser label's first.
	faces map[[2]uint64]int64
	held  int
}

// bytesPerContact is what one takes in a map that has just grown, and in the answer.
const bytesPerContact = 96

// Add takes the next depth slices, which lie one below the other, and keeps no hold on
// their memory. A nil m stands for every cell that is not 0 or NaN. After an error the
// counts are undefined.
func (c *ContactCounter[T]) Add(ctx context.Context, labels *grid.Grid[T], m *grid.Mask, depth int) error {
	s, err := newStack(Volume{Depth: depth, Mask: m, Values: labels})
	if err = cmp.Or(err, checkLimit(c.MaxMemory)); err != nil || s.empty() {
		return err
	}
	if c.last == nil {
		c.memory = budget.New(c.MaxMemory)
		if err := c.memory.Take("a slice", int64(s.values.cellBytes())*int64(s.width*s.height)+2*s.maskBytes()/int64(depth)); err != nil {
			return err
		}
		c.last, c.faces = grid.New[T](s.width, s.height), map[[2]uint64]int64{}
		c.lastCells, c.cells = grid.NewMask(s.width, s.height), grid.NewMask(s.width, s.height)
	}
	if s.width != c.last.Width || s.height != c.last.Height {
		return fmt.Errorf("a slice is %d×%d, and those before are %d×%d", s.width, s.height, c.last.Width, c.last.Height)
	}
	equal := make([]uint64, simd.Words(s.width))
	for z := range depth {
		slice := labels.SubGrid(s.slice(z))
		for y := range s.height {
			if m != nil {
				copy(c.cells.Row(y), m.Row(z*s.height+y))
			} else {
				cells.Select(c.cells.Row(y), slice.Row(y), true)
			}
			c.addRow(slice.Row(y), y, equal)
		}
		within, err := region.LabelContacts(ctx, slice, c.cells, region.Options{Workers: 1, MaxMemory: c.memory.Left()})
		if err != nil {
			return err
		}
		for _, contact := range within {
			c.add(contact.A, contact.B, contact.Sides)
		}
		if err := c.memory.Take("the contacts", bytesPerContact*int64(len(c.faces)-c.held)); err != nil {
			return err
		}
		c.held, c.cells, c.lastCells = len(c.faces), c.lastCells, c.cells
	}
	return nil
}

// addRow counts the faces between row y and that of the slice before, and takes its place.
func (c *ContactCounter[T]) addRow(row []T, y int, equal []uint64) {
	before, selectedBefore := c.last.Row(y), c.lastCells.Row(y)
	cells.Equal(equal, row, before)
	var a, b T
	var faces int64
	for i, selected := range c.cells.Row(y) {
		for differing := selected & selectedBefore[i] &^ equal[i]; differing != 0; differing &= differing - 1 {
			if x := 64*i + simd.LowestBit(differing); row[x] != a || before[x] != b {
				c.add(a, b, faces)
				a, b, faces = row[x], before[x], 0
			}
			faces++
		}
	}
	c.add(a, b, faces)
	copy(before, row)
}

func (c *ContactCounter[T]) add(a, b T, faces int64) {
	if faces == 0 {
		return
	}
	if compareLabels(a, b) > 0 {
		a, b = b, a
	}
	c.faces[[2]uint64{cells.Key(a), cells.Key(b)}] += faces
}

func compareLabels[T grid.Number](a, b T) int {
	return cmp.Compare(cells.Order[T](cells.Key(a)), cells.Order[T](cells.Key(b)))
}

// Contacts returns those of the slices so far, in order of A and then of B. Sides counts faces.
func (c *ContactCounter[T]) Contacts() []region.ContactOf[T] {
	contacts := make([]region.ContactOf[T], 0, len(c.faces))
	for keys, faces := range c.faces {
		contacts = append(contacts, region.ContactOf[T]{A: cells.FromKey[T](keys[0]), B: cells.FromKey[T](keys[1]), Sides: faces})
	}
	slices.SortFunc(contacts, func(p, q region.ContactOf[T]) int { return cmp.Or(compareLabels(p.A, q.A), compareLabels(p.B, q.B)) })
	return contacts
}
