// Package bitmap holds a set of cells as one string of bits, inside a frame of
// clear ones, so that a cell's neighbours can be read without a test. Unlike a
// grid.Mask it does not pad its rows, so a narrow map costs no more than a wide one.
package bitmap

import (
	"encoding/binary"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// Bitmap is a set of cells. The zero value is ready for Reset or Clear.
type Bitmap struct {
	Width, Height int
	// Pitch is the places from one row to the next. A clear place parts two rows.
	Pitch int
	// Full is true only if every cell is set.
	Full bool
	bits []uint8
}

// Bytes returns the memory of a bitmap.
func Bytes(width, height int) float64 { return (float64(width)+1)*(float64(height)+2)/8 + 48 }

// Clear makes the bitmap an empty one of that size.
func (b *Bitmap) Clear(width, height int, memory *budget.Account) error {
	*b = Bitmap{Width: width, Height: height, Pitch: width + 1, bits: budget.Zeroed(memory, b.bits, int(Bytes(width, height)))}
	return memory.Err()
}

// Reset sets the cells that are set in both masks. A nil mask has all set.
func (b *Bitmap) Reset(width, height int, one, other *grid.Mask, memory *budget.Account) error {
	if err := b.Clear(width, height, memory); err != nil {
		return err
	}
	var missing uint64
	for y := range height {
		for x := 0; x < width; x += 64 {
			all := ^uint64(0) >> max(0, x+64-width)
			word := all
			if one != nil {
				word &= one.Row(y)[x>>6]
			}
			if other != nil {
				word &= other.Row(y)[x>>6]
			}
			missing |= all ^ word
			b.add(b.Place(x, y), word)
		}
	}
	b.Full = missing == 0
	return nil
}

// add sets the places from one on that are set in word.
func (b *Bitmap) add(place int, word uint64) {
	// Whole words, since a load that straddles a recent store has to wait for it.
	at, shift := (*[16]uint8)(b.bits[place>>6<<3:]), place&63
	binary.LittleEndian.PutUint64(at[:], binary.LittleEndian.Uint64(at[:])|word<<shift)
	binary.LittleEndian.PutUint64(at[8:], binary.LittleEndian.Uint64(at[8:])|word>>1>>(63-shift))
}

// Place returns the number of a cell's bit. The cell may be one of the frame.
func (b *Bitmap) Place(x, y int) int { return 128 + (y+1)*b.Pitch + x }

// Word returns the 64 places from one on. It may start up to 128 places before the
// frame, and 64 past it.
func (b *Bitmap) Word(place int) uint64 {
	at, shift := (*[9]uint8)(b.bits[place>>3:]), place&7
	return binary.LittleEndian.Uint64(at[:])>>shift | uint64(at[8])<<1<<(63-shift)
}

// Row returns count cells, at most 64, from x, y eastward.
func (b *Bitmap) Row(x, y, count int) uint64 { return b.Word(b.Place(x, y)) & (1<<count - 1) }

// Column returns count cells, at most 64, from x, y southward.
func (b *Bitmap) Column(x, y, count int) (cells uint64) {
	for i, place := 0, b.Place(x, y); i < count; i, place = i+1, place+b.Pitch {
		cells |= uint64(b.bits[place>>3]>>(place&7)&1) << (i & 63)
	}
	return cells
}

// Around returns the 3×3 cells around x, y, row by row.
func (b *Bitmap) Around(x, y int) uint16 {
	three := func(place int) uint16 { return binary.LittleEndian.Uint16(b.bits[place>>3:]) >> (place & 7) & 7 }
	place := b.Place(x-1, y)
	return three(place-b.Pitch) | three(place)<<3 | three(place+b.Pitch)<<6
}

// At reports whether a cell is set.
func (b *Bitmap) At(x, y int) bool {
	place := b.Place(x, y)
	return b.bits[place>>3]>>(place&7)&1 != 0
}

// Set sets or clears a cell.
func (b *Bitmap) Set(x, y int, on bool) {
	if place := b.Place(x, y); on {
		b.bits[place>>3] |= 1 << (place & 7)
	} else {
		b.bits[place>>3] &^= 1 << (place & 7)
		b.Full = false
	}
}

// MaskBytes returns the memory of what Mask returns.
func (b *Bitmap) MaskBytes() int64 { return int64(b.Height) * int64((b.Width+63)/64*8) }

// Mask returns the cells as a mask.
func (b *Bitmap) Mask() *grid.Mask {
	m := grid.NewMask(b.Width, b.Height)
	for y := range b.Height {
		for i, row := 0, m.Row(y); i < len(row); i++ {
			row[i] = b.Row(64*i, y, min(64, b.Width-64*i))
		}
	}
	return m
}

// Transposed returns the bitmap whose rows are the columns of b.
func (b *Bitmap) Transposed(memory *budget.Account) (*Bitmap, error) {
	t := new(Bitmap)
	if err := t.Clear(b.Height, b.Width, memory); err != nil {
		return nil, err
	}
	for y := 0; y < b.Height; y += 64 {
		for x := 0; x < b.Width; x += 64 {
			var block [64]uint64
			columns := min(64, b.Width-x)
			for i := range min(64, b.Height-y) {
				block[i] = b.Row(x, y+i, columns)
			}
			transpose(&block)
			for i := range columns {
				t.add(t.Place(y, x+i), block[i])
			}
		}
	}
	return t, nil
}

// transpose swaps the two off-diagonal quarters of the square, then those of
// each quarter, and so on.
func transpose(block *[64]uint64) {
	low := uint64(1<<32 - 1)
	for size := 32; size > 0; size >>= 1 {
		for i := 0; i < 64; i = (i + size + 1) &^ size {
			differ := (block[i]>>size ^ block[i+size]) & low
			block[i] ^= differ << size
			block[i+size] ^= differ
		}
		low ^= low << (size / 2)
	}
}
