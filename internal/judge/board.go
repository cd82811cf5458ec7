package judge

import (
	"bytes"
	"image"
	"iter"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// Board is the map of one case. Its rows stay in the input's memory.
type Board struct {
	Width, Height int
	rows          []line
	symbols       [4]string
}

// Place returns where the cell at stands in the input. It does not apply to
// surrounded, whose cells may be spread out.
func (b *Board) Place(at image.Point) Place { return b.rows[at.Y].right(at.X) }

// Characters returns a copy of the map as it was written.
func (b *Board) Characters() *grid.Grid[uint8] {
	g := grid.New[uint8](b.Width, b.Height)
	for y, row := range b.rows {
		copy(g.Row(y), row.text)
	}
	return g
}

// Mask returns the cells that are c.
func (b *Board) Mask(c Cell) *grid.Mask {
	m := grid.NewMask(b.Width, b.Height)
	scratch := make([]uint64, simd.Words(b.Width))
	for y, row := range b.rows {
		pack(m.Row(y), scratch, row.text, b.symbols[c])
	}
	return m
}

// Find returns the positions of the cells that are c, row by row. It is quicker
// than Mask where they are few.
func (b *Board) Find(c Cell) []image.Point {
	var found []image.Point
	for at := range b.positions(b.symbols[c][0]) {
		found = append(found, at)
	}
	return found
}

func (b *Board) positions(symbol byte) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y, row := range b.rows {
			for x := 0; x < b.Width; x++ {
				if row.text[x] != symbol {
					skip := bytes.IndexByte(row.text[x:], symbol)
					if skip < 0 {
						break
					}
					x += skip
				}
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

func (b *Board) first(symbol byte) (image.Point, bool) {
	for at := range b.positions(symbol) {
		return at, true
	}
	return image.Point{}, false
}

// pack sets in dst the bits of the cells that hold one of symbols.
func pack(dst, scratch []uint64, cells []byte, symbols string) {
	spare := -len(cells) & 63
	// Reading on into the next row keeps the last word on the vector path.
	if len(cells) > 32 && cap(cells)-len(cells) >= spare {
		cells = cells[:len(cells)+spare]
	}
	simd.PackRange(dst, cells, symbols[0], symbols[0])
	for _, symbol := range []byte(symbols[1:]) {
		simd.PackRange(scratch, cells, symbol, symbol)
		for i, word := range scratch {
			dst[i] |= word
		}
	}
	if spare > 0 {
		dst[len(dst)-1] &= ^uint64(0) >> spare
	}
}

// checker finds characters that are not in an alphabet.
type checker struct {
	alphabet       string
	known, scratch []uint64
}

// firstUnknown returns the offset of the first such character, or -1.
func (c *checker) firstUnknown(cells []byte) int {
	n := simd.Words(len(cells))
	if n > len(c.known) {
		c.known, c.scratch = make([]uint64, n), make([]uint64, n)
	}
	pack(c.known[:n], c.scratch[:n], cells, c.alphabet)
	for i, word := range c.known[:n] {
		if x := i*64 + bits.TrailingZeros64(^word); ^word != 0 && x < len(cells) {
			return x
		}
	}
	return -1
}
