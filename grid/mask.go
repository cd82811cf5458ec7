package grid

import (
	"errors"
	"fmt"
	"image"
	"iter"
	"math/bits"

	"github.com/gridflood/gridflood/internal/mem"
)

// Mask is a set of cells, stored as one bit per cell. The zero value is an
// empty 0×0 mask.
type Mask struct {
	words         []uint64 // row y starts at words[y*stride]
	width, height int
	stride        int
	packer        *packer
}

var errNilMask = errors.New("the mask is nil, as it is when made from a grid that has no Stride, or is otherwise not valid")

// Validate returns an error if m is nil, which is what the functions that make
// a mask return for a bad size or grid.
func (m *Mask) Validate() error {
	if m == nil {
		return errNilMask
	}
	return nil
}

// NewMask returns a mask with no cell set. If a side is negative, or the size
// is beyond the address space, it returns nil, which every function that takes
// a mask and returns an error refuses.
func NewMask(width, height int) *Mask {
	m := new(Mask)
	if m.Reset(width, height) != nil {
		return nil
	}
	return m
}

// Where returns the mask of the cells of g whose value passes the test, or nil
// if g fails [Grid.Validate].
func Where[T any](g *Grid[T], test func(value T) bool) *Mask {
	if g.Validate() != nil {
		return nil
	}
	m := NewMask(g.Width, g.Height)
	for y := range g.Height {
		words := m.Row(y)
		for x, value := range g.Row(y) {
			var bit uint64
			if test(value) {
				bit = 1
			}
			words[x>>6] |= bit << (x & 63)
		}
	}
	return m
}

// Reset is [NewMask] in the memory of m. It allocates nothing once m has held a
// mask as large.
func (m *Mask) Reset(width, height int) error {
	if m == nil {
		return errNilMask
	}
	if width < 0 || height < 0 {
		return fmt.Errorf("the size %d×%d is negative", width, height)
	}
	if !addressable(wordsFor(width), height, 8) {
		return fmt.Errorf("%w: the size %d×%d is beyond the address space", ErrTooLarge, width, height)
	}
	reused := wordsFor(width)*height <= cap(m.words)
	if m.resize(width, height); reused {
		clear(m.words)
	}
	return nil
}

func wordsFor(width int) int { return int((uint(width) + 63) / 64) }

// resize leaves the bits undefined if it can reuse their memory.
func (m *Mask) resize(width, height int) {
	m.width, m.height, m.stride = width, height, wordsFor(width)
	m.words = mem.Resize(m.words, m.stride*height)
}

// Width returns the number of columns.
func (m *Mask) Width() int { return m.width }

// Height returns the number of rows.
func (m *Mask) Height() int { return m.height }

// Bounds returns the rectangle of the mask's cells, which starts at 0, 0.
func (m *Mask) Bounds() image.Rectangle { return image.Rectangle{Max: image.Pt(m.width, m.height)} }

// Row returns the bits of row y, sharing their memory: cell x is bit x%64 of
// word x/64. The bits past the last cell are 0 and must stay so.
func (m *Mask) Row(y int) []uint64 {
	start := y * m.stride
	return m.words[start : start+m.stride : start+m.stride]
}

func (m *Mask) holds(x, y int) bool {
	return uint(x) < uint(m.width) && uint(y) < uint(m.height)
}

// At reports whether the cell x, y is set. A cell off the mask is not.
func (m *Mask) At(x, y int) bool {
	return m.holds(x, y) && m.words[y*m.stride+x>>6]>>(x&63)&1 != 0
}

// Set sets or clears the cell x, y. It ignores a cell off the mask.
func (m *Mask) Set(x, y int, on bool) {
	if !m.holds(x, y) {
		return
	}
	word := &m.words[y*m.stride+x>>6]
	if on {
		*word |= 1 << (x & 63)
	} else {
		*word &^= 1 << (x & 63)
	}
}

// Count returns the number of cells that are set.
func (m *Mask) Count() int64 {
	var n int64
	for _, word := range m.words {
		n += int64(bits.OnesCount64(word))
	}
	return n
}

// Cells returns the cells that are set, row by row. A nil mask has none.
func (m *Mask) Cells() iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := 0; m != nil && y < m.height; y++ {
			for i, word := range m.Row(y) {
				for ; word != 0; word &= word - 1 {
					if !yield(image.Pt(i*64+bits.TrailingZeros64(word), y)) {
						return
					}
				}
			}
		}
	}
}

// Clone returns a copy that shares no memory with m.
func (m *Mask) Clone() *Mask {
	clone := NewMask(m.width, m.height)
	copy(clone.words, m.words)
	return clone
}

// Invert flips every cell.
func (m *Mask) Invert() {
	for i, word := range m.words {
		m.words[i] = ^word
	}
	if used := m.width % 64; used != 0 {
		for last := m.stride - 1; last < len(m.words); last += m.stride {
			m.words[last] &= 1<<used - 1
		}
	}
}

// And clears the cells that are not set in other, which must be of m's size.
func (m *Mask) And(other *Mask) error {
	if err := m.checkSameSize(other); err != nil {
		return err
	}
	for i, word := range other.words {
		m.words[i] &= word
	}
	return nil
}

// AndNot clears the cells that are set in other, which must be of m's size.
func (m *Mask) AndNot(other *Mask) error {
	if err := m.checkSameSize(other); err != nil {
		return err
	}
	for i, word := range other.words {
		m.words[i] &^= word
	}
	return nil
}

// Or sets the cells that are set in other, which must be of m's size.
func (m *Mask) Or(other *Mask) error {
	if err := m.checkSameSize(other); err != nil {
		return err
	}
	for i, word := range other.words {
		m.words[i] |= word
	}
	return nil
}

func (m *Mask) checkSameSize(other *Mask) error {
	if m == nil || other == nil {
		return errNilMask
	}
	if m.width != other.width || m.height != other.height {
		return fmt.Errorf("the masks differ in size: %d×%d and %d×%d", m.width, m.height, other.width, other.height)
	}
	return nil
}
