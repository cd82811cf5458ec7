package region

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// Contact is two regions that share cell sides. A is less than B.
type Contact struct {
	A, B  int
	Sides int64
}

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
// It walks along each two rows in step, and adds up in a hash table. Its time is
// linear in the runs, beside a sort of the contacts.
type ContactCounter struct {
	// Width and Height are the map's. Only Wrap needs them.
	Width, Height int
	Wrap          Wrap
	// MaxMemory, unless 0, limits the bytes that the contacts take.
	MaxMemory int64

	walker sideWalker
	// table has open addressing, and is at most half full. Its length is 1<<bits.
	table      []pairCount
	bits, used int
}

// pairCount has the lesser region in the high half of pair. It is free if that is 0.
type pairCount struct {
	pair  uint64
	sides int64
}

// Add takes the next run. Runs come as [Set.Runs] gives them.
func (c *ContactCounter) Add(run Run) {
	if c.walker.endsRow(run) {
		c.walkRow()
	}
	if uint64(run.Region) > math.MaxUint32 && run.Region > 0 {
		c.walker.err = fmt.Errorf("%w: contacts are counted among at most %d regions", grid.ErrTooLarge, uint32(math.MaxUint32))
	}
	c.walker.add(run)
}

func (c *ContactCounter) walkRow() {
	if c.walker.err == nil {
		c.walker.walkRow(layout{c.Width, c.Height, c.Wrap}, (*contactListener)(c))
	}
}

// Contacts ends the map. Its error is the first that any run gave.
func (c *ContactCounter) Contacts() ([]Contact, error) {
	c.walkRow()
	err := c.walker.err
	if c.walker.err = errClosed; err != nil {
		return nil, err
	}
	counts := slices.DeleteFunc(c.table, func(p pairCount) bool { return p.pair == 0 })
	slices.SortFunc(counts, func(a, b pairCount) int { return cmp.Compare(a.pair, b.pair) })
	contacts := make([]Contact, len(counts))
	for i, p := range counts {
		contacts[i] = Contact{int(p.pair >> 32), int(uint32(p.pair)), p.sides}
	}
	c.table = nil
	return contacts, nil
}

type contactListener ContactCounter

func (c *contactListener) meet(a, b *Run, sides int64, _ bool) {
	if a.Region == b.Region || 2*c.used == len(c.table) && !c.grow() {
		return
	}
	pair := uint64(min(a.Region, b.Region))<<32 | uint64(max(a.Region, b.Region))
	entry := c.entry(pair)
	if entry.pair == 0 {
		entry.pair = pair
		c.used++
	}
	entry.sides += sides
}

// entry returns that of a pair, or the free one where it belongs.
func (c *contactListener) entry(pair uint64) *pairCount {
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	i := int((pair ^ pair>>29) * golden >> (64 - c.bits))
	for c.table[i].pair != pair && c.table[i].pair != 0 {
		i = (i + 1) & (len(c.table) - 1)
	}
	return &c.table[i]
}

func (c *contactListener) grow() bool {
	const bytesPerEntry = 16 + 12 // with its share of the old table, or of the answer
	bits := max(6, c.bits+1)
	if c.MaxMemory > 0 && c.walker.err == nil {
		c.walker.err = budget.New(c.MaxMemory).Take("the contacts", bytesPerEntry<<bits)
	}
	if c.walker.err != nil {
		return false
	}
	old := c.table
	c.table, c.bits = make([]pairCount, 1<<bits), bits
	for _, p := range old {
		if p.pair != 0 {
			*c.entry(p.pair) = p
		}
	}
	return true
}
